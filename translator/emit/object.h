// An object file under construction: sections, symbols and relocations. The module's arena owns it.
//
// Add the functions first, then the variables, since those may hold the addresses of blocks; then finish it.
// Writing leaves it unchanged, so that all filetypes describe the same object.
#ifndef TRANSLATOR_EMIT_OBJECT_H
#define TRANSLATOR_EMIT_OBJECT_H

#include "support/file.h"
#include "support/table.h"
#include "translator/emit/code.h"
#include "translator/ir/module.h"

enum {
    OBJECT_FIELD = 4, // the size of all that is relocated, but for the pointers of a 64-bit target
    OBJECT_SECTION_LIMIT = 0x7f000000,
    RELOCATION_NONE = 0, // on every machine
};

// One entry of ObjectTarget's relocation_names.
#define RELOCATION_NAME(type) [type] = #type

typedef struct Object Object;

typedef struct ObjectTarget {
    uint16_t machine;
    uint32_t flags; // of the ELF header
    bool is_64_bit;
    bool has_addends;                  // RELA; otherwise they are in the sections' bytes
    RelocationType absolute, relative; // of a pointer, and of a 32-bit distance from the place
    RelocationType
        signed_absolute; // if not 0, for a pointer with a negative addend, where `absolute` cannot wrap
    RelocationType short_absolute;       // with 64-bit pointers, that of a 32-bit offset in a section
    RelocationType linked_call;          // if not 0, it becomes `relative` for a local function
    const char *const *relocation_names; // by type, for each that the back end uses
    // For data that .reloc would get wrong, what follows its symbol in assembly; else NULL. May itself be
    // NULL.
    const char *(*relocation_operator)(RelocationType type);
    // Without has_addends. False if it does not fit; NULL if every field is a plain word.
    bool (*store_addend)(RelocationType type, uint8_t *place, int32_t addend);
    uint32_t function_alignment;             // in the sandbox, a bundle
    uint32_t code_filler;                    // a word, repeated from the start of the section
    uint8_t stack_register, return_register; // in DWARF's numbering
    bool has_link_register;                  // a call leaves the return address there, not on the stack
    const char *assembly_header;             // directives that select the instruction set, or NULL
    const char *assembler;                   // the usual name of GNU as for it
    const char *jump;                        // in assembly; of the size that the back end leaves for a Detour
    const char *code_mark;                   // the symbol that marks the start of instructions, or NULL
    void (*add_unwind_table)(Object *object, const FunctionCode *code); // may be NULL
    void (*describe_module)(Object *object);                            // for the linker; may be NULL
} ObjectTarget;

// ELF's addend is addend + bias, as in a Fixup.
typedef struct Relocation {
    uint32_t offset, symbol;
    uint32_t block; // 1 + a block of that symbol's function whose offset is still to be added, or 0
    RelocationType type;
    int32_t bias;
    int64_t addend;
} Relocation;

// Inline assembly, whose size only an assembler knows. So it follows all other code of its section, and a
// jump leads there and back.
typedef struct Detour {
    uint32_t offset, size; // of the first jump
    const char *text;
    ByteList unwind;
    uint32_t start, end; // symbols
} Detour;

typedef struct Section Section;

// A comdat: the linker keeps the first group of each name.
typedef struct Group {
    const char *name;
    VECTOR(Section *) members;
} Group;

struct Section {
    const char *name;
    uint32_t type, flags; // as in ELF
    uint32_t alignment, size;
    uint32_t number, symbol;
    Group *group;             // or NULL
    const Section *described; // the code that an unwind index is for
    ByteList bytes;           // none if it only holds zeros
    VECTOR(Relocation) relocations;
    VECTOR(CodeLine) lines;
    VECTOR(Detour) detours;
};

// On some targets, a symbol says whether instructions or data follow.
typedef enum Mapping { MAPPING_NONE, MAPPING_CODE, MAPPING_DATA } Mapping;

// The first symbols are the module's globals, with the same numbers.
typedef struct Symbol {
    const char *name;
    Section *section;                  // NULL if it is undefined or common
    uint32_t offset, size;             // the offset of a common symbol is its alignment
    uint8_t type, binding, visibility; // as in ELF
    bool is_common, is_referenced;
    bool is_in_detour; // so only the assembler knows its place
    Mapping mapping;
    const uint32_t *block_offsets;
    uint32_t block_count;
    uint32_t slot; // 1 + where .data.rel.ro holds its address for unwind tables, or 0
} Symbol;

// One common entry in .eh_frame for each personality function, and one for none.
typedef struct FrameTemplate {
    uint32_t personality; // a symbol, or INDEX_NONE
    uint32_t offset;
} FrameTemplate;

// A last section, which describes the object to the linker, and the directives that make it.
typedef struct BuildAttributes {
    const char *name, *directives;
    uint32_t type;
    ByteList bytes;
} BuildAttributes;

// The rows of one function, as a line program that starts at its address.
typedef struct LineSequence {
    uint32_t symbol;
    uint32_t end; // the symbol after a detour, or 0 for a function
    ByteList program;
} LineSequence;

struct Object {
    Arena *arena;
    Failure *failure;
    const Module *module;
    const ObjectTarget *target;
    uint32_t word; // the size of a pointer
    VECTOR(Section *) sections;
    VECTOR(Symbol) symbols;
    VECTOR(Group *) groups;
    Table sections_by_name, symbols_by_name, groups_by_name; // without grouped sections and local symbols
    uint32_t indexed_symbols; // symbols_by_name is filled on demand, and has met this many
    VECTOR(FrameTemplate) frame_templates;
    VECTOR(LineSequence) line_sequences;
    TextList source_files;
    Table source_file_numbers;
    bool needs_assembler;             // it cannot be written as ELF
    BuildAttributes build_attributes; // if they have a name
};

Object *object_new(Arena *arena, Failure *failure, const Module *module, const ObjectTarget *target);
void object_add_function(Object *object, const FunctionCode *code);
void object_add_variables(Object *object);
void object_finish(Object *object);
// These write the whole file into the arena.
Bytes object_write_elf(const Object *object);
Bytes object_write_assembly(const Object *object);

// For the parts of the writer.
uint32_t object_add_symbol(Object *object, Symbol symbol);
// Finds or declares a symbol that is not local.
uint32_t object_outside_symbol(Object *object, const char *name);
// Tells the linker which protections of this kind all our code keeps. Does nothing for none.
void object_add_property(Object *object, uint32_t kind, uint32_t bits);
// `comdat` may be NULL.
Section *object_section(Object *object, const char *name, const char *comdat, uint32_t type, uint32_t flags);
// `kind`, such as ".text", with the global's name if that is to have sections of its own.
const char *object_section_name(Object *object, const char *kind, const Global *global);
// These append zeros or bytes, and return their offset.
uint32_t object_reserve(Object *object, Section *section, uint64_t size, uint32_t alignment);
uint32_t object_append(Object *object, Section *section, const ByteList *bytes, uint32_t alignment);
void object_relocate(Object *object, Section *section, Relocation relocation);
// Tables are written straight into a section's bytes, and then settled: padded, and counted in its size.
// A field with INDEX_NONE for a symbol is 0.
void object_add_field(Object *object, Section *section, RelocationType type, uint32_t symbol,
                      uint32_t addend);
void object_settle(Object *object, Section *section);
// The offset of a block from the start of its function.
uint32_t object_block_offset(const Object *object, uint32_t function, uint32_t block);

static inline bool object_lists_symbol(const Symbol *symbol) {
    return symbol->section || symbol->is_common || (symbol->is_referenced && !symbol->is_in_detour);
}

#endif
