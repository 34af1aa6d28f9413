// Instructions as text.
#include "translator/arm64/encode.h"
#include "translator/emit/minifloat.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *const condition_names[] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                              "vc", "hi", "ls", "ge", "lt", "gt", "le"};
static const char *const extension_names[] = {"uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw"};
static const char size_letters[] = "bhsdq";

static const char *print_general(Arena *arena, unsigned number, bool is_wide, bool is_pointer) {
    if (number == A64_SP)
        return is_pointer ? (is_wide ? "sp" : "wsp") : is_wide ? "xzr" : "wzr";
    return text_format(arena, "%c%u", is_wide ? 'x' : 'w', number);
}

static const char *print_register(Arena *arena, char bank, unsigned number, unsigned size) {
    switch (bank) {
    case 'R':
    case 'P': return print_general(arena, number, size == A64_SIZE_64, bank == 'P');
    case 'X':
    case 'B':
    case 'W': return print_general(arena, number, bank != 'W', bank == 'B');
    case 'F': return text_format(arena, "%c%u", size_letters[size], number);
    case 'V': return text_format(arena, "v%u.%u%c", number, 16U >> size, size_letters[size]);
    case 'N': return text_format(arena, "v%u.%u%c", number, 8U >> size, size_letters[size]);
    case 'G': return print_register(arena, 'V', number, size + 1);
    case 'U': return text_format(arena, "v%u", number);
    default: return text_format(arena, "%c%u", tolower(bank), number);
    }
}

static uint64_t print_mask_bits(uint32_t code, unsigned size) {
    unsigned width = code >> 12 ? 64 : (unsigned)bits_sign(bits_length(~code & 63)),
             rotation = code >> 6 & 63;
    uint64_t run = bits_mask((code & (width - 1)) + 1);
    uint64_t bits = (run >> rotation | run << ((width - rotation) & (width - 1))) & bits_mask(width);
    for (; width < 8U << size; width *= 2)
        bits |= bits << width;
    return bits;
}

static const char *print_shift(Arena *arena, const char *name, unsigned amount) {
    return amount ? text_format(arena, ", %s #%u", name, amount) : "";
}

static const char *print_extended(Arena *arena, const A64Instruction *instruction, bool is_index) {
    bool is_whole = instruction->modifier == A64_UXTX;
    const char *name = print_general(arena, instruction->registers[A64_M], is_whole, false);
    const char *extension = is_whole && is_index ? "lsl" : extension_names[instruction->modifier];
    if (instruction->amount || (is_whole && is_index))
        return text_format(arena, "%s%s", name, print_shift(arena, extension, instruction->amount));
    return text_format(arena, "%s, %s", name, extension);
}

static const char *print_number(Arena *arena, const A64Instruction *instruction) {
    if (instruction->immediate.kind == REFERENCE_NUMBER)
        return text_format(arena, "#%d", instruction->immediate.offset);
    return text_format(arena, "%s" CODE_FIXUP, a64_relocation_prefix(a64_relocation(instruction)));
}

static const char *print_address(Arena *arena, const A64Instruction *instruction, bool is_pair) {
    const char *base = print_general(arena, instruction->registers[A64_N], true, true),
               *offset = print_number(arena, instruction);
    if (is_pair && instruction->modifier != A64_OFFSET)
        return text_format(arena, instruction->modifier == A64_PRE_INDEX ? "[%s, %s]!" : "[%s], %s", base,
                           offset);
    if (!is_pair && instruction->modifier)
        offset = print_extended(arena, instruction, true);
    return text_equal(offset, "#0") ? text_format(arena, "[%s]", base)
                                    : text_format(arena, "[%s, %s]", base, offset);
}

static const char *print_immediate(Arena *arena, const A64Instruction *instruction) {
    static const char *const shift_names[] = {"lsl", "lsr", "asr"};
    uint32_t number = (uint32_t)instruction->immediate.offset;
    A64Immediate kind = a64_forms[instruction->form].immediate;
    switch (kind) {
    case A64_TWELVE_BITS:
    case A64_HALF:
        return text_format(arena, "%s%s", print_number(arena, instruction),
                           print_shift(arena, "lsl", instruction->amount));
    case A64_SHIFTED: return print_shift(arena, shift_names[instruction->modifier], instruction->amount);
    case A64_EXTENDED: return print_extended(arena, instruction, false);
    case A64_MASK: return text_format(arena, "#%#" PRIx64, print_mask_bits(number, instruction->size));
    case A64_ADDRESS:
    case A64_PAIR: return print_address(arena, instruction, kind == A64_PAIR);
    case A64_FAR_TARGET ... A64_BIT_TARGET:
        return instruction->immediate.kind == REFERENCE_NUMBER ? CODE_LABEL : CODE_FIXUP;
    case A64_FLOAT_CODE: return minifloat_text(arena, number);
    case A64_TWO_LANES: return text_format(arena, "%u", number);
    default: return print_number(arena, instruction);
    }
}

// Consumes the letters of one part of the form's text.
static const char *print_part(Arena *arena, const A64Instruction *instruction, const char **next) {
    static const char fields[] = "dnma", *const access_suffixes[] = {"b", "h", "w"};
    char letter = *(*next)++;
    switch (letter) {
    case 'I': return print_immediate(arena, instruction);
    case 'C': return condition_names[instruction->modifier];
    case 'K': return text_format(arena, "%u", instruction->amount);
    case 'Z': return instruction->size < A64_SIZE_32 ? access_suffixes[instruction->size] : "";
    case 'Y': return access_suffixes[instruction->size];
    case 'L': return text_format(arena, "%c", size_letters[instruction->size]);
    default:
        return print_register(arena, letter,
                              instruction->registers[strchr(fields, *(*next)++) - fields] % 32U,
                              instruction->size);
    }
}

const char *a64_print(Arena *arena, const A64Instruction *instruction) {
    ByteList text = {0};
    if (instruction->form == A64_BLR && instruction->immediate.kind != REFERENCE_NUMBER) {
        const char *mark = text_format(arena, "%s; ", print_number(arena, instruction));
        byte_list_append(arena, &text, mark, strlen(mark));
    }
    for (const char *next = a64_forms[instruction->form].text; *next;) {
        bool is_part = isupper((unsigned char)*next);
        const char *part = is_part ? print_part(arena, instruction, &next) : next++;
        byte_list_append(arena, &text, part, is_part ? strlen(part) : 1);
    }
    byte_list_extend(arena, &text, 1);
    return (const char *)text.items;
}
