// Line tables, in DWARF 4. A debugger takes the names of functions from the symbols.
#ifndef TRANSLATOR_EMIT_LINES_H
#define TRANSLATOR_EMIT_LINES_H

#include "translator/emit/object.h"

// These do nothing without debug information.
void lines_add_function(Object *object, const FunctionCode *code);
void lines_add_detour(Object *object, const FunctionCode *code, const Detour *detour, IrPlace place);
void lines_finish(Object *object);

#endif
