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
