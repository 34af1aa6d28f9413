// Shorter forms that can be chosen only once the registers are known.
#include "translator/x86/emitter.h"

enum { FLAGS_LOOKAHEAD = 16 };

// No block starts by reading the flags.
bool x86_flags_matter(const X86Emitter *emitter, uint32_t index, uint32_t end) {
    for (uint32_t limit = index + FLAGS_LOOKAHEAD; index < end; index++) {
        unsigned properties = x86_forms[emitter->function->instructions.items[index].form].properties;
        if (index == limit || (properties & (X86_READS_FLAGS | X86_SETS_FLAGS)))
            return index == limit || (properties & X86_READS_FLAGS);
    }
    return false;
}

// Whether the instructions that read these flags ask only whether the result was zero.
static bool peephole_only_zero_matters(const X86Emitter *emitter, uint32_t index, uint32_t end) {
    for (uint32_t limit = index + FLAGS_LOOKAHEAD; index < end; index++) {
        const MachineInstruction *reader = &emitter->function->instructions.items[index];
        unsigned properties = x86_forms[reader->form].properties;
        if (index == limit || ((properties & X86_READS_FLAGS) && (reader->condition & ~1) != X86_EQUAL))
            return false;
        if (properties & X86_SETS_FLAGS)
            break;
    }
    return true;
}

// A copy and an addition are one lea, unless something reads the flags.
static bool peephole_merge_addition(X86Emitter *emitter, const X86Instruction *addition) {
    X86Instruction *copy = &VECTOR_LAST(&emitter->instructions);
    unsigned target = addition->form == X86_ADD_RM ? addition->reg : addition->place.base;
    if (copy->form != X86_MOV_RM || copy->place.is_memory || copy->reg != target ||
        addition->place.is_memory || x86_operand_size(copy) < x86_operand_size(addition))
        return false;
    copy->size = addition->size;
    copy->form = X86_LEA_RM;
    copy->place = x86_memory_place(copy->place.base,
                                   addition->form == X86_ADD_MI ? addition->immediate : (Reference){0});
    if (addition->form == X86_ADD_RM)
        copy->place.index = addition->place.base == target ? copy->place.base : addition->place.base;
    return true;
}

// The register whose being zero the instruction leaves in the flags, or X86_NO_REGISTER.
static unsigned peephole_tested_register(const X86Instruction *instruction) {
    switch (instruction->form) {
    case X86_ADD_RM:
    case X86_SUB_RM:
    case X86_AND_RM:
    case X86_OR_RM:
    case X86_XOR_RM:
    case X86_INC_R:
    case X86_DEC_R: return instruction->reg;
    case X86_ADD_MI:
    case X86_AND_MI:
    case X86_OR_MI:
    case X86_XOR_MI: return instruction->place.is_memory ? X86_NO_REGISTER : instruction->place.base;
    default: return X86_NO_REGISTER;
    }
}

// For an instruction on a register and a number. Returns false if it is not needed at all.
static bool peephole_shorten(const X86Emitter *emitter, X86Instruction *instruction, uint32_t next,
                             uint32_t end) {
    const X86Instruction *previous = &VECTOR_LAST(&emitter->instructions);
    int32_t number = instruction->immediate.offset;
    uint8_t reg = instruction->place.base;
    if (instruction->form == X86_CMP_MI && !number) {
        instruction->form = X86_TEST_MR;
        instruction->reg = reg;
        return peephole_tested_register(previous) != reg ||
               x86_operand_size(previous) != x86_operand_size(instruction) ||
               !peephole_only_zero_matters(emitter, next, end);
    }
    if (instruction->form == X86_ADD_MI && (number == 1 || number == -1) && emitter->mode.word == 4 &&
        !x86_flags_matter(emitter, next, end)) {
        *instruction = (X86Instruction){.form = number == 1 ? X86_INC_R : X86_DEC_R, .reg = reg};
    } else if (instruction->form == X86_TEST_MI && (uint32_t)number <= UINT8_MAX &&
               (x86_registers(emitter->function)->bytes & REGISTER_BIT(reg))) {
        // Only the zero flag of a test is ever read.
        instruction->size = 1;
    } else if ((instruction->form == X86_TEST_MI || instruction->form == X86_AND_MI) && number >= 0) {
        instruction->size = (uint8_t)MINIMUM(x86_operand_size(instruction), 4);
    }
    return true;
}

// There is always a previous instruction, if only the block's label.
void x86_append_shortest(X86Emitter *emitter, uint32_t index, uint32_t end) {
    X86Instruction *instruction = x86_next(emitter);
    if (instruction->form == X86_SHL_MI && instruction->immediate.offset == 1) {
        instruction->form = X86_ADD_RM;
        instruction->reg = instruction->place.base;
    }
    bool is_addition = instruction->form == X86_ADD_RM || instruction->form == X86_ADD_MI;
    if (is_addition && !x86_flags_matter(emitter, index + 1, end) &&
        peephole_merge_addition(emitter, instruction))
        return;
    if (instruction->place.is_memory || instruction->immediate.kind != REFERENCE_NUMBER ||
        peephole_shorten(emitter, instruction, index + 1, end))
        emitter->instructions.count++;
}
