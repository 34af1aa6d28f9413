// A function as text after each pass, for -verbose. The text is for people, and may change.
#ifndef TRANSLATOR_DUMP_H
#define TRANSLATOR_DUMP_H

#include "translator/target.h"

// `text` grows in `arena`.
typedef struct Dump {
    Arena *arena;
    const Module *module;
    const Target *target;
    ByteList text;
} Dump;

void dump_print(Dump *dump, const char *format, ...) PRINTF_LIKE(2);
// Source or legal IR.
void dump_ir(Dump *dump, IrFunction *function);
void dump_machine(Dump *dump, const MachineFunction *function, bool is_allocated);

#endif
