// One decoder for each kind of instruction record. They check only what they need to find the result's
// type; module_verify_instruction does the rest.
#include "translator/bitcode/body.h"

enum {
    CALL_TAIL = 1,
    CALL_MUST_TAIL = 1 << 14,
    CALL_HAS_FAST_MATH = 1 << 17,
    INVOKE_HAS_TYPE = 1 << 13,
    CONVENTION_MASK = 0x1fff
};

// The highest values of fields whose every value we know. Flags are promises for an optimiser.
enum { ARITHMETIC_FLAGS = 0xff, STRONGEST_ORDERING = 6 };

enum {
    CODE_ATOMIC_LOAD = 41,
    CODE_ATOMIC_STORE = 45,
    CODE_SAME_PLACE = 33,
    CODE_PLACE = 35,
    CODE_BUNDLE = 55
};

typedef void (*Decoder)(Body *body, IrInstruction *instruction);

static Value *instructions_new_list(Body *body) {
    return arena_allocate_uninitialized(body->reader.arena, body->record.count * sizeof(Value));
}

// The next field, or 0 if the record has ended. A value above `highest` comes from a newer LLVM.
static inline uint64_t instructions_choice(Body *body, uint64_t highest) {
    uint64_t field = body_has_field(body) ? body->record.fields[body->next_field++] : 0;
    if (field > highest)
        failure_unsupported(body->reader.failure, "the value %llu in operand %zu of instruction record %u",
                            (unsigned long long)field, body->next_field - 1, (unsigned)body->record.code);
    return field;
}

static void instructions_binary(Body *body, IrInstruction *instruction) {
    TypedValue left = body_typed_operand(body);
    Value right = body_operand(body);
    IrOpcode opcode = reader_binary_opcode(&body->reader, body_field(body), left.type);
    instruction->opcode = (uint8_t)opcode;
    instruction->type = left.type;
    instruction->a = left.value;
    instruction->b = right;
    instructions_choice(body, ARITHMETIC_FLAGS);
}

static void instructions_unary(Body *body, IrInstruction *instruction, IrOpcode opcode) {
    TypedValue operand = body_typed_operand(body);
    instruction->opcode = (uint8_t)opcode;
    instruction->type = operand.type;
    instruction->a = operand.value;
}

static void instructions_negate(Body *body, IrInstruction *instruction) {
    instructions_unary(body, instruction, IR_FNEG);
    instructions_choice(body, 0); // the only operation
    instructions_choice(body, ARITHMETIC_FLAGS);
}

static void instructions_freeze(Body *body, IrInstruction *instruction) {
    instructions_unary(body, instruction, IR_FREEZE);
}

static void instructions_cast(Body *body, IrInstruction *cast) {
    cast->a = body_typed_operand(body).value;
    cast->type = body_type(body);
    cast->opcode = (uint8_t)reader_cast_opcode(&body->reader, body_field(body));
    instructions_choice(body, ARITHMETIC_FLAGS);
}

static void instructions_compare(Body *body, IrInstruction *compare) {
    TypedValue left = body_typed_operand(body);
    compare->opcode = type_is_float(left.type) ? IR_FCMP : IR_ICMP;
    compare->a = left.value;
    compare->b = body_operand(body);
    compare->predicate = (uint8_t)instructions_choice(body, IR_SLE);
    instructions_choice(body, ARITHMETIC_FLAGS);
    compare->type = type_with_element(left.type, TYPE_I1);
}

static void instructions_select(Body *body, IrInstruction *select) {
    TypedValue if_true = body_typed_operand(body);
    select->opcode = IR_SELECT;
    select->type = if_true.type;
    select->b = if_true.value;
    select->c = body_operand(body);
    select->a = body_typed_operand(body).value;
    instructions_choice(body, ARITHMETIC_FLAGS);
}

static void instructions_element_address(Body *body, IrInstruction *address) {
    instructions_choice(body, ADDRESS_FLAGS);
    address->opcode = IR_ELEMENT_ADDRESS;
    address->type = body->module->pointer;
    address->index = body_type(body);
    address->list = instructions_new_list(body);
    while (body_has_field(body)) {
        TypedValue operand = body_typed_operand(body);
        if (type_is_composite(operand.type))
            type_alignment(&body->module->types, body->reader.failure, operand.type);
        if (type_is_vector(operand.type))
            address->type = type_with_element(operand.type, address->type);
        address->list[address->count++] = operand.value;
    }
}

// Reads the indices that end the record, and returns the type of the member.
static Type instructions_path(Body *body, IrInstruction *instruction, Type type) {
    const TypeTable *types = &body->module->types;
    uint32_t *path = instructions_new_list(body);
    instruction->path = path;
    while (body_has_field(body)) {
        uint64_t index = body_field(body);
        if (index >= MINIMUM(type_member_count(types, type), INDEX_NONE))
            failure_invalid(body->reader.failure, "an index lies outside its aggregate");
        type = type_member(types, type, index);
        *path++ = (uint32_t)index;
    }
    *path = INDEX_NONE;
    return type;
}

static void instructions_extract_value(Body *body, IrInstruction *extract) {
    instructions_unary(body, extract, IR_EXTRACT_VALUE);
    extract->type = instructions_path(body, extract, extract->type);
}

static void instructions_insert_value(Body *body, IrInstruction *insert) {
    instructions_unary(body, insert, IR_INSERT_VALUE);
    insert->b = body_typed_operand(body).value;
    instructions_path(body, insert, insert->type);
}

static void instructions_extract_element(Body *body, IrInstruction *extract) {
    instructions_unary(body, extract, IR_EXTRACT_ELEMENT);
    extract->type = type_is_vector(extract->type) ? type_element(extract->type) : extract->type;
    extract->b = body_typed_operand(body).value;
}

static void instructions_insert_element(Body *body, IrInstruction *insert) {
    instructions_unary(body, insert, IR_INSERT_ELEMENT);
    insert->b = body_operand(body);
    insert->c = body_typed_operand(body).value;
}

static void instructions_shuffle(Body *body, IrInstruction *shuffle) {
    instructions_unary(body, shuffle, IR_SHUFFLE_VECTOR);
    shuffle->b = body_operand(body);
    TypedValue mask = body_typed_operand(body);
    shuffle->c = mask.value;
    shuffle->type =
        type_is_vector(shuffle->type) ? type_with_element(mask.type, shuffle->type) : shuffle->type;
}

static void instructions_phi(Body *body, IrInstruction *phi) {
    phi->opcode = IR_PHI;
    phi->type = body_type(body);
    phi->count = (uint32_t)(body->record.count - 1) / 2;
    phi->list = instructions_new_list(body);
    for (uint32_t i = 0; i < phi->count; i++) {
        phi->list[i] = body_signed_operand(body);
        phi->list[phi->count + i] = body_block_number(body);
    }
    instructions_choice(body, ARITHMETIC_FLAGS);
}

static void instructions_alloca(Body *body, IrInstruction *allocation) {
    allocation->opcode = IR_ALLOCA;
    allocation->type = body->module->pointer;
    allocation->from = body_type(body);
    body_type(body);
    allocation->a = body_absolute_operand(body);
    // The alignment is split around three flags.
    uint64_t field = instructions_choice(body, bits_mask(11));
    allocation->alignment = reader_alignment(&body->reader, (field & 31) | (field >> 8 & 7) << 5);
}

// The field is 1 + the logarithm of the alignment, or 0 for the type's own. An access may promise more than
// any variable can have.
static uint32_t instructions_access_alignment(uint64_t field) {
    return field ? 1U << MINIMUM(field - 1, 31) : 0;
}

static void instructions_read_alignment(Body *body, IrInstruction *access) {
    access->access_alignment = instructions_access_alignment(body_field(body));
    access->flags = access->access_alignment == 1 || access->access_alignment == 2 ? IR_UNALIGNED : 0;
}

// Every scope is taken as the whole system.
static uint64_t instructions_read_ordering(Body *body) {
    uint64_t ordering = instructions_choice(body, STRONGEST_ORDERING);
    instructions_choice(body, UINT32_MAX);
    return ordering;
}

static uint32_t instructions_atomic_alignment(Body *body) {
    return instructions_access_alignment(instructions_choice(body, UINT8_MAX));
}

static void instructions_load(Body *body, IrInstruction *load) {
    instructions_unary(body, load, IR_LOAD);
    load->type = body_type(body);
    instructions_read_alignment(body, load);
    load->flags |= instructions_choice(body, true) ? IR_VOLATILE : 0;
    if (body->record.code != CODE_ATOMIC_LOAD)
        return;
    load->flags |= IR_ATOMIC;
    instructions_read_ordering(body);
}

static void instructions_store(Body *body, IrInstruction *store) {
    store->opcode = IR_STORE;
    store->a = body_typed_operand(body).value;
    store->b = body_typed_operand(body).value;
    instructions_read_alignment(body, store);
    instructions_choice(body, true); // volatile, as all our stores are
    if (body->record.code != CODE_ATOMIC_STORE)
        return;
    store->flags |=
        IR_ATOMIC | (instructions_read_ordering(body) < STRONGEST_ORDERING ? IR_ONLY_RELEASES : 0);
}

static void instructions_atomic_update(Body *body, IrInstruction *update) {
    instructions_unary(body, update, IR_ATOMIC_UPDATE);
    TypedValue operand = body_typed_operand(body);
    update->b = operand.value;
    update->type = operand.type;
    update->predicate = (uint8_t)instructions_choice(body, UINT8_MAX);
    instructions_choice(body, true); // volatile
    instructions_read_ordering(body);
    update->access_alignment = instructions_atomic_alignment(body);
}

static void instructions_atomic_exchange(Body *body, IrInstruction *exchange) {
    instructions_unary(body, exchange, IR_ATOMIC_EXCHANGE);
    TypedValue expected = body_typed_operand(body);
    exchange->b = expected.value;
    exchange->c = body_operand(body);
    instructions_choice(body, true); // volatile
    instructions_read_ordering(body);
    instructions_choice(body, STRONGEST_ORDERING); // on failure
    instructions_choice(body, true);               // weak
    exchange->access_alignment = instructions_atomic_alignment(body);
    const Type members[] = {expected.type, TYPE_I1};
    exchange->type = type_find_struct(&body->module->types, body->reader.arena, members, COUNT_OF(members));
}

static void instructions_fence(Body *body, IrInstruction *instruction) {
    instruction->opcode = IR_FENCE;
    instructions_read_ordering(body);
}

// A direct call also has the attributes of its callee; those of parameters only if both agree on the type.
static void instructions_inherit_attributes(Body *body, Value callee, Type type, IrSignature *signature) {
    if (!value_is_constant(callee) || (callee & ~VALUE_CONSTANT) >= body->module->globals.count)
        return;
    const Global *global = &body->module->globals.items[callee & ~VALUE_CONSTANT];
    IrSignature bare = {0};
    reader_apply_attributes(&body->reader, global->attributes, global->type == type ? signature : &bare,
                            false);
    signature->flags |= bare.flags;
}

static void instructions_note_bundle(Body *body) {
    const TextList *tags = &body->reader.bitcode->bundle_tags;
    uint64_t number = body_field(body);
    if (number >= tags->count)
        failure_invalid(body->reader.failure, "undefined tag of an operand bundle");
    body->bundle = tags->items[number];
}

// Those of llvm.assume are promises. All others ask for code.
static void instructions_check_bundle(Body *body, Value callee) {
    uint32_t number = callee ^ VALUE_CONSTANT;
    if (number >= body->module->globals.count ||
        !text_equal(body->module->globals.items[number].name, "llvm.assume"))
        failure_unsupported(body->reader.failure, "the operand bundle %s", body->bundle);
    body->bundle = NULL;
}

// Reads from the function's type to the end of the record.
static void instructions_call_operands(Body *body, IrInstruction *call, uint64_t attributes,
                                       uint64_t convention) {
    Type type = body_type(body);
    IrSignature signature = body_signature(body, type, body->record.count);
    call->opcode = IR_CALL;
    call->type = signature.results[0].type;
    call->list = instructions_new_list(body);
    Value callee = call->list[call->count++] = body_typed_operand(body).value;
    for (uint32_t i = 0; i < signature.parameter_count; i++) {
        bool is_metadata = signature.parameters[i].type == body->reader.bitcode->metadata_type;
        if (is_metadata) {
            body_field(body);
            signature.parameters[i].type = TYPE_VOID;
        }
        Value argument = is_metadata ? VALUE_NONE : body_operand(body);
        call->list[call->count++] = argument;
    }
    while ((signature.flags & IR_FUNCTION_VARIADIC) && body_has_field(body)) {
        TypedValue argument = body_typed_operand(body);
        signature.parameters[signature.parameter_count++].type = argument.type;
        call->list[call->count++] = argument.value;
    }
    if (body->bundle)
        instructions_check_bundle(body, callee);
    signature.convention = convention & CONVENTION_MASK;
    reader_apply_attributes(&body->reader, attributes, &signature, false);
    instructions_inherit_attributes(body, callee, type, &signature);
    body->function->signature.flags |= signature.flags & IR_FUNCTION_UNIQUE_CALLS;
    call->index = (uint32_t)body->function->signatures.count;
    VECTOR_PUSH(body->reader.arena, &body->function->signatures, signature);
}

static void instructions_call(Body *body, IrInstruction *call) {
    uint64_t attributes = body_field(body), flags = instructions_choice(body, 2 * CALL_HAS_FAST_MATH - 1);
    if (flags & CALL_HAS_FAST_MATH)
        instructions_choice(body, ARITHMETIC_FLAGS);
    instructions_call_operands(body, call, attributes, flags >> 1);
    body->function->signatures.items[call->index].flags |= flags & CALL_TAIL ? IR_FUNCTION_TAIL_CALL : 0;
    if (flags & CALL_MUST_TAIL) {
        body->function->signatures.items[call->index].flags |= IR_FUNCTION_REQUIRED_JUMP;
        body->function->signature.flags |= IR_FUNCTION_REQUIRED_JUMP;
    }
}

static void instructions_invoke(Body *body, IrInstruction *instruction) {
    uint64_t attributes = body_field(body), convention = instructions_choice(body, 2 * INVOKE_HAS_TYPE - 1);
    body_add_edge(body, body_block_number(body));
    body_add_edge(body, body_block_number(body));
    instructions_call_operands(body, instruction, attributes, convention);
    body_add_instruction(body);
    body_start_instruction(body)->opcode = IR_INVOKE;
}

static void instructions_assembly_jump(Body *body, IrInstruction *instruction) {
    uint64_t attributes = body_field(body), convention = body_field(body) >> 1;
    body_add_edge(body, body_block_number(body));
    for (uint64_t count = body_field(body); count--;)
        body_add_edge(body, body_block_number(body));
    instructions_call_operands(body, instruction, attributes, convention);
    body_add_instruction(body);
    body_start_instruction(body)->opcode = IR_ASSEMBLY_JUMP;
}

// A clause is a filter if its type is an array, so its kind need not be kept.
static void instructions_landing_pad(Body *body, IrInstruction *pad) {
    pad->opcode = IR_LANDING_PAD;
    pad->type = body_type(body);
    pad->list = instructions_new_list(body);
    pad->predicate = body_field(body) != 0;
    for (uint64_t count = body_field(body); count--;) {
        body_field(body);
        Value clause = body_typed_operand(body).value;
        pad->list[pad->count++] = clause;
    }
}

static void instructions_resume(Body *body, IrInstruction *instruction) {
    instruction->opcode = IR_RESUME;
    instruction->a = body_typed_operand(body).value;
}

static void instructions_return(Body *body, IrInstruction *exit) {
    exit->opcode = IR_RETURN;
    exit->list = instructions_new_list(body);
    if (body_has_field(body))
        exit->list[exit->count++] = body_typed_operand(body).value;
}

static void instructions_branch(Body *body, IrInstruction *instruction) {
    body_add_edge(body, body_block_number(body));
    instruction->opcode = body_has_field(body) ? IR_BRANCH : IR_JUMP;
    if (instruction->opcode == IR_JUMP)
        return;
    body_add_edge(body, body_block_number(body));
    instruction->a = body_operand(body);
}

static void instructions_switch(Body *body, IrInstruction *choice) {
    choice->opcode = IR_SWITCH;
    choice->list = instructions_new_list(body);
    body_type(body);
    do {
        Value value = choice->count ? body_absolute_operand(body) : body_operand(body);
        choice->list[choice->count++] = value;
        body_add_edge(body, body_block_number(body));
    } while (body_has_field(body));
}

static void instructions_indirect_jump(Body *body, IrInstruction *jump) {
    body_type(body);
    jump->opcode = IR_INDIRECT_JUMP;
    jump->a = body_operand(body);
    while (body_has_field(body))
        body_add_edge(body, body_block_number(body));
}

static void instructions_unreachable(Body *body, IrInstruction *instruction) {
    (void)body;
    instruction->opcode = IR_UNREACHABLE;
}

// By record code. One without a decoder is refused by its name, or skipped if it does not affect the code.
static const struct {
    Decoder decode;
    const char *name;
    bool is_skipped;
} instruction_records[] = {
    [2] = {.decode = instructions_binary},
    [3] = {.decode = instructions_cast},
    [6] = {.decode = instructions_extract_element},
    [7] = {.decode = instructions_insert_element},
    [8] = {.decode = instructions_shuffle},
    [10] = {.decode = instructions_return},
    [11] = {.decode = instructions_branch},
    [12] = {.decode = instructions_switch},
    [13] = {.decode = instructions_invoke},
    [15] = {.decode = instructions_unreachable},
    [16] = {.decode = instructions_phi},
    [19] = {.decode = instructions_alloca},
    [20] = {.decode = instructions_load},
    [23] = {.name = "va_arg"},
    [26] = {.decode = instructions_extract_value},
    [27] = {.decode = instructions_insert_value},
    [28] = {.decode = instructions_compare},
    [29] = {.decode = instructions_select},
    [31] = {.decode = instructions_indirect_jump},
    [CODE_SAME_PLACE] = {.name = "the same debug location", .is_skipped = true},
    [34] = {.decode = instructions_call},
    [CODE_PLACE] = {.name = "debug location", .is_skipped = true},
    [36] = {.decode = instructions_fence},
    [39] = {.decode = instructions_resume},
    [CODE_ATOMIC_LOAD] = {.decode = instructions_load},
    [43] = {.decode = instructions_element_address},
    [44] = {.decode = instructions_store},
    [CODE_ATOMIC_STORE] = {.decode = instructions_store},
    [46] = {.decode = instructions_atomic_exchange},
    [47] = {.decode = instructions_landing_pad},
    [48] = {.name = "cleanupret"},
    [49] = {.name = "catchret"},
    [50] = {.name = "catchpad"},
    [51] = {.name = "cleanuppad"},
    [52] = {.name = "catchswitch"},
    [CODE_BUNDLE] = {.name = "operand bundle"},
    [56] = {.decode = instructions_negate},
    [57] = {.decode = instructions_assembly_jump},
    [58] = {.decode = instructions_freeze},
    [59] = {.decode = instructions_atomic_update},
    [60] = {.name = "users of block addresses", .is_skipped = true},
    [61 ... 66] = {.name = "debug record", .is_skipped = true},
};

void body_read_instruction(Body *body) {
    uint64_t code = body->record.code;
    if (code >= COUNT_OF(instruction_records) ||
        (!instruction_records[code].decode && !instruction_records[code].name))
        failure_unsupported(body->reader.failure, "instruction record %u", (unsigned)code);
    if (instruction_records[code].decode) {
        body->last_start = (Value)body->function->instructions.count;
        instruction_records[code].decode(body, body_start_instruction(body));
        if (body_has_field(body))
            reader_require_end(&body->reader, &body->record, body->next_field, "instruction");
        body_add_instruction(body);
    } else if (code == CODE_BUNDLE) {
        instructions_note_bundle(body);
    } else if ((code == CODE_PLACE || code == CODE_SAME_PLACE) && body->module->unit_name) {
        body_read_place(body, code == CODE_SAME_PLACE);
    } else if (!instruction_records[code].is_skipped) {
        failure_unsupported(body->reader.failure, "the instruction %s", instruction_records[code].name);
    }
}
