// The constraints, registers and operands of inline assembly on x86.
#include "translator/x86/abi.h"
#include "translator/x86/target.h"

#include <string.h>

#define VECTORS ((RegisterSet)0xffff << X86_XMM0)
enum { WITH_HIGH_BYTE = 0xf, FIRST_EIGHT = 0xff, ALL_SIXTEEN = 0xffff };

static bool assembly_is_wide(const Module *module) {
    return module->pointer == TYPE_I64;
}

// The frame pointer, and the register of the global offset table.
static uint64_t assembly_reserved_registers(const Module *module) {
    bool keeps_table = !assembly_is_wide(module) && module->options.is_position_independent;
    return REGISTER_BIT(X86_EBP) | (keeps_table ? REGISTER_BIT(X86_EBX) : 0);
}

// The reserved ones are taken only by name.
static uint64_t assembly_registers_of_letter(const Module *module, char letter, Type type, unsigned part) {
    bool is_wide = assembly_is_wide(module);
    RegisterSet general = (is_wide ? ALL_SIXTEEN : FIRST_EIGHT) &
                          ~(REGISTER_BIT(X86_ESP) | assembly_reserved_registers(module));
    RegisterSet bytes = general & (is_wide ? ALL_SIXTEEN : WITH_HIGH_BYTE);
    if (letter == 'A')
        return REGISTER_BIT(part ? X86_EDX : X86_EAX);
    switch (part ? 0 : letter) {
    case 'l':
    case 'r': return type_total_bits(type) <= 8 ? bytes : general;
    case 'R': return (type_total_bits(type) <= 8 ? bytes : general) & FIRST_EIGHT;
    case 'q': return bytes;
    case 'Q': return general & WITH_HIGH_BYTE;
    case 'v':
    case 'x': return (RegisterSet)(is_wide ? ALL_SIXTEEN : FIRST_EIGHT) << X86_XMM0;
    default: return 0;
    }
}

// Nothing is on the x87's stack between instructions of the IR.
static bool assembly_holds_nothing(const char *name) {
    static const char *const names[] = {"flags", "eflags", "dirflag", "fpsr", "fpcr", "mxcsr", "st"};
    unsigned number = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(name, names[i]))
            return true;
    return text_starts_with(name, "st(") ||
           (*name == 'm' && statement_register_number(name + 1, "m", 8, &number)) ||
           statement_register_number(name, "k", 8, &number);
}

static bool assembly_registers_named(const Module *module, const char *name, bool is_operand, uint64_t *set) {
    unsigned count = assembly_is_wide(module) ? 16 : 8, number = 0;
    if (text_equal(name, "^Yz"))
        name = "xmm0";
    if (*name && strchr("xyz", *name) && name[1] == 'm' &&
        statement_register_number(name + 2, "m", 32, &number)) {
        *set = number < count ? REGISTER_BIT(X86_XMM0 + number) : 0;
        return true;
    }
    for (number = 0; number < count; number++) {
        bool is_high_byte = number < X86_ESP && *name == "acdb"[number] && text_equal(name + 1, "h");
        for (unsigned size = 1; size <= 8; size *= 2) {
            if (text_equal(name, x86_register_name(number, size)) || (is_high_byte && !is_operand)) {
                *set = number == X86_ESP ? 0 : REGISTER_BIT(number);
                return true;
            }
        }
    }
    return assembly_holds_nothing(name);
}

static const char *assembly_print_register(Arena *arena, const Module *module,
                                           const StatementOperand *operand, char modifier) {
    unsigned number = operand->number, word = type_store_size(module->pointer);
    if (number >= X86_XMM0) {
        // The modifiers of 16, 32 and 64 bytes.
        static const char sizes[] = "xtg";
        const char *size = modifier ? strchr(sizes, modifier) : sizes + type_store_size(operand->type) / 32;
        return size ? text_format(arena, "%%%cmm%u", "xyz"[size - sizes], number - X86_XMM0) : NULL;
    }
    switch (modifier) {
    case 0:
    case 'P':
        return text_format(
            arena, "%%%s",
            x86_register_name(number,
                              MINIMUM((unsigned)bits_round_to_power(type_store_size(operand->type)), word)));
    case 'b': return text_format(arena, "%%%s", x86_register_name(number, 1));
    case 'h': return number < X86_ESP ? text_format(arena, "%%%ch", "acdb"[number]) : NULL;
    case 'w': return text_format(arena, "%%%s", x86_register_name(number, 2));
    case 'k': return text_format(arena, "%%%s", x86_register_name(number, 4));
    case 'q': return text_format(arena, "%%%s", x86_register_name(number, word));
    case 'V': return x86_register_name(number, word);
    case 'A': return text_format(arena, "*%%%s", x86_register_name(number, word));
    case 'a': return text_format(arena, "(%%%s)", x86_register_name(number, word));
    default: return NULL;
    }
}

// A size means nothing to what is not in a register.
static const char *assembly_print_operand(Arena *arena, const Module *module, const StatementOperand *operand,
                                          char modifier) {
    bool is_plain = strchr("bhwkq", modifier);
    if (operand->kind == STATEMENT_REGISTER)
        return assembly_print_register(arena, module, operand, modifier);
    if (operand->kind == STATEMENT_STACKED)
        return modifier ? NULL : text_format(arena, "%%st(%u)", operand->number);
    if (operand->kind == STATEMENT_LOCAL)
        return is_plain || strchr("aPH", modifier)
                   ? text_format(arena, "%lld+" IR_STATEMENT_LOCAL "%u" IR_STATEMENT_LOCAL,
                                 (long long)operand->value + (modifier == 'H' ? 8 : 0), operand->number)
                   : NULL;
    if (operand->kind == STATEMENT_MEMORY)
        return is_plain || strchr("aPH", modifier)
                   ? text_format(arena, "%s%s", modifier == 'H' ? "8" : "",
                                 assembly_print_register(arena, module, operand, 'a'))
                   : NULL;
    if (!is_plain)
        return NULL;
    return operand->kind == STATEMENT_TEXT ? text_format(arena, "$%s", operand->text)
                                           : text_format(arena, "$%lld", (long long)operand->value);
}

// Their places may count from the frame pointer.
static bool assembly_names_locals(const char *constraints) {
    return !strstr(constraints, "bp}") && !strstr(constraints, "bpl}");
}

const AssemblyTarget x86_assembly = {
    .register_of = x86_register_of,
    .special_registers = (const char *const[]){"sp}", "bp}", NULL},
    .lower_idiom = x86_lower_idiom,
    .memory_letters = "moV",
    .vector_letter = 'x',
    .vector_registers = VECTORS,
    .cheap_registers = VECTORS | 0x0fc7, // in 64-bit mode
    .registers_of_letter = assembly_registers_of_letter,
    .registers_named = assembly_registers_named,
    .print_operand = assembly_print_operand,
    .jump = "jmp ?",
    .set_number = "movl $$?, $0",
    .set_by_condition = "set? $0",
    .comment = "#",
    .intrinsics = x86_intrinsic_statements,
    .ranges = (const ConstantRange[]){{'I', 0, 31},
                                      {'J', 0, 63},
                                      {'K', INT8_MIN, INT8_MAX},
                                      {'M', 0, 3},
                                      {'N', 0, UINT8_MAX},
                                      {'O', 0, INT8_MAX},
                                      {'e', INT32_MIN, INT32_MAX},
                                      {0}},
    .names_locals = assembly_names_locals,
    .reserved_registers = assembly_reserved_registers,
    .exchange = "xchg $0, $1",
    .stack_constraints = (const char *const[]){"{st}", "{st(1)}", "f", NULL},
    .stage = x86_stage_operands,
};
