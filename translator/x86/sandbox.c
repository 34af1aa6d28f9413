// Rewrites a function's final instructions to keep Native Client's rules, and gathers them into groups that
// the encoder keeps within a bundle.
//
// In 64-bit mode r15 is the sandbox's base and r11 belongs to this pass. A pointer is an offset from r15, so
// the low half of rsp or rbp is one too.
#include "translator/x86/emitter.h"
#include "translator/x86/select.h"

#include <assert.h>

// Instructions that need not share a bundle are joined only up to this size, since long groups cost padding.
enum { JOINED_LIMIT = 20, LONG_BRANCH = 6, SCRATCH = X86_R11 };

typedef struct Sandboxer {
    Arena *arena;
    X86Mode mode;
    X86InstructionList output;
    const bool *is_indirect_target; // by label
    size_t group;                   // where the latest group's X86_GROUP is in the output
    bool has_only_labels;           // so far, in that group
} Sandboxer;

static void sandbox_add(Sandboxer *sandboxer, X86Instruction instruction) {
    VECTOR_PUSH(sandboxer->arena, &sandboxer->output, instruction);
    sandboxer->has_only_labels &= instruction.form == X86_LABEL;
}

// Labels belong to the group after them, so that a branch skips its padding.
static void sandbox_start_group(Sandboxer *sandboxer, unsigned placement) {
    if (!sandboxer->has_only_labels) {
        sandboxer->group = sandboxer->output.count;
        sandbox_add(sandboxer, (X86Instruction){.form = X86_GROUP});
        sandboxer->has_only_labels = true;
    }
    sandboxer->output.items[sandboxer->group].condition |= (uint8_t)placement;
}

static void sandbox_add_alone(Sandboxer *sandboxer, X86Instruction instruction) {
    sandbox_start_group(sandboxer, 0);
    sandbox_add(sandboxer, instruction);
}

// A label that must start a bundle cannot share a group with a call, which must end one.
static void sandbox_start_call(Sandboxer *sandboxer) {
    if (sandboxer->output.items[sandboxer->group].condition & X86_GROUP_STARTS_BUNDLE)
        sandboxer->has_only_labels = false;
    sandbox_start_group(sandboxer, X86_GROUP_ENDS_BUNDLE);
}

// The instruction that control must have come from, if `size` more bytes may join its group. Otherwise NULL.
static const X86Instruction *sandbox_joinable(const Sandboxer *sandboxer, unsigned size) {
    const X86Instruction *group = &sandboxer->output.items[sandboxer->group],
                         *last = &VECTOR_LAST(&sandboxer->output);
    if (x86_forms[last->form].operands == X86_PSEUDO || (group->condition & X86_GROUP_ENDS_BUNDLE))
        return NULL;
    for (const X86Instruction *member = group + 1; member <= last; member++)
        size += member->form == X86_LABEL ? 0 : x86_measure(sandboxer->mode, *member);
    return size <= JOINED_LIMIT ? last : NULL;
}

static X86Instruction sandbox_with_registers(X86Form form, unsigned size, unsigned reg, unsigned source) {
    return (X86Instruction){.form = (uint16_t)form,
                            .size = (uint8_t)size,
                            .reg = (uint8_t)reg,
                            .place = x86_register_place(source)};
}

static X86Instruction sandbox_with_number(X86Form form, unsigned number, int32_t value) {
    return (X86Instruction){
        .form = (uint16_t)form, .place = x86_register_place(number), .immediate.offset = value};
}

static X86Instruction sandbox_add_places(unsigned result, unsigned base, unsigned index) {
    return (X86Instruction){.form = X86_LEA_RM,
                            .size = 8,
                            .reg = (uint8_t)result,
                            .place = {.is_memory = true, .base = (uint8_t)base, .index = (uint8_t)index}};
}

// The register that an instruction writes, if a validator knows that with 32 bits it clears the upper half.
static unsigned sandbox_result(const X86Instruction *instruction) {
    switch (instruction->form) {
    case X86_MOV_RM:
    case X86_MOV_RI:
    case X86_LEA_RM:
    case X86_MOVZX_RM8 ... X86_MOVSX_RM16:
    case X86_IMUL_RM:
    case X86_IMUL_RMI:
    case X86_ADD_RM:
    case X86_SUB_RM:
    case X86_AND_RM:
    case X86_OR_RM:
    case X86_XOR_RM: return instruction->reg;
    case X86_ADD_MI:
    case X86_SUB_MI:
    case X86_AND_MI:
    case X86_OR_MI:
    case X86_XOR_MI: return instruction->place.is_memory ? X86_NO_REGISTER : instruction->place.base;
    default: return X86_NO_REGISTER;
    }
}

static bool sandbox_is_stack_register(unsigned number) {
    return number == X86_ESP || number == X86_EBP;
}

// A 32-bit sum wraps round, and one with r15 does not. With a small displacement they differ only where both
// are inaccessible.
static bool sandbox_is_small(Reference displacement) {
    return displacement.kind == REFERENCE_NUMBER && displacement.offset > -X86_SANDBOX_MARGIN &&
           displacement.offset < X86_SANDBOX_MARGIN;
}

// Whether the instruction leaves so small a number that an address with it as the index cannot wrap round.
static bool sandbox_gives_small_index(const X86Instruction *instruction) {
    enum { INDEX_LIMIT = 1 << 24 };
    return instruction->form == X86_MOVZX_RM8 || instruction->form == X86_MOVZX_RM16 ||
           (instruction->form == X86_AND_MI && instruction->immediate.kind == REFERENCE_NUMBER &&
            (uint32_t)instruction->immediate.offset < INDEX_LIMIT);
}

// An access needs no guard of its own if its one variable register was written just before.
static bool sandbox_join_access(Sandboxer *sandboxer, X86Instruction access) {
    X86Place *place = &access.place;
    bool is_on_stack = sandbox_is_stack_register(place->base);
    if (place->index == X86_NO_REGISTER)
        place->index = place->base;
    else if (place->base != X86_NO_REGISTER && !is_on_stack)
        return false;
    bool cannot_wrap = !is_on_stack && !place->scale && sandbox_is_small(place->displacement);
    if (!is_on_stack)
        place->base = X86_R15;
    const X86Instruction *previous = sandbox_joinable(sandboxer, x86_measure(sandboxer->mode, access));
    if (!previous || sandbox_result(previous) != place->index || x86_operand_size(previous) != 4)
        return false;
    bool is_in_table =
        (is_on_stack || place->displacement.kind != REFERENCE_NUMBER) && sandbox_gives_small_index(previous);
    if (!cannot_wrap && !is_in_table)
        return false;
    sandbox_add(sandboxer, access);
    return true;
}

// Puts the address in the scratch register, but for a small displacement: a simpler lea is a faster one.
static void sandbox_guard_access(Sandboxer *sandboxer, X86Instruction access) {
    X86Instruction guard = {.form = X86_LEA_RM, .reg = SCRATCH, .place = access.place};
    access.place = (X86Place){.is_memory = true, .base = X86_R15, .index = SCRATCH};
    if (sandbox_is_small(guard.place.displacement)) {
        access.place.displacement = guard.place.displacement;
        guard.place.displacement = (Reference){0};
        if (guard.place.index == X86_NO_REGISTER)
            guard = sandbox_with_registers(X86_MOV_RM, 4, SCRATCH, guard.place.base);
    }
    sandbox_add_alone(sandboxer, guard);
    sandbox_add(sandboxer, access);
}

static void sandbox_add_confined(Sandboxer *sandboxer, X86Instruction instruction) {
    X86Place *place = &instruction.place;
    if (!x86_accesses_memory(&instruction) || x86_is_relative_place(sandboxer->mode, place)) {
        sandbox_add_alone(sandboxer, instruction);
    } else if (!x86_has_pointer_register(place)) {
        place->base = place->base == X86_NO_REGISTER ? X86_R15 : place->base;
        sandbox_add_alone(sandboxer, instruction);
    } else if (!sandbox_join_access(sandboxer, instruction)) {
        sandbox_guard_access(sandboxer, instruction);
    }
}

// The base is added by lea where the change itself leaves the flags alone.
static void sandbox_change_stack(Sandboxer *sandboxer, X86Instruction change) {
    unsigned number = sandbox_result(&change);
    bool keeps_flags = number == X86_ESP && !(x86_forms[change.form].properties & X86_SETS_FLAGS);
    assert(!x86_accesses_memory(&change));
    change.size = 4;
    sandbox_add_alone(sandboxer, change);
    sandbox_add(sandboxer, keeps_flags ? sandbox_add_places(number, number, X86_R15)
                                       : sandbox_with_registers(X86_ADD_RM, 8, number, X86_R15));
}

static void sandbox_write_stack_register(Sandboxer *sandboxer, X86Instruction change) {
    bool is_one_word = change.immediate.kind == REFERENCE_NUMBER && change.immediate.offset == 8;
    if (change.form == X86_MOV_RM && !change.place.is_memory && sandbox_is_stack_register(change.place.base))
        sandbox_add_alone(sandboxer, change);
    else if (change.form == X86_SUB_MI && is_one_word)
        sandbox_add_alone(sandboxer, (X86Instruction){.form = X86_PUSH_R, .reg = X86_EAX});
    else if (change.form == X86_ADD_MI && is_one_word)
        sandbox_add_alone(sandboxer, (X86Instruction){.form = X86_POP_R, .reg = SCRATCH});
    else
        sandbox_change_stack(sandboxer, change);
}

static void sandbox_copy_string(Sandboxer *sandboxer, X86Instruction copy) {
    sandbox_start_group(sandboxer, 0);
    for (unsigned number = X86_ESI; number <= X86_EDI; number++) {
        sandbox_add(sandboxer, sandbox_with_registers(X86_MOV_RM, 4, number, number));
        sandbox_add(sandboxer, sandbox_add_places(number, X86_R15, number));
    }
    sandbox_add(sandboxer, copy);
}

static void sandbox_ordinary_64(Sandboxer *sandboxer, X86Instruction instruction) {
    if (instruction.form == X86_POP_R && instruction.reg == X86_EBP) {
        sandbox_add_alone(sandboxer, (X86Instruction){.form = X86_POP_R, .reg = SCRATCH});
        sandbox_change_stack(sandboxer, sandbox_with_registers(X86_MOV_RM, 4, X86_EBP, SCRATCH));
    } else if (instruction.form == X86_REP_MOVS) {
        sandbox_copy_string(sandboxer, instruction);
    } else if (sandbox_is_stack_register(sandbox_result(&instruction))) {
        sandbox_write_stack_register(sandboxer, instruction);
    } else {
        sandbox_add_confined(sandboxer, instruction);
    }
}

// The register is masked where it is: x86_branch_target has made sure that this harms no other use.
static void sandbox_branch_through(Sandboxer *sandboxer, X86Form form, X86Place target) {
    assert(!target.is_memory);
    if (form == X86_CALL_M)
        sandbox_start_call(sandboxer);
    sandbox_add_alone(sandboxer, sandbox_with_number(X86_AND_MI, target.base, -X86_BUNDLE));
    if (sandboxer->mode.word == 8)
        sandbox_add(sandboxer, sandbox_with_registers(X86_ADD_RM, 8, target.base, X86_R15));
    sandbox_add(sandboxer, (X86Instruction){.form = (uint16_t)form, .place = target});
}

static void sandbox_return(Sandboxer *sandboxer, int32_t popped) {
    uint8_t number = sandboxer->mode.word == 8 ? SCRATCH : X86_ECX;
    sandbox_add_alone(sandboxer, (X86Instruction){.form = X86_POP_R, .reg = number});
    if (popped)
        sandbox_add_alone(sandboxer, sandbox_with_number(X86_ADD_MI, X86_ESP, popped));
    sandbox_branch_through(sandboxer, X86_JMP_M, x86_register_place(number));
}

// Processors fuse a comparison with its branch, unless padding comes between them.
static void sandbox_conditional_branch(Sandboxer *sandboxer, X86Instruction branch) {
    const X86Instruction *previous = sandbox_joinable(sandboxer, LONG_BRANCH);
    if (!previous || !(x86_forms[previous->form].properties & X86_SETS_FLAGS))
        sandbox_start_group(sandboxer, 0);
    sandbox_add(sandboxer, branch);
}

static void sandbox_instruction(Sandboxer *sandboxer, X86Instruction instruction) {
    switch (instruction.form) {
    case X86_ALIGN: sandbox_start_group(sandboxer, X86_GROUP_STARTS_LOOP); break;
    case X86_LABEL:
        sandbox_start_group(sandboxer, sandboxer->is_indirect_target[instruction.immediate.index]
                                           ? X86_GROUP_STARTS_BUNDLE
                                           : 0);
        sandbox_add(sandboxer, instruction);
        break;
    case X86_BRANCH: sandbox_conditional_branch(sandboxer, instruction); break;
    case X86_CALL_I:
        sandbox_start_call(sandboxer);
        sandbox_add(sandboxer, instruction);
        break;
    case X86_CALL_M:
    case X86_JMP_M: sandbox_branch_through(sandboxer, instruction.form, instruction.place); break;
    case X86_RET:
    case X86_RET_I: sandbox_return(sandboxer, instruction.immediate.offset); break;
    default: (sandboxer->mode.word == 8 ? sandbox_ordinary_64 : sandbox_add_alone)(sandboxer, instruction);
    }
}

static const bool *sandbox_find_indirect_targets(const X86Emitter *emitter) {
    const MachineFunction *function = emitter->function;
    bool *is_target = ARENA_ARRAY(function->arena, bool, emitter->label_count);
    for (const MachineBlock *block = function->blocks; block < function->blocks + function->block_count;
         block++)
        if (block->terminator->opcode == IR_JUMP_TABLE || block->terminator->opcode == IR_INDIRECT_JUMP)
            for (uint32_t i = 0; i < block->edge_count; i++)
                is_target[layout_edge_label(function, &emitter->layout, block->first_edge + i)] = true;
    VECTOR_EACH (site, &emitter->code->call_sites)
        is_target[site->landing] = true;
    return is_target;
}

void x86_sandbox(X86Emitter *emitter) {
    Sandboxer sandboxer = {.arena = emitter->function->arena,
                           .mode = emitter->mode,
                           .is_indirect_target = sandbox_find_indirect_targets(emitter)};
    VECTOR_RESERVE(sandboxer.arena, &sandboxer.output, 3 * emitter->instructions.count);
    sandbox_start_group(&sandboxer, 0);
    VECTOR_EACH (instruction, &emitter->instructions)
        sandbox_instruction(&sandboxer, *instruction);
    emitter->instructions = sandboxer.output;
}
