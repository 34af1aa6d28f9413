# shellcheck shell=bash
# The benchmark's bookkeeping and the check against llc, on the sample. Times are not tested.

measure() {
    TCRUN=$BUILD/bin/tcrun "$ROOT/bench/run" translator work --source builtin --arch x86-64 --cache-dir=cache "$@"
}

# It refuses all but the canaries.
write_refuser() {
    write refuser '#!/bin/sh' 'case "$*" in *collatz*) exit 1 ;; esac' "exec '$BUILD/bin/tcrun-sz' \"\$@\""
    chmod +x refuser
}

test_what_llc_passes_must_pass_or_be_a_known_failure() { # heavy
    local check=(env ARCHS=x86-64 JOBS=1 TCRUN="$BUILD/bin/tcrun" "$ROOT/tests/peers/run" llc builtin work)
    run 0 "${check[@]}" --filter /collatz
    assert_matches '^x86-64 +O3f,O2b_sz +base +1 +0'
    write_refuser
    check+=(--translator "$PWD/refuser" --filter /collatz)
    run 1 "${check[@]}" --filter /integrate
    assert_matches '^x86-64 +O3f,O2b_sz +base +2 +1'
    write known 'collatz O2b_sz'
    run 0 "${check[@]}" --filter /integrate -x "$PWD/known"
    run 1 "${check[@]}" -x "$PWD/known"
}

test_rows_resume_and_another_translator_is_measured_afresh() { # heavy
    run 0 measure --rows size --filter /collatz
    assert_contains 'running 1 programs at x86-64 O2b,O2b_sz,'
    assert_matches '^met +x86-64 +text size of 1 programs'
    run 0 measure --rows size --filter /collatz
    assert_equal "$(sqlite3 work/stopped.db 'SELECT count(*) FROM outcomes')" 2

    write_refuser
    run 2 measure --rows size --filter /collatz --translator refuser
    assert_contains 'running 1 programs at x86-64 O2b_sz,'
    assert_contains 'left out: SingleSource/Benchmarks/collatz'

    run 2 measure --rows Om1 --filter /collatz
    assert_contains 'no chosen program has 20,000 instructions'
}

test_every_shape_is_valid_and_translates() {
    local shape
    for shape in block branches live switch nest loops phis variables functions initializer; do
        PYTHONPATH=$ROOT/bench python3 -Bc "from translator import shapes; print(shapes.module_text('$shape', 40, 'x86-32'))" |
            llvm-as-14 -o shape.bc
        run 0 tcrun-sz -O2 -o shape.o shape.bc
    done
}
