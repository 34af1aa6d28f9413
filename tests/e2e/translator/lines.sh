# shellcheck shell=bash
# Line tables, as a debugger's library reads them.
source "$HERE/translator.bash"

# check_lines RELEASE LEVEL RECIPE
check_lines() {
    "clang-$1" "${CLANG[@]:1}" -g "$2" -fno-unroll-loops -c -emit-llvm -o lines.bc "$HERE/sample/lines.c"
    object "$3" lines
    execute printed "lines.$3.o"
    assert_equal "$(wc -l <printed)" 10
    assert_equal "$(cut -d' ' -f1 printed | llvm-addr2line-14 -f -e program | paste -d' ' - -)" \
        "$(cut -d' ' -f2- printed)"
}

test_inline_assembly_has_its_line_and_the_name_of_its_function() {
    write f.c 'void g(void);' 'void f(void) {' 'g();' 'asm("nop; inside: nop");' 'g(); }'
    local target
    for target in x8632 x8664 arm32 arm64; do
        use_target "$target" pic
        bitcode f.bc f.c -g -O1
        object O2 f
        run 0 ld.lld-14 -shared -o f.so f.O2.o
        run 0 llvm-addr2line-14 -fs -e f.so "$(llvm-nm-14 f.so | awk '/ inside$/ { print $1 }')"
        assert_contains f.c:4
        run 0 llvm-nm-14 -S f.so
        assert_matches ' 0*[1-9a-f][0-9a-f]* t f.asm.0$'
    done
}

test_each_call_has_its_line() {
    use_target x8632 && check_lines 14 -O0 Om1
    use_target x8664 && check_lines 22 -O2 O2
    agree lines -O2
    use_target arm32 && check_lines 14 -O2 O2
    agree lines -O2
    use_target arm64 && check_lines 22 -O1 O2
    agree lines -O2
    run 0 llvm-dwarfdump-14 --verify program
}
