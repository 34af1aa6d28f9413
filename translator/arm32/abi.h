// ARM's registers, and where its procedure call standard puts arguments and results.
//
// The allocator numbers the core registers from 0, and 16 floating-point "units" from ARM_FIRST_UNIT. A unit
// is a d register, or with NEON a q register, and holds one value in its low end. So values never overlap.
// ip belongs to the emitter, for constants and for offsets that are out of reach.
#ifndef TRANSLATOR_ARM32_ABI_H
#define TRANSLATOR_ARM32_ABI_H

#include "translator/arm32/encode.h"
#include "translator/codegen/machine.h"

enum {
    ARM_STACK_ALIGNMENT = 8,
    ARM_CORE_ARGUMENTS = 4,
    ARM_FIRST_UNIT = 16,
    ARM_FIRST_SAVED_WORD = 16, // d8; the words below it take arguments
    ARM_SINGLE_WORDS = 32,     // only these have names as s registers
};

enum { ARM_FEATURE_NEON = 1, ARM_FEATURE_DIVIDE = 2 };

#define ARM_CORE_REGISTERS (0x0fffU | REGISTER_BIT(ARM_LR))
#define ARM_SAVED_CORE_REGISTERS 0x0ff0U
#define ARM_UNITS 0xffff0000U

// The core registers that this function may write.
static inline RegisterSet arm_usable_registers(const MachineFunction *function) {
    return ARM_CORE_REGISTERS &
           ~(function->module->options.is_sandboxed ? REGISTER_BIT(ARM_SANDBOX_RESERVED) : 0);
}

static inline unsigned arm_unit_words(const MachineFunction *function) {
    return function->module->options.features & ARM_FEATURE_NEON ? 4 : 2;
}

// The units that make up this many words from s0.
static inline RegisterSet arm_units_below(const MachineFunction *function, unsigned words) {
    return (RegisterSet)bits_mask(words / arm_unit_words(function)) << ARM_FIRST_UNIT;
}

// The place of one part. Either it is in floating-point registers, from word `first`; or its first
// `core_words` words are in core registers, from number `first`, and the rest on the stack at `offset`.
typedef struct ArmSlot {
    bool is_in_floats;
    uint8_t first, core_words;
    uint32_t words, offset;
} ArmSlot;

// The function's arena owns the slots.
typedef struct ArmConvention {
    ArmSlot *parameters, *results;
    uint32_t stack_size;
    unsigned next_core; // the first core register that the parameters leave
} ArmConvention;

ArmConvention arm_abi_assign(const MachineFunction *function, const IrSignature *signature);

// For LegalTarget.
bool arm_abi_returns_in_registers(const IrSignature *signature);
bool arm_abi_returns_in_neon_registers(const IrSignature *signature);

#endif
