// The DWARF call frame instructions that we use.
#ifndef TRANSLATOR_EMIT_DWARF_H
#define TRANSLATOR_EMIT_DWARF_H

#include "translator/ir/byte_list.h"

enum {
    DWARF_SAVED_HIGH_REGISTER = 0x05, // like DWARF_SAVED_REGISTER, but the register follows
    DWARF_RESTORED_HIGH_REGISTER = 0x06,
    DWARF_REMEMBER = 0x0a,
    DWARF_RESTORE = 0x0b,
    DWARF_FRAME = 0x0c, // register, offset
    DWARF_FRAME_REGISTER = 0x0d,
    DWARF_FRAME_OFFSET = 0x0e,
    DWARF_SAVED_REGISTER = 0x80,    // plus the register; then how many words below the frame it lies
    DWARF_RESTORED_REGISTER = 0xc0, // plus the register
};

// With the first `count` of two operands.
void dwarf_add_instruction(Arena *arena, ByteList *instructions, unsigned operation, unsigned count,
                           uint32_t first, uint32_t second);
// Moves on by this many bytes of code.
void dwarf_advance(Arena *arena, ByteList *instructions, uint32_t distance);

#endif
