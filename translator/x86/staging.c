// Operands of inline assembly that lie on the x87's stack, or in the wide registers of AVX.
#include "translator/x86/target.h"

#include <string.h>

enum { X87_DEPTH = 8 };

// The operands by their depth before the text, and after it.
typedef struct Stack {
    const StagedOperand *inputs[X87_DEPTH], *outputs[X87_DEPTH];
    unsigned input_count, output_count;
    unsigned popped_count; // the text pops the inputs that it overwrites or clobbers
} Stack;

static const char *staging_place(Legalizer *legalizer, const Staging *staging, const StagedOperand *operand) {
    StatementOperand base = {STATEMENT_MEMORY, staging->base, .type = legalizer->module->pointer};
    return text_format(legalizer->arena, "%td%s", (operand - staging->operands.items) * STAGED_SIZE,
                       x86_assembly.print_operand(legalizer->arena, legalizer->module, &base, 0));
}

static _Noreturn void staging_refuse_stack(Legalizer *legalizer) {
    failure_unsupported(legalizer->failure, "inline assembly with these operands on the x87 stack");
}

static void staging_put(Legalizer *legalizer, const StagedOperand **slots, unsigned *count,
                        const StagedOperand *operand) {
    if (operand->shown->number != *count || *count == X87_DEPTH)
        staging_refuse_stack(legalizer);
    slots[(*count)++] = operand;
}

// Those that name their depth lie on top, and leave no gap.
static Stack staging_arrange_stack(Legalizer *legalizer, const Staging *staging) {
    Stack stack = {0};
    for (unsigned depth = 0; x86_assembly.stack_constraints[depth]; depth++) {
        const char *constraint = x86_assembly.stack_constraints[depth];
        bool is_named = *constraint == '{';
        bool is_clobbered = strstr(staging->constraints, text_format(legalizer->arena, "~%s", constraint));
        VECTOR_EACH (operand, &staging->operands) {
            if (!text_equal(operand->constraint, constraint))
                continue;
            operand->shown->number = is_named ? depth : stack.input_count;
            if (operand->input && (operand->output || is_clobbered) &&
                stack.popped_count++ != stack.input_count)
                staging_refuse_stack(legalizer);
            if (operand->input)
                staging_put(legalizer, stack.inputs, &stack.input_count, operand);
            if (operand->output)
                staging_put(legalizer, stack.outputs, &stack.output_count, operand);
        }
    }
    return stack;
}

static char staging_float_suffix(Legalizer *legalizer, Type type) {
    if (type != TYPE_F32 && type != TYPE_F64 && type != TYPE_F80)
        staging_refuse_stack(legalizer);
    return *(type == TYPE_F32 ? "s" : type == TYPE_F64 ? "l" : "t");
}

static void staging_move_floats(Legalizer *legalizer, Staging *staging) {
    Arena *arena = legalizer->arena;
    Stack stack = staging_arrange_stack(legalizer, staging);
    for (unsigned i = stack.input_count; i--;)
        staging->before = text_format(arena, "%sfld%c %s\n\t", staging->before,
                                      staging_float_suffix(legalizer, stack.inputs[i]->input),
                                      staging_place(legalizer, staging, stack.inputs[i]));
    for (unsigned i = 0; i < stack.output_count; i++)
        staging->after = text_format(arena, "%s\tfstp%c %s\n", staging->after,
                                     staging_float_suffix(legalizer, stack.outputs[i]->output),
                                     staging_place(legalizer, staging, stack.outputs[i]));
    for (unsigned i = stack.popped_count; i < stack.input_count; i++)
        staging->after = text_format(arena, "%s\tfstp %%st(0)\n", staging->after);
}

// Our own code is SSE, which is slow while the upper halves hold anything.
static void staging_move_vectors(Legalizer *legalizer, Staging *staging) {
    Arena *arena = legalizer->arena;
    const char *ending = "";
    VECTOR_EACH (operand, &staging->operands) {
        if (operand->shown->kind != STATEMENT_REGISTER)
            continue;
        const char *name = x86_assembly.print_operand(arena, legalizer->module, operand->shown, 0),
                   *place = staging_place(legalizer, staging, operand);
        if (operand->input)
            staging->before = text_format(arena, "%svmovups %s, %s\n\t", staging->before, place, name);
        if (operand->output)
            staging->after = text_format(arena, "%s\tvmovups %s, %s\n", staging->after, name, place);
        ending = "\tvzeroupper";
    }
    staging->after = text_format(arena, "%s%s", staging->after, ending);
}

void x86_stage_operands(Legalizer *legalizer, Staging *staging) {
    staging->before = staging->after = "";
    staging_move_floats(legalizer, staging);
    staging_move_vectors(legalizer, staging);
}
