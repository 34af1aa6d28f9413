// The state of reading one function's body. body.c keeps values, blocks and edges; instructions.c decodes
// the records.
#ifndef TRANSLATOR_BITCODE_BODY_H
#define TRANSLATOR_BITCODE_BODY_H

#include "translator/bitcode/reader.h"

typedef struct SourceFile {
    const Metadata *metadata;
    const char *path;
} SourceFile;

typedef struct Body {
    Reader reader;
    const Module *module;
    IrFunction *function;
    Entry record;
    size_t next_field;
    VECTOR(Value) values; // by the file's numbers, after the module's
    uint32_t block;       // the one being filled
    const char *bundle;   // the tag of an operand bundle for the next call, or NULL
    bool refers_forward;
    // Only for line tables.
    MetadataList metadata; // numbered after the module's
    VECTOR(SourceFile) files;
    IrPlace place;    // the last that was given
    Value last_start; // the first instruction of the last record that made any
} Body;

// An operand with its type, which a later definition does not yet give.
typedef struct TypedValue {
    Value value;
    Type type;
} TypedValue;

static inline bool body_has_field(const Body *body) {
    return body->next_field < body->record.count;
}

// Each of these consumes the record's next fields.
static inline uint64_t body_field(Body *body) {
    return reader_field(&body->reader, &body->record, body->next_field++);
}

static inline Type body_type(Body *body) {
    return reader_type(&body->reader, body_field(body));
}

Value body_operand(Body *body);
Value body_signed_operand(Body *body);
Value body_absolute_operand(Body *body);
TypedValue body_typed_operand(Body *body);
uint32_t body_block_number(Body *body);

// Edges must be added before their terminator.
void body_add_edge(Body *body, uint32_t to);
// An instruction is filled in where it will stay, starting from zeros, and then added.
IrInstruction *body_start_instruction(Body *body);
void body_add_instruction(Body *body);

// The declared parameters and result, with room for `extra` arguments if it is variadic.
IrSignature body_signature(Body *body, Type function_type, size_t extra);

// Decodes the current record. A phi leaves its values in `list`, followed by the blocks they come from.
void body_read_instruction(Body *body);

// places.c. These are only for a module that has a unit.
void body_read_metadata(Body *body);
// The current record gives the place of the last instruction, or says that it is the same as before.
void body_read_place(Body *body, bool is_same);
void body_set_start(Body *body, uint64_t subprogram);

#endif
