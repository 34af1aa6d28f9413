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

declare -A BINUTILS=([x8632]=i686-linux-gnu [x8664]=x86_64-linux-gnu [arm32]=arm-linux-gnueabihf)

# assemble_object TARGET NAME CODE: makes NAME.o. The code starts at the entry point, and semicolons part its
# statements.
assemble_object() {
    local macros=$X86_MACROS word=4
    case $1 in
    x8664) word=8 ;;
    arm32) macros=$ARM_MACROS ;;
    esac
    printf '%s\n' "$macros" '.text; .globl _start; _start:' "$3" |
        "${BINUTILS[$1]}-as" --defsym WORD=$word -o "$2.o"
}

# assemble TARGET OUTPUT CODE
assemble() {
    assemble_object "$@"
    "${BINUTILS[$1]}-ld" -z noexecstack -T "$BUILD/runtime/sandbox_$1.ld" "${SYMBOLS[@]}" -o "$2" "$2.o"
}
