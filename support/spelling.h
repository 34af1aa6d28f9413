// Helping a user who misspelt a name.
#ifndef SUPPORT_SPELLING_H
#define SUPPORT_SPELLING_H

#include "support/text.h"

// "unknown KIND 'name'; did you mean 'other'?", with all the valid names when they are few.
char *spelling_unknown(Arena *arena, const char *kind, const char *name, const TextList *valid);

#endif
