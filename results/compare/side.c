// Operands such as "12" and "last:O3f,O2b".
#include "results/compare/compare.h"
#include "support/command.h"
#include "support/spelling.h"

#include <string.h>

TextList compare_step_attributes(Arena *arena, const StepRecord *step) {
    TextList words = text_split(arena, step->optset, ',');
    const char *others[] = {step->suite, step->arch, step->toolchain, step->filetype, step->mattr};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        VECTOR_PUSH(arena, &words, others[i]);
    Error ignored;
    command_split(arena, step->cflags, &words, &ignored);
    command_split(arena, step->ldflags, &words, &ignored);
    if (step_record_build_label(step))
        VECTOR_PUSH(arena, &words, step_record_build_label(step));
    if (step->sandbox)
        VECTOR_PUSH(arena, &words, "sandbox");
    return words;
}

bool compare_pick_steps(Arena *arena, const char *attributes, StepRecordList *steps, Error *error) {
    TextList wanted = text_split(arena, attributes, ','), known = {0};
    VECTOR_EACH (word, &wanted)
        *word = text_trim(arena, *word);
    StepRecordList picked = {0};
    VECTOR_EACH (step, steps) {
        TextList words = compare_step_attributes(arena, step);
        bool fits = true;
        VECTOR_EACH (word, &wanted)
            fits &= text_list_contains(&words, *word);
        if (fits)
            VECTOR_PUSH(arena, &picked, *step);
        VECTOR_EACH (word, &words)
            if (!text_list_contains(&known, *word))
                VECTOR_PUSH(arena, &known, *word);
    }
    VECTOR_EACH (word, &wanted)
        if (!text_list_contains(&known, *word))
            return error_set(error, "%s", spelling_unknown(arena, "attribute", *word, &known));
    *steps = picked;
    return picked.count || error_set(error, "no one configuration has all of '%s'", attributes);
}

bool compare_read_side(Store *store, Arena *arena, const char *operand, CompareSide *side, Error *error) {
    const char *colon = strchr(operand, ':');
    const char *name = colon ? text_copy_range(arena, operand, (size_t)(colon - operand)) : operand;
    if (!store_find_run(store, arena, name, &side->run, error) ||
        !store_read_steps(store, arena, side->run.id, &side->steps, error))
        return false;
    Error cause;
    return !colon || compare_pick_steps(arena, colon + 1, &side->steps, &cause) ||
           error_set(error, "run %lld: %s", (long long)side->run.id, cause.message);
}
