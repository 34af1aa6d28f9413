// The whole translation, from the bytes of a bitcode file to those of an object file.
#ifndef TRANSLATOR_TRANSLATE_H
#define TRANSLATOR_TRANSLATE_H

#include "translator/target.h"

#include <stdio.h>

typedef enum Recipe { RECIPE_OM1, RECIPE_O2 } Recipe;

// What -verbose shows of each function.
enum {
    VERBOSE_STATUS = 1,
    VERBOSE_SOURCE = 2,
    VERBOSE_LEGAL = 4,
    VERBOSE_SELECTED = 8,
    VERBOSE_ALLOCATED = 16
};

typedef struct TranslateOptions {
    const Target *target; // NULL for that of the module's triple
    Recipe recipe;
    TextList attributes; // from -mattr
    CodeOptions code;    // but for its features, which follow from those
    const char *prefix;  // or NULL
    bool externalizes;
    const char *only_function; // or NULL for all
    TextList omitted_functions;
    unsigned threads;
    // For the warnings that the module asks for, in its order. May be NULL.
    void (*warn)(const char *message, const char *function);

    // Makes the object of a module that has inline assembly. Without, such a module is refused.
    bool (*assemble)(Arena *arena, const char *assembler, Bytes text, Bytes *object, Error *error);
    const char *assembler; // or NULL for the target's usual one
    FILE *log;             // needed only if one of the following asks for something
    unsigned verbose;
    const char *verbose_focus; // a function, or NULL for all
    bool reports_times, reports_counters;
} TranslateOptions;

// NULL if there is no such target.
const Target *translate_find_target(const char *name);
const Target *translate_find_target_of(const char *triple);
// The usual names of all targets, for messages.
const char *translate_target_names(Arena *arena);

// The object lives in `arena`.
bool translate(Arena *arena, Bytes bitcode, const TranslateOptions *options, Bytes *object, Error *error);

#endif
