// The allocator's moves, and the making of constants. No literal lies among the instructions: what movw and
// movt cannot make is read from the function's data.
#include "translator/arm32/emitter.h"
#include "translator/arm32/select.h"
#include "translator/emit/minifloat.h"

#include <elf.h>
#include <string.h>

// The addend of movw has 16 signed bits, and must leave room for the distance to pc.
enum { SYMBOL_OFFSET_LIMIT = 0x7f00, SLOT_SEARCH_WINDOW = 64 };

static void move_number(ArmEmitter *emitter, unsigned to, uint32_t number) {
    if (arm_is_flexible(number)) {
        arm_append(emitter, ARM_MOV, to, 0, number);
    } else if (arm_is_flexible(~number)) {
        arm_append(emitter, ARM_MVN, to, 0, ~number);
    } else {
        arm_append(emitter, ARM_MOVW, to, 0, number & UINT16_MAX);
        if (number > UINT16_MAX)
            arm_append(emitter, ARM_MOVT, to, 0, number >> 16);
    }
}

// The lowest bits of a number that one flexible operand holds.
static uint32_t move_lowest_chunk(uint32_t number) {
    return arm_is_flexible(number) ? number : number & (uint32_t)UINT8_MAX << (bits_lowest(number) & ~1U);
}

void arm_emit_addition(ArmEmitter *emitter, unsigned to, unsigned from, uint32_t number) {
    if (!number && to != from)
        arm_append_registers(emitter, ARM_MOV, to, from, 0);
    for (uint32_t rest = arm_magnitude((int32_t)number); rest; rest -= move_lowest_chunk(rest), from = to)
        arm_append(emitter, (int32_t)number < 0 ? ARM_SUB : ARM_ADD, to, from, move_lowest_chunk(rest));
}

void arm_emit_in_frame(ArmEmitter *emitter, ArmForm form, unsigned number, Reference place) {
    uint32_t offset;
    unsigned base = arm_locate(emitter, place, &offset);
    if (form == ARM_ADD) {
        arm_emit_addition(emitter, number, base, offset);
        return;
    }
    uint32_t near = arm_magnitude((int32_t)offset) & arm_reach(form);
    near = (int32_t)offset < 0 ? -near : near;
    if (near != offset)
        arm_emit_addition(emitter, ARM_IP, base, offset - near);
    arm_append(emitter, form, number, near == offset ? base : ARM_IP, near);
}

// Of something that is at a fixed distance from this code, or that the linker can place.
static void move_near_address(ArmEmitter *emitter, unsigned to, Reference target) {
    bool is_relative = emitter->function->module->options.is_position_independent;
    for (unsigned half = 0; half < 2; half++) {
        ArmInstruction *instruction = arm_append(emitter, half ? ARM_MOVT : ARM_MOVW, to, 0, 0);
        instruction->immediate = target;
        instruction->mode = is_relative ? ARM_RELATIVE : ARM_IMMEDIATE;
        instruction->amount = (uint8_t)(2 - half);
    }
    if (is_relative)
        arm_append_registers(emitter, ARM_ADD, to, ARM_PC, to);
}

// A word of data that the linker fills in. Searching only the latest finds most repeats in linear time.
static Reference move_linked_word(ArmEmitter *emitter, uint8_t type, Reference target) {
    FunctionCode *code = emitter->code;
    for (size_t i = code->fixups.count - MINIMUM(code->fixups.count, SLOT_SEARCH_WINDOW);
         i < code->fixups.count; i++) {
        const Fixup *known = &code->fixups.items[i];
        if (known->target.kind == target.kind && known->target.index == target.index &&
            known->target.block == target.block)
            return (Reference){.kind = REFERENCE_DATA, .offset = (int32_t)known->offset};
    }
    Arena *arena = emitter->function->arena;
    byte_list_align(arena, &code->data, ARM_WORD);
    uint32_t offset = (uint32_t)code->data.count;
    VECTOR_PUSH(arena, &code->fixups,
                (Fixup){.offset = offset, .is_in_data = true, .target = target, .type = type});
    byte_list_extend(arena, &code->data, ARM_WORD);
    return (Reference){.kind = REFERENCE_DATA, .offset = (int32_t)offset};
}

// A weak symbol that stays undefined must read as 0, which no distance from pc gives.
static bool move_is_near(const Module *module, Reference target) {
    if (target.kind != REFERENCE_SYMBOL || !module->options.is_position_independent)
        return target.kind == REFERENCE_SYMBOL;
    const Global *global = target.index < module->globals.count ? &module->globals.items[target.index] : NULL;
    return global && global->is_dso_local && (global->is_defined || global->linkage != LINKAGE_WEAK);
}

static void move_linked(ArmEmitter *emitter, unsigned to, Reference target) {
    static const uint8_t types[] = {[REFERENCE_SYMBOL] = R_ARM_ABS32,
                                    [REFERENCE_BLOCK] = R_ARM_ABS32,
                                    [REFERENCE_THREAD_OFFSET] = R_ARM_TLS_LE32,
                                    [REFERENCE_THREAD_SLOT] = R_ARM_TLS_IE32,
                                    [REFERENCE_THREAD_DESCRIPTOR] = R_ARM_TLS_GD32};
    bool is_near = move_is_near(emitter->function->module, target);
    int32_t rest = is_near && arm_magnitude(target.offset) < SYMBOL_OFFSET_LIMIT ? 0 : target.offset;
    target.offset -= rest;
    move_near_address(emitter, to, is_near ? target : move_linked_word(emitter, types[target.kind], target));
    if (target.kind == REFERENCE_THREAD_SLOT || target.kind == REFERENCE_THREAD_DESCRIPTOR) {
        // The word holds the distance from itself to the slot or the descriptor.
        arm_append(emitter, ARM_LDR, ARM_IP, to, 0);
        arm_append_registers(emitter, target.kind == REFERENCE_THREAD_SLOT ? ARM_LDR : ARM_ADD, to, to,
                             ARM_IP);
    } else if (!is_near) {
        arm_append(emitter, ARM_LDR, to, to, 0);
    }
    arm_emit_addition(emitter, to, to, (uint32_t)rest);
}

void arm_emit_constant(ArmEmitter *emitter, unsigned to, Reference constant) {
    if (constant.kind == REFERENCE_NUMBER)
        move_number(emitter, to, (uint32_t)constant.offset);
    else if (constant.kind == REFERENCE_DATA)
        move_near_address(emitter, to, constant);
    else
        move_linked(emitter, to, constant);
}

static void move_pooled(ArmEmitter *emitter, unsigned to, const MachineValue *value) {
    static const uint8_t zeros[IR_VECTOR_BYTES];
    const uint8_t *bytes = value->constant.kind == REFERENCE_NUMBER
                               ? zeros
                               : emitter->function->data.items + value->constant.offset;
    uint64_t bits = bits_load(bytes, MINIMUM(value->size, sizeof bits));
    int32_t code;
    bool is_vector = value->size == IR_VECTOR_BYTES, is_single = value->size == ARM_WORD;
    if (is_vector && memcmp(bytes, bytes + 1, IR_VECTOR_BYTES - 1) == 0) {
        arm_append(emitter, ARM_VMOV_BYTES, to, 0, bytes[0]);
    } else if (!is_vector && (!is_single || to < ARM_SINGLE_WORDS) &&
               minifloat_code(bits, value->size, &code)) {
        arm_append(emitter, is_single ? ARM_VMOV_CODE_F32 : ARM_VMOV_CODE_F64, to, 0, (uint32_t)code);
    } else if (!is_vector &&
               (!bits || (is_single && (to >= ARM_SINGLE_WORDS || arm_is_flexible((uint32_t)bits))))) {
        arm_append(emitter, ARM_MAKE_CONSTANT, ARM_IP, 0, (uint32_t)bits);
        arm_append_registers(emitter, ARM_VMOV_TO_PAIR, to, ARM_IP, ARM_IP);
    } else {
        arm_append(emitter, ARM_MAKE_CONSTANT, ARM_IP, 0, 0)->immediate = value->constant;
        arm_append(emitter, arm_load_form(CLASS_VECTOR, value->size, true), to, ARM_IP, 0);
    }
}

static void move_constant(ArmEmitter *emitter, unsigned to, const MachineValue *value) {
    if (value->kind == VALUE_POOLED)
        move_pooled(emitter, to, value);
    else if (value->kind == VALUE_ADDRESS)
        arm_append(emitter, ARM_ADD, to, ARM_SP, 0)->immediate = value->constant;
    else
        arm_append(emitter, ARM_MAKE_CONSTANT, to, 0, 0)->immediate = value->constant;
}

// A float in a unit without s registers needs NEON's forms.
static void move_with_slot(ArmEmitter *emitter, const MachineValue *value, bool stores, Location held,
                           Location slot) {
    unsigned number = arm_real_register(emitter, held);
    bool takes_vfp = value->size > ARM_WORD || number < ARM_SINGLE_WORDS;
    ArmForm form = (stores ? arm_store_form : arm_load_form)(value->register_class, value->size, takes_vfp);
    arm_append(emitter, form, number, ARM_SP, 0)->immediate =
        (Reference){.kind = REFERENCE_FRAME, .index = slot - LOCATION_FRAME};
}

void arm_emit_move(ArmEmitter *emitter, const MachineMove *move) {
    const MachineValue *value = &emitter->function->values.items[move->value];
    unsigned to = arm_real_register(emitter, move->to), from = arm_real_register(emitter, move->from);
    if (move->from == LOCATION_HOME)
        move_constant(emitter, to, value);
    else if (move->from >= LOCATION_FRAME)
        move_with_slot(emitter, value, false, move->to, move->from);
    else if (move->to >= LOCATION_FRAME)
        move_with_slot(emitter, value, true, move->from, move->to);
    else if (value->register_class == CLASS_INTEGER)
        arm_append_registers(emitter, ARM_MOV, to, from, 0);
    else
        arm_append_registers(emitter, value->size == IR_VECTOR_BYTES ? ARM_VORR : ARM_VMOV_F64, to, from,
                             from);
}
