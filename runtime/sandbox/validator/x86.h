// The rules for x86-32 and x86-64 code.
#ifndef RUNTIME_SANDBOX_VALIDATOR_X86_H
#define RUNTIME_SANDBOX_VALIDATOR_X86_H

#include "runtime/sandbox/validator/code.h"

enum { X86_BUNDLE_BYTES = 32 };

// Notes the direct branches and their possible targets in `code`, and checks all else.
bool x86_check(Code *code, bool is_64_bit);

#endif
