// From the finished list of instructions to bytes, fixups, lines of text and unwind information.
#include "translator/arm64/emitter.h"

// What a jump can span.
enum { FUNCTION_LIMIT = (1 << 27) - A64_INSTRUCTION_SIZE };

void a64_invert_branch(A64Instruction *branch) {
    if (branch->form == A64_B_IF)
        branch->modifier ^= 1;
    else
        branch->form = (uint16_t)(A64_CBZ + ((branch->form - A64_CBZ) ^ 1));
}

// The offset of each position, and of the end. A branch that must go far makes the others go further.
static uint32_t *output_lay_out(A64Emitter *emitter) {
    A64Instruction *items = emitter->instructions.items;
    size_t count = emitter->instructions.count;
    uint32_t *offsets = ARENA_ARRAY(emitter->function->arena, uint32_t, count + 1);
    for (bool has_grown = true; has_grown;) {
        for (size_t i = 0; i < count && offsets[i] <= FUNCTION_LIMIT; i++)
            offsets[count] = offsets[i + 1] = offsets[i] + (1U + items[i].is_far) * A64_INSTRUCTION_SIZE;
        if (offsets[count] > FUNCTION_LIMIT)
            failure_unsupported(emitter->function->failure, "a function of more than %d bytes of code",
                                FUNCTION_LIMIT);
        has_grown = false;
        for (size_t i = 0; i < count && !a64_branch_reaches(A64_TBZ, offsets[count]); i++)
            if (items[i].immediate.kind == REFERENCE_LABEL && !items[i].is_far &&
                !a64_branch_reaches(items[i].form,
                                    (int64_t)offsets[emitter->labels.items[items[i].immediate.index]] -
                                        offsets[i]))
                has_grown = items[i].is_far = true;
    }
    return offsets;
}

static void output_encode(A64Emitter *emitter, const A64Instruction *instruction, uint32_t offset) {
    Arena *arena = emitter->function->arena;
    if (instruction->immediate.kind != REFERENCE_NUMBER) {
        Fixup fixup = {
            .offset = offset, .target = instruction->immediate, .type = a64_relocation(instruction)};
        // The type now says what is wanted of the symbol.
        if (fixup.target.kind != REFERENCE_BLOCK && fixup.target.kind != REFERENCE_DATA)
            fixup.target.kind = REFERENCE_SYMBOL;
        VECTOR_PUSH(arena, &emitter->code->fixups, fixup);
    }
    bits_store(emitter->code->text.items + offset, a64_encode(instruction), A64_INSTRUCTION_SIZE);
    if (emitter->function->module->options.filetype == FILETYPE_ASM)
        code_add_line(arena, emitter->code,
                      (CodeLine){.offset = offset,
                                 .size = A64_INSTRUCTION_SIZE,
                                 .target = offset + (uint32_t)instruction->immediate.offset},
                      "%s", a64_print(arena, instruction));
}

// A far branch skips a jump on the opposite condition.
static void output_branch(A64Emitter *emitter, A64Instruction branch, uint32_t offset, uint32_t target) {
    if (branch.is_far) {
        a64_invert_branch(&branch);
        branch.immediate = (Reference){.offset = 2 * A64_INSTRUCTION_SIZE};
        output_encode(emitter, &branch, offset);
        branch = (A64Instruction){.form = A64_B};
        offset += A64_INSTRUCTION_SIZE;
    }
    branch.immediate = (Reference){.offset = (int32_t)(target - offset)};
    output_encode(emitter, &branch, offset);
}

void a64_write_code(A64Emitter *emitter) {
    Arena *arena = emitter->function->arena;
    const uint32_t *offsets = output_lay_out(emitter);
    uint32_t *labels = ARENA_ARRAY(arena, uint32_t, emitter->labels.count);
    for (size_t i = 0; i < emitter->labels.count; i++)
        labels[i] = offsets[emitter->labels.items[i]];
    byte_list_extend(arena, &emitter->code->text, offsets[emitter->instructions.count]);
    for (size_t i = 0; i < emitter->instructions.count; i++) {
        const A64Instruction *instruction = &emitter->instructions.items[i];
        if (instruction->immediate.kind == REFERENCE_LABEL)
            output_branch(emitter, *instruction, offsets[i], labels[instruction->immediate.index]);
        else
            output_encode(emitter, instruction, offsets[i]);
    }
    emitter->code->data = emitter->function->data;
    layout_resolve_labels(emitter->function, &emitter->layout, emitter->code, labels);
    code_resolve_marks(arena, emitter->code, &emitter->unwind, offsets, labels);
}
