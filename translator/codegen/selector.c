#include "translator/codegen/selector.h"

#include <string.h>

// Searching only the end of the pool finds most repeats, and keeps the time linear.
enum { POOL_SEARCH_WINDOW = 512, POOL_PENDING = -1 };
enum { SINK_DEPTH_LIMIT = 8, USUAL_SLOTS = 16 };

static inline void selector_describe(MachineValue *value, Type type) {
    bool is_integer = type == TYPE_VOID || type_is_scalar_integer(type);
    *value =
        (MachineValue){.register_class = is_integer ? CLASS_INTEGER : CLASS_VECTOR,
                       .size = (uint8_t)(ir_is_wide(type) ? IR_VECTOR_BYTES : (type_width(type) + 7) / 8)};
}

static Value selector_add_value(Selector *selector, MachineValue value) {
    VECTOR_PUSH(selector->machine->arena, &selector->machine->values, value);
    return (Value)selector->machine->values.count - 1;
}

Value selector_new_value(Selector *selector, Type type) {
    Value value = selector_add_value(selector, (MachineValue){0});
    selector_describe(&selector->machine->values.items[value], type);
    return value;
}

Value selector_new_number(Selector *selector, int32_t number) {
    return selector_add_value(selector, (MachineValue){VALUE_IMMEDIATE, CLASS_INTEGER, sizeof number,
                                                       .constant = {.offset = number}});
}

static Reference selector_pool(Selector *selector, const uint8_t *bytes, unsigned size) {
    static const uint8_t zeros[IR_VECTOR_BYTES];
    if (memcmp(bytes, zeros, size) == 0)
        return (Reference){.kind = REFERENCE_NUMBER};
    ByteList *data = &selector->machine->data;
    byte_list_align(selector->machine->arena, data, size);
    size_t offset = data->count - MINIMUM(data->count, POOL_SEARCH_WINDOW);
    while (offset < data->count && memcmp(data->items + offset, bytes, size) != 0)
        offset += size;
    if (offset == data->count)
        byte_list_append(selector->machine->arena, data, bytes, size);
    return (Reference){.kind = REFERENCE_DATA, .offset = (int32_t)offset};
}

Value selector_new_pooled(Selector *selector, const uint8_t *bytes, unsigned size) {
    return selector_add_value(selector, (MachineValue){VALUE_POOLED, CLASS_VECTOR, (uint8_t)size,
                                                       .constant = selector_pool(selector, bytes, size)});
}

static __attribute__((cold, noinline)) Reference selector_pool_constant(Selector *selector, Value value,
                                                                        unsigned size) {
    const IrInstruction *constant = ir_at(selector->ir, value);
    uint8_t scalar[sizeof constant->bits];
    bits_store(scalar, constant->bits, sizeof scalar);
    return selector_pool(selector, ir_is_wide(constant->type) ? constant->bytes : scalar, size);
}

const MachineValue *selector_value(Selector *selector, Value value) {
    MachineValue *described = &selector->machine->values.items[value];
    if (described->kind == VALUE_POOLED && described->constant.offset == POOL_PENDING)
        described->constant = selector_pool_constant(selector, value, described->size);
    return described;
}

MachineInstruction *selector_emit(Selector *selector, unsigned form) {
    MachineFunction *machine = selector->machine;
    VECTOR_RESERVE(machine->arena, &machine->instructions, machine->instructions.count + 1);
    MachineInstruction *instruction = &machine->instructions.items[machine->instructions.count++];
    *instruction =
        (MachineInstruction){.first_operand = (uint32_t)machine->operands.count, .form = (uint16_t)form};
    return instruction;
}

static void selector_need(Selector *selector, Value value) {
    if (selector_value(selector, value)->kind == VALUE_ORDINARY && value < selector->ir->instructions.count)
        selector->is_needed[value] = true;
}

void selector_add_operand(Selector *selector, Value value, OperandRole role, RegisterSet allowed,
                          unsigned field) {
    MachineFunction *machine = selector->machine;
    if (role != ROLE_DEFINE)
        selector_need(selector, value);
    VECTOR_PUSH(machine->arena, &machine->operands,
                (MachineOperand){allowed, value, (uint8_t)role, (uint8_t)field, LOCATION_HOME});
    VECTOR_LAST(&machine->instructions).operand_count++;
}

void selector_add_statement(Selector *selector, unsigned field) {
    const IrInstruction *source = ir_at(selector->ir, selector->current);
    const IrStatement *statement = &selector->ir->statements.items[source->index];
    MachineInstruction *instruction = &VECTOR_LAST(&selector->machine->instructions);
    instruction->immediate.index = source->index;
    instruction->clobbers = statement->clobbers;
    for (uint32_t i = 0; i < statement->result_count + source->count; i++) {
        bool defines = i < statement->result_count;
        RegisterSet place = REGISTER_BIT(statement->registers[i]);
        selector_add_operand(selector,
                             defines ? selector->current + i : source->list[i - statement->result_count],
                             defines ? ROLE_DEFINE : ROLE_USE, place, field);
        instruction->clobbers |= defines ? place : 0;
        selector->statement_registers |= place;
    }
    selector->statement_registers |= statement->clobbers;
    selector->machine->has_calls = true; // it may make one
}

static void selector_describe_constant(MachineValue *value, const IrInstruction *instruction) {
    static const uint8_t kinds[IR_OPCODE_COUNT] = {[IR_CONSTANT] = REFERENCE_NUMBER,
                                                   [IR_SYMBOL] = REFERENCE_SYMBOL,
                                                   [IR_FRAME] = REFERENCE_FRAME,
                                                   [IR_BLOCK_ADDRESS] = REFERENCE_BLOCK};
    IrOpcode opcode = instruction->opcode;
    value->kind = opcode == IR_FRAME                      ? VALUE_ADDRESS
                  : value->register_class == CLASS_VECTOR ? VALUE_POOLED
                                                          : VALUE_IMMEDIATE;
    value->constant.index = instruction->index;
    value->constant.offset = value->kind == VALUE_POOLED ? POOL_PENDING : (int32_t)instruction->bits;
    value->constant.kind = kinds[opcode];
    if (opcode == IR_BLOCK_ADDRESS)
        value->constant.block = instruction->count;
}

static void selector_describe_values(Selector *selector) {
    MachineFunction *machine = selector->machine;
    size_t count = selector->ir->instructions.count;
    selector->epochs = arena_allocate_uninitialized(machine->arena, count * sizeof(uint32_t));
    machine->values.capacity = count + count / 8;
    machine->values.items =
        arena_allocate_uninitialized(machine->arena, machine->values.capacity * sizeof(MachineValue));
    machine->values.count = count;
    // Which values are constants is hard to predict, so they are listed without a branch.
    Value *constants = arena_allocate_uninitialized(machine->arena, count * sizeof(Value));
    size_t constant_count = 0;
    for (uint32_t value = 0, epoch = 0; value < count; value++) {
        const IrInstruction *instruction = ir_at(selector->ir, value);
        selector_describe(&machine->values.items[value], instruction->type);
        selector->epochs[value] = epoch;
        epoch += ir_has_effect(instruction);
        constants[constant_count] = value;
        constant_count += ir_has_property(instruction, IR_FLOATING);
    }
    selector->constants.items = constants;
    selector->constants.count = selector->constants.capacity = constant_count;
    VECTOR_EACH (constant, &selector->constants)
        selector_describe_constant(&machine->values.items[*constant], ir_at(selector->ir, *constant));
    size_t operations = count - constant_count;
    VECTOR_RESERVE(machine->arena, &machine->instructions, operations + operations / 4);
    VECTOR_RESERVE(machine->arena, &machine->operands, operations * 5 / 2);
    VECTOR_RESERVE(machine->arena, &machine->frame, selector->ir->locals.count + USUAL_SLOTS);
    VECTOR_EACH (local, &selector->ir->locals)
        machine_add_frame_object(machine, (FrameObject){.size = local->size,
                                                        .alignment = local->alignment,
                                                        .exposure = (uint8_t)local->exposure});
    VECTOR_EACH (signature, &selector->ir->signatures)
        machine->may_resume |= (signature->flags & IR_FUNCTION_RETURNS_TWICE) != 0;
}

// Copies the blocks and edges, without the phis that nothing uses.
static void selector_copy_flow(Selector *selector) {
    MachineFunction *machine = selector->machine;
    const IrFunction *ir = selector->ir;
    const BlockOrder *order = &machine->flow.order;
    machine->block_count = order->count;
    machine->blocks = ARENA_ARRAY(machine->arena, MachineBlock, order->count);
    machine->edges = ARENA_ARRAY(machine->arena, MachineEdge, ir->edges.count);
    for (uint32_t position = 0; position < order->count; position++) {
        const IrBlock *source = &ir->blocks.items[order->blocks[position]];
        MachineBlock *block = &machine->blocks[position];
        Value *phis = arena_allocate_uninitialized(machine->arena, source->phi_count * sizeof(Value));
        *block = (MachineBlock){.first_edge = source->first_edge,
                                .edge_count = source->edge_count,
                                .phis = phis,
                                .terminator = ir_at(ir, source->end - 1)};
        for (Value phi = source->first; phi < source->first + source->phi_count; phi++)
            if (selector->use_counts[phi])
                phis[block->phi_count++] = phi;
    }
    for (size_t i = 0; i < ir->edges.count; i++) {
        const IrEdge *edge = &ir->edges.items[i];
        const MachineBlock *target = &machine->blocks[order->positions[edge->to]];
        Value *arguments = arena_allocate_uninitialized(machine->arena, target->phi_count * sizeof(Value));
        for (uint32_t n = 0; n < target->phi_count; n++) {
            arguments[n] = edge->arguments[target->phis[n] - ir->blocks.items[edge->to].first];
            selector->feeds_phi[arguments[n]] = true;
        }
        machine->edges[i] = (MachineEdge){order->positions[edge->from],
                                          order->positions[edge->to],
                                          arguments,
                                          machine->flow.edge_frequencies[i],
                                          0,
                                          0};
    }
}

static void selector_reverse_from(MachineFunction *machine, size_t first) {
    for (size_t low = first, high = machine->instructions.count; low + 1 < high; low++) {
        MachineInstruction swapped = machine->instructions.items[low];
        machine->instructions.items[low] = machine->instructions.items[--high];
        machine->instructions.items[high] = swapped;
    }
}

static void selector_reverse_places(IrPlaceList *places) {
    for (size_t low = 0, high = places->count; low + 1 < high; low++) {
        IrPlace swapped = places->items[low];
        places->items[low] = places->items[--high];
        places->items[high] = swapped;
    }
}

static void selector_call_hook(Selector *selector, void (*hook)(Selector *)) {
    size_t first = selector->machine->instructions.count;
    hook(selector);
    selector_reverse_from(selector->machine, first);
    if (selector->ir->places.count)
        ir_extend_places(selector->machine->arena, &selector->machine->places,
                         selector->machine->instructions.count,
                         ir_place_at(&selector->ir->places, selector->current));
}

// An integer operation on one value, which can wait in a register as well as its result can. A phi cannot:
// it would outlast the value of its next round.
static bool selector_may_sink(const Selector *selector, const IrInstruction *instruction) {
    switch (instruction->opcode) {
    case IR_ADD ... IR_MUL:
    case IR_SHL ... IR_XOR:
        if (!machine_is_constant(selector->machine, instruction->b))
            return false;
        break;
    case IR_SIGN_EXTEND:
    case IR_ZERO_EXTEND: break;
    default: return false;
    }
    return type_is_scalar_integer(instruction->type) && ir_at(selector->ir, instruction->a)->opcode != IR_PHI;
}

// Folding moves a load down to its user, and would leave the index behind in a register. So what serves
// `user` alone, directly or through folded operands, is selected now and stands just before it.
static void selector_sink_operands(Selector *selector, const SelectorHooks *hooks, Value user,
                                   unsigned depth) {
    const IrInstruction *instruction = ir_at(selector->ir, user);
    unsigned count = ir_opcodes[instruction->opcode].operand_count;
    for (unsigned i = 0; count != IR_OPERAND_LIST && i < count; i++) {
        Value value = instruction->operands[i];
        if (selector->use_counts[value] != 1 || !selector_is_local(selector, value) ||
            selector->epochs[value] != selector->epochs[user])
            continue;
        if (selector->is_needed[value]) {
            if (!selector_may_sink(selector, ir_at(selector->ir, value)))
                continue;
            selector->current = value;
            selector_call_hook(selector, hooks->select);
            selector->is_needed[value] = false;
        }
        if (depth < SINK_DEPTH_LIMIT)
            selector_sink_operands(selector, hooks, value, depth + 1);
    }
}

static bool selector_is_step(const Selector *selector, Value value) {
    const IrInstruction *sum = ir_at(selector->ir, value);
    return selector->feeds_phi[value] && sum->opcode == IR_ADD && type_is_scalar_integer(sum->type) &&
           machine_is_constant(selector->machine, sum->b) && ir_at(selector->ir, sum->a)->opcode == IR_PHI;
}

// The next value of a loop variable comes just before the jump, unless the block needs it sooner. Then it can
// overwrite the present one, even in `*pointer++`.
static void selector_sink_steps(Selector *selector, const SelectorHooks *hooks, const MachineBlock *block) {
    const MachineFunction *machine = selector->machine;
    Value first = selector->block->end, last = first - 1;
    for (const MachineEdge *edge = machine->edges + block->first_edge;
         edge < machine->edges + block->first_edge + block->edge_count; edge++)
        for (uint32_t i = 0; edge->to <= edge->from && i < machine->blocks[edge->to].phi_count; i++)
            if (selector_is_local(selector, edge->arguments[i]) &&
                selector_is_step(selector, edge->arguments[i]))
                first = MINIMUM(first, edge->arguments[i]);
    for (Value value = last; value-- > first;) {
        IrInstruction *instruction = ir_at(selector->ir, value);
        if (block->terminator->opcode == IR_BRANCH && value == block->terminator->a &&
            selector_can_fold(selector, value, IR_ICMP))
            continue;
        if (selector->is_needed[value] && !selector->has_local_user[value] &&
            selector_is_step(selector, value)) {
            selector->current = value;
            selector_call_hook(selector, hooks->select);
            selector->is_needed[value] = false;
        }
        const Value *operands = ir_operands(instruction);
        for (uint32_t i = ir_operand_count(instruction); i--;)
            selector->has_local_user[operands[i]] |= selector_is_local(selector, operands[i]);
    }
}

static void selector_select_block(Selector *selector, const SelectorHooks *hooks, const MachineBlock *block) {
    const MachineFunction *machine = selector->machine;
    for (const MachineEdge *edge = machine->edges + block->first_edge;
         edge < machine->edges + block->first_edge + block->edge_count; edge++)
        for (uint32_t i = 0; i < machine->blocks[edge->to].phi_count; i++)
            selector_need(selector, edge->arguments[i]);
    for (Value value = selector->block->end; value-- > selector->block->first + selector->block->phi_count;) {
        const IrInstruction *instruction = ir_at(selector->ir, value);
        if (!selector->is_needed[value] && !ir_has_effect(instruction))
            continue;
        selector->current = value;
        if (instruction->opcode == IR_RESULT) {
            selector->is_needed[instruction->a] = true;
        } else if (instruction->opcode != IR_PARAMETER) {
            selector_call_hook(selector, hooks->select);
            if (!selector->sinks_operands)
                continue;
            selector_sink_operands(selector, hooks, value, 0);
            if (instruction->opcode == IR_JUMP || instruction->opcode == IR_BRANCH)
                selector_sink_steps(selector, hooks, block);
        }
    }
}

static void selector_refuse_vectors(const MachineFunction *machine, const SelectorHooks *hooks) {
    VECTOR_EACH (operand, &machine->operands)
        if (machine->values.items[operand->value].register_class == CLASS_VECTOR)
            failure_unsupported(machine->failure,
                                "floats or vectors in code whose target-features leave out %s",
                                hooks->float_unit);
}

MachineFunction *selector_run(Arena *arena, Failure *failure, const Module *module, const IrFunction *ir,
                              const SelectorHooks *hooks, const Flow *flow) {
    MachineFunction *machine = ARENA_NEW(arena, MachineFunction);
    *machine = (MachineFunction){
        .arena = arena,
        .scratch = arena,
        .failure = failure,
        .module = module,
        .ir = ir,
        .flow = *flow,
        .is_optimized = flow->has_loops_found,
        .register_sizes = {[CLASS_INTEGER] = sizeof(uint32_t), [CLASS_VECTOR] = IR_VECTOR_BYTES}};
    size_t count = ir->instructions.count;
    Selector selector = {.machine = machine,
                         .ir = ir,
                         .module = module,
                         .is_needed = ARENA_ARRAY(arena, bool, count),
                         .feeds_phi = ARENA_ARRAY(arena, bool, count)};
    selector.use_counts = flow_count_uses(arena, ir, &flow->predecessors, &machine->flow.order);
    selector_describe_values(&selector);
    selector_copy_flow(&selector);
    hooks->begin(&selector);
    if (selector.sinks_operands)
        selector.has_local_user = ARENA_ARRAY(arena, bool, count);

    // Until the last reversal, `end` counts the instructions after a block.
    for (uint32_t position = machine->block_count; position--;) {
        machine->blocks[position].end = (uint32_t)machine->instructions.count;
        selector.block = &ir->blocks.items[machine->flow.order.blocks[position]];
        selector_select_block(&selector, hooks, &machine->blocks[position]);
    }
    selector.current = VALUE_NONE;
    selector_call_hook(&selector, hooks->enter);
    selector_reverse_from(machine, 0);
    selector_reverse_places(&machine->places);
    if (selector.statement_registers &
        ~(machine->allocatable[CLASS_INTEGER] | machine->allocatable[CLASS_VECTOR]))
        failure_unsupported(
            failure,
            "inline assembly that takes the register of the frame pointer or of the global offset table");
    if (ir->signature.flags & IR_FUNCTION_NO_VECTOR_REGISTERS)
        selector_refuse_vectors(machine, hooks);
    for (uint32_t position = 0, first = 0; position < machine->block_count; position++) {
        machine->blocks[position].first = first;
        first = machine->blocks[position].end =
            (uint32_t)machine->instructions.count - machine->blocks[position].end;
    }
    return machine;
}
