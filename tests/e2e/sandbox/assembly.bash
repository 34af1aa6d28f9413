# shellcheck shell=bash
# Small sandboxed programs, written by hand.

# `finish` exits with the status in eax or r0, and `aligned_call TARGET` ends a bundle.
X86_MACROS='.macro aligned_call target; .p2align 5; .nops 27; call \target; .endm
.macro finish; mov %eax, %edi; .if WORD == 4; push %eax; .endif; aligned_call exit; .endm'
ARM_MACROS='.syntax unified; .arch armv7ve; .fpu neon-vfpv4
.macro aligned_call target; .p2align 4; nop; nop; nop; bl \target; .endm
.macro finish; aligned_call exit; .endm'
# The trampolines that these programs use.
SYMBOLS=(--defsym exit=0x10000 --defsym abort=0x10020 --defsym clock=0x10060 --defsym read=0x10080
    --defsym write=0x100a0)

# assemble TARGET OUTPUT CODE: the code starts at the entry point, and semicolons part its statements.
assemble() {
    local tools macros=$X86_MACROS word=4
    case $1 in
    x8632) tools=i686-linux-gnu ;;
    x8664) tools=x86_64-linux-gnu word=8 ;;
    arm32) tools=arm-linux-gnueabihf macros=$ARM_MACROS ;;
    esac
    printf '%s\n' "$macros" '.text; .globl _start; _start:' "$3" >"$2.s"
    "$tools-as" --defsym WORD=$word -o "$2.o" "$2.s"
    "$tools-ld" -z noexecstack -T "$BUILD/runtime/sandbox_$1.ld" "${SYMBOLS[@]}" -o "$2" "$2.o"
}
