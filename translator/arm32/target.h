// The ARM target, and the parts of it that have files of their own.
#ifndef TRANSLATOR_ARM32_TARGET_H
#define TRANSLATOR_ARM32_TARGET_H

#include "translator/legalize/assembly.h"
#include "translator/legalize/intrinsic.h"
#include "translator/target.h"

extern const Target arm32_target;

extern const RequestTarget arm_requests;
extern const AssemblyTarget arm_assembly;
void arm_add_unwind_table(Object *object, const FunctionCode *code);
void arm_add_build_attributes(Object *object);

extern const Intrinsic arm_intrinsics[];
extern const IntrinsicStatement arm_intrinsic_statements[];

#endif
