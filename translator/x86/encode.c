// Everything but branches and padding is encoded once. Those are then sized, and spliced in.
#include "translator/x86/encode.h"

#include <assert.h>
#include <string.h>

const X86FormInfo x86_forms[X86_FORM_COUNT] = {
#define X(form, mnemonic, prefix, opcode, operands, immediate, properties) \
    {mnemonic, prefix, opcode, operands, immediate, properties},
    X86_FORMS(X)
#undef X
};

enum {
    LONGEST_INSTRUCTION = 15,
    SHORT_BRANCH = 2,
    LOOP_ALIGNMENT = 16,
    PADDING_LIMIT = 10,
    RELAXATION_ROUNDS = 16
};

// A label, a branch or padding, and where it stands among the fixed bytes.
typedef struct Splice {
    const X86Instruction *instruction;
    uint32_t position, size;
} Splice;

typedef struct Encoder {
    Arena *arena;
    FunctionCode *code;
    uint8_t *start, *next;
    VECTOR(Splice) splices;
    uint32_t *labels;
} Encoder;

static void encode_number(Encoder *encoder, uint64_t value, unsigned size) {
    bits_store(encoder->next, value, size);
    encoder->next += size;
}

static void encode_reference(Encoder *encoder, Reference reference, unsigned size, bool is_relative) {
    if (reference.kind != REFERENCE_NUMBER) {
        assert(size == 4 && reference.kind < REFERENCE_LABEL);
        VECTOR_PUSH(encoder->arena, &encoder->code->fixups,
                    (Fixup){(uint32_t)(encoder->next - encoder->start), false, is_relative, reference});
    }
    encode_number(encoder, reference.kind == REFERENCE_NUMBER ? (uint64_t)reference.offset : 0, size);
}

static bool encode_fits_byte(Reference reference) {
    return reference.kind == REFERENCE_NUMBER && reference.offset >= INT8_MIN && reference.offset <= INT8_MAX;
}

// In the ModRM and SIB bytes, esp's number means "see the SIB byte" or "no index", and ebp's, without a
// displacement, means "no base".
static void encode_place(Encoder *encoder, unsigned reg, const X86Place *place) {
    reg = (reg & 7) << 3;
    if (!place->is_memory) {
        *encoder->next++ = (uint8_t)(0xc0 | reg | (place->base & 7));
        return;
    }
    bool has_base = place->base != X86_NO_REGISTER, has_index = place->index != X86_NO_REGISTER;
    unsigned size = has_base && encode_fits_byte(place->displacement)
                        ? place->displacement.offset || place->base == X86_EBP
                        : 4;
    unsigned mode = !has_base || size == 0 ? 0x00
                    : size == 1            ? 0x40
                                           : 0x80,
             base = has_base ? place->base : X86_EBP;
    if (has_index || base == X86_ESP) {
        *encoder->next++ = (uint8_t)(mode | reg | X86_ESP);
        *encoder->next++ =
            (uint8_t)((has_index ? place->scale << 6 | place->index << 3 : X86_ESP << 3) | base);
    } else {
        *encoder->next++ = (uint8_t)(mode | reg | base);
    }
    encode_reference(encoder, place->displacement, size, false);
}

static void encode_instruction(Encoder *encoder, const X86Instruction *instruction) {
    static const uint8_t fixed_sizes[] = {[X86_BYTE] = 1, [X86_HALF] = 2, [X86_RELATIVE] = 4};
    const X86FormInfo *form = &x86_forms[instruction->form];
    unsigned size = (form->properties & X86_SIZED) && instruction->size ? instruction->size : 4;
    bool shrinks = form->immediate == X86_SHRINKING && size > 1 && encode_fits_byte(instruction->immediate);
    unsigned opcode = form->opcode - (size == 1) + 2U * shrinks;
    opcode += form->properties & X86_CONDITIONAL ? instruction->condition
              : form->operands == X86_IN_OPCODE  ? instruction->reg
                                                 : 0;
    if (size == 2 || form->prefix)
        *encoder->next++ = size == 2 ? 0x66 : form->prefix;
    if (opcode > 0xff)
        *encoder->next++ = (uint8_t)(opcode >> 8);
    *encoder->next++ = (uint8_t)opcode;
    if (form->operands <= X86_MODRM)
        encode_place(encoder, form->operands == X86_MODRM ? instruction->reg : form->operands,
                     &instruction->place);
    if (form->immediate == X86_FULL || form->immediate == X86_SHRINKING)
        encode_reference(encoder, instruction->immediate, shrinks ? 1 : size, false);
    else if (form->immediate != X86_NO_IMMEDIATE)
        encode_reference(encoder, instruction->immediate, fixed_sizes[form->immediate],
                         form->immediate == X86_RELATIVE);
}

static bool encode_is_branch(const Splice *splice) {
    return splice->instruction->form == X86_JUMP || splice->instruction->form == X86_BRANCH;
}

// Returns the size of the whole.
static uint32_t encode_place_labels(Encoder *encoder) {
    uint32_t growth = 0;
    VECTOR_EACH (splice, &encoder->splices) {
        uint32_t offset = splice->position + growth, padding = -offset % LOOP_ALIGNMENT;
        if (splice->instruction->form == X86_LABEL)
            encoder->labels[splice->instruction->immediate.index] = offset;
        else if (splice->instruction->form == X86_ALIGN)
            splice->size = padding <= PADDING_LIMIT ? padding : 0;
        growth += splice->size;
    }
    return (uint32_t)(encoder->next - encoder->start) + growth;
}

// Branches start short and only ever grow. Returns true if any did.
static bool encode_grow_branches(Encoder *encoder, bool all) {
    bool grew = false;
    uint32_t growth = 0;
    VECTOR_EACH (splice, &encoder->splices) {
        growth += splice->size;
        if (!encode_is_branch(splice) || splice->size != SHORT_BRANCH)
            continue;
        int64_t distance =
            (int64_t)encoder->labels[splice->instruction->immediate.index] - (splice->position + growth);
        if (all || distance < INT8_MIN || distance > INT8_MAX) {
            splice->size = splice->instruction->form == X86_JUMP ? 5 : 6;
            grew = true;
        }
    }
    return grew;
}

static void encode_branch(Encoder *encoder, const Splice *splice) {
    const X86Instruction *branch = splice->instruction;
    bool is_short = splice->size == SHORT_BRANCH;
    uint32_t end = (uint32_t)(encoder->next - encoder->start) + splice->size;
    if (branch->form == X86_JUMP)
        encode_number(encoder, is_short ? 0xeb : 0xe9, 1);
    else if (is_short)
        encode_number(encoder, 0x70U + branch->condition, 1);
    else
        encode_number(encoder, 0x0f | (0x80U + branch->condition) << 8, 2);
    encode_number(encoder, encoder->labels[branch->immediate.index] - end, is_short ? 1 : 4);
}

// One no-op of each length, as the processor manuals recommend.
static void encode_padding(Encoder *encoder, unsigned size) {
    static const uint8_t no_operations[PADDING_LIMIT + 1][PADDING_LIMIT] = {
        {0},
        {0x90},
        {0x66, 0x90},
        {0x0f, 0x1f, 0x00},
        {0x0f, 0x1f, 0x40},
        {0x0f, 0x1f, 0x44},
        {0x66, 0x0f, 0x1f, 0x44},
        {0x0f, 0x1f, 0x80},
        {0x0f, 0x1f, 0x84},
        {0x66, 0x0f, 0x1f, 0x84},
        {0x66, 0x2e, 0x0f, 0x1f, 0x84},
    };
    memcpy(encoder->next, no_operations[size], size);
    encoder->next += size;
}

static void encode_splice(Encoder *encoder, uint32_t total, size_t first_fixup) {
    const uint8_t *fixed = encoder->start;
    uint32_t copied = 0, fixed_size = (uint32_t)(encoder->next - fixed);
    encoder->next = encoder->start = byte_list_extend(encoder->arena, &encoder->code->text, total);
    for (size_t i = 0, fixup = first_fixup; i <= encoder->splices.count; i++) {
        uint32_t until = i < encoder->splices.count ? encoder->splices.items[i].position : fixed_size;
        for (; fixup < encoder->code->fixups.count && encoder->code->fixups.items[fixup].offset < until;
             fixup++)
            encoder->code->fixups.items[fixup].offset += (uint32_t)(encoder->next - encoder->start) - copied;
        encoder->next = mempcpy(encoder->next, fixed + copied, until - copied);
        copied = until;
        if (i < encoder->splices.count && encode_is_branch(&encoder->splices.items[i]))
            encode_branch(encoder, &encoder->splices.items[i]);
        else if (i < encoder->splices.count)
            encode_padding(encoder, encoder->splices.items[i].size);
    }
}

const uint32_t *x86_encode(Arena *arena, const X86InstructionList *instructions, uint32_t label_count,
                           FunctionCode *code) {
    Encoder encoder = {.arena = arena, .code = code, .labels = ARENA_ARRAY(arena, uint32_t, label_count)};
    size_t first_fixup = code->fixups.count;
    encoder.next = encoder.start =
        arena_allocate_uninitialized(arena, memory_array_size(instructions->count, LONGEST_INSTRUCTION));
    VECTOR_EACH (instruction, instructions) {
        if (x86_forms[instruction->form].operands != X86_PSEUDO) {
            encode_instruction(&encoder, instruction);
            continue;
        }
        Splice splice = {instruction, (uint32_t)(encoder.next - encoder.start), 0};
        splice.size = encode_is_branch(&splice) ? SHORT_BRANCH : 0;
        VECTOR_PUSH(arena, &encoder.splices, splice);
    }
    // A chain of branches that each push the next out of range would take a round for each.
    uint32_t total = encode_place_labels(&encoder);
    for (int round = 0; encode_grow_branches(&encoder, round == RELAXATION_ROUNDS); round++)
        total = encode_place_labels(&encoder);
    encode_splice(&encoder, total, first_fixup);
    return encoder.labels;
}
