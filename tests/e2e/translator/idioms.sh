# shellcheck shell=bash
# The single instructions of inline assembly that the translator knows, against llc.
source "$HERE/translator.bash"

test_idioms_compute_what_their_instructions_do() {
    local target
    for target in x8632 x8664; do
        use_target "$target"
        bitcode idioms.bc "$HERE/sample/idioms.c" -O1
        same_as_llc idioms
        assert_contains 'mull %3 6 ffffffeb' O2.txt
        assert_contains 'stack 1' O2.txt
    done
}

test_idioms_with_other_operands_are_not_taken_for_them() {
    local statement
    for statement in '"mull %3" : "=a"(a), "=d"(b) : "0"(a), "m"(b)' '"mull %2" : "=a"(a), "=d"(b) : "r"(b)' \
        '"mull %1" : "+a"(a), "+d"(b)' '"mull %3; nop" : "=a"(a), "=d"(b) : "0"(a), "r"(b)' \
        '"bswap %0" : "+r"(wide)' '"bswap %0" : "+r"(narrow)' '"bswap %1" : "+r"(a), "+r"(b)' '"fsqrt" : "+t"(real)' \
        '"movl %%esp, %0" : "=m"(a)' '"fpatan" : "=t"(real) : "0"(real), "u"(real) : "st(1)"'; do
        write odd.c 'int a, b; short narrow; long long wide; double real;' "void f(void) { asm($statement); }"
        bitcode odd.bc odd.c
        run 1 tcrun-sz -sandbox -o odd.o odd.bc
        assert_contains 'unsupported: inline assembly with instructions' "$STDERR"
    done
}
