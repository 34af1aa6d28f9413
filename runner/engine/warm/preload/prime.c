// clang, llc and lld all begin by registering every target, which LLVM lets them do twice. Passes are left
// alone: registering those would hide a tool that forgets one.
#include "runner/engine/warm/preload/preload.h"

#include <dlfcn.h>
#include <stdio.h>

// A target that is missing here is registered by each job instead.
static const char *const TARGETS[] = {"AArch64", "AMDGPU",    "ARM",     "AVR",    "BPF",         "Hexagon",
                                      "Lanai",   "LoongArch", "Mips",    "MSP430", "NVPTX",       "PowerPC",
                                      "RISCV",   "Sparc",     "SystemZ", "VE",     "WebAssembly", "X86",
                                      "XCore",   "M68k",      "Xtensa"};
static const char *const PARTS[] = {"TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser"};

void prime_llvm(void) {
    for (size_t part = 0; part < COUNT_OF(PARTS); part++) {
        for (size_t target = 0; target < COUNT_OF(TARGETS); target++) {
            char name[64];
            snprintf(name, sizeof name, "LLVMInitialize%s%s", TARGETS[target], PARTS[part]);
            void (*initialize)(void) = (void (*)(void))dlsym(RTLD_DEFAULT, name);
            if (initialize)
                initialize();
        }
    }
}
