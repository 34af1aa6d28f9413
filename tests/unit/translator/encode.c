// The encoder, against an independent decoder.
#include "translator/x86/encode.h"
#include "tests/unit/unit.h"

#include <Zydis/Zydis.h>
#include <stdlib.h>

static const X86Mode MODES[] = {{.word = 4}, {.word = 8}};

static ZydisDisassembledInstruction decode(X86Mode mode, const uint8_t *bytes, size_t size,
                                           uint32_t address) {
    ZydisDisassembledInstruction decoded;
    ZydisMachineMode machine = mode.word == 8 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32;
    ck_assert(ZYAN_SUCCESS(ZydisDisassembleIntel(machine, address, bytes, size, &decoded)));
    return decoded;
}

static ZydisDisassembledInstruction encode_one(X86Mode mode, X86Instruction instruction) {
    FunctionCode code = {0};
    x86_encode(unit_arena(), mode, &(X86InstructionList){&instruction, 1, 1}, 0, &code);
    ZydisDisassembledInstruction decoded = decode(mode, code.text.items, code.text.count, 0);
    ck_assert_uint_eq(decoded.info.length, code.text.count);
    return decoded;
}

// Zeroing with xor, and merging into lea, trust these.
UNIT_TEST(every_form_knows_whether_it_reads_and_writes_flags) {
    for (unsigned form = 0; form < X86_FORM_COUNT; form++) {
        const X86FormInfo *info = &x86_forms[form];
        if (info->operands == X86_PSEUDO)
            continue;
        X86Place place = {!strpbrk(info->text, "VG"), X86_EBX, X86_NO_REGISTER, 0, {0}};
        ZydisDisassembledInstruction decoded = encode_one(
            MODES[!(info->properties & X86_ONLY_32)],
            (X86Instruction){
                .form = (uint16_t)form, .condition = X86_LESS, .reg = X86_ECX, place, {.offset = 3}});
        ZydisAccessedFlags flags = *decoded.info.cpu_flags;
        ZydisAccessedFlagsMask written = flags.modified | flags.set_0 | flags.set_1 | flags.undefined;
        ck_assert_msg(!(flags.tested & ~ZYDIS_CPUFLAG_DF) == !(info->properties & X86_READS_FLAGS),
                      "%s reads flags", info->text);
        ck_assert_msg(strstr(info->text, "call") || !written == !(info->properties & X86_SETS_FLAGS),
                      "%s writes flags", info->text);
    }
}

static ZydisRegister decoded_register(X86Mode mode, uint8_t number) {
    return number == X86_NO_REGISTER ? ZYDIS_REGISTER_NONE
                                     : (mode.word == 8 ? ZYDIS_REGISTER_RAX : ZYDIS_REGISTER_EAX) + number;
}

static const int32_t DISPLACEMENTS[] = {0, 127, -128, 128, -129, INT32_MIN};

UNIT_TEST_ROWS(every_address_mode_decodes_to_itself, 2 * COUNT_OF(DISPLACEMENTS)) {
    X86Mode mode = MODES[row % 2];
    unsigned count = mode.word * 2U;
    for (unsigned choice = 0; choice < (count + 1) * count * 4; choice++) {
        uint8_t base = (uint8_t)(choice % (count + 1)), index = (uint8_t)(choice / (count + 1) % count),
                scale = (uint8_t)(choice / (count + 1) / count);
        base = base == count ? X86_NO_REGISTER : base;
        index = index == X86_ESP ? X86_NO_REGISTER : index;
        X86Place place = {true, base, index, scale, {.offset = DISPLACEMENTS[row / 2]}};
        ZydisDecodedOperandMem memory =
            encode_one(mode, (X86Instruction){.form = X86_MOV_RM, .place = place}).operands[1].mem;
        ck_assert_int_eq(memory.base, decoded_register(mode, base));
        ck_assert_int_eq(memory.index, decoded_register(mode, index));
        ck_assert_int_eq(memory.scale, index == X86_NO_REGISTER ? 0 : 1 << scale);
        ck_assert_int_eq(memory.disp.value, DISPLACEMENTS[row / 2]);
    }
}

UNIT_TEST_ROWS(a_short_loop_is_padded_only_to_keep_it_in_one_cache_line, 64) {
    enum { LINE = 64, TOP = 0, AFTER, BRANCH_BYTES = 2 };
    for (uint32_t size = BRANCH_BYTES; size <= LINE; size++) {
        X86InstructionList list = {0};
        for (int i = 0; i < row; i++)
            VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_CDQ});
        VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_ALIGN, .immediate.index = AFTER});
        VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_LABEL, .immediate.index = TOP});
        for (uint32_t i = BRANCH_BYTES; i < size; i++)
            VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_CDQ});
        VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_BRANCH, .immediate.index = TOP});
        VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_LABEL, .immediate.index = AFTER});
        VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_RET});
        FunctionCode code = {0};
        const uint32_t *offsets = x86_encode(unit_arena(), MODES[0], &list, 2, &code);
        ck_assert_uint_eq(offsets[TOP], row + size <= LINE ? row : LINE);
        ck_assert_uint_eq(offsets[AFTER], offsets[TOP] + size);
        ck_assert_uint_eq(code.alignment, LINE);
    }
}

// Random runs of code with branches among them, many near the limit of a short one.
UNIT_TEST_ROWS(branches_reach_their_labels_and_fixups_follow, 20) {
    enum { LABELS = 60 };
    unsigned seed = (unsigned)row;
    X86InstructionList list = {0};
    uint32_t targets[LABELS];
    for (uint32_t label = 0; label < LABELS; label++) {
        targets[label] = (label + LABELS - 8 + (uint32_t)rand_r(&seed) % 16) % LABELS;
        if (rand_r(&seed) % 4 == 0)
            VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_ALIGN});
        VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_LABEL, .immediate.index = label});
        VECTOR_PUSH(unit_arena(), &list,
                    (X86Instruction){.form = X86_MOV_RI, .immediate.kind = REFERENCE_SYMBOL});
        VECTOR_PUSH(
            unit_arena(), &list,
            (X86Instruction){.form = label % 2 ? X86_JUMP : X86_BRANCH, .immediate.index = targets[label]});
        for (int count = rand_r(&seed) % 24; count--;)
            VECTOR_PUSH(unit_arena(), &list, (X86Instruction){.form = X86_CDQ});
    }
    FunctionCode code = {0};
    const uint32_t *offsets = x86_encode(unit_arena(), MODES[0], &list, LABELS, &code);
    unsigned label = 0, short_ones = 0;
    for (uint32_t offset = 0; offset < code.text.count;) {
        ZydisDisassembledInstruction decoded =
            decode(MODES[0], code.text.items + offset, code.text.count - offset, offset);
        if (decoded.info.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE) {
            ck_assert_uint_eq(offset, offsets[label] + 5);
            ck_assert_uint_eq(code.fixups.items[label].offset, offsets[label] + 1);
            ck_assert_int_eq(offset + decoded.info.length + decoded.operands[0].imm.value.s,
                             offsets[targets[label]]);
            short_ones += decoded.info.length == 2;
            label++;
        }
        offset += decoded.info.length;
    }
    ck_assert_uint_eq(label, LABELS);
    ck_assert(short_ones > 0 && short_ones < LABELS);
}
