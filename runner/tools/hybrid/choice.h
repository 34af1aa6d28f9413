// --include and --exclude: which symbols of a hybrid come from the suspect side.
#ifndef RUNNER_TOOLS_HYBRID_CHOICE_H
#define RUNNER_TOOLS_HYBRID_CHOICE_H

#include "runner/tools/hybrid/hybrid.h"

#include <regex.h>

typedef struct ChoicePattern {
    const char *text;
    bool excludes;
    regex_t *expression; // NULL for a range
    size_t first, end;
    bool matched; // set by choice_apply
} ChoicePattern;

// Zero it, and release it whatever happens.
typedef struct Choice {
    VECTOR(ChoicePattern) patterns;
    bool has_inclusions;
} Choice;

// A pattern is N, A:B, A: or :B, which are positions in choice_listing; or else an extended regular
// expression for a whole name.
bool choice_add(Arena *arena, Choice *choice, const TextList *patterns, bool excludes, Error *error);
void choice_release(Choice *choice);

// Whether the patterns take this symbol from the trusted side. Never if one of them is a position, since
// those depend on what the suspect object defines.
bool choice_rules_out(Choice *choice, const char *name);

// The suspect object's symbols as nm lists them in the C locale.
TextList choice_listing(Arena *arena, const Object *object);

// For hybrid_write. A piece is chosen if one of its names is included and none is excluded.
bool *choice_apply(Arena *arena, Choice *choice, const Hybrid *hybrid, const TextList *listing);

#endif
