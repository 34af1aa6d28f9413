// What the parts of the bitcode reader share.
#ifndef TRANSLATOR_BITCODE_READER_H
#define TRANSLATOR_BITCODE_READER_H

#include "translator/bitcode/bitcode.h"
#include "translator/bitcode/bitstream.h"

enum {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS = 9,
    BLOCK_ATTRIBUTE_GROUPS = 10,
    BLOCK_CONSTANTS = 11,
    BLOCK_FUNCTION = 12,
    BLOCK_IDENTIFICATION = 13,
    BLOCK_VALUE_NAMES = 14,
    BLOCK_METADATA = 15,
    BLOCK_ATTACHMENTS = 16,
    BLOCK_TYPES = 17,
    BLOCK_USE_ORDERS = 18,
    BLOCK_SUMMARY = 20,
    BLOCK_BUNDLE_TAGS = 21,
    BLOCK_METADATA_KINDS = 22,
    BLOCK_STRING_TABLE = 23,
    BLOCK_FULL_SUMMARY = 24,
    BLOCK_SYMBOL_TABLE = 25,
    BLOCK_SCOPE_NAMES = 26,
};

// All that we know of a getelementptr. They are promises for an optimiser.
enum { ADDRESS_FLAGS = 7 };

// The attributes of a function, of its result or of one parameter.
typedef struct AttributeGroup {
    uint32_t position; // ATTRIBUTES_OF_FUNCTION, 0 for the result, or 1 + the parameter's index
    uint32_t flags;    // IR_FUNCTION_... or IR_PARAMETER_...
    uint32_t alignment, stack_alignment;
    Type by_value;
    const char *trap_function;
    Diagnostics diagnostics;
    // Attributes that we cannot honour: anywhere, and in the definition of a function.
    const char *problem, *body_problem;
} AttributeGroup;

#define ATTRIBUTES_OF_FUNCTION UINT32_MAX

typedef VECTOR(uint32_t) AttributeList; // indices of groups

// Codes of metadata, with the operands that we keep. One that names other metadata is 0 or 1 + its number.
enum {
    METADATA_LOCATION = 7,    // the line, the scope's plain number, and the location that it is inlined at
    METADATA_FILE = 16,       // the name and the directory
    METADATA_UNIT = 20,       // the file, and how much debug information is wanted
    METADATA_FUNCTION = 21,   // the file, the line, and that of the body
    METADATA_BLOCK = 22,      // the file
    METADATA_BLOCK_FILE = 23, // the file
    METADATA_STRINGS = 35,    // of one string: its place in the bitcode, and its length
};

enum { METADATA_OPERANDS = 3 };

// A plain node keeps its first operands, and a value its constant.
typedef struct Metadata {
    uint32_t code, operands[METADATA_OPERANDS];
} Metadata;

typedef VECTOR(Metadata) MetadataList;

struct Bitcode {
    Module module;
    Bytes file;
    Bytes strings;            // the names of globals
    uint64_t module_position; // in bits
    const RequestTarget *requests;
    BlockInfo block_info;
    VECTOR(Type) types; // by the file's numbers
    Type metadata_type;
    VECTOR(AttributeGroup) attribute_groups;
    VECTOR(AttributeList) attribute_lists;
    MetadataList metadata;
    TextList metadata_kinds, bundle_tags; // by number; a kind may be NULL
};

typedef struct Reader {
    Bitstream stream;
    const Bitcode *bitcode;
    Arena *arena;
    Failure *failure;
} Reader;

static inline uint64_t reader_field(const Reader *reader, const Entry *record, size_t index) {
    return bitstream_field(&reader->stream, record, index);
}

static inline Type reader_type(const Reader *reader, uint64_t number) {
    if (number >= reader->bitcode->types.count)
        failure_invalid(reader->failure, "undefined type");
    return reader->bitcode->types.items[number];
}

static inline const Request *reader_request(const Reader *reader, RequestKind kind, const char *name,
                                            const char *value) {
    return request_find(reader->bitcode->requests, kind, name, value);
}

// Decodes "0, or 1 + its logarithm".
uint32_t reader_alignment(const Reader *reader, uint64_t field);

// Returns the index after the range of integers, of that many bits, which starts at `index`.
size_t reader_skip_range(const Reader *reader, const Entry *record, size_t index, uint64_t width);

// Each of these reads the block that the stream has just announced.
void reader_read_types(Reader *reader, Bitcode *bitcode);
void reader_read_attribute_groups(Reader *reader, Bitcode *bitcode);
void reader_read_attribute_lists(Reader *reader, Bitcode *bitcode);
void reader_read_metadata(Reader *reader, Bitcode *bitcode);
void reader_read_metadata_kinds(Reader *reader, Bitcode *bitcode);
// Appends to the function's constants, or with no function to the module's.
void reader_read_constants(Reader *reader, Module *module, IrFunction *function);

// Passes over a block that has no bearing on the code, and refuses one that we do not know.
void reader_skip_block(Reader *reader, uint64_t id);

// Refuses the record if it has more to say from field `first` on. LLVM gives a new field the default 0.
void reader_require_end(const Reader *reader, const Entry *record, size_t first, const char *kind);

// From field `first` on, the record pairs kinds of metadata with nodes. Refuses those that ask for code.
void reader_check_attachments(const Reader *reader, const Entry *record, size_t first);

// For a record that takes one or more numbers.
void reader_add_metadata(const Reader *reader, MetadataList *list, const Entry *record);
const char *reader_metadata_string(const Reader *reader, const Metadata *string);
// Sets the module's unit, if its metadata asks for debug information.
void reader_find_unit(const Reader *reader, Module *module);

// What attribute list `number` says of a function or variable itself.
AttributeGroup reader_own_attributes(const Reader *reader, uint64_t number);
// Adds attribute list `number` to a signature whose types are set. A definition must honour more of them.
void reader_apply_attributes(const Reader *reader, uint64_t number, IrSignature *signature,
                             bool is_definition);

// Opcodes by the file's codes, for instructions and constant expressions alike.
IrOpcode reader_binary_opcode(const Reader *reader, uint64_t code, Type type);
IrOpcode reader_cast_opcode(const Reader *reader, uint64_t code);

#endif
