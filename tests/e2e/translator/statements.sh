# shellcheck shell=bash
# Inline assembly that goes through the assembler.
source "$HERE/translator.bash"

# compare_statements RELEASE LEVEL
compare_statements() {
    "clang-$1" "${CLANG[@]:1}" -w "$2" -c -emit-llvm -o sample.bc "$HERE/sample/statements.c"
    LLC[0]=llc-$1
    same_as_llc sample
    assert_equal "$(sed -n 2p O2.txt)" '12 100 95'
    agree sample -O2 -ffunction-sections
}

test_x86_32() { use_target x8632 pic && compare_statements 22 -O2; }
test_x86_64() { use_target x8664 && compare_statements 14 -O2 && compare_statements 22 -O0; }
test_arm() { use_target arm32 && compare_statements 22 -O2; }
test_arm64() { use_target arm64 pic && compare_statements 22 -O2; }

# refused MESSAGE SOURCE [FLAG...]
refused() {
    write refused.c "$2"
    bitcode refused.bc refused.c
    run 1 "${TRANSLATOR[@]}" "${@:3}" -o refused.o refused.bc
    assert_contains "$1" "$STDERR"
    [[ ! -e refused.o ]] || fail 'an object was left behind'
}

test_what_cannot_be_done_is_refused_by_name() {
    refused "instructions ('rdtsc') in the sandbox, in function 'f'" 'void f(void) { asm("rdtsc"); }' -sandbox
    refused 'module-level inline assembly in the sandbox' 'asm(".globl x");' -sandbox
    refused 'these operands on the x87 stack' 'void f(double x) { asm("fnop" : : "u"(x)); }'
    refused "the constraint 'r' on an operand of type i64" 'void f(long long x) { asm("nop" : : "r"(x)); }'
    refused 'the register of the frame pointer' 'void f(void) { asm("nop" : : : "eax", "ebx", "ecx", "edx", "esi", "edi", "ebp"); }'
    refused 'more registers than are free' 'void f(int a) { asm("nop" : : "q"(a), "q"(a), "q"(a), "q"(a), "q"(a)); }'
    refused 'i686-linux-gnu-as refused the inline assembly' 'void f(void) { asm("nonsense"); }'
    assert_contains nonsense "$STDERR"
    refused 'needs the assembler absent-as' 'void f(void) { asm("nop"); }' -assembler=absent-as
}

# llc lets such a statement destroy the frame.
test_a_statement_may_clobber_the_frame_pointer() {
    use_target x8664
    write frame.c '#include <stdio.h>' 'int main(int count, char **words) { volatile char bytes[count]; bytes[0] = 7;' \
        'asm volatile("xor %%ebp, %%ebp" : : : "rbp", "cc"); printf("%d", bytes[0] + count); }'
    bitcode frame.bc frame.c
    object Om1 frame
    execute printed frame.Om1.o
    assert_equal "$(<printed)" 8
}

test_a_backtrace_passes_through_a_statement() {
    use_target x8664
    write trace.c '#include <execinfo.h>' '#include <stdio.h>' 'void *frames[20]; int depth;' \
        'void look(void) { depth = backtrace(frames, 20); }' \
        'int main(void) { look(); int plain = depth; asm("call look" : : : "memory"); printf("%d", depth - plain); }'
    bitcode trace.bc trace.c -fomit-frame-pointer
    object Om1 trace
    execute printed trace.Om1.o
    assert_equal "$(<printed)" 0
}
