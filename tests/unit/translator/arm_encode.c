// Every row of the ARM table, on random operands. GNU as must make the encoder's word from the printed text,
// and Capstone must read that text back from the word.
#include "tests/unit/unit.h"
#include "translator/arm32/encode.h"
#include "translator/emit/minifloat.h"

#include <capstone/capstone.h>
#include <elf.h>
#include <stdlib.h>

enum { ROUNDS = 60, FORMS = ARM_FORM_COUNT - ARM_LAST_PSEUDO - 1, COUNT = FORMS * ROUNDS };

static uint32_t pick(unsigned *seed, uint32_t limit) {
    return (uint32_t)rand_r(seed) % limit;
}

static void pick_shift(unsigned *seed, ArmInstruction *instruction, ArmMode mode, ArmShift last) {
    instruction->mode = (uint8_t)mode;
    instruction->amount = (uint8_t)(mode == ARM_REGISTER && pick(seed, 4) ? pick(seed, 32) : 0);
    instruction->shift =
        (uint8_t)(mode == ARM_REGISTER && !instruction->amount ? ARM_LSL : pick(seed, last + 1));
}

static uint32_t pick_address(unsigned *seed, ArmInstruction *instruction, ArmOperandKind kind) {
    uint32_t offset = (pick(seed, 4) ? pick(seed, 4096) : UINT32_MAX) & arm_reach(instruction->form);
    if (kind == ARM_ADDRESS && pick(seed, 3) == 0)
        pick_shift(seed, instruction, ARM_REGISTER, ARM_LSL);
    else if (kind == ARM_HALF_ADDRESS && pick(seed, 2))
        instruction->mode = ARM_REGISTER;
    else if (kind == ARM_ADDRESS && instruction->registers[0] != instruction->registers[1] && pick(seed, 2))
        instruction->mode = ARM_POST_INDEX;
    return instruction->mode == ARM_REGISTER ? 0 : pick(seed, 2) ? offset : -offset;
}

// Returns the immediate.
static uint32_t pick_last_operand(unsigned *seed, ArmInstruction *instruction, ArmOperandKind kind) {
    const char *text = arm_forms[instruction->form].text;
    uint32_t lane = (uint32_t)strtoul(text + strcspn(text, "123456789"), NULL, 10), byte = pick(seed, 256),
             rotation = 2 * pick(seed, 16);
    switch (kind) {
    case ARM_ADDRESS ... ARM_BARE_ADDRESS: return pick_address(seed, instruction, kind);
    case ARM_FLEXIBLE:
        if (pick(seed, 3))
            pick_shift(seed, instruction, pick(seed, 2) ? ARM_REGISTER : ARM_REGISTER_SHIFT, ARM_ROR);
        return byte << rotation | byte >> (32 - rotation) % 32;
    case ARM_LANE_M: return pick(seed, 64 / lane);
    case ARM_SAVE_LIST: instruction->registers[0] = 16; return 1 + pick(seed, 8);
    case ARM_HALF: return pick(seed, 65536);
    case ARM_BIT_FIELD:
        instruction->amount = (uint8_t)pick(seed, 32);
        return 1 + pick(seed, 32U - instruction->amount);
    case ARM_CORE_LIST: return pick(seed, 4096) | 1U << 4 | 1U << (ARM_LR + (instruction->form == ARM_POP));
    case ARM_TARGET: return (pick(seed, 1 << 23) - (1U << 22)) * ARM_WORD;
    case ARM_BYTE_OFFSET: return pick(seed, 16) | 1; // Capstone counts an even one in wider lanes
    case ARM_LEFT_COUNT:
    case ARM_RIGHT_COUNT: return 1 + pick(seed, lane - 1);
    default: return byte;
    }
}

static uint8_t pick_register(unsigned *seed, ArmOperandKind kind) {
    ArmBank bank = arm_operand_kinds[kind].bank;
    if (bank == ARM_BANK_NONE || bank == ARM_BANK_CORE) {
        uint32_t number = pick(seed, ARM_LR);
        return (uint8_t)(number == ARM_SP ? ARM_LR : number);
    }
    if (bank == ARM_BANK_QUAD || kind == ARM_TWO_LIST || kind == ARM_TABLE)
        return (uint8_t)(4 * pick(seed, 16));
    if (kind == ARM_WORD_N || kind == ARM_WORD_LIST)
        return (uint8_t)pick(seed, 64);
    return (uint8_t)(pick(seed, 32) * (bank == ARM_BANK_DOUBLE ? 2 : 1));
}

static ArmInstruction pick_instruction(unsigned *seed, unsigned index) {
    ArmInstruction instruction = {.form = (uint16_t)(ARM_LAST_PSEUDO + 1 + index / ROUNDS)};
    const ArmFormInfo *form = &arm_forms[instruction.form];
    ArmOperandKind last = ARM_NO_OPERAND;
    instruction.condition =
        (uint8_t)(form->bits >> 28 || pick(seed, 2) ? ARM_ALWAYS : pick(seed, ARM_ALWAYS));
    // Two results may not share a register, and nor may that of an exclusive store and its operands.
    do {
        for (unsigned i = 0; i < ARM_OPERAND_LIMIT; i++) {
            instruction.registers[i] = pick_register(seed, form->operands[i]);
            last = form->operands[i] ? form->operands[i] : last;
        }
    } while (form->operands[2] == ARM_BARE_ADDRESS
                 ? memchr(instruction.registers + 1, instruction.registers[0], 2) != NULL
                 : form->operands[1] == ARM_R16 && last != ARM_FLEXIBLE &&
                       instruction.registers[0] == instruction.registers[1]);
    instruction.immediate.offset = (int32_t)pick_last_operand(seed, &instruction, last);
    return instruction;
}

static Bytes assemble(const TextList *lines) {
    unit_write("rows.s", text_format(unit_arena(), ".syntax unified\n.arch armv7ve\n.fpu neon\n%s\n",
                                     text_join(unit_arena(), lines, "\n")));
    // NOLINTNEXTLINE(cert-env33-c): the command is fixed
    ck_assert_int_eq(system("arm-linux-gnueabihf-as --fatal-warnings -o rows.o rows.s && "
                            "arm-linux-gnueabihf-objcopy -O binary -j .text rows.o rows"),
                     0);
    Bytes text;
    Error error;
    ASSERT_SUCCEEDS(file_read(unit_arena(), "rows", SIZE_MAX / 2, &text, &error), error);
    ck_assert_uint_eq(text.size, lines->count * ARM_WORD);
    return text;
}

UNIT_TEST(every_form_assembles_to_what_the_encoder_makes) {
    uint32_t *words = ARENA_ARRAY(unit_arena(), uint32_t, COUNT);
    TextList lines = {0};
    for (unsigned i = 0, seed = 1; i < COUNT; i++) {
        ArmInstruction instruction = pick_instruction(&seed, i);
        words[i] = arm_encode(&instruction);
        VECTOR_PUSH(unit_arena(), &lines,
                    text_replace(unit_arena(), arm_print(unit_arena(), &instruction), CODE_LABEL,
                                 text_format(unit_arena(), ".%+d", instruction.immediate.offset)));
    }
    const uint8_t *text = (const uint8_t *)assemble(&lines).data;
    for (size_t i = 0; i < COUNT; i++)
        if (bits_load(text + i * ARM_WORD, ARM_WORD) != words[i])
            ck_abort_msg("%08x is not %s", words[i], lines.items[i]);
}

UNIT_TEST(addends_are_stored_as_the_assembler_stores_them_or_refused) {
    static const struct {
        const char *line;
        ArmForm form;
        uint8_t type;
        int32_t addend, too_large;
    } cases[] = {
        {"bl far", ARM_BL, R_ARM_CALL, -8, 1 << 25},
        {"b far", ARM_B, R_ARM_JUMP24, -8, 1 << 25},
        {"movw r0, #:lower16:(far+32767)", ARM_MOVW, R_ARM_MOVW_ABS_NC, 32767, 32768},
        {"movt r0, #:upper16:(far-32768)", ARM_MOVT, R_ARM_MOVT_ABS, -32768, -32769},
        {"movw r0, #:lower16:(far+4-(.+16))", ARM_MOVW, R_ARM_MOVW_PREL_NC, -12, 1 << 16},
        {"movt r0, #:upper16:(far+4660-(.+12))", ARM_MOVT, R_ARM_MOVT_PREL, 4648, INT32_MIN},
    };
    TextList lines = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        VECTOR_PUSH(unit_arena(), &lines, cases[i].line);
    const uint8_t *text = (const uint8_t *)assemble(&lines).data;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t word[ARM_WORD];
        bits_store(
            word,
            arm_encode(&(ArmInstruction){cases[i].form, ARM_ALWAYS, .immediate.kind = REFERENCE_SYMBOL}),
            ARM_WORD);
        ck_assert(!arm_store_addend(cases[i].type, word, cases[i].too_large));
        ck_assert(arm_store_addend(cases[i].type, word, cases[i].addend));
        ck_assert_mem_eq(word, text + i * ARM_WORD, ARM_WORD);
    }
}

// Writes each number as the 32 bits or the fraction that it is, and r12 as ip.
static const char *normalize(const char *text) {
    const char *result = "";
    for (const char *mark; (mark = strchr(text, '#'));) {
        char *end;
        double number = strtod(mark + 1, &end);
        result = text_format(unit_arena(), "%s%.*s#%.12g", result, (int)(mark - text), text,
                             number >= 0x1p31 ? number - 0x1p32 : number + 0);
        text = end;
    }
    result = text_trim(unit_arena(), text_format(unit_arena(), "%s%s", result, text));
    return text_replace(unit_arena(), result, "r12", "ip");
}

// Capstone spells a few forms in its own way.
static const char *as_capstone_prints(const ArmInstruction *instruction) {
    Arena *arena = unit_arena();
    const char *text = arm_print(arena, instruction);
    if (instruction->form == ARM_MOV && (instruction->amount || instruction->mode == ARM_REGISTER_SHIFT)) {
        const char *shift = strrchr(text, ',') + 2;
        return text_format(arena, "%.3s%.*s%s", shift, (int)(shift - text - 3), text + 3, shift + 4);
    }
    if (instruction->form == ARM_VPUSH || instruction->form == ARM_VPOP) {
        text = text_format(arena, "%.*s{d8", (int)strcspn(text, "{"), text);
        for (int i = 1; i < instruction->immediate.offset; i++)
            text = text_format(arena, "%s, d%d", text, 8 + i);
        return text_format(arena, "%s}", text);
    }
    if (instruction->form == ARM_MRC)
        return text_replace(arena, text_replace(arena, text, ", 0,", ", #0,"), ", 3", ", #3");
    if (instruction->form == ARM_UDF)
        return "trap";
    text = text_replace(arena, text, "APSR", "apsr");
    return text_replace(arena, text, CODE_LABEL, text_format(arena, "#%d", instruction->immediate.offset));
}

UNIT_TEST(every_form_decodes_to_its_text) {
    csh decoder;
    ck_assert_int_eq(cs_open(CS_ARCH_ARM, CS_MODE_ARM, &decoder), CS_ERR_OK);
    cs_option(decoder, CS_OPT_SYNTAX, CS_OPT_SYNTAX_NOREGNAME);
    for (unsigned i = 0, seed = 2; i < COUNT; i++) {
        ArmInstruction instruction = pick_instruction(&seed, i);
        uint8_t word[ARM_WORD];
        bits_store(word, arm_encode(&instruction), ARM_WORD);
        cs_insn *decoded;
        const char *expected = normalize(as_capstone_prints(&instruction));
        if (cs_disasm(decoder, word, ARM_WORD, 0, 1, &decoded) != 1)
            ck_abort_msg("cannot decode %s", expected);
        const char *found = normalize(text_format(unit_arena(), "%s %s", decoded->mnemonic, decoded->op_str));
        if (!text_equal(found, expected))
            ck_abort_msg("%s decodes as %s", expected, found);
        cs_free(decoded, 1);
    }
    cs_close(&decoder);
}

UNIT_TEST(a_float_has_a_code_only_if_the_code_means_that_float) {
    unsigned found = 0;
    for (int steps = -40 * 256; steps <= 40 * 256; steps++) {
        union {
            float number;
            uint32_t bits;
        } single = {(float)steps / 256};
        union {
            double number;
            uint64_t bits;
        } wide = {single.number};
        int32_t code, wide_code;
        bool has_code = minifloat_code(single.bits, sizeof single, &code);
        if (has_code != minifloat_code(wide.bits, sizeof wide, &wide_code))
            ck_abort_msg("the precisions disagree on %g", wide.number);
        if (!has_code)
            continue;
        const char *text = arm_print(
            unit_arena(), &(ArmInstruction){ARM_VMOV_CODE_F32, ARM_ALWAYS, .immediate.offset = code});
        ck_assert(code == wide_code && strtod(strchr(text, '#') + 1, NULL) == wide.number);
        found++;
    }
    ck_assert_uint_eq(found, 256);
}
