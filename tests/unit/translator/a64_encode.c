// Every row of the AArch64 table, on random operands. GNU as must make the encoder's word from the printed
// text, and Capstone must read that text back from the word, unless the architecture prefers an alias.
#include "tests/unit/unit.h"
#include "translator/arm64/encode.h"

#include <capstone/capstone.h>
#include <ctype.h>
#include <stdlib.h>

enum { ROUNDS = 30, COUNT = (A64_FORM_COUNT - A64_FIRST_REAL_FORM) * ROUNDS };

static uint32_t pick(unsigned *seed, uint32_t limit) {
    return (uint32_t)rand_r(seed) % limit;
}

static uint8_t pick_size(unsigned *seed, const A64Instruction *instruction) {
    switch (a64_forms[instruction->form].sizing) {
    case A64_UNSIZED: return 0;
    case A64_WORDS ... A64_FLOATS: return (uint8_t)(A64_SIZE_32 + pick(seed, 2));
    case A64_NARROW_LANES:
    case A64_NARROW_ACCESS: return (uint8_t)pick(seed, A64_SIZE_64);
    case A64_VECTOR_ACCESS: return (uint8_t)pick(seed, A64_SIZE_128 + 1);
    default: return (uint8_t)pick(seed, A64_SIZE_128);
    }
}

static int32_t pick_mask(unsigned *seed, unsigned size) {
    unsigned width = 2U << pick(seed, size + 3), rotation = pick(seed, width);
    uint64_t run = bits_mask(1 + pick(seed, width - 1));
    uint64_t bits = (run << rotation | run >> (width - rotation) % width) & bits_mask(width);
    for (; width < 64; width *= 2)
        bits |= bits << width;
    int32_t code = 0;
    ck_assert(a64_mask_code(bits, size, &code));
    const char *text =
        a64_print(unit_arena(), &(A64Instruction){A64_AND_NUMBER, (uint8_t)size, .immediate.offset = code});
    ck_assert_uint_eq(strtoull(strchr(text, '#') + 1, NULL, 16), bits & bits_mask(8U << size));
    return code;
}

static int32_t pick_address(unsigned *seed, A64Instruction *instruction) {
    static const uint8_t extensions[] = {A64_UXTW, A64_UXTX, A64_SXTW};
    if (pick(seed, 2))
        return (int32_t)(pick(seed, 2) ? pick(seed, 4096) << instruction->size : pick(seed, 512) - 256);
    instruction->modifier = extensions[pick(seed, COUNT_OF(extensions))];
    instruction->amount = (uint8_t)(pick(seed, 2) * instruction->size);
    instruction->registers[A64_M] = (uint8_t)pick(seed, 31);
    return 0;
}

static int32_t pick_distance(unsigned *seed, unsigned bits) {
    return (int32_t)bits_sign_extend(pick(seed, 1U << bits), bits) * A64_INSTRUCTION_SIZE;
}

// Returns the number.
static uint32_t pick_immediate(unsigned *seed, A64Instruction *instruction) {
    unsigned width = 8U << instruction->size, lanes = 128 / width;
    uint8_t *amount = &instruction->amount, *modifier = &instruction->modifier;
    switch (a64_forms[instruction->form].immediate) {
    case A64_TWELVE_BITS: *amount = (uint8_t)(12 * pick(seed, 2)); return 1 + pick(seed, 4095);
    case A64_SHIFTED:
        *amount = (uint8_t)pick(seed, width), *modifier = (uint8_t)(*amount ? pick(seed, 3) : 0);
        return 0;
    case A64_EXTENDED:
        instruction->registers[A64_M] = (uint8_t)pick(seed, 31);
        *amount = (uint8_t)pick(seed, 5),
        *modifier = (uint8_t)pick(seed, width == 64 ? A64_SXTW + 1 : A64_UXTX);
        return 0;
    case A64_MASK: return (uint32_t)pick_mask(seed, instruction->size);
    case A64_HALF: *amount = (uint8_t)(16 * pick(seed, width / 16)); return pick(seed, 65536);
    case A64_BIT_FIELD: *amount = (uint8_t)pick(seed, width); return pick(seed, width);
    case A64_BIT_COUNT:
    case A64_LEFT_COUNT: return pick(seed, width);
    case A64_RIGHT_COUNT: return 1 + pick(seed, width - 1);
    case A64_CONDITION: *modifier = (uint8_t)pick(seed, A64_LE + 1); return 0;
    case A64_ADDRESS: return (uint32_t)pick_address(seed, instruction);
    case A64_PAIR:
        *modifier = (uint8_t)(A64_POST_INDEX + pick(seed, 3));
        return (uint32_t)pick_distance(seed, 7) * 2;
    case A64_FAR_TARGET: return (uint32_t)pick_distance(seed, 26);
    case A64_NEAR_TARGET:
        *modifier = (uint8_t)(instruction->form == A64_B_IF ? pick(seed, A64_LE + 1) : 0);
        return (uint32_t)pick_distance(seed, 19);
    case A64_BIT_TARGET:
        *amount = (uint8_t)(width - 1 - pick(seed, 32));
        return (uint32_t)pick_distance(seed, 14);
    case A64_FLOAT_CODE:
    case A64_BYTE: return pick(seed, 256);
    case A64_BYTE_OFFSET: return pick(seed, 16);
    case A64_LANE: *amount = (uint8_t)pick(seed, lanes); return 0;
    case A64_TWO_LANES: *amount = (uint8_t)pick(seed, lanes); return pick(seed, lanes);
    default: return 0;
    }
}

// The registers differ, as some forms demand.
static A64Instruction pick_instruction(unsigned *seed, unsigned index) {
    static const char fields[] = "dnma";
    A64Instruction instruction = {.form = (uint16_t)(A64_FIRST_REAL_FORM + index / ROUNDS)};
    const A64FormInfo *form = &a64_forms[instruction.form];
    instruction.size = pick_size(seed, &instruction);
    unsigned first = pick(seed, 32), step = 1 + 2 * pick(seed, 16);
    for (unsigned field = 0; field < A64_FIELD_COUNT; field++) {
        bool is_named = field == A64_N && (form->immediate == A64_ADDRESS || form->immediate == A64_PAIR);
        for (const char *next = form->text; *next; next++)
            is_named |= isupper((unsigned char)*next) && next[1] == fields[field];
        instruction.registers[field] = (uint8_t)(is_named ? (first + field * step) % 32 : 0);
    }
    instruction.immediate.offset = (int32_t)pick_immediate(seed, &instruction);
    return instruction;
}

static const char *text_with_target(const A64Instruction *instruction, const char *format) {
    return text_replace(unit_arena(), a64_print(unit_arena(), instruction), CODE_LABEL,
                        text_format(unit_arena(), format, instruction->immediate.offset));
}

// It would leave the page of adrp to the linker.
UNIT_TEST(every_form_assembles_to_what_the_encoder_makes) {
    uint32_t *words = ARENA_ARRAY(unit_arena(), uint32_t, COUNT);
    TextList lines = {0};
    for (unsigned i = 0, seed = 1; i < COUNT; i++) {
        A64Instruction instruction = pick_instruction(&seed, i);
        words[i] = a64_encode(&instruction);
        const char *line = text_with_target(&instruction, ".%+d");
        VECTOR_PUSH(unit_arena(), &lines,
                    instruction.form == A64_ADRP ? text_replace(unit_arena(), line, "#0", "far") : line);
    }
    unit_write("rows.s", text_format(unit_arena(), "%s\n", text_join(unit_arena(), &lines, "\n")));
    // NOLINTNEXTLINE(cert-env33-c): the command is fixed
    ck_assert_int_eq(system("aarch64-linux-gnu-as -march=armv8-a+crc --fatal-warnings -o rows.o rows.s && "
                            "aarch64-linux-gnu-objcopy -O binary -j .text rows.o rows"),
                     0);
    Bytes text;
    Error error;
    ASSERT_SUCCEEDS(file_read(unit_arena(), "rows", SIZE_MAX / 2, &text, &error), error);
    ck_assert_uint_eq(text.size, lines.count * A64_INSTRUCTION_SIZE);
    for (size_t i = 0; i < COUNT; i++)
        if (bits_load((const uint8_t *)text.data + i * A64_INSTRUCTION_SIZE, A64_INSTRUCTION_SIZE) !=
            words[i])
            ck_abort_msg("%08x is not %s", words[i], lines.items[i]);
}

// Writes each number after # or [ in one way, and leaves out the spaces.
static const char *normalize(const char *text) {
    const char *result = "";
    for (char *end; *text; text = end) {
        size_t length = strcspn(text, "#[");
        length += text[length] != '\0';
        bool is_hexadecimal = text_starts_with(text + length, "0x");
        double number =
            is_hexadecimal ? (double)(int64_t)strtoull(text + length, &end, 16) : strtod(text + length, &end);
        result = text_format(unit_arena(), end == text + length ? "%s%.*s" : "%s%.*s%.17g", result,
                             (int)length, text, number);
    }
    return text_replace(unit_arena(), result, " ", "");
}

static bool is_alias(const char *ours, const char *theirs) {
    static const char *const aliases[] = {"add mov",
                                          "sub neg",
                                          "adds cmn",
                                          "subs cmp negs",
                                          "ands tst",
                                          "orr mov",
                                          "orn mvn",
                                          "sbc ngc",
                                          "sbcs ngcs",
                                          "madd mul",
                                          "msub mneg",
                                          "sbfm asr sbfiz sbfx sxtb sxth sxtw",
                                          "ubfm lsl lsr ubfiz ubfx uxtb uxth",
                                          "umov mov",
                                          "ins mov"};
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        TextList names = text_split(unit_arena(), aliases[i], ' ');
        if (text_starts_with(ours, text_format(unit_arena(), "%s ", names.items[0])) &&
            !text_equal(names.items[0], theirs))
            return text_list_contains(&names, theirs);
    }
    return false;
}

// Capstone names the unscaled accesses apart, and shows the stack pointer's own extension as a shift.
static const char *as_we_print(const A64Instruction *instruction, const cs_insn *decoded) {
    Arena *arena = unit_arena();
    const char *text = text_format(arena, "%s %s", decoded->mnemonic, decoded->op_str);
    text = text_replace(arena, text_replace(arena, text, "ldur", "ldr"), "stur", "str");
    if (a64_forms[instruction->form].immediate != A64_EXTENDED || strstr(text, "xt"))
        return text;
    const char *extension = instruction->size == A64_SIZE_64 ? "uxtx" : "uxtw";
    return instruction->amount ? text_replace(arena, text, "lsl", extension)
                               : text_format(arena, "%s, %s", text, extension);
}

UNIT_TEST(every_form_decodes_to_its_text) {
    csh decoder;
    ck_assert_int_eq(cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &decoder), CS_ERR_OK);
    for (unsigned i = 0, seed = 2; i < COUNT; i++) {
        A64Instruction instruction = pick_instruction(&seed, i);
        uint8_t word[A64_INSTRUCTION_SIZE];
        bits_store(word, a64_encode(&instruction), sizeof word);
        cs_insn *decoded;
        const char *expected = text_with_target(&instruction, "#%d");
        if (cs_disasm(decoder, word, sizeof word, 0, 1, &decoded) != 1)
            ck_abort_msg("cannot decode %s", expected);
        const char *found = as_we_print(&instruction, decoded);
        if (!text_equal(normalize(found), normalize(expected)) && !is_alias(expected, decoded->mnemonic))
            ck_abort_msg("%s decodes as %s", expected, found);
        cs_free(decoded, 1);
    }
    cs_close(&decoder);
}

UNIT_TEST(bits_that_are_no_repeated_run_have_no_mask_code) {
    static const uint64_t others[] = {
        0, UINT64_MAX, 5, 0x0000ff00000000ff, 0x00ff00ff00ff00fe, 0x8000000000000002};
    int32_t code = 0;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert(!a64_mask_code(others[i], A64_SIZE_64, &code));
    ck_assert(!a64_mask_code(UINT32_MAX, A64_SIZE_32, &code));
}
