// Where arguments and results go on x86-32: System V, and llc's fastcc, stdcall, fastcall and regparm.
#ifndef TRANSLATOR_X86_ABI_H
#define TRANSLATOR_X86_ABI_H

#include "translator/codegen/machine.h"
#include "translator/x86/forms.h"

enum {
    X86_WORD = 4,
    X86_STACK_ALIGNMENT = 16,
    X86_INTEGER_REGISTERS = 0xff & ~REGISTER_BIT(X86_ESP),
    X86_BYTE_REGISTERS = 0x0f,
    X86_VECTOR_REGISTERS = 0xff << X86_XMM0,
    X86_CALLEE_SAVED =
        REGISTER_BIT(X86_EBX) | REGISTER_BIT(X86_EBP) | REGISTER_BIT(X86_ESI) | REGISTER_BIT(X86_EDI),
};

enum { X86_ON_STACK = 0xfe, X86_ON_X87 = 0xfd };

typedef struct X86Slot {
    uint8_t where;   // a register, X86_ON_STACK or X86_ON_X87
    uint32_t offset; // from the first stack argument
} X86Slot;

// The arrays live in the function's arena.
typedef struct X86Convention {
    X86Slot *parameters, *results;
    uint32_t stack_size, popped_by_callee;
} X86Convention;

X86Convention x86_abi_assign(const MachineFunction *function, const IrSignature *signature);
bool x86_abi_returns_in_registers(const IrSignature *signature);

#endif
