// The table of targets. No other file outside their folders names one.
#include "translator/arm32/target.h"
#include "translator/arm64/target.h"
#include "translator/x86/target.h"

const Target *const targets[] = {&x86_32_target, &x86_64_target, &arm32_target, &arm64_target, NULL};
