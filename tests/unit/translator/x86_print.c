// Every row of the x86 encoding table, in both modes: GNU as makes the encoder's bytes and relocations from
// the printed text.
#include "tests/unit/unit.h"
#include "translator/x86/encode.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NONE = X86_NO_REGISTER, ROUNDS = 160 };

typedef struct Listing {
    X86Mode mode;
    unsigned seed;
    X86InstructionList instructions;
} Listing;

static unsigned pick(Listing *listing, size_t limit) {
    return (unsigned)((size_t)rand_r(&listing->seed) % limit);
}

// The accumulator has encodings of its own, so it comes up often.
static uint8_t pick_register(Listing *listing, bool is_vector, bool is_byte) {
    unsigned count = listing->mode.word == 8 ? 16 : is_byte ? 4 : 8;
    return (uint8_t)((is_vector ? X86_XMM0 : 0) + (pick(listing, 3) ? pick(listing, count) : 0));
}

static Reference pick_reference(Listing *listing, bool may_be_symbol) {
    static const int32_t numbers[] = {0, 1, -1, 127, -128, 128, -129, 32767, INT32_MAX, INT32_MIN};
    if (may_be_symbol && pick(listing, 3) == 0)
        return (Reference){.kind = REFERENCE_SYMBOL, .offset = (int32_t)pick(listing, 40) - 20};
    return (Reference){.offset = numbers[pick(listing, COUNT_OF(numbers))]};
}

static X86Place pick_place(Listing *listing, const char *text, unsigned size) {
    if (strpbrk(text, "VG") || (!strchr(text, 'A') && pick(listing, 2)))
        return (X86Place){.base =
                              pick_register(listing, strpbrk(text, "YV"), size == 1 || strchr(text, 'B'))};
    X86Place place = {true, NONE, NONE, (uint8_t)pick(listing, 4), pick_reference(listing, true)};
    uint8_t base = pick_register(listing, false, false), index = pick_register(listing, false, false);
    place.base = pick(listing, 2) ? base : NONE;
    place.index = pick(listing, 2) && index != X86_ESP ? index : NONE;
    return place;
}

static Reference pick_immediate(Listing *listing, const X86FormInfo *form, unsigned size) {
    switch (form->immediate) {
    case X86_BYTE: return (Reference){.offset = pick(listing, 2) ? 1 : (int32_t)pick(listing, 256)};
    case X86_HALF: return (Reference){.offset = (int32_t)pick(listing, 65536)};
    case X86_DOUBLE: return (Reference){.kind = REFERENCE_WIDE_NUMBER, .index = 0x89abcdef, .offset = -2};
    case X86_RELATIVE:
        return (Reference){.kind = pick(listing, 3) == 0 ? REFERENCE_NUMBER
                                   : pick(listing, 2)    ? REFERENCE_SYMBOL
                                                         : REFERENCE_SYMBOL_SLOT};
    default: break;
    }
    Reference immediate = pick_reference(listing, size >= 4 && !listing->mode.is_position_independent);
    immediate.offset = (int32_t)bits_sign_extend((uint64_t)immediate.offset, size * 8);
    return immediate;
}

static void add_form(Listing *listing, X86Form form) {
    const X86FormInfo *info = &x86_forms[form];
    X86Instruction instruction = {.form = (uint16_t)form,
                                  .size = (uint8_t)(1 << pick(listing, listing->mode.word == 8 ? 4 : 3)),
                                  .condition = (uint8_t)pick(listing, 16)};
    unsigned size = x86_operand_size(&instruction);
    instruction.reg = pick_register(listing, strchr(info->text, 'X'), size == 1);
    instruction.place = pick_place(listing, info->text, size);
    instruction.immediate = pick_immediate(listing, info, size);
    VECTOR_PUSH(unit_arena(), &listing->instructions, instruction);
}

// These go only with the instructions that a linker knows how to rewrite.
static void add_special_references(Listing *listing) {
    uint8_t word = listing->mode.word,
            base = word == 4 && listing->mode.is_position_independent ? X86_EBX : NONE;
    const X86Instruction instructions[] = {
        {X86_LEA_RM, word, .place = {true, X86_ECX, NONE, 0, {.kind = REFERENCE_THREAD_OFFSET, .index = 1}}},
        {X86_ADD_RM, word, .place = {true, base, NONE, 0, {.kind = REFERENCE_THREAD_SLOT, .index = 1}}},
        {X86_MOV_RM, word, .place = {true, base, NONE, 0, {.kind = REFERENCE_SYMBOL_SLOT}}},
        {X86_ADD_MI, .place.base = X86_EBX, .immediate = {.kind = REFERENCE_SLOT_TABLE, .offset = 1}},
    };
    for (size_t i = 0; i < (!listing->mode.is_position_independent ? 2 : word == 8 ? 3 : 4); i++)
        VECTOR_PUSH(unit_arena(), &listing->instructions, instructions[i]);
}

static void add_branches(Listing *listing, uint32_t label) {
    for (uint8_t condition = 0; condition <= 16; condition++)
        VECTOR_PUSH(unit_arena(), &listing->instructions,
                    (X86Instruction){condition < 16 ? X86_BRANCH : X86_JUMP, .condition = condition,
                                     .immediate.index = label});
}

static void write_assembly(const FunctionCode *code) {
    FILE *file = fopen("rows.s", "w");
    const Fixup *next = code->fixups.items;
    fputs("start:\n", file);
    VECTOR_EACH (line, &code->lines) {
        for (const char *letter = line->text; *letter; letter++) {
            if (*letter == CODE_FIXUP[0] || *letter == CODE_LATER_FIXUP[0]) {
                const Fixup *fixup = next + (*letter == CODE_LATER_FIXUP[0]);
                fputs(fixup->name ? fixup->name : fixup->target.index ? "local" : "symbol", file);
                fprintf(file, "%+d", fixup->target.offset);
            } else if (*letter == CODE_LABEL[0]) {
                fprintf(file, "start+%u", line->target);
            } else {
                fputc(*letter, file);
            }
        }
        fputc('\n', file);
        while (next <= &VECTOR_LAST(&code->fixups) && next->offset < line->offset + line->size)
            next++;
    }
    ck_assert_int_eq(fclose(file), 0);
}

static Elf_Data *find_section(Elf *elf, uint32_t type) {
    GElf_Shdr header;
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header)->sh_type != type)
        continue;
    ck_assert_ptr_nonnull(section);
    return elf_getdata(section, NULL);
}

// Moves each addend out of the bytes, where the encoder leaves zeros.
static void compare_relocations(Elf *elf, X86Mode mode, const FunctionCode *code, uint8_t *text) {
    Elf_Data *table = find_section(elf, mode.word == 8 ? SHT_RELA : SHT_REL);
    ck_assert_uint_eq(table->d_size,
                      code->fixups.count * (mode.word == 8 ? sizeof(Elf64_Rela) : sizeof(Elf32_Rel)));
    for (int i = 0; i < (int)code->fixups.count; i++) {
        GElf_Rela entry = {0};
        GElf_Rel plain;
        if (mode.word == 8) {
            gelf_getrela(table, i, &entry);
        } else if (gelf_getrel(table, i, &plain)) {
            entry = (GElf_Rela){plain.r_offset, plain.r_info, (int32_t)bits_load(text + plain.r_offset, 4)};
            bits_store(text + plain.r_offset, 0, 4);
        }
        // The assembler lists some kinds of relocation last.
        const Fixup *fixup = code->fixups.items, *last = &VECTOR_LAST(&code->fixups);
        while (fixup < last && fixup->offset < entry.r_offset)
            fixup++;
        ck_assert_msg(fixup->offset == entry.r_offset && fixup->type == GELF_R_TYPE(entry.r_info) &&
                          fixup->target.offset + fixup->bias == entry.r_addend,
                      "the relocation at %#x", (unsigned)entry.r_offset);
    }
}

static const X86Mode MODES[] = {{.word = 4},
                                {.word = 8},
                                {.word = 4, .is_position_independent = true},
                                {.word = 8, .is_position_independent = true},
                                {.word = 8, .truncates_addresses = true}};

UNIT_TEST_ROWS(every_form_assembles_to_what_the_encoder_makes, COUNT_OF(MODES)) {
    Listing listing = {.mode = MODES[row], .seed = 1};
    VECTOR_PUSH(unit_arena(), &listing.instructions, (X86Instruction){.form = X86_LABEL});
    add_branches(&listing, 0);
    for (unsigned form = 0; form < X86_FORM_COUNT; form++) {
        const X86FormInfo *info = &x86_forms[form];
        bool is_impossible = form == X86_MOV_RM_FS && listing.mode.truncates_addresses; // there is one thread
        if (info->operands != X86_PSEUDO && !is_impossible &&
            !(info->properties & (listing.mode.word == 8 ? X86_ONLY_32 : X86_ONLY_64)))
            for (unsigned round = 0; round < (info->shortcut ? ROUNDS : ROUNDS / 8); round++)
                add_form(&listing, form);
    }
    add_special_references(&listing);
    add_branches(&listing, 0);
    FunctionCode code = {0};
    const uint32_t *labels = x86_encode(unit_arena(), listing.mode, &listing.instructions, 1, &code);
    x86_print(unit_arena(), listing.mode, &listing.instructions, labels, &code);
    ck_assert_uint_eq(code.lines.count, listing.instructions.count - 1);
    write_assembly(&code);
    // NOLINTNEXTLINE(cert-env33-c): the command is fixed
    ck_assert_int_eq(system(listing.mode.word == 8 ? "as --64 --fatal-warnings -o rows.o rows.s"
                                                   : "as --32 --fatal-warnings -o rows.o rows.s"),
                     0);

    elf_version(EV_CURRENT);
    int descriptor = open("rows.o", O_RDONLY);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    Elf_Data *text = find_section(elf, SHT_PROGBITS);
    uint8_t *bytes = arena_copy(unit_arena(), text->d_buf, text->d_size);
    ck_assert_uint_eq(text->d_size, code.text.count);
    compare_relocations(elf, listing.mode, &code, bytes);
    VECTOR_EACH (line, &code.lines)
        if (memcmp(bytes + line->offset, code.text.items + line->offset, line->size) != 0)
            ck_abort_msg("other bytes for %s", line->text);
    elf_end(elf);
    close(descriptor);
}
