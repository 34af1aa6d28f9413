#include "translator/bitcode/body.h"

#include "translator/ir/flow.h"

// Marks the file's number of a value that is defined later.
#define VALUE_FORWARD 0x40000000U

enum { CODE_DECLARE_BLOCKS = 1, KIND_DEBUG = 0, USUAL_INSTRUCTION_BYTES = 6 };

static uint32_t body_next_number(const Body *body) {
    return (uint32_t)(body->module->constants.count + body->values.count);
}

static inline Value body_value(Body *body, uint32_t number) {
    if (number < body->module->constants.count)
        return number | VALUE_CONSTANT;
    if (number < body_next_number(body))
        return body->values.items[number - body->module->constants.count];
    if (number >= VALUE_FORWARD)
        failure_invalid(body->reader.failure, "undefined value");
    body->refers_forward = true;
    return number | VALUE_FORWARD;
}

static bool body_is_forward(Value value) {
    return (value & (VALUE_CONSTANT | VALUE_FORWARD)) == VALUE_FORWARD;
}

Value body_operand(Body *body) {
    return body_value(body, body_next_number(body) - (uint32_t)body_field(body));
}

Value body_signed_operand(Body *body) {
    // Phis are always resolved afterwards, so theirs need not cause a pass over everything else.
    bool refers_forward = body->refers_forward;
    Value value = body_value(body, body_next_number(body) - (uint32_t)bitstream_signed(body_field(body)));
    body->refers_forward = refers_forward;
    return value;
}

Value body_absolute_operand(Body *body) {
    return body_value(body, (uint32_t)body_field(body));
}

TypedValue body_typed_operand(Body *body) {
    Value value = body_value(body, body_next_number(body) - (uint32_t)body_field(body));
    return (TypedValue){value, body_is_forward(value) ? body_type(body)
                                                      : module_type_of(body->module, body->function, value)};
}

uint32_t body_block_number(Body *body) {
    uint64_t number = body_field(body);
    if (number >= body->function->blocks.count)
        failure_invalid(body->reader.failure, "undefined block");
    return (uint32_t)number;
}

void body_add_edge(Body *body, uint32_t to) {
    if (to == 0)
        failure_invalid(body->reader.failure, "a branch to the entry block");
    VECTOR_PUSH(body->reader.arena, &body->function->edges, (IrEdge){body->block, to, NULL});
}

static void body_end_block(Body *body) {
    IrFunction *function = body->function;
    IrBlock *block = &function->blocks.items[body->block++];
    block->end = (uint32_t)function->instructions.count;
    block->edge_count = (uint32_t)function->edges.count - block->first_edge;
    if (body->block < function->blocks.count)
        block[1] = (IrBlock){.first = block->end, .first_edge = (uint32_t)function->edges.count};
}

IrInstruction *body_start_instruction(Body *body) {
    IrFunction *function = body->function;
    VECTOR_RESERVE(body->reader.arena, &function->instructions, function->instructions.count + 1);
    IrInstruction *instruction = ir_at(function, (Value)function->instructions.count);
    *instruction = (IrInstruction){0};
    return instruction;
}

void body_add_instruction(Body *body) {
    IrFunction *function = body->function;
    Value value = (Value)function->instructions.count++;
    const IrInstruction *instruction = ir_at(function, value);
    if (body->block >= function->blocks.count && instruction->opcode != IR_PARAMETER)
        failure_invalid(body->reader.failure, "an instruction outside any block");
    if (instruction->type != TYPE_VOID)
        VECTOR_PUSH(body->reader.arena, &body->values, value);
    if (instruction->opcode == IR_PHI) {
        IrBlock *block = &function->blocks.items[body->block];
        if (body->block == 0 || value != block->first + block->phi_count++)
            failure_invalid(body->reader.failure, "a misplaced phi");
    }
    if (ir_has_property(instruction, IR_TERMINATOR))
        body_end_block(body);
}

IrSignature body_signature(Body *body, Type function_type, size_t extra) {
    if (!type_is_function(&body->module->types, function_type))
        failure_invalid(body->reader.failure, "a call of something other than a function");
    const Composite *type = type_composite(&body->module->types, function_type);
    IrSignature signature = {.parameter_count = (uint32_t)type->count,
                             .result_count = type->members[0] != TYPE_VOID};
    signature.flags = type->kind == COMPOSITE_VARIADIC_FUNCTION ? IR_FUNCTION_VARIADIC : 0;
    signature.results =
        ARENA_ARRAY(body->reader.arena, IrParameter, 1 + type->count + (signature.flags ? extra : 0));
    signature.parameters = signature.results + 1;
    for (size_t i = 0; i <= type->count; i++)
        signature.results[i].type = type->members[i];
    return signature;
}

// Parameters stand before the entry block. They take numbers among the constants, so each holds a place
// there.
static void body_declare_parameters(Body *body, const Global *global) {
    IrFunction *function = body->function;
    function->signature = body_signature(body, global->type, 0);
    function->signature.convention = global->convention;
    function->signature.flags |= body->module->function_flags;
    reader_apply_attributes(&body->reader, global->attributes, &function->signature, true);
    VECTOR_PUSH(body->reader.arena, &function->instructions, (IrInstruction){0});
    for (uint32_t i = 0; i < function->signature.parameter_count; i++) {
        Type type = function->signature.parameters[i].type;
        type_alignment(&body->module->types, body->reader.failure, type);
        *body_start_instruction(body) = (IrInstruction){.opcode = IR_PARAMETER, .type = type, .index = i};
        body_add_instruction(body);
        VECTOR_PUSH(body->reader.arena, &function->constants,
                    (Constant){CONSTANT_FOREIGN, type, .problem = "a parameter in a constant"});
    }
}

static void body_declare_blocks(Body *body) {
    IrFunction *function = body->function;
    uint64_t count = body_field(body);
    if (function->blocks.count || count == 0 || count > body->reader.stream.size * 2)
        failure_invalid(body->reader.failure, "bad number of blocks");
    function->blocks.items = ARENA_ARRAY(body->reader.arena, IrBlock, count);
    function->blocks.count = function->blocks.capacity = count;
    VECTOR_RESERVE(body->reader.arena, &function->edges, 2 * count);
    function->blocks.items[0].first = (uint32_t)function->instructions.count;
}

static void body_read_constants(Body *body) {
    IrFunction *function = body->function;
    if (body->values.count != function->constants.count)
        failure_invalid(body->reader.failure, "constants follow instructions");
    reader_read_constants(&body->reader, NULL, function);
    while (body->values.count < function->constants.count)
        VECTOR_PUSH(body->reader.arena, &body->values, body_next_number(body) | VALUE_CONSTANT);
}

// The function's own metadata comes first, as pairs of a kind and a node. An instruction's has an odd length,
// and LLVM lets any pass drop it.
static void body_check_attachments(Body *body) {
    Bitstream *stream = &body->reader.stream;
    uint64_t start = stream->position;
    BitstreamBlock block = bitstream_enter(stream, BLOCK_ATTACHMENTS);
    Entry record;
    if (bitstream_next_record(stream, &block, &record) && record.count % 2 == 0) {
        reader_check_attachments(&body->reader, &record, 0);
        for (size_t i = 0; i < record.count && body->module->unit_name; i += 2)
            if (record.fields[i] == KIND_DEBUG)
                body_set_start(body, record.fields[i + 1]);
    }
    stream->position = start;
    bitstream_skip(stream);
}

static Value body_resolve(Body *body, Value value) {
    value = body_is_forward(value) ? body_value(body, value & ~VALUE_FORWARD) : value;
    if (body_is_forward(value))
        failure_invalid(body->reader.failure, "undefined value");
    return value;
}

static void body_resolve_operands(Body *body) {
    VECTOR_EACH (instruction, &body->function->instructions) {
        Value *operands = ir_operands(instruction);
        for (uint32_t i = ir_operand_count(instruction); i--;)
            operands[i] = body_resolve(body, operands[i]);
    }
}

// Turns the phis of one block inside out, into the arguments of its edges. `arguments` is indexed by
// predecessor, and is all NULL before and after.
static void body_link_phis(Body *body, const Predecessors *predecessors, uint32_t number, Value **arguments) {
    IrFunction *function = body->function;
    const IrBlock *block = &function->blocks.items[number];
    const uint32_t *first = predecessors->edges + predecessors->starts[number],
                   *end = predecessors->edges + predecessors->starts[number + 1];
    for (const uint32_t *index = first; index < end; index++) {
        IrEdge *edge = &function->edges.items[*index];
        if (!arguments[edge->from])
            arguments[edge->from] = ARENA_ARRAY(body->reader.arena, Value, block->phi_count);
        edge->arguments = arguments[edge->from];
    }
    for (uint32_t i = 0; i < block->phi_count; i++) {
        const IrInstruction *phi = ir_at(function, block->first + i);
        for (uint32_t input = 0; input < phi->count; input++) {
            Value value = body_resolve(body, phi->list[input]),
                  *row = arguments[phi->list[phi->count + input]];
            if (!row || module_type_of(body->module, function, value) != phi->type)
                failure_invalid(body->reader.failure, "a phi has an input that does not belong");
            row[i] = value;
        }
    }
    for (const uint32_t *index = first; index < end; index++)
        arguments[function->edges.items[*index].from] = NULL;
}

static void body_finish(Body *body) {
    IrFunction *function = body->function;
    if (!function->blocks.count || body->block != function->blocks.count)
        failure_invalid(body->reader.failure, "a block has no terminator");
    if (body->refers_forward)
        body_resolve_operands(body);
    Predecessors predecessors = flow_predecessors(body->reader.arena, function);
    Value **arguments = ARENA_ARRAY(body->reader.arena, Value *, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        if (function->blocks.items[i].phi_count)
            body_link_phis(body, &predecessors, i, arguments);
}

IrFunction *bitcode_read_function(const Bitcode *bitcode, Arena *arena, Failure *failure, uint32_t global) {
    const Global *declaration = &bitcode->module.globals.items[global];
    if (declaration->problem)
        failure_unsupported(failure, "%s", declaration->problem);
    Bitstream start = {(const uint8_t *)bitcode->file.data,
                       bitcode->file.size,
                       declaration->body_position,
                       &bitcode->block_info,
                       arena,
                       failure,
                       {0}};
    Body body = {
        {start, bitcode, arena, failure}, &bitcode->module, .function = ARENA_NEW(arena, IrFunction)};
    Bitstream *stream = &body.reader.stream;
    body.function->global = global;
    BitstreamBlock block = bitstream_enter(stream, BLOCK_FUNCTION);
    size_t expected = MINIMUM(block.size, stream->size) / USUAL_INSTRUCTION_BYTES;
    VECTOR_RESERVE(arena, &body.function->instructions, expected);
    VECTOR_RESERVE(arena, &body.values, expected);
    body_declare_parameters(&body, declaration);
    while (bitstream_next(stream, &block, &body.record) != ENTRY_END) {
        body.next_field = 0;
        if (body.record.kind == ENTRY_BLOCK && body.record.code == BLOCK_CONSTANTS)
            body_read_constants(&body);
        else if (body.record.kind == ENTRY_BLOCK && body.record.code == BLOCK_ATTACHMENTS)
            body_check_attachments(&body);
        else if (body.record.kind == ENTRY_BLOCK && body.record.code == BLOCK_METADATA &&
                 body.module->unit_name)
            body_read_metadata(&body);
        else if (body.record.kind == ENTRY_BLOCK)
            reader_skip_block(&body.reader, body.record.code);
        else if (body.record.code == CODE_DECLARE_BLOCKS)
            body_declare_blocks(&body);
        else
            body_read_instruction(&body);
    }
    body_finish(&body);
    return body.function;
}
