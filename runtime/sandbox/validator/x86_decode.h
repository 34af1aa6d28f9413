// The x86 allow-list: decodes the instructions on it, as far as the rules need, and no others.
#ifndef RUNTIME_SANDBOX_VALIDATOR_X86_DECODE_H
#define RUNTIME_SANDBOX_VALIDATOR_X86_DECODE_H

#include <stdbool.h>
#include <stdint.h>

enum { X86_DECODE_WINDOW = 32 };

enum { X86_RAX = 0, X86_RSP = 4, X86_RBP, X86_RSI, X86_RDI, X86_BASE = 15, X86_RIP, X86_NONE };

typedef enum X86Operation {
    X86_OTHER,
    X86_MOVE,
    X86_ADD,
    X86_AND,
    X86_LOAD_ADDRESS,
    X86_NO_OPERATION,
    X86_DIRECT_JUMP, // conditional or not
    X86_DIRECT_CALL,
    X86_INDIRECT_JUMP,
    X86_INDIRECT_CALL,
    X86_FILL_STRING, // through rdi
    X86_COPY_STRING, // through rsi and rdi
} X86Operation;

// Besides `written`, an instruction may change rax, rcx, rdx, rsi and rdi. Pushes, pops and calls also move
// rsp by one word, which they access.
typedef struct X86Decoded {
    X86Operation operation;
    uint8_t length;
    uint8_t operand_bytes;
    uint16_t written;     // a bit for each general register that is named as a result
    uint8_t destination;  // that register, if there is just one
    uint8_t source;       // the register that a move, an addition or an indirect branch reads
    bool clears_top_half; // of the destination, whatever the operands' values
    bool has_immediate;
    bool accesses_memory; // at the address below
    uint8_t base, index, scale;
    int32_t displacement;
    int32_t immediate; // for a direct branch, the distance from its end
} X86Decoded;

// May read X86_DECODE_WINDOW bytes. False if the instruction is not on the list.
bool x86_decode(const uint8_t *bytes, bool is_64_bit, X86Decoded *decoded);

#endif
