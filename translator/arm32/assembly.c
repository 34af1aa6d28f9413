// The constraints, registers and operands of inline assembly on ARM.
#include "translator/legalize/assembly.h"
#include "translator/arm32/abi.h"
#include "translator/arm32/target.h"

#include <string.h>

static unsigned assembly_unit_words(const Module *module) {
    return module->options.features & ARM_FEATURE_NEON ? 4 : 2;
}

// The frame pointer is taken only by name. Only the lower units have names of every size.
static uint64_t assembly_registers_of_letter(const Module *module, char letter, Type type, unsigned part) {
    enum { EVEN_REGISTERS = 0x155 }; // whose neighbours are free too
    if (letter == 'r' && type_total_bits(type) > ARM_WORD * 8)
        return (uint64_t)EVEN_REGISTERS << part;
    switch (part ? 0 : letter) {
    case 'l':
    case 'r': return ARM_CORE_REGISTERS & ~REGISTER_BIT(ARM_FP);
    case 't':
    case 'w': return bits_mask(ARM_SINGLE_WORDS / assembly_unit_words(module)) << ARM_FIRST_UNIT;
    default: return 0;
    }
}

// An operand must start its unit.
static bool assembly_registers_named(const Module *module, const char *name, bool is_operand, uint64_t *set) {
    static const char *const aliases[] = {[ARM_FP] = "fp", [ARM_IP] = "ip", [ARM_SP] = "sp", [ARM_LR] = "lr"};
    unsigned number = ARM_FP, unit = assembly_unit_words(module);
    while (number < ARM_PC && !text_equal(name, aliases[number]))
        number++;
    if (number < ARM_PC || statement_register_number(name, "r", ARM_PC, &number)) {
        *set = REGISTER_BIT(number) & ARM_CORE_REGISTERS;
        return true;
    }
    unsigned words = *name == 's' ? 1 : *name == 'd' ? 2 : 4;
    if (!statement_register_number(name, "sdq", *name == 'q' ? 16 : 32, &number))
        return text_equal(name, "fpscr");
    *set = bits_mask((words + unit - 1) / unit) << (ARM_FIRST_UNIT + number * words / unit) & ARM_UNITS;
    return !is_operand || (number * words % unit == 0 && words <= unit);
}

static const char *assembly_print_unit(Arena *arena, unsigned word, Type type, char modifier) {
    unsigned size = type_store_size(type);
    if (modifier == 'q' || (!modifier && size > 2 * ARM_WORD))
        return size > 2 * ARM_WORD ? text_format(arena, "q%u", word / 4) : NULL;
    if (!modifier && size <= ARM_WORD)
        return text_format(arena, "s%u", word);
    return strchr("Pef", modifier) ? text_format(arena, "d%u", word / 2 + (modifier == 'f')) : NULL;
}

static const char *assembly_print_operand(Arena *arena, const Module *module, const StatementOperand *operand,
                                          char modifier) {
    if (modifier == 'T') // our own, for intrinsics
        return text_format(arena, "%u", type_width(operand->type));
    if (operand->kind == STATEMENT_MEMORY || (operand->kind == STATEMENT_REGISTER && modifier == 'a'))
        return strchr("a", modifier) ? text_format(arena, "[r%u]", operand->number) : NULL;
    if (operand->kind == STATEMENT_REGISTER && operand->number >= ARM_FIRST_UNIT)
        return assembly_print_unit(arena, (operand->number - ARM_FIRST_UNIT) * assembly_unit_words(module),
                                   operand->type, modifier);
    if (operand->kind == STATEMENT_REGISTER && modifier && type_total_bits(operand->type) > ARM_WORD * 8)
        return strchr("QRH", modifier) ? text_format(arena, "r%u", operand->number + (modifier != 'Q'))
                                       : NULL;
    if (modifier)
        return NULL;
    if (operand->kind == STATEMENT_REGISTER)
        return text_format(arena, "r%u", operand->number);
    return operand->kind == STATEMENT_TEXT ? operand->text
                                           : text_format(arena, "#%lld", (long long)operand->value);
}

const AssemblyTarget arm_assembly = {
    .special_registers = (const char *const[]){"sp}", "lr}", "pc}", "r11}", "r13}", "r14}", "r15}", NULL},
    .memory_letters = "moQ",
    .vector_letter = 'w',
    .vector_registers = ARM_UNITS,
    .cheap_registers = ~(uint64_t)ARM_SAVED_CORE_REGISTERS,
    .registers_of_letter = assembly_registers_of_letter,
    .registers_named = assembly_registers_named,
    .print_operand = assembly_print_operand,
    .jump = "b ?",
    .set_number = "mov $0, #?",
    .comment = "@",
    .intrinsics = arm_intrinsic_statements,
    .pairs_registers = true,
};
