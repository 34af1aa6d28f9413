// The ARM allow-list: decodes the instructions on it, as far as the rules need, and no others.
#ifndef RUNTIME_SANDBOX_VALIDATOR_ARM_DECODE_H
#define RUNTIME_SANDBOX_VALIDATOR_ARM_DECODE_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum { ARM_R9 = 9, ARM_STACK = 13, ARM_LINK = 14, ARM_COUNTER = 15, ARM_NONE, ARM_UNCONDITIONAL = 14 };

typedef enum ArmOperation {
    ARM_OTHER,
    ARM_CLEAR_BITS, // bic with an immediate, leaving the flags
    ARM_LOAD,
    ARM_STORE,
    ARM_DIRECT_JUMP,
    ARM_DIRECT_CALL,
    ARM_INDIRECT_JUMP,
    ARM_INDIRECT_CALL,
} ArmOperation;

typedef struct ArmDecoded {
    ArmOperation operation;
    uint8_t condition;
    bool result_sets_flags;
    uint16_t named;   // a bit for each core register
    uint16_t written; // those that take a result, which write-back and a call's lr are not
    uint8_t base;     // of an address, or an indirect branch's target
    bool writes_back;
    bool adds_register; // to the base
    uint32_t immediate; // the bits to clear, or the signed distance from a direct branch to its target
} ArmDecoded;

typedef struct ArmDecoder ArmDecoder;

// The arena owns the decoder.
ArmDecoder *arm_decoder_new(Arena *arena);
// False if the instruction is not on the list.
bool arm_decode(const ArmDecoder *decoder, uint32_t word, ArmDecoded *decoded);

#endif
