#include "runner/cache/input_set.h"

void input_set_add(InputSet *set, const ManifestNames *manifests, const InputList *inputs) {
    VECTOR_EACH (name, manifests) {
        FingerprintName spelling = fingerprint_spell(name);
        if (table_get(&set->members, spelling.text))
            continue;
        table_put(&set->arena, &set->members, text_copy(&set->arena, spelling.text), set);
        VECTOR_PUSH(&set->arena, &set->manifests, *name);
    }
    VECTOR_EACH (input, inputs) {
        if (table_get(&set->members, (*input)->name))
            continue;
        table_put(&set->arena, &set->members, (*input)->name, set);
        VECTOR_PUSH(&set->arena, &set->inputs, *input);
    }
}

void input_set_give_up(InputSet *set, const char *problem) {
    if (problem && !set->problem)
        set->problem = text_copy(&set->arena, problem);
}
