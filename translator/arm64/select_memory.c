// Addresses, loads, stores and atomic operations.
#include "translator/arm64/select.h"

// The linker scales the low bits of a symbol by the size of the access, so they must be a multiple of it.
static bool memory_is_aligned_symbol(const Selector *selector, Reference place, unsigned size) {
    const Module *module = selector->module;
    if (place.kind != REFERENCE_SYMBOL || place.index >= module->globals.count ||
        !a64_is_near(module, place.index))
        return false;
    const Global *global = &module->globals.items[place.index];
    bool is_ours = global->kind == GLOBAL_VARIABLE && global->is_defined && global->linkage != LINKAGE_WEAK;
    return !size ||
           (is_ours && global->alignment >= 1U << size && !((uint32_t)place.offset & bits_mask(size)));
}

static A64Address memory_indexed(Selector *selector, const IrInstruction *sum, unsigned size) {
    A64Address address = a64_index(selector, sum->b, size);
    address.base = sum->a;
    if (address.index == sum->b) {
        address = a64_index(selector, sum->a, size);
        address.base = sum->b;
    }
    return address;
}

A64Address a64_address(Selector *selector, Value address, int32_t offset, unsigned size) {
    const IrInstruction *sum = selector_at(selector, address);
    int64_t number = 0;
    // Looking through a loop's next pointer would keep the old one alive beside it.
    if (sum->opcode == IR_ADD && !selector->feeds_phi[address] && a64_number(selector, sum->b, &number) &&
        number == (int32_t)number && a64_reaches(size, offset + number)) {
        address = sum->a;
        offset += (int32_t)number;
    } else if (!offset && selector_can_fold(selector, address, IR_ADD)) {
        return memory_indexed(selector, sum, size);
    }
    const MachineValue *value = &selector->machine->values.items[address];
    Reference place = machine_is_constant(selector->machine, address) ? value->constant : (Reference){0};
    place.offset = (int32_t)((uint32_t)place.offset + (uint32_t)offset);
    if (place.kind == REFERENCE_FRAME)
        return (A64Address){.displacement = place};
    if (!memory_is_aligned_symbol(selector, place, size))
        return (A64Address){.base = address, .displacement.offset = offset};
    Value page = a64_new_word(selector);
    a64_emit(selector, A64_ADRP, 0, page, VALUE_NONE, VALUE_NONE)->immediate = place;
    return (A64Address){.base = page, .displacement = place};
}

A64Address a64_incoming(Selector *selector, uint32_t offset) {
    uint32_t object = machine_add_frame_object(selector->machine,
                                               (FrameObject){.offset = (int32_t)offset, .is_incoming = true});
    return (A64Address){.displacement = {.kind = REFERENCE_FRAME, .index = object}};
}

void a64_access(Selector *selector, A64Form form, unsigned size, Value value, A64Address address) {
    bool stores = form == A64_STR || form == A64_STR_FLOAT;
    MachineInstruction *access =
        a64_emit(selector, form, size, stores ? VALUE_NONE : value, address.base, address.index);
    access->condition = address.extension;
    access->scale = address.amount;
    *(address.base ? &access->immediate : &access->displacement) = address.displacement;
    if (stores)
        a64_use(selector, value, A64_D);
}

void a64_load(Selector *selector, unsigned size, Value result, A64Address address) {
    a64_access(selector, a64_is_integer(selector, result) ? A64_LDR : A64_LDR_FLOAT, size, result, address);
}

void a64_store(Selector *selector, unsigned size, Value value, A64Address address) {
    const IrInstruction *source = selector_at(selector, value);
    if (source->opcode == IR_CONSTANT && !ir_is_wide(source->type) && !source->bits)
        a64_access(selector, A64_STR, size, A64_REGISTER_31, address);
    else
        a64_access(selector, a64_is_integer(selector, value) ? A64_STR : A64_STR_FLOAT, size, value, address);
}

void a64_take_address(Selector *selector, Value result, Reference place) {
    a64_emit(selector, A64_ADD_NUMBER, A64_SIZE_64, result, VALUE_NONE, VALUE_NONE)->displacement = place;
}

void a64_select_memory(Selector *selector, const IrInstruction *instruction) {
    unsigned size = a64_size_of_bytes(instruction->size);
    Value result = selector->current, address = instruction->a;
    if (instruction->opcode == IR_COMPARE_SWAP) {
        a64_emit(selector, A64_COMPARE_SWAP, size, result, address, instruction->b);
        a64_use(selector, instruction->c, A64_A);
    } else if (!(instruction->flags & IR_ATOMIC)) {
        bool loads = instruction->opcode == IR_LOAD;
        (loads ? a64_load : a64_store)(selector, size, loads ? result : instruction->b,
                                       a64_address(selector, address, 0, size));
    } else if (instruction->opcode == IR_LOAD) {
        a64_emit(selector, A64_LDAR, size, result, address, VALUE_NONE);
    } else {
        a64_emit(selector, A64_STLR, size, VALUE_NONE, address, VALUE_NONE);
        a64_use(selector, a64_or_zero(selector, instruction->b), A64_D);
    }
}
