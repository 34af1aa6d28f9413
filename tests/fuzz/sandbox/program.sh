#!/usr/bin/env bash
# Writes seeds into the directory $1.
set -euo pipefail
source "$(dirname "$0")/../../e2e/sandbox/assembly.bash"

for target in x8632 x8664 arm32; do
    assemble_object $target "$1/$target" 'nop; .section .rodata; .long 1; .data; .long 2; .bss; .long 0'
    # With -n, the segments are not padded to pages in the file.
    "${BINUTILS[$target]}-ld" -n -s -z noexecstack -o "$1/$target" "$1/$target.o" -T <(echo '
        PHDRS { text PT_LOAD; rodata PT_LOAD; data PT_LOAD; }
        SECTIONS { .text 0x20000 : { *(.text) } :text .rodata 0x21000 : { *(.rodata) } :rodata
                   .data 0x22000 : { *(.data) *(.bss) } :data }')
done
