// From the finished list of instructions to bytes, fixups and lines of text.
#include "translator/arm32/list.h"

#include <elf.h>

// What a branch can span.
enum { FUNCTION_LIMIT = (1 << 25) - ARM_PC_AHEAD };

static Fixup output_fixup(const ArmInstruction *instruction, uint32_t offset) {
    bool is_upper = instruction->form == ARM_MOVT;
    Fixup fixup = {.offset = offset, .target = instruction->immediate};
    if (instruction->form == ARM_BL || instruction->form == ARM_B) {
        fixup.type = instruction->form == ARM_BL ? R_ARM_CALL : R_ARM_JUMP24;
        fixup.bias = -ARM_PC_AHEAD;
    } else if (instruction->mode == ARM_RELATIVE) {
        fixup.type = is_upper ? R_ARM_MOVT_PREL : R_ARM_MOVW_PREL_NC;
        fixup.bias = -ARM_PC_AHEAD - instruction->amount * ARM_WORD;
    } else {
        fixup.type = is_upper ? R_ARM_MOVT_ABS : R_ARM_MOVW_ABS_NC;
    }
    return fixup;
}

static void output_encode(ArmEmitter *emitter, ArmInstruction instruction, uint32_t offset) {
    Arena *arena = emitter->function->arena;
    if (instruction.form == ARM_STATEMENT) {
        VECTOR_PUSH(
            arena, &emitter->code->statements,
            (CodeStatement){offset, ARM_WORD,
                            emitter->function->ir->statements.items[instruction.immediate.index].text});
        return;
    }
    if (instruction.immediate.kind == REFERENCE_LABEL)
        instruction.immediate =
            (Reference){.offset = (int32_t)(arm_target(emitter, &instruction) * ARM_WORD - offset)};
    if (instruction.immediate.kind != REFERENCE_NUMBER)
        VECTOR_PUSH(arena, &emitter->code->fixups, output_fixup(&instruction, offset));
    bits_store(emitter->code->text.items + offset, arm_encode(&instruction), ARM_WORD);
    if (emitter->function->module->options.filetype != FILETYPE_ASM)
        return;
    uint32_t distance =
        instruction.form == ARM_B ? (uint32_t)instruction.immediate.offset : instruction.amount * ARM_WORD;
    code_add_line(arena, emitter->code,
                  (CodeLine){.offset = offset, .size = ARM_WORD, .target = offset + distance}, "%s",
                  arm_print(arena, &instruction));
}

void arm_write_code(ArmEmitter *emitter) {
    const MachineFunction *function = emitter->function;
    FunctionCode *code = emitter->code;
    if (emitter->instructions.count > FUNCTION_LIMIT / ARM_WORD)
        failure_unsupported(function->failure, "a function of more than %d bytes of code", FUNCTION_LIMIT);
    byte_list_extend(function->arena, &code->text, emitter->instructions.count * ARM_WORD);
    for (uint32_t i = 0; i < emitter->instructions.count; i++) {
        const ArmInstruction *instruction = &emitter->instructions.items[i];
        output_encode(emitter, *instruction, i * ARM_WORD);
        if (instruction->handler)
            VECTOR_PUSH(function->arena, &code->call_sites,
                        (CallSite){i * ARM_WORD, (i + 1) * ARM_WORD,
                                   arm_target(emitter, instruction) * ARM_WORD,
                                   &function->ir->exceptions.handlers.items[instruction->handler - 1]});
    }
    uint32_t *offsets = ARENA_ARRAY(function->arena, uint32_t, emitter->labels.count);
    for (size_t i = 0; i < emitter->labels.count; i++)
        offsets[i] = emitter->labels.items[i] * ARM_WORD;
    VECTOR_EACH (place, &code->places)
        place->offset = offsets[place->offset];
    layout_resolve_labels(function, &emitter->layout, code, offsets);
}
