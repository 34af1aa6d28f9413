// The DWARF call frame instructions that we use.
#ifndef TRANSLATOR_EMIT_DWARF_H
#define TRANSLATOR_EMIT_DWARF_H

#include "translator/ir/byte_list.h"

enum {
    DWARF_REMEMBER = 0x0a,
    DWARF_RESTORE = 0x0b,
    DWARF_FRAME = 0x0c, // register, offset
    DWARF_FRAME_REGISTER = 0x0d,
    DWARF_FRAME_OFFSET = 0x0e,
    DWARF_SAVED_REGISTER = 0x80, // plus the register; then how many words below the frame it lies
};

// Moves on by this many bytes of code.
void dwarf_advance(Arena *arena, ByteList *instructions, uint32_t distance);

#endif
