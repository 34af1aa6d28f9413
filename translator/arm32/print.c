// Instructions as text, in the unified syntax.
#include "translator/arm32/encode.h"
#include "translator/emit/minifloat.h"

#include <string.h>

static const char *const core_names[] = {"r0", "r1", "r2",  "r3",  "r4", "r5", "r6", "r7",
                                         "r8", "r9", "r10", "r11", "ip", "sp", "lr", "pc"};
static const char *const condition_names[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc",
                                              "hi", "ls", "ge", "lt", "gt", "le", ""};
static const char *const shift_names[] = {"lsl", "lsr", "asr", "ror"};

static const char *print_register(Arena *arena, ArmBank bank, unsigned number) {
    switch (bank) {
    case ARM_BANK_NONE: return "";
    case ARM_BANK_CORE: return core_names[number];
    case ARM_BANK_SINGLE: return text_format(arena, "s%u", number);
    case ARM_BANK_DOUBLE: return text_format(arena, "d%u", number / 2);
    default: return text_format(arena, "q%u", number / 4);
    }
}

static const char *print_shifted(Arena *arena, const ArmInstruction *instruction, const uint8_t *registers) {
    const char *name = core_names[registers[0]], *shift = shift_names[instruction->shift];
    if (instruction->mode == ARM_REGISTER_SHIFT)
        return text_format(arena, "%s, %s %s", name, shift, core_names[registers[1]]);
    return instruction->amount ? text_format(arena, "%s, %s #%u", name, shift, instruction->amount) : name;
}

static const char *print_address(Arena *arena, const ArmInstruction *instruction, const uint8_t *registers) {
    const char *base = core_names[registers[0]];
    int32_t offset = instruction->immediate.offset;
    if (instruction->mode == ARM_REGISTER)
        return text_format(arena, "[%s, %s]", base, print_shifted(arena, instruction, registers + 1));
    if (instruction->mode == ARM_POST_INDEX)
        return text_format(arena, "[%s], #%d", base, offset);
    return offset ? text_format(arena, "[%s, #%d]", base, offset) : text_format(arena, "[%s]", base);
}

static const char *print_half(Arena *arena, const ArmInstruction *instruction) {
    if (instruction->immediate.kind == REFERENCE_NUMBER)
        return text_format(arena, "#%d", instruction->immediate.offset);
    return text_format(arena, "#:%s16:(" CODE_FIXUP "%s)", instruction->form == ARM_MOVW ? "lower" : "upper",
                       instruction->mode == ARM_RELATIVE ? "-(" CODE_LABEL "+8)" : "");
}

static const char *print_core_list(Arena *arena, uint32_t set) {
    TextList names = {0};
    BITS_EACH (number, set)
        VECTOR_PUSH(arena, &names, core_names[number]);
    return text_format(arena, "{%s}", text_join(arena, &names, ", "));
}

static const char *print_operand(Arena *arena, const ArmInstruction *instruction, ArmOperandKind kind,
                                 const uint8_t *registers) {
    const char *name = print_register(arena, arm_operand_kinds[kind].bank, *registers);
    uint32_t number = (uint32_t)instruction->immediate.offset;
    switch (kind) {
    case ARM_R0 ... ARM_QM: return name;
    case ARM_WORD_N: return text_format(arena, "%s[%u]", name, *registers % 2U);
    case ARM_LANE_M: return text_format(arena, "%s[%u]", name, number);
    case ARM_WORD_LIST: return text_format(arena, "{%s[%u]}", name, *registers % 2U);
    case ARM_ONE_LIST: return text_format(arena, "{%s}", name);
    case ARM_TWO_LIST:
    case ARM_TABLE: return text_format(arena, "{%s, d%u}", name, *registers / 2U + 1);
    case ARM_SAVE_LIST:
        return number == 1 ? text_format(arena, "{%s}", name)
                           : text_format(arena, "{%s-d%u}", name, *registers / 2U + number - 1);
    case ARM_ADDRESS ... ARM_BARE_ADDRESS: return print_address(arena, instruction, registers);
    case ARM_HALF: return print_half(arena, instruction);
    case ARM_BIT_FIELD: return text_format(arena, "#%u, #%u", instruction->amount, number);
    case ARM_CORE_LIST: return print_core_list(arena, number);
    case ARM_TARGET: return instruction->immediate.kind == REFERENCE_NUMBER ? CODE_LABEL : CODE_FIXUP;
    case ARM_FLOAT_CODE: return minifloat_text(arena, number);
    case ARM_ZERO: return "#0";
    case ARM_THREAD: return "c13, c0, 3";
    default:
        return instruction->mode == ARM_IMMEDIATE ? text_format(arena, "#%u", number)
                                                  : print_shifted(arena, instruction, registers);
    }
}

const char *arm_print(Arena *arena, const ArmInstruction *instruction) {
    const ArmFormInfo *form = &arm_forms[instruction->form];
    int stem = (int)strcspn(form->text, ". ");
    TextList operands = {0};
    for (unsigned i = 0; i < ARM_OPERAND_LIMIT && form->operands[i]; i++)
        VECTOR_PUSH(arena, &operands,
                    print_operand(arena, instruction, form->operands[i], &instruction->registers[i]));
    return text_format(arena, "%.*s%s%s%s%s", stem, form->text, condition_names[instruction->condition],
                       form->text + stem, operands.count ? " " : "", text_join(arena, &operands, ", "));
}
