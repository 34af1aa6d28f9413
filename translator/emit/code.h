// One translated function, as it passes from a back end to the object file. It stands on its own, so
// functions can be translated in any order. The function's arena owns it.
#ifndef TRANSLATOR_EMIT_CODE_H
#define TRANSLATOR_EMIT_CODE_H

#include "support/text.h"
#include "translator/ir/module.h"

typedef enum ReferenceKind {
    REFERENCE_NUMBER,
    REFERENCE_SYMBOL,            // a global, or after those a helper
    REFERENCE_BLOCK,             // a source block of a global
    REFERENCE_THREAD_OFFSET,     // of a thread-local global from the thread pointer
    REFERENCE_THREAD_SLOT,       // where the linker stores that offset
    REFERENCE_THREAD_DESCRIPTOR, // what the dynamic linker needs to find such a global
    REFERENCE_TEXT,              // this function's code
    REFERENCE_DATA,              // this function's constants
    // These never leave the back end.
    REFERENCE_LABEL,
    REFERENCE_WIDE_NUMBER, // `index` is the high half
    REFERENCE_SYMBOL_SLOT, // where the linker stores a symbol's address
    REFERENCE_SLOT_TABLE,  // the global offset table, which holds those slots
    REFERENCE_JUMP_TABLE,  // of the current block
    REFERENCE_FRAME,       // a frame object
    REFERENCE_OUTGOING,    // the area for the arguments of calls
    REFERENCE_OUTGOING_END,
} ReferenceKind;

// Something whose value is not yet known, plus an offset.
typedef struct Reference {
    uint32_t kind : 4, block : 28;
    uint32_t index;
    int32_t offset;
} Reference;

typedef uint16_t RelocationType; // as in ELF

// A field that the linker fills in. Its addend is target.offset + bias.
typedef struct Fixup {
    uint32_t offset;
    bool is_in_data;
    Reference target;
    RelocationType type;
    int32_t bias;     // what an assembler adds by itself, such as the distance to the instruction's end
    const char *name; // if not NULL, an outside symbol in place of target.index
} Fixup;

// In the text of a line: the symbol and offset of its next fixup, and a label at its `target`.
#define CODE_FIXUP "\1"
#define CODE_LABEL "\2"
// The fixup after the next, for an operand that is written before one that precedes it in the bytes.
#define CODE_LATER_FIXUP "\3"

// Assembly that stands for `size` bytes of the text. Bytes that no line covers are written as numbers.
typedef struct CodeLine {
    uint32_t offset, size, target;
    const char *text;
} CodeLine;

// Room in the text for a jump to the inline assembly with this text.
typedef struct CodeStatement {
    uint32_t offset, size;
    const char *text;
} CodeStatement;

// Where the code of a line of the source starts.
typedef struct CodePlace {
    uint32_t offset;
    IrPlace place;
} CodePlace;

typedef struct CodeRange {
    uint32_t start, end;
} CodeRange;

// A call that unwinds to a handler, by offsets in the text.
typedef struct CallSite {
    uint32_t start, end, landing;
    const IrHandler *handler;
} CallSite;

// DWARF call frame instructions that take effect at a mark.
typedef struct UnwindStep {
    uint32_t mark;
    ByteList instructions;
} UnwindStep;

typedef VECTOR(UnwindStep) UnwindStepList;

enum { CODE_DATA_ALIGNMENT = 16 };

typedef struct FunctionCode {
    const IrFunction *function;
    ByteList text, data;
    uint32_t frame_size;
    uint32_t alignment; // of the text, if its padding counts on more than the target's
    VECTOR(Fixup) fixups;
    uint32_t *block_offsets;          // for each source block; 0 if it cannot be reached
    ByteList unwind;                  // DWARF call frame instructions, or the target's own kind
    VECTOR(CallSite) call_sites;      // in order
    VECTOR(CodeRange) literals;       // data within the text, in order
    VECTOR(CodeLine) lines;           // in order; only for FILETYPE_ASM
    VECTOR(CodeStatement) statements; // in order
    VECTOR(CodePlace) places;         // in order
    ByteList prologue_unwind; // with statements: DWARF's instructions for the state after the prologue, if we
                              // use them
} FunctionCode;

// Whether a branch may name this symbol. In the sandbox a direct branch must stay in the code, whereas a
// variable lies outside it, and so may a weak function that nothing defines.
bool code_may_branch_to(const Module *module, uint32_t symbol);

// How code finds a thread-local global: one of the three REFERENCE_THREAD_ kinds.
Reference code_thread_reference(const Module *module, uint32_t global);

// Until it knows the offsets, a back end may name places in the text by numbers of its own: labels for the
// landings of call sites, and marks for their ends, statements, places and steps. This puts in the offsets,
// and makes `unwind` of the steps.
void code_resolve_marks(Arena *arena, FunctionCode *code, const UnwindStepList *steps, const uint32_t *marks,
                        const uint32_t *labels);

void code_add_line(Arena *arena, FunctionCode *code, CodeLine line, const char *format, ...) PRINTF_LIKE(4);

#endif
