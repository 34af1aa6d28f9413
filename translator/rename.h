// -prefix and -externalize, which let one module be translated twice and both results be linked together.
#ifndef TRANSLATOR_RENAME_H
#define TRANSLATOR_RENAME_H

#include "translator/ir/module.h"

// A C name starts with the prefix, and a C++ function or variable moves into a namespace of that name.
const char *rename_with_prefix(Arena *arena, const char *name, const char *prefix);

// Renames what the module defines. What it only declares keeps its name.
void rename_module(Arena *arena, Module *module, const char *prefix);
void rename_externalize(Module *module);

#endif
