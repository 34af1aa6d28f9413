// An object file under construction: sections, symbols and relocations. The module's arena owns it.
//
// Add the functions first, then the variables, since those may hold the addresses of blocks.
#ifndef TRANSLATOR_EMIT_OBJECT_H
#define TRANSLATOR_EMIT_OBJECT_H

#include "support/file.h"
#include "translator/emit/code.h"
#include "translator/ir/module.h"

enum { OBJECT_WORD = 4, OBJECT_SECTION_LIMIT = 0x7f000000 };

typedef struct ObjectTarget {
    uint16_t machine;
    uint8_t absolute, relative, thread_offset, thread_slot; // ELF relocation types
    int32_t relative_bias; // from a call's fixup to where its distance counts from
    uint32_t function_alignment;
    uint8_t code_filler;
    uint8_t stack_register, return_register; // in DWARF's numbering
} ObjectTarget;

// The addend is in the section's bytes.
typedef struct Relocation {
    uint32_t offset, symbol;
    uint32_t block; // 1 + a block of that symbol's function whose offset is still to be added, or 0
    uint8_t type;
} Relocation;

typedef struct Section {
    const char *name;
    uint32_t type, flags; // as in ELF
    uint32_t alignment, size;
    uint32_t number, symbol;
    ByteList bytes; // none if it only holds zeros
    VECTOR(Relocation) relocations;
} Section;

// The first symbols are the module's globals, with the same numbers.
typedef struct Symbol {
    const char *name;
    Section *section;                  // NULL if it is undefined or common
    uint32_t offset, size;             // the offset of a common symbol is its alignment
    uint8_t type, binding, visibility; // as in ELF
    bool is_common, is_referenced;
    const uint32_t *block_offsets;
    uint32_t block_count;
} Symbol;

// One common entry in .eh_frame for each personality function, and one for none.
typedef struct FrameTemplate {
    uint32_t personality; // a symbol, or INDEX_NONE
    uint32_t offset;
} FrameTemplate;

typedef struct Object {
    Arena *arena;
    Failure *failure;
    const Module *module;
    const ObjectTarget *target;
    VECTOR(Section *) sections;
    VECTOR(Symbol) symbols;
    Table sections_by_name, symbols_by_name;
    VECTOR(FrameTemplate) frame_templates;
} Object;

Object *object_new(Arena *arena, Failure *failure, const Module *module, const ObjectTarget *target);
void object_add_function(Object *object, const FunctionCode *code);
void object_add_variables(Object *object);
// Writes the whole ELF file into the arena.
Bytes object_write_elf(Object *object);

// For the parts of the writer.
Section *object_section(Object *object, const char *name, uint32_t type, uint32_t flags);
// Appends zeros, and returns their offset.
uint32_t object_reserve(Object *object, Section *section, uint64_t size, uint32_t alignment);
void object_relocate(Object *object, Section *section, Relocation relocation, uint32_t addend);
// The offset of a block from the start of its function.
uint32_t object_block_offset(const Object *object, uint32_t function, uint32_t block);
void object_add_unwind(Object *object, const FunctionCode *code);

#endif
