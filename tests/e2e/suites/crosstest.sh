# shellcheck shell=bash
# The crosstest suite, and the runner's --filetype and --mattr.
source "$HERE/../runner/common.bash"

# tampering SCRIPT: a translator that edits the module's text with sed first.
tampering() {
    write tampering <<END
#!/usr/bin/env bash
module=\${*: -1}
[[ \$module == *.bc ]] || exec tcrun-sz "\$@"
llvm-dis-14 <"\$module" | sed -E '$1' | llvm-as-14 | tcrun-sz "\${@:1:\$#-1}"
END
    chmod +x tampering
}

test_a_wrong_translation_turns_it_red() {
    local command=(tcrun run crosstest --arch x86-32 --opt 'O0f,O2b_sz' --filter '^(global|calls)$')
    tampering '/^define.*@tripled/,/^}/s/, 3$/, 5/'
    run 1 "${command[@]}" --translator ./tampering
    assert_equal "$(outcomes 'test, verdict, phase')" $'calls|PASS|\nglobal|FAIL|verify'
    assert_contains 'linked(0x00000003): from byte 0, llc has 0x0c and the translator 0x12'
}

test_a_private_calling_convention_shows_in_both_directions() {
    tampering 's/(define internal) (i64 @integers)/\1 fastcc \2/; s/call (i64 %[0-9]+\(i32 [^,]*, i64 [^,]*, i8)/call fastcc \1/'
    run 1 tcrun run crosstest --arch x86-32 --opt O0f,O0b_sz --filter calls --translator ./tampering
    assert_equal "$(outcomes 'test, verdict')" 'calls|FAIL'
    run 0 tcrun show last calls
    assert_contains "calling llc's code"
    assert_contains "called by llc's code"
}

test_only_the_drivers_summary_makes_a_pass() {
    write own/empty.c 'int nothing;'
    local printed
    for printed in '' 'TotalTests=0 Passes=0 Failures=0' 'TotalTests=2 Passes=1 Failures=1'; do
        write own/driver.c 'int puts(const char *);' "int main(void) { puts(\"$printed\"); return 0; }"
        run 1 tcrun run crosstest=own --arch x86-32 --opt O2b_sz
        assert_equal "$(outcomes 'test, verdict, phase')" 'empty|FAIL|verify'
    done
}

test_it_runs_only_in_the_translators_sets() {
    run 2 tcrun run crosstest --arch x86-32 --opt O2b
    assert_contains 'nothing to run: crosstest tests the translator, and runs only in _sz sets'
    run 0 tcrun run crosstest --arch x86-32 --list
    assert_equal "$(paste -sd ' ' "$STDOUT")" 'arith atomic bits calls cast compare exception global memory select vector'
}

test_filetypes_multiply_only_the_translators_sets() {
    program good.c ''
    run 0 tcrun run programs=p --arch x86-32 --opt O2b,O2b_sz --filetype obj,asm,iasm --annotate
    assert_equal "$(steps | sed 's/^programs x86-32 O3f //')" $'O2b\nO2b_sz\nO2b_sz asm\nO2b_sz iasm'
    assert_equal "$(query 'SELECT DISTINCT verdict FROM outcomes')" PASS
    assert_equal "$(query 'SELECT count(DISTINCT text_bytes) FROM outcomes WHERE optset LIKE "%_sz"')" 1
}

test_an_assembler_that_refuses_fails_in_its_phase_and_is_repeated_by_failed() {
    program good.c ''
    write p/marked.c 'int marked;' 'int main(void) { return marked; }'
    # shellcheck disable=SC2016
    tool picky '[ "$1" = --version ] || ! grep -q marked "$1" || { echo "Error: marked" >&2; exit 1; }' \
        'exec i686-linux-gnu-as "$@"'
    write tcrun.ini '[target x86-32]' 'assembler = ./picky'
    run 1 tcrun run programs=p --arch x86-32 --opt O0b_sz --filetype obj,iasm
    run 1 tcrun run --failed
    assert_equal "$(outcomes 'test, filetype, verdict, phase')" 'marked.c|iasm|FAIL|assemble'
    write list 'marked.c iasm,phase=assemble'
    run 0 tcrun run programs=p --arch x86-32 --opt O0b_sz --filetype obj,iasm -c -x list
}

test_each_mattr_reaches_the_tools_of_the_architectures_that_have_it() {
    write p/wide.c 'int main(void) {' '#if defined __SSE4_1__ || defined __ARM_NEON' 'return 1;' '#endif' '}'
    run 1 tcrun run programs=p --arch x86-32,arm --mattr base,sse4.1,neon
    assert_equal "$(query 'SELECT arch, mattr, verdict FROM outcomes ORDER BY 1, 2')" \
        $'arm|base|PASS\narm|neon|FAIL\nx86-32|base|PASS\nx86-32|sse4.1|FAIL'
    run 0 tcrun show last wide.c
    assert_matches 'llc-14 .*-mattr=\+neon'
    write list 'wide.c neon,phase=run'
    run 1 tcrun run programs=p --arch x86-32,arm --mattr base,sse4.1,neon -x list
    assert_equal "$(outcomes 'mattr, verdict' | grep -v '^base|PASS')" $'neon|XFAIL\nsse4.1|FAIL'
    run 2 tcrun run programs=p --arch x86-32 --mattr base,neon
    assert_contains '--mattr=neon would not be used'
}

test_the_emulator_lacks_what_the_mattr_lacks() {
    write p/divide.c 'volatile int a = 6, b = 3;' 'int main(void) { return a / b - 2; }'
    # shellcheck disable=SC2016
    tool eager 'exec tcrun-sz -mattr=hwdiv-arm "$@"'
    run 1 tcrun run programs=p --arch arm --opt O2b_sz --mattr base,hwdiv-arm --translator ./eager
    assert_equal "$(query 'SELECT mattr, verdict FROM outcomes ORDER BY 1')" $'base|FAIL\nhwdiv-arm|PASS'
    assert_contains SIGILL
}
