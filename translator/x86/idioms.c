// Single x86 instructions that C libraries and arithmetic packages write as inline assembly, and that the IR
// can say exactly. They need no assembler, and so work in the sandbox. An idiom applies only with the
// operands that it expects.
#include "translator/legalize/assembly.h"
#include "translator/x86/target.h"

#include <ctype.h>
#include <string.h>

typedef struct IdiomUse {
    Legalizer *legalizer;
    AssemblyOperands *operands;
    unsigned bits;  // that the mnemonic's suffix names, or 0
    size_t operand; // the number after the text
} IdiomUse;

typedef struct Idiom {
    const char *text; // a final $ takes an operand's number
    unsigned bits;
    bool (*lower)(const IdiomUse *use);
} Idiom;

// "{rax}", "{eax}" and "{ax}" all give "ax}".
const char *x86_register_of(const char *constraint) {
    if (*constraint != '{')
        return "";
    bool has_size = constraint[1] == 'e' || (constraint[1] == 'r' && isalpha((unsigned char)constraint[2]));
    return constraint + 1 + has_size;
}

static bool idiom_is_word(const IdiomUse *use, Lowered value) {
    unsigned width = type_width(value.type);
    return value.parts && value.count == 1 && type_is_scalar_integer(value.type) &&
           (use->bits ? width == use->bits : width == 32 || width == 64);
}

// The statement's one output, if it is the text's operand and lies in a register.
static AssemblyOutput *idiom_only_output(const IdiomUse *use) {
    AssemblyOutput *output = use->operands->outputs.items;
    return use->operands->outputs.count == 1 && use->operand == 0 && !output->address ? output : NULL;
}

static AssemblyOutput *idiom_output_in(const IdiomUse *use, const char *name) {
    VECTOR_EACH (output, &use->operands->outputs)
        if (text_equal(x86_register_of(output->constraint), name))
            return output;
    return NULL;
}

static bool idiom_multiply(const IdiomUse *use, bool is_signed) {
    Legalizer *legalizer = use->legalizer;
    const AssemblyOperands *operands = use->operands;
    AssemblyOutput *low = idiom_output_in(use, "ax}"), *high = idiom_output_in(use, "dx}");
    size_t input = use->operand - operands->outputs.count;
    if (!low || !high || operands->outputs.count != 2 || use->operand < 2 ||
        input >= operands->inputs.count || !operands->inputs.items[input])
        return false;
    Lowered factor = lower_value(legalizer, operands->inputs.items[input]);
    if (!idiom_is_word(use, low->value) || !idiom_is_word(use, factor))
        return false;
    ValuePair product =
        build_multiply_wide(&legalizer->builder, is_signed, low->value.parts[0], factor.parts[0]);
    low->value = lowered_single(legalizer, factor.type, product.low);
    high->value = lowered_single(legalizer, factor.type, product.high);
    return true;
}

static bool idiom_multiply_unsigned(const IdiomUse *use) {
    return idiom_multiply(use, false);
}

static bool idiom_multiply_signed(const IdiomUse *use) {
    return idiom_multiply(use, true);
}

static void idiom_apply(Legalizer *legalizer, IrOpcode opcode, Lowered *value) {
    Value result = build_operation(&legalizer->builder, opcode, value->type, value->parts[0], VALUE_NONE);
    *value = lowered_single(legalizer, value->type, result);
}

static bool idiom_swap_bytes(const IdiomUse *use) {
    AssemblyOutput *output = idiom_only_output(use);
    if (!output || !idiom_is_word(use, output->value))
        return false;
    idiom_apply(use->legalizer, IR_BYTE_SWAP, &output->value);
    return true;
}

// A narrower float would be rounded twice.
static bool idiom_square_root(const IdiomUse *use) {
    AssemblyOutput *output = idiom_only_output(use);
    if (!output || !text_equal(output->constraint, "{st}") || output->value.type != TYPE_F80)
        return false;
    idiom_apply(use->legalizer, IR_FSQRT, &output->value);
    return true;
}

// It replaces the two values on top of the stack with one.
static bool idiom_arctangent(const IdiomUse *use) {
    AssemblyOutput *output = idiom_only_output(use);
    if (!output || !text_starts_with(use->operands->constraints, "={st},0,{st(1)},~{st(1)}") ||
        output->value.type != TYPE_F80)
        return false;
    Lowered y = lower_value(use->legalizer, use->operands->inputs.items[1]);
    if (y.type != TYPE_F80)
        return false;
    Value angle =
        build_operation(&use->legalizer->builder, IR_FARCTAN, TYPE_F80, y.parts[0], output->value.parts[0]);
    output->value = lowered_single(use->legalizer, TYPE_F80, angle);
    return true;
}

static bool idiom_stack_pointer(const IdiomUse *use) {
    Legalizer *legalizer = use->legalizer;
    Type pointer = legalizer->module->pointer;
    AssemblyOutput *output = idiom_only_output(use);
    if (!output || use->bits != type_width(pointer))
        return false;
    Value top = build_operation(&legalizer->builder, IR_STACK_SAVE, pointer, VALUE_NONE, VALUE_NONE);
    output->value = lowered_single(legalizer, pointer, top);
    return true;
}

static const Idiom IDIOMS[] = {
    {"mull $", 32, idiom_multiply_unsigned}, {"mulq $", 64, idiom_multiply_unsigned},
    {"imull $", 32, idiom_multiply_signed},  {"imulq $", 64, idiom_multiply_signed},
    {"bswap $", 0, idiom_swap_bytes},        {"bswapl $", 32, idiom_swap_bytes},
    {"bswapq $", 64, idiom_swap_bytes},      {"fsqrt", 0, idiom_square_root},
    {"fpatan", 0, idiom_arctangent},         {"movl %esp,$", 32, idiom_stack_pointer},
    {"mov %esp,$", 32, idiom_stack_pointer}, {"movq %rsp,$", 64, idiom_stack_pointer},
    {"mov %rsp,$", 64, idiom_stack_pointer},
};

// One space after the mnemonic and no other, and no separator at the end.
static char *idiom_plain_text(Arena *arena, const char *text) {
    char *plain = text_trim(arena, text), *end = plain;
    bool has_space = false;
    for (const char *next = plain; *next; next++) {
        if (*next != ' ' && *next != '\t') {
            *end++ = *next;
        } else if (!has_space) {
            *end++ = ' ';
            has_space = true;
        }
    }
    while (end > plain && strchr("; \n", end[-1]))
        end--;
    *end = '\0';
    return plain;
}

bool x86_lower_idiom(Legalizer *legalizer, const char *text, AssemblyOperands *operands) {
    char *plain = idiom_plain_text(legalizer->arena, text), *dollar = strchr(plain, '$');
    IdiomUse use = {legalizer, operands, 0, 0};
    if (dollar) {
        if (!isdigit((unsigned char)dollar[1]) || dollar[2])
            return false;
        use.operand = (size_t)(dollar[1] - '0');
        dollar[1] = '\0';
    }
    for (size_t i = 0; i < COUNT_OF(IDIOMS); i++) {
        use.bits = IDIOMS[i].bits;
        if (text_equal(plain, IDIOMS[i].text))
            return IDIOMS[i].lower(&use);
    }
    return false;
}
