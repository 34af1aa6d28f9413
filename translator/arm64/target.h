// The AArch64 target, and the parts of it that have files of their own.
#ifndef TRANSLATOR_ARM64_TARGET_H
#define TRANSLATOR_ARM64_TARGET_H

#include "translator/legalize/assembly.h"
#include "translator/legalize/intrinsic.h"
#include "translator/target.h"

extern const Target arm64_target;

extern const RequestTarget a64_requests;
extern const AssemblyTarget a64_assembly;

extern const Intrinsic a64_intrinsics[];
extern const IntrinsicStatement a64_intrinsic_statements[];

#endif
