// The constraints, registers and operands of inline assembly on AArch64.
#include "translator/legalize/assembly.h"
#include "translator/arm64/abi.h"
#include "translator/arm64/target.h"

#include <string.h>

static uint64_t assembly_registers_of_letter(const Module *module, char letter, Type type, unsigned part) {
    (void)module, (void)type;
    switch (part ? 0 : letter) {
    case 'r': return A64_INTEGERS;
    case 'w': return A64_VECTORS;
    case 'x': return (RegisterSet)0xffff << A64_V0;
    default: return 0;
    }
}

// A function with inline assembly saves x30.
static bool assembly_registers_named(const Module *module, const char *name, bool is_operand, uint64_t *set) {
    (void)module, (void)is_operand;
    unsigned number = 0;
    if (statement_register_number(name, "xwr", A64_SP, &number)) {
        *set = REGISTER_BIT(number) & A64_INTEGERS;
        return number != A64_FP;
    }
    if (statement_register_number(name, "vqdshbz", 32, &number)) {
        *set = REGISTER_BIT(A64_V0 + number);
        return true;
    }
    return text_equal(name, "lr") || text_equal(name, "sp") ||
           statement_register_number(name, "p", 16, &number);
}

// Our own modifiers, for intrinsics: T is the register as its type arranges it, and L stands before a lane's
// number.
static const char *assembly_print_arranged(Arena *arena, const StatementOperand *operand, char modifier) {
    unsigned width = type_width(operand->type), lanes = type_lanes(operand->type);
    if (operand->kind != STATEMENT_REGISTER || !bits_is_single(width) || width > 128)
        return NULL;
    if (operand->number < A64_V0)
        return width < 32 ? NULL : text_format(arena, "%c%u", width == 32 ? 'w' : 'x', operand->number);
    char size = "bhsdq"[bits_lowest(width / 8)];
    if (modifier == 'L')
        return text_format(arena, "v%u.%c", operand->number - A64_V0, size);
    return lanes ? text_format(arena, "v%u.%u%c", operand->number - A64_V0, lanes, size)
                 : text_format(arena, "%c%u", size, operand->number - A64_V0);
}

static const char *assembly_print_operand(Arena *arena, const Module *module, const StatementOperand *operand,
                                          char modifier) {
    (void)module;
    if (modifier == 'T' || modifier == 'L')
        return assembly_print_arranged(arena, operand, modifier);
    bool is_general = strchr("wx", modifier);
    if (operand->kind == STATEMENT_MEMORY || (operand->kind == STATEMENT_REGISTER && modifier == 'a'))
        return strchr("a", modifier) ? text_format(arena, "[x%u]", operand->number) : NULL;
    if (operand->kind == STATEMENT_TEXT)
        return is_general ? operand->text : NULL;
    if (operand->kind == STATEMENT_NUMBER)
        return !is_general                   ? NULL
               : modifier && !operand->value ? text_format(arena, "%czr", modifier)
                                             : text_format(arena, "%lld", (long long)operand->value);
    if (operand->number < A64_V0)
        return is_general ? text_format(arena, "%c%u", modifier ? modifier : 'x', operand->number) : NULL;
    return strchr("bhsdq", modifier)
               ? text_format(arena, "%c%u", modifier ? modifier : 'v', operand->number - A64_V0)
               : NULL;
}

const AssemblyTarget a64_assembly = {
    .special_registers = (const char *const[]){"sp}", "wsp}", "fp}", "lr}", "x18}", "w18}", "x29}", "w29}",
                                               "x30}", "w30}", NULL},
    .memory_letters = "moQ",
    .vector_letter = 'w',
    .vector_registers = A64_VECTORS,
    .cheap_registers = ~(A64_SAVED_INTEGERS | A64_SAVED_VECTORS),
    .registers_of_letter = assembly_registers_of_letter,
    .registers_named = assembly_registers_named,
    .print_operand = assembly_print_operand,
    .jump = "b ?",
    .set_number = "mov $0, #?",
    .set_by_condition = "cset $0, ?",
    .comment = "//",
    .intrinsics = a64_intrinsic_statements,
};
