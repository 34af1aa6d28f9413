// Where arguments and results go on x86: System V, and in 32-bit mode llc's fastcc, stdcall, fastcall
// and regparm.
#ifndef TRANSLATOR_X86_ABI_H
#define TRANSLATOR_X86_ABI_H

#include "translator/codegen/machine.h"
#include "translator/x86/encode.h"

enum { X86_STACK_ALIGNMENT = 16, X86_64_INTEGER_ARGUMENTS = 6, X86_64_VECTOR_ARGUMENTS = 8 };
enum { X86_FEATURE_SSE41 = 1 };
// LLVM's numbering.
enum { X86_CONVENTION_STDCALL = 64, X86_CONVENTION_FASTCALL = 65 };

typedef struct X86Registers {
    RegisterSet integers, bytes, vectors, callee_saved;
} X86Registers;

extern const uint8_t x86_64_integer_arguments[X86_64_INTEGER_ARGUMENTS];

static inline unsigned x86_word(const MachineFunction *function) {
    return function->register_sizes[CLASS_INTEGER];
}

static inline unsigned x86_pointer_size(const MachineFunction *function) {
    return function->module->types.layout.pointer_bits / 8;
}

static inline bool x86_has_narrow_pointers(const MachineFunction *function) {
    return x86_pointer_size(function) < x86_word(function);
}

// The linker of 64-bit code refuses to take a 32-bit address below 0.
static inline bool x86_may_wrap(const MachineFunction *function, Reference address) {
    return address.kind == REFERENCE_SYMBOL && address.offset <= -X86_SANDBOX_MARGIN &&
           x86_has_narrow_pointers(function);
}

static inline X86Mode x86_mode(const MachineFunction *function) {
    const CodeOptions *options = &function->module->options;
    return (X86Mode){(uint8_t)x86_word(function), options->is_position_independent, options->is_sandboxed,
                     x86_has_narrow_pointers(function) && !options->is_sandboxed};
}

// In 32-bit position-independent code, ebx holds the address of the global offset table if anything needs it.
static inline bool x86_has_table_register(const MachineFunction *function) {
    return !(function->allocatable[CLASS_INTEGER] & REGISTER_BIT(X86_EBX));
}

const X86Registers *x86_registers(const MachineFunction *function);

// No epilogue restores it, and only regparm passes an argument in it.
static inline X86Register x86_tail_target(const MachineFunction *function) {
    return x86_word(function) == 8 ? X86_R11 : X86_EAX;
}

// Counts the probes of a large frame. It holds no argument.
static inline X86Register x86_probe_counter(const MachineFunction *function) {
    return x86_word(function) == 8 ? X86_R11 : X86_ESI;
}

// Such a frame has a frame pointer, so that the loop needs no unwind information.
static inline bool x86_probes_in_loop(const MachineFunction *function) {
    enum { UNROLLED_PROBES = 8 };
    if (!(function->ir->signature.flags & IR_FUNCTION_PROBES_STACK))
        return false;
    uint64_t size = function->outgoing_size;
    VECTOR_EACH (local, &function->ir->locals)
        size += local->size;
    return size / IR_PAGE_SIZE > UNROLLED_PROBES;
}

enum { X86_ON_STACK = 0xfe, X86_ON_X87 = 0xfd };

typedef struct X86Slot {
    uint8_t where;   // a register, X86_ON_STACK or X86_ON_X87
    uint32_t offset; // from the first stack argument
} X86Slot;

// The arrays live in the function's arena.
typedef struct X86Convention {
    X86Slot *parameters, *results;
    uint32_t stack_size, stack_alignment, popped_by_callee;
    unsigned integer_count, vector_count; // registers that parameters take
} X86Convention;

X86Convention x86_abi_assign(const MachineFunction *function, const IrSignature *signature);
bool x86_32_returns_in_registers(const IrSignature *signature);
// The return itself needs ecx there.
bool x86_32_sandbox_returns_in_registers(const IrSignature *signature);
bool x86_64_returns_in_registers(const IrSignature *signature);

#endif
