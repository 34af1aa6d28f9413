// AArch64's registers, and where its procedure call standard puts arguments and results.
//
// x16 and x17 belong to the emitter, x18 to the platform, and x29 and x30 to the frame record. The allocator
// has no number for v31.
#ifndef TRANSLATOR_ARM64_ABI_H
#define TRANSLATOR_ARM64_ABI_H

#include "translator/arm64/encode.h"
#include "translator/codegen/machine.h"

enum {
    A64_WORD = 8,
    A64_STACK_ALIGNMENT = 16,
    A64_ARGUMENT_REGISTERS = 8, // of each class
    A64_RESULT_ADDRESS = 8,
    A64_VA_LIST_SIZE = 32,
    A64_ON_STACK = 0xff,
};

#define A64_SAVED_INTEGERS ((RegisterSet)0x3ff << 19)
#define A64_SAVED_VECTORS ((RegisterSet)0xff << (A64_V0 + 8)) // only their low halves
#define A64_INTEGERS (0xffff | A64_SAVED_INTEGERS)
#define A64_VECTORS (REGISTER_ANY >> A64_V0 << A64_V0)

// The place of one part.
typedef struct A64Slot {
    uint8_t where;   // a register, or A64_ON_STACK
    uint8_t size;    // in bytes
    uint32_t offset; // from the first stack argument
} A64Slot;

// The function's arena owns the slots.
typedef struct A64Convention {
    A64Slot *parameters, *results;
    uint32_t stack_size;
    unsigned taken[CLASS_COUNT]; // argument registers
} A64Convention;

A64Convention a64_abi_assign(const MachineFunction *function, const IrSignature *signature);
// An integer vector of one lane travels in a vector register, although its part is a word.
RegisterClass a64_abi_class(const IrParameter *part);
// For LegalTarget.
bool a64_abi_returns_in_registers(const IrSignature *signature);

// Whether the symbol is at a fixed distance from the code. A weak one that stays undefined must read as 0,
// which no distance gives.
static inline bool a64_is_near(const Module *module, uint32_t symbol) {
    const Global *global = symbol < module->globals.count ? &module->globals.items[symbol] : NULL;
    if (global && !global->is_defined && global->linkage == LINKAGE_WEAK)
        return false;
    return !module->options.is_position_independent || (global && global->is_dso_local);
}

#endif
