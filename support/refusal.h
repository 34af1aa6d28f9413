// Reading the translator's refusals, for the programs that run it.
#ifndef SUPPORT_REFUSAL_H
#define SUPPORT_REFUSAL_H

#include "support/file.h"

// The function that a refusal in this output names, or NULL. The name belongs to the arena.
const char *refusal_function(Arena *arena, Bytes output);

#endif
