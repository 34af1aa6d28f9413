// Blocks of constants. An expression becomes an ordinary instruction whose operands are constants.
#include "translator/bitcode/reader.h"

enum {
    CODE_SET_TYPE = 1,
    CODE_NULL = 2,
    CODE_UNDEF = 3,
    CODE_INTEGER = 4,
    CODE_WIDE_INTEGER = 5,
    CODE_FLOAT = 6,
    CODE_AGGREGATE = 7,
    CODE_STRING = 8,
    CODE_TERMINATED_STRING = 9,
    CODE_BINARY = 10,
    CODE_CAST = 11,
    CODE_ADDRESS = 12,
    CODE_SELECT = 13,
    CODE_EXTRACT_ELEMENT = 14,
    CODE_INSERT_ELEMENT = 15,
    CODE_SHUFFLE = 16,
    CODE_COMPARE = 17,
    CODE_RESIZING_SHUFFLE = 19,
    CODE_INBOUNDS_ADDRESS = 20,
    CODE_BLOCK_ADDRESS = 21,
    CODE_DATA = 22,
    CODE_INRANGE_ADDRESS = 24,
    CODE_NEGATE = 25,
    CODE_POISON = 26,
    CODE_LOCAL_EQUIVALENT = 27,
    CODE_NO_CFI = 29,
    CODE_ASSEMBLY = 30,
    CODE_RANGED_ADDRESS = 31,
    CODE_FLAGGED_ADDRESS = 32,
    CODE_LAST_KNOWN = 34,
};

typedef struct ConstantReader {
    Reader *reader;
    const Module *module;
    Entry record;
    Type type;
    uint64_t highest_reference; // constants may refer to later ones, so this is checked at the end
} ConstantReader;

IrOpcode reader_binary_opcode(const Reader *reader, uint64_t code, Type type) {
    static const IrOpcode opcodes[][2] = {
        {IR_ADD, IR_FADD},  {IR_SUB, IR_FSUB}, {IR_MUL, IR_FMUL}, {IR_UDIV}, {IR_SDIV, IR_FDIV}, {IR_UREM},
        {IR_SREM, IR_FREM}, {IR_SHL},          {IR_LSHR},         {IR_ASHR}, {IR_AND},           {IR_OR},
        {IR_XOR},
    };
    if (code >= COUNT_OF(opcodes) || !opcodes[code][type_is_float(type)])
        failure_unsupported(reader->failure, "binary operation %u", (unsigned)code);
    return opcodes[code][type_is_float(type)];
}

IrOpcode reader_cast_opcode(const Reader *reader, uint64_t code) {
    static const IrOpcode opcodes[] = {IR_TRUNC,  IR_ZEXT,    IR_SEXT,    IR_FPTOUI, IR_FPTOSI,
                                       IR_UITOFP, IR_SITOFP,  IR_FPTRUNC, IR_FPEXT,  IR_RESIZE,
                                       IR_RESIZE, IR_BITCAST, IR_RESIZE,  IR_RESIZE};
    if (code >= COUNT_OF(opcodes))
        failure_unsupported(reader->failure, "cast operation %u", (unsigned)code);
    return opcodes[code];
}

size_t reader_skip_range(const Reader *reader, const Entry *record, size_t index, uint64_t width) {
    // Wide bounds are preceded by the numbers of their words.
    uint64_t words = width > 64 ? reader_field(reader, record, index++) : (uint64_t)1 << 32 | 1;
    index += (words >> 32) + (words & UINT32_MAX);
    reader_field(reader, record, index - 1);
    return index;
}

static uint64_t constants_field(const ConstantReader *constants, size_t index) {
    return reader_field(constants->reader, &constants->record, index);
}

static void constants_require(const ConstantReader *constants, bool condition) {
    if (!condition)
        failure_invalid(constants->reader->failure, "constant record %u does not fit its type",
                        (unsigned)constants->record.code);
}

static Value constants_operand(ConstantReader *constants, size_t index) {
    uint64_t number = constants_field(constants, index);
    constants->highest_reference = MAXIMUM(constants->highest_reference, number);
    return (Value)number | VALUE_CONSTANT;
}

static Constant constants_read_scalar(const ConstantReader *constants, Type type) {
    bool is_float = constants->record.code == CODE_FLOAT;
    uint64_t first =
        is_float ? constants_field(constants, 0) : bitstream_signed(constants_field(constants, 0));
    if (type_width(type) <= 64)
        return (Constant){CONSTANT_NUMBER, type, .bits = first & bits_mask(type_width(type))};
    size_t words = (type_width(type) + 63) / 64;
    uint8_t *bytes = ARENA_ARRAY(constants->reader->arena, uint8_t, words * 8);
    if (type == TYPE_F80) {
        // The record has the top 64 bits first.
        bits_store(bytes, constants_field(constants, 1), 2);
        bits_store(bytes + 2, first, 8);
        return (Constant){CONSTANT_BYTES, type, .bytes = bytes};
    }
    for (size_t i = 0; i < words; i++) {
        uint64_t field = bitstream_optional_field(&constants->record, i),
                 word = is_float ? field : bitstream_signed(field);
        if (constants->record.code == CODE_INTEGER && i > 0)
            word = (uint64_t)((int64_t)first >> 63);
        bits_store(bytes + 8 * i, word & bits_mask(type_width(type) - 64 * (unsigned)i), 8);
    }
    return (Constant){CONSTANT_BYTES, type, .bytes = bytes};
}

// With a vector type, the number stands in every lane.
static Constant constants_read_number(const ConstantReader *constants) {
    Type type = constants->type;
    constants_require(constants,
                      constants->record.code == CODE_FLOAT ? type_is_float(type) : type_is_integer(type));
    Constant scalar = constants_read_scalar(constants, type_element(type));
    if (!type_is_vector(type))
        return scalar;
    return (Constant){CONSTANT_SPLAT, type,
                      .lane = arena_copy(constants->reader->arena, &scalar, sizeof scalar)};
}

static Constant constants_read_data(const ConstantReader *constants) {
    const TypeTable *types = &constants->module->types;
    const Entry *record = &constants->record;
    size_t count = record->count + (record->code == CODE_TERMINATED_STRING);
    constants_require(constants, count && count == type_member_count(types, constants->type));
    constants_require(constants, type_is_vector(constants->type) ||
                                     type_composite(types, constants->type)->kind == COMPOSITE_ARRAY);
    Type element = type_member(types, constants->type, 0);
    unsigned size = type_width(element) / 8;
    constants_require(constants, type_is_number(element) && element == type_element(element) &&
                                     bits_is_single(type_width(element)) && size >= 1 && size <= 8);
    uint8_t *bytes = ARENA_ARRAY(constants->reader->arena, uint8_t, count * size);
    for (size_t i = 0; i < record->count; i++)
        bits_store(bytes + i * size, record->fields[i], size);
    return (Constant){CONSTANT_BYTES, constants->type, .bytes = bytes};
}

static Constant constants_read_members(ConstantReader *constants) {
    size_t count = constants->record.count;
    constants_require(constants,
                      count && count == type_member_count(&constants->module->types, constants->type));
    Value *members = ARENA_ARRAY(constants->reader->arena, Value, count);
    for (size_t i = 0; i < count; i++)
        members[i] = constants_operand(constants, i);
    return (Constant){CONSTANT_MEMBERS, constants->type, .members = members};
}

// Between the type and the operands stand promises that only an optimiser needs.
static IrInstruction constants_read_address(ConstantReader *constants) {
    uint64_t code = constants->record.code;
    size_t first = code == CODE_ADDRESS || code == CODE_INBOUNDS_ADDRESS ? 1 : 2;
    if (code >= CODE_RANGED_ADDRESS && constants_field(constants, 1) > ADDRESS_FLAGS)
        failure_unsupported(constants->reader->failure, "the flags %#x of a constant getelementptr",
                            (unsigned)constants->record.fields[1]);
    if (code == CODE_RANGED_ADDRESS)
        first = reader_skip_range(constants->reader, &constants->record, 3, constants_field(constants, 2));
    IrInstruction address = {.opcode = IR_ELEMENT_ADDRESS,
                             .index = reader_type(constants->reader, constants_field(constants, 0))};
    address.list = ARENA_ARRAY(constants->reader->arena, Value, constants->record.count / 2);
    for (size_t i = first; i < constants->record.count; i += 2) {
        Value operand = constants_operand(constants, i + 1);
        address.list[address.count++] = operand;
    }
    return address;
}

// Bit i of `fields` says that field i is the next operand; the others are types and codes.
static IrInstruction constants_read_operands(ConstantReader *constants, IrOpcode opcode, unsigned fields) {
    IrInstruction expression = {.opcode = (uint8_t)opcode};
    unsigned count = 0;
    BITS_EACH (field, fields)
        expression.operands[count++] = constants_operand(constants, field);
    return expression;
}

// Gives IR_NONE for a record that is not a known expression.
static IrInstruction constants_read_expression(ConstantReader *constants) {
    const Reader *reader = constants->reader;
    switch (constants->record.code) {
    case CODE_BINARY:
        return constants_read_operands(
            constants, reader_binary_opcode(reader, constants_field(constants, 0), constants->type), 0x6);
    case CODE_CAST:
        return constants_read_operands(constants, reader_cast_opcode(reader, constants_field(constants, 0)),
                                       0x4);
    case CODE_NEGATE: return constants_read_operands(constants, IR_FNEG, 0x2);
    case CODE_LOCAL_EQUIVALENT:
    case CODE_NO_CFI: return constants_read_operands(constants, IR_BITCAST, 0x2);
    case CODE_SELECT: return constants_read_operands(constants, IR_SELECT, 0x7);
    case CODE_EXTRACT_ELEMENT: return constants_read_operands(constants, IR_EXTRACT_ELEMENT, 0xa);
    case CODE_INSERT_ELEMENT: return constants_read_operands(constants, IR_INSERT_ELEMENT, 0xb);
    case CODE_SHUFFLE: return constants_read_operands(constants, IR_SHUFFLE_VECTOR, 0x7);
    case CODE_RESIZING_SHUFFLE: return constants_read_operands(constants, IR_SHUFFLE_VECTOR, 0xe);
    case CODE_ADDRESS:
    case CODE_INBOUNDS_ADDRESS:
    case CODE_RANGED_ADDRESS:
    case CODE_FLAGGED_ADDRESS:
    case CODE_INRANGE_ADDRESS: return constants_read_address(constants);
    case CODE_COMPARE: {
        uint8_t predicate = (uint8_t)constants_field(constants, 3);
        IrInstruction compare =
            constants_read_operands(constants, predicate < IR_EQ ? IR_FCMP : IR_ICMP, 0x6);
        compare.predicate = predicate;
        return compare;
    }
    default: return (IrInstruction){.opcode = IR_NONE};
    }
}

static Constant constants_read_block_address(const ConstantReader *constants) {
    const Module *module = constants->module;
    // Globals are numbered first, in order.
    uint64_t global = constants_field(constants, 1), block = constants_field(constants, 2);
    constants_require(constants, constants->type == module->pointer && block < INDEX_NONE &&
                                     global < module->globals.count &&
                                     module->globals.items[global].kind == GLOBAL_FUNCTION);
    return (Constant){CONSTANT_BLOCK_ADDRESS, constants->type, .global = (uint32_t)global,
                      .block = (uint32_t)block};
}

static Constant constants_read_assembly(const ConstantReader *constants) {
    const Bitstream *stream = &constants->reader->stream;
    InlineAssembly *assembly = ARENA_NEW(stream->arena, InlineAssembly);
    uint64_t length = constants_field(constants, 2);
    enum { OTHER_DIALECT = 4 };
    assembly->has_other_dialect = constants_field(constants, 1) & OTHER_DIALECT;
    assembly->text = bitstream_text(stream, &constants->record, 3, length);
    assembly->constraints =
        bitstream_text(stream, &constants->record, 4 + length, constants_field(constants, 3 + length));
    return (Constant){CONSTANT_ASSEMBLY, constants->type, .assembly = assembly};
}

static Constant constants_read_one(ConstantReader *constants) {
    Arena *arena = constants->reader->arena;
    const TypeTable *types = &constants->module->types;
    Type type = constants->type;
    if (type_is_composite(type) && type_composite(types, type)->problem)
        return (Constant){CONSTANT_FOREIGN, type, .problem = type_composite(types, type)->problem};
    switch (constants->record.code) {
    case CODE_NULL: return (Constant){.kind = CONSTANT_ZERO, .type = type};
    case CODE_UNDEF:
    case CODE_POISON: return (Constant){.kind = CONSTANT_UNDEFINED, .type = type};
    case CODE_INTEGER:
    case CODE_WIDE_INTEGER:
    case CODE_FLOAT: return constants_read_number(constants);
    case CODE_AGGREGATE: return constants_read_members(constants);
    case CODE_STRING:
    case CODE_TERMINATED_STRING:
    case CODE_DATA: return constants_read_data(constants);
    case CODE_BLOCK_ADDRESS: return constants_read_block_address(constants);
    case CODE_ASSEMBLY: return constants_read_assembly(constants);
    default: break;
    }
    IrInstruction expression = constants_read_expression(constants);
    if (expression.opcode == IR_NONE)
        return (Constant){CONSTANT_FOREIGN, type,
                          .problem =
                              text_format(arena, "constant record %u", (unsigned)constants->record.code)};
    expression.type = type;
    return (Constant){CONSTANT_EXPRESSION, type,
                      .expression = arena_copy(arena, &expression, sizeof expression)};
}

// A newer LLVM may add a record that is no constant, or an operand that changes the meaning of one.
static void constants_check_record(const ConstantReader *constants) {
    // Where it is fixed: 1 + the number of operands.
    static const uint8_t ends[CODE_LAST_KNOWN + 1] = {
        [CODE_SET_TYPE] = 2, [CODE_NULL] = 1,    [CODE_UNDEF] = 1,
        [CODE_POISON] = 1,   [CODE_INTEGER] = 2, [CODE_FLOAT] = 3,
        [CODE_BINARY] = 5,   [CODE_CAST] = 4,    [CODE_BLOCK_ADDRESS] = 4,
    };
    const Entry *record = &constants->record;
    if (record->code > CODE_LAST_KNOWN)
        failure_unsupported(constants->reader->failure, "constant record %u", (unsigned)record->code);
    if (ends[record->code] && record->count >= ends[record->code])
        reader_require_end(constants->reader, record, ends[record->code] - 1U, "constant");
}

void reader_read_constants(Reader *reader, Module *module, IrFunction *function) {
    ConstantReader constants = {.reader = reader, .module = &reader->bitcode->module, .type = TYPE_I32};
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_CONSTANTS);
    while (bitstream_next_record(&reader->stream, &block, &constants.record)) {
        constants_check_record(&constants);
        if (constants.record.code == CODE_SET_TYPE) {
            constants.type = reader_type(reader, constants_field(&constants, 0));
            constants_require(&constants, constants.type != TYPE_VOID);
        } else if (function) {
            VECTOR_PUSH(reader->arena, &function->constants, constants_read_one(&constants));
        } else {
            VECTOR_PUSH(reader->arena, &module->constants, constants_read_one(&constants));
        }
    }
    size_t total = constants.module->constants.count + (function ? function->constants.count : 0);
    if (constants.highest_reference && constants.highest_reference >= total)
        failure_invalid(reader->failure, "a constant refers to an undefined one");
}
