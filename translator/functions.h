// Takes each function of a module from bitstream to bytes, and adds it to the object.
#ifndef TRANSLATOR_FUNCTIONS_H
#define TRANSLATOR_FUNCTIONS_H

#include "translator/bitcode/bitcode.h"
#include "translator/statistics.h"
#include "translator/translate.h"

// Threads share it. They change only `object` and `statistics`, and one at a time.
typedef struct Translation {
    Failure failure;
    Arena *arena; // the module's
    const TranslateOptions *options;
    const Target *target;
    const Bitcode *bitcode;
    LegalModule legal;
    Object *object;
    Statistics statistics;
} Translation;

// On failure, failure.error describes the first function that failed.
bool functions_translate(Translation *translation);

#endif
