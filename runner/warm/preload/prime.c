// Registering targets and passes is idempotent in LLVM, and a tool that finds it done goes straight on.
#include "runner/warm/preload/preload.h"

#include <dlfcn.h>

void prime_llvm(void) {
}
