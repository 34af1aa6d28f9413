// The rules for ARM code, which is A32 only.
#ifndef RUNTIME_SANDBOX_VALIDATOR_ARM_H
#define RUNTIME_SANDBOX_VALIDATOR_ARM_H

#include "runtime/sandbox/validator/code.h"

enum { ARM_BUNDLE_BYTES = 16 };

// Notes the direct branches and their possible targets in `code`, and checks all else.
bool arm_check(Code *code);

#endif
