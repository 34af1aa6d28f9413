# shellcheck shell=bash
# The benchmark's bookkeeping, on the sample. Its times are not tested.

measure() {
    TCRUN=$BUILD/bin/tcrun "$ROOT/bench/translator/measure.py" work --source builtin --arch x86-64 --cache-dir=cache "$@"
}

test_rows_resume_and_another_translator_is_measured_afresh() {
    run 0 measure --rows passes --filter /collatz
    assert_contains 'running 1 programs at x86-64 O2b,O2b_sz,'
    assert_matches '^met +x86-64 +passes of 1 programs: 1 against 1'
    run 0 measure --rows passes --filter /collatz
    assert_equal "$(sqlite3 work/results.db 'SELECT count(*) FROM outcomes')" 2

    # It refuses all but the canaries.
    write refuser '#!/bin/sh' 'case "$*" in *collatz*) exit 1 ;; esac' "exec '$BUILD/bin/tcrun-sz' \"\$@\""
    chmod +x refuser
    run 1 measure --rows passes --filter /collatz --translator refuser
    assert_contains 'running 1 programs at x86-64 O2b_sz,'
    assert_matches '^MISSED +x86-64 +passes of 1 programs: 0 against 1'

    run 2 measure --rows Om1 --filter /collatz
    assert_contains 'no chosen program has 20,000 instructions'
}

test_every_shape_is_valid_and_translates() {
    local shape
    for shape in block branches live switch nest loops phis variables functions initializer; do
        "$ROOT/bench/translator/shapes.py" "$shape" 40 x86-32 | llvm-as-14 -o shape.bc
        run 0 tcrun-sz -O2 -o shape.o shape.bc
    done
}
