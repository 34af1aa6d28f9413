#include "translator/target.h"
#include "translator/x86/emitter.h"
#include "translator/x86/select.h"

#include <elf.h>

enum { DWARF_RETURN_ADDRESS = 8 };

const Target target_x86_32 = {
    .names = (const char *const[]){"x8632", "x86-32", "x86_32", NULL},
    .triple_prefixes = (const char *const[]){"i386-", "i486-", "i586-", "i686-", NULL},
    .attributes = (const char *const[]){"base", "sse2", NULL},
    .pointer_bits = 32,
    .legal = {TYPE_I32, X86_STACK_ALIGNMENT, X86_WORD, x86_has_vector_operation,
              x86_abi_returns_in_registers},
    .selector = &x86_selector_hooks,
    .emit = x86_emit_function,
    .object =
        {
            .machine = EM_386,
            .absolute = R_386_32,
            .relative = R_386_PC32,
            .thread_offset = R_386_TLS_LE,
            .thread_slot = R_386_TLS_IE,
            .relative_bias = -X86_WORD,
            .function_alignment = 16,
            .code_filler = 0xcc,
            .stack_register = X86_ESP,
            .return_register = DWARF_RETURN_ADDRESS,
        },
};
