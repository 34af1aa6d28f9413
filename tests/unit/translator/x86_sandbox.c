// Guarded sequences at every offset in a bundle, read back with Zydis.
#include "tests/unit/unit.h"
#include "translator/x86/emitter.h"

#include <Zydis/Zydis.h>

enum { NONE = X86_NO_REGISTER };

typedef struct Case {
    uint8_t word;
    X86Instruction last; // follows the store of a stack argument
    const char *text;    // of the instructions that must then share a bundle
} Case;

static const Case CASES[] = {
    {4, {.form = X86_CALL_I, .immediate.kind = REFERENCE_SYMBOL}, "call;"},
    {8, {.form = X86_CALL_I, .immediate.kind = REFERENCE_SYMBOL}, "call;"},
    {4, {.form = X86_CALL_M, .place.base = X86_ESI}, "and;call;"},
    {8, {.form = X86_CALL_M, .place.base = X86_R9}, "and;add;call;"},
    {4, {.form = X86_JMP_M}, "and;jmp;"},
    {8, {.form = X86_JMP_M}, "and;add;jmp;"},
    {8, {.form = X86_MOV_MR, .place = {.is_memory = true, .base = X86_EBX, .index = NONE}}, "mov;mov;"},
    {8, {.form = X86_ADDSD, .reg = X86_XMM0, .place = {.is_memory = true, .index = X86_R8}}, "lea;addsd;"},
    {8, {.form = X86_SUB_MI, .size = 8, .place.base = X86_ESP, .immediate.offset = 200}, "sub;add;"},
    {8, {.form = X86_REP_MOVS}, "mov;lea;mov;lea;movsd;"},
};

static void add_filler(X86Emitter *emitter, unsigned bytes) {
    while (bytes--)
        x86_append(emitter, (X86Instruction){.form = X86_CDQ});
}

static ByteList encode_case(const Case *tried, unsigned before, unsigned between) {
    MachineFunction function = {.arena = unit_arena(), .blocks = &(MachineBlock){0}};
    FunctionCode code = {0};
    X86Emitter emitter = {
        .function = &function, .code = &code, .mode = {.word = tried->word, .is_sandboxed = true}};
    add_filler(&emitter, before);
    x86_append(&emitter, (X86Instruction){.form = X86_MOV_MI,
                                          .place = x86_memory_place(X86_ESP, (Reference){.offset = 4}),
                                          .immediate.offset = 77});
    add_filler(&emitter, between);
    x86_append(&emitter, tried->last);
    x86_sandbox(&emitter);
    x86_encode(unit_arena(), emitter.mode, &emitter.instructions, 0, &code);
    return code.text;
}

static void check_case(const Case *tried, unsigned before, unsigned between) {
    ByteList text = encode_case(tried, before, between);
    const char *last_bundle = "";
    bool has_argument = false;
    ZydisDisassembledInstruction decoded = {0};
    for (size_t offset = 0; offset < text.count; offset += decoded.info.length) {
        ck_assert(ZYAN_SUCCESS(ZydisDisassembleIntel(
            tried->word == 8 ? ZYDIS_MACHINE_MODE_LONG_64 : ZYDIS_MACHINE_MODE_LEGACY_32, offset,
            text.items + offset, text.count - offset, &decoded)));
        ck_assert_uint_le(offset % X86_BUNDLE + decoded.info.length, X86_BUNDLE);
        last_bundle = offset % X86_BUNDLE ? last_bundle : "";
        if (decoded.info.mnemonic == ZYDIS_MNEMONIC_NOP || decoded.info.mnemonic == ZYDIS_MNEMONIC_CDQ)
            continue;
        if (has_argument) {
            last_bundle = text_format(unit_arena(), "%s%s;", last_bundle,
                                      ZydisMnemonicGetString(decoded.info.mnemonic));
            continue;
        }
        ck_assert(decoded.operands[0].mem.disp.value == 4 && decoded.operands[1].imm.value.u == 77);
        has_argument = true;
    }
    ck_assert_str_eq(last_bundle, tried->text);
    if (decoded.info.mnemonic == ZYDIS_MNEMONIC_CALL)
        ck_assert_uint_eq(text.count % X86_BUNDLE, 0);
}

UNIT_TEST_ROWS(a_sequence_stays_whole_at_every_offset_and_a_call_ends_its_bundle, COUNT_OF(CASES)) {
    for (unsigned offset = 0; offset < X86_BUNDLE; offset++) {
        check_case(&CASES[row], offset, 0);
        check_case(&CASES[row], 0, offset);
    }
}
