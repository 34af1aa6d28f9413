// The kinds of platform, and how results record them.
#include "runner/toolchain/platform/platform.h"

static const PlatformKind *const KINDS[] = {&PLATFORM_SYSTEM, &PLATFORM_SANDBOX};

const PlatformKind *platform_kind_at(size_t index) {
    return index < COUNT_OF(KINDS) ? KINDS[index] : NULL;
}

StepRecord platform_kind_as_step(const PlatformKind *kind) {
    return (StepRecord){.sandbox = kind == &PLATFORM_SANDBOX};
}
