// Reads the bitcode of LLVM 14 and later: the module's tables at once, and each function's body on demand.
#ifndef TRANSLATOR_BITCODE_BITCODE_H
#define TRANSLATOR_BITCODE_BITCODE_H

#include "support/file.h"
#include "translator/bitcode/requests.h"
#include "translator/ir/module.h"

typedef struct Bitcode Bitcode;

// Reads as far as the triple and the data layout. The result lives in `arena` and borrows `file`.
Bitcode *bitcode_open(Arena *arena, Failure *failure, Bytes file);
// Reads the rest, once the module has its options.
void bitcode_read_module(Bitcode *bitcode, Arena *arena, Failure *failure, const RequestTarget *requests);
Module *bitcode_module(Bitcode *bitcode);

// Source IR for a defined function, in `arena`.
IrFunction *bitcode_read_function(const Bitcode *bitcode, Arena *arena, Failure *failure, uint32_t global);

#endif
