// The two x86 targets, and the parts of them that have files of their own.
#ifndef TRANSLATOR_X86_TARGET_H
#define TRANSLATOR_X86_TARGET_H

#include "translator/legalize/assembly.h"
#include "translator/legalize/intrinsic.h"
#include "translator/target.h"

extern const Target x86_32_target, x86_64_target;

extern const RequestTarget x86_requests;
extern const Intrinsic x86_intrinsics[];
extern const IntrinsicStatement x86_intrinsic_statements[];
extern const AssemblyTarget x86_assembly;
const char *x86_register_of(const char *constraint);
bool x86_lower_idiom(Legalizer *legalizer, const char *text, AssemblyOperands *operands);
void x86_stage_operands(Legalizer *legalizer, Staging *staging);

#endif
