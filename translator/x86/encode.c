// Everything but branches and padding is encoded once. Those are then sized, and spliced in.
#include "translator/x86/encode.h"

#include "translator/x86/relocation.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

const X86FormInfo x86_forms[X86_FORM_COUNT] = {
#define X(form, ...) {__VA_ARGS__},
    X86_FORMS(X)
#undef X
};

enum {
    INSTRUCTION_ROOM = 15 + 4, // the longest, and a field that is written but not kept
    SHORT_BRANCH = 2,
    CACHE_LINE = 64,
    LOOP_ALIGNMENT = 16,
    PADDING_LIMIT = 10,
    RELAXATION_ROUNDS = 16
};

enum { REX = 0x40, REX_WIDE = 8, REX_REG = 4, REX_INDEX = 2, REX_BASE = 1 };

// A label, a branch or padding, and where it stands among the fixed bytes.
typedef struct Splice {
    X86Instruction *instruction;
    uint32_t position, size;
} Splice;

typedef struct Encoder {
    Arena *arena;
    X86Mode mode;
    FunctionCode *code; // NULL when only measuring
    uint8_t *start, *next;
    VECTOR(Splice) splices;
    uint32_t *labels;
} Encoder;

static void encode_number(Encoder *encoder, uint64_t value, unsigned size) {
    bits_store(encoder->next, value, size);
    encoder->next += size;
}

static void encode_add_fixup(Encoder *encoder, const Reference *reference, X86Use use, int32_t bias) {
    FunctionCode *code = encoder->code;
    VECTOR_RESERVE(encoder->arena, &code->fixups, code->fixups.count + 1);
    Fixup *fixup = &code->fixups.items[code->fixups.count++];
    x86_make_fixup(encoder->mode, reference, use, fixup);
    fixup->offset = (uint32_t)(encoder->next - encoder->start);
    fixup->bias = bias;
}

static inline void encode_reference(Encoder *encoder, const Reference *reference, unsigned size, X86Use use,
                                    int32_t bias) {
    uint32_t field = htole32((uint32_t)reference->offset);
    if (reference->kind != REFERENCE_NUMBER && encoder->code) {
        assert(size == 4);
        encode_add_fixup(encoder, reference, use, bias);
        field = 0;
    }
    memcpy(encoder->next, &field, sizeof field);
    encoder->next += size;
}

static bool encode_fits_byte(Reference reference) {
    return reference.kind == REFERENCE_NUMBER && reference.offset >= INT8_MIN && reference.offset <= INT8_MAX;
}

// An instruction's fields, once it is known which of its encodings it gets.
typedef struct Encoding {
    const X86Place *place; // or NULL
    uint32_t opcode;
    uint8_t reg;       // a register or a digit
    uint8_t direct;    // the register in the register-or-memory field or the opcode, or X86_NO_REGISTER
    uint8_t immediate; // its size
    bool has_modrm;
    bool truncates_address; // to 32 bits
} Encoding;

// In the ModRM and SIB bytes, esp's number means "see the SIB byte" or "no index", and ebp's, without a
// displacement, means "no base". Without a SIB byte, 64-bit mode reads that as "from the instruction's end".
static void encode_address(Encoder *encoder, const Encoding *encoding) {
    const X86Place *place = encoding->place;
    bool has_base = place->base != X86_NO_REGISTER, has_index = place->index != X86_NO_REGISTER;
    bool is_relative = x86_is_relative_place(encoder->mode, place);
    unsigned base = has_base ? place->base & 7 : X86_EBP;
    unsigned size =
        has_base && encode_fits_byte(place->displacement) ? place->displacement.offset || base == X86_EBP : 4;
    unsigned fields = (!has_base || size == 0 ? 0x00 : size == 1 ? 0x40 : 0x80) | (encoding->reg & 7U) << 3;
    if (has_index || base == X86_ESP || (!has_base && !is_relative && encoder->mode.word == 8)) {
        *encoder->next++ = (uint8_t)(fields | X86_ESP);
        *encoder->next++ =
            (uint8_t)((has_index ? place->scale << 6 | (place->index & 7) << 3 : X86_ESP << 3) | base);
    } else if (encoding->has_modrm) {
        *encoder->next++ = (uint8_t)(fields | base);
    }
    encode_reference(encoder, &place->displacement, size,
                     is_relative                   ? X86_USE_RELATIVE
                     : encoding->truncates_address ? X86_USE_UNSIGNED
                                                   : X86_USE_SIGNED,
                     is_relative ? -4 - encoding->immediate : 0);
}

static Encoding encode_plain_fields(const X86Instruction *instruction, unsigned size) {
    static const uint8_t fixed_sizes[] = {
        [X86_BYTE] = 1, [X86_HALF] = 2, [X86_DOUBLE] = 8, [X86_RELATIVE] = 4};
    const X86FormInfo *form = &x86_forms[instruction->form];
    Encoding encoding = {NULL,
                         form->opcode - (size == 1),
                         0,
                         X86_NO_REGISTER,
                         fixed_sizes[form->immediate],
                         form->operands <= X86_MODRM,
                         instruction->form == X86_LEA_RM && size == 4};
    if (form->immediate == X86_SHRINKING && size > 1 && encode_fits_byte(instruction->immediate)) {
        encoding.opcode += 2;
        encoding.immediate = 1;
    } else if (form->immediate == X86_FULL || form->immediate == X86_SHRINKING) {
        encoding.immediate = (uint8_t)MINIMUM(size, 4);
    }
    if (form->properties & X86_CONDITIONAL)
        encoding.opcode += instruction->condition;
    if (form->operands == X86_IN_OPCODE) {
        encoding.opcode += instruction->reg & 7U;
        encoding.direct = instruction->reg;
    } else if (encoding.has_modrm) {
        encoding.reg = form->operands == X86_MODRM ? instruction->reg : form->operands;
        if (instruction->place.is_memory)
            encoding.place = &instruction->place;
        else
            encoding.direct = instruction->place.base;
    }
    return encoding;
}

static void encode_take_shortcut(X86Mode mode, const X86Instruction *instruction, unsigned size,
                                 Encoding *encoding) {
    const X86FormInfo *form = &x86_forms[instruction->form];
    const X86Place *place = encoding->place;
    unsigned shortcut = form->shortcut;
    if (shortcut == X86_REVERSES_OR_ABSOLUTE)
        shortcut = place ? X86_ABSOLUTE : X86_REVERSES;
    if (shortcut == X86_REVERSES && !place) {
        encoding->opcode -= 2;
        encoding->reg = encoding->direct;
        encoding->direct = instruction->reg;
    } else if (shortcut == X86_ON_ACCUMULATOR && encoding->direct == X86_EAX &&
               encoding->immediate == MINIMUM(size, 4)) {
        encoding->opcode = (form->immediate == X86_FULL ? 0xa9 : 8U * form->operands + 5) - (size == 1);
        encoding->has_modrm = false;
    } else if (shortcut == X86_BY_ONE && instruction->immediate.offset == 1) {
        encoding->opcode += 0x10;
        encoding->immediate = 0;
    } else if (shortcut == X86_ABSOLUTE && mode.word == 4 && instruction->reg == X86_EAX && place &&
               place->base == X86_NO_REGISTER && place->index == X86_NO_REGISTER) {
        encoding->opcode = (encoding->opcode ^ 2) + (0xa0 - 0x88);
        encoding->has_modrm = false;
    }
}

static unsigned encode_extension(unsigned number, unsigned bit) {
    return number != X86_NO_REGISTER && (number & 8) ? bit : 0;
}

// 0 if none is needed. Without one, the byte registers from esp's number on are ah, ch, dh and bh.
static unsigned encode_rex(const X86FormInfo *form, unsigned size, const Encoding *encoding) {
    unsigned bits = (size == 8 ? REX_WIDE : 0) | encode_extension(encoding->reg, REX_REG) |
                    encode_extension(encoding->place ? encoding->place->base : encoding->direct, REX_BASE) |
                    (encoding->place ? encode_extension(encoding->place->index, REX_INDEX) : 0);
    bool reg_is_byte = size == 1 && form->operands == X86_MODRM;
    bool direct_is_byte = (size == 1 || (form->properties & X86_BYTE_PLACE)) && !encoding->place;
    return bits || (reg_is_byte && encoding->reg >= X86_ESP) ||
                   (direct_is_byte && encoding->direct >= X86_ESP)
               ? REX | bits
               : 0;
}

static void encode_immediate(Encoder *encoder, const X86Instruction *instruction, unsigned size,
                             const uint8_t *start) {
    const Reference *immediate = &instruction->immediate;
    unsigned kind = x86_forms[instruction->form].immediate;
    if (kind == X86_DOUBLE)
        encode_number(encoder, (uint64_t)immediate->index << 32 | (uint32_t)immediate->offset, size);
    else if (kind == X86_RELATIVE)
        encode_reference(encoder, immediate, size, X86_USE_CALL, -4);
    else // An assembler counts the distance to the global offset table from the instruction's start.
        encode_reference(encoder, immediate, size,
                         x86_operand_size(instruction) == 8 ? X86_USE_SIGNED : X86_USE_UNSIGNED,
                         immediate->kind == REFERENCE_SLOT_TABLE ? (int32_t)(encoder->next - start) : 0);
}

static void encode_instruction(Encoder *encoder, X86Instruction *instruction) {
    const X86FormInfo *form = &x86_forms[instruction->form];
    const uint8_t *start = encoder->next;
    unsigned size = x86_operand_size(instruction);
    Encoding encoding = encode_plain_fields(instruction, size);
    if (form->shortcut)
        encode_take_shortcut(encoder->mode, instruction, size, &encoding);
    unsigned rex = encode_rex(form, size, &encoding);
    assert(!rex || encoder->mode.word == 8);
    if (x86_has_address_prefix(encoder->mode, instruction)) {
        *encoder->next++ = 0x67;
        encoding.truncates_address = true;
    }
    if (size == 2 || instruction->form == X86_PADDED_CALL)
        *encoder->next++ = 0x66;
    if (form->prefix)
        *encoder->next++ = form->prefix;
    if (rex)
        *encoder->next++ = (uint8_t)rex;
    for (unsigned shift = 16; shift; shift -= 8)
        if (encoding.opcode >> shift)
            *encoder->next++ = (uint8_t)(encoding.opcode >> shift);
    *encoder->next++ = (uint8_t)encoding.opcode;
    if (encoding.place)
        encode_address(encoder, &encoding);
    else if (encoding.has_modrm)
        *encoder->next++ = (uint8_t)(0xc0 | (encoding.reg & 7) << 3 | (encoding.direct & 7));
    if (encoding.immediate)
        encode_immediate(encoder, instruction, encoding.immediate, start);
    instruction->length = (uint8_t)(encoder->next - start);
}

// Most instructions have a register and an address of a base and a number, and nothing else.
static bool encode_is_common(X86Mode mode, const X86Instruction *instruction) {
    const X86FormInfo *form = &x86_forms[instruction->form];
    const X86Place *place = &instruction->place;
    return place->is_memory && place->index == X86_NO_REGISTER && place->base != X86_NO_REGISTER &&
           form->operands == X86_MODRM && form->immediate == X86_NO_IMMEDIATE && form->opcode <= UINT16_MAX &&
           !(form->properties & (X86_CONDITIONAL | X86_ONLY_64)) && instruction->size % 4 == 0 &&
           place->displacement.kind == REFERENCE_NUMBER && !mode.truncates_addresses;
}

// What encode_instruction gives, without branches: each byte is written, and then kept or not.
static void encode_common(Encoder *encoder, X86Instruction *instruction) {
    const X86FormInfo *form = &x86_forms[instruction->form];
    unsigned reg = instruction->reg, base = instruction->place.base & 7U, opcode = form->opcode,
             prefix = form->prefix;
    int32_t offset = instruction->place.displacement.offset;
    unsigned is_wide = (instruction->size == 8) & ((form->properties & X86_WIDE) != 0);
    unsigned rex =
        is_wide * REX_WIDE | (reg >> 3 & 1) * REX_REG | (instruction->place.base >> 3 & 1U) * REX_BASE;
    unsigned is_long = offset != (int8_t)offset, has_offset = (offset != 0) | (base == X86_EBP);
    uint8_t *start = encoder->next, *next = start;
    assert(encoder->mode.word == 8 || !rex);
    *next = (uint8_t)prefix;
    next += prefix != 0;
    *next = (uint8_t)(REX | rex);
    next += rex != 0;
    *next = (uint8_t)(opcode >> 8);
    next += opcode > UINT8_MAX;
    *next++ = (uint8_t)opcode;
    *next++ = (uint8_t)((has_offset + is_long) << 6 | (reg & 7) << 3 | base);
    *next = X86_ESP << 3 | X86_ESP;
    next += base == X86_ESP;
    uint32_t field = htole32((uint32_t)offset);
    memcpy(next, &field, sizeof field);
    encoder->next = next += has_offset + 3 * is_long;
    instruction->length = (uint8_t)(next - start);
}

unsigned x86_measure(X86Mode mode, X86Instruction instruction) {
    uint8_t bytes[INSTRUCTION_ROOM];
    encode_instruction(&(Encoder){.mode = mode, .start = bytes, .next = bytes}, &instruction);
    return instruction.length;
}

static bool encode_is_branch(const Splice *splice) {
    return splice->instruction->form == X86_JUMP || splice->instruction->form == X86_BRANCH;
}

static void encode_add_splice(Encoder *encoder, X86Instruction *instruction) {
    Splice splice = {instruction, (uint32_t)(encoder->next - encoder->start), 0};
    splice.size = encode_is_branch(&splice) ? SHORT_BRANCH : 0;
    VECTOR_PUSH(encoder->arena, &encoder->splices, splice);
}

// The bytes after `first`, up to the next marker of this form and label.
static uint32_t encode_size_until(const Encoder *encoder, const Splice *first, X86Form form, uint32_t label) {
    const Splice *next = first + 1, *end = encoder->splices.items + encoder->splices.count;
    uint32_t size = 0;
    for (; next < end && (next->instruction->form != form || next->instruction->immediate.index != label);
         next++)
        size += next->size;
    return size + (next < end ? next->position : (uint32_t)(encoder->next - encoder->start)) -
           first->position;
}

// A short loop that straddles two cache lines can take twice as long for each round.
static uint32_t encode_loop_padding(const Encoder *encoder, const Splice *loop, uint32_t offset) {
    uint32_t size = encode_size_until(encoder, loop, X86_LABEL, loop->instruction->immediate.index);
    if (size > CACHE_LINE) {
        uint32_t padding = -offset % LOOP_ALIGNMENT;
        return padding <= PADDING_LIMIT ? padding : 0;
    }
    encoder->code->alignment = CACHE_LINE;
    uint32_t room = -offset % CACHE_LINE;
    return size > room ? room : 0;
}

static uint32_t encode_group_padding(const Encoder *encoder, const Splice *group, uint32_t offset) {
    unsigned placement = group->instruction->condition;
    uint32_t size = encode_size_until(encoder, group, X86_GROUP, 0), room = -offset % X86_BUNDLE;
    assert(size <= X86_BUNDLE);
    if (placement & X86_GROUP_ENDS_BUNDLE)
        return -(offset + size) % X86_BUNDLE;
    // A loop that starts a bundle has the fewest edges inside it, and so the least padding.
    return (placement & (X86_GROUP_STARTS_BUNDLE | X86_GROUP_STARTS_LOOP)) || size > room ? room : 0;
}

// Returns the size of the whole.
static uint32_t encode_place_labels(Encoder *encoder) {
    uint32_t growth = 0;
    VECTOR_EACH (splice, &encoder->splices) {
        uint32_t offset = splice->position + growth;
        if (splice->instruction->form == X86_LABEL)
            encoder->labels[splice->instruction->immediate.index] = offset;
        else if (splice->instruction->form == X86_ALIGN)
            splice->size = encode_loop_padding(encoder, splice, offset);
        else if (splice->instruction->form == X86_GROUP)
            splice->size = encode_group_padding(encoder, splice, offset);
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

// One no-op of each length, as the processor manuals recommend. None crosses the edge of a bundle.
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
    for (unsigned piece; size; size -= piece) {
        unsigned room = X86_BUNDLE - (unsigned)(encoder->next - encoder->start) % X86_BUNDLE;
        piece = MINIMUM(MINIMUM(size, PADDING_LIMIT), room);
        encoder->next = mempcpy(encoder->next, no_operations[piece], piece);
    }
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
        else if (i < encoder->splices.count && encoder->splices.items[i].size)
            encode_padding(encoder, encoder->splices.items[i].size);
    }
}

const uint32_t *x86_encode(Arena *arena, X86Mode mode, X86InstructionList *instructions, uint32_t label_count,
                           FunctionCode *code) {
    Encoder encoder = {
        .arena = arena, .mode = mode, .code = code, .labels = ARENA_ARRAY(arena, uint32_t, label_count)};
    size_t first_fixup = code->fixups.count;
    encoder.next = encoder.start =
        arena_allocate_uninitialized(arena, memory_array_size(instructions->count, INSTRUCTION_ROOM));
    VECTOR_RESERVE(arena, &encoder.splices, label_count);
    VECTOR_RESERVE(arena, &code->fixups, first_fixup + instructions->count / 8);
    VECTOR_EACH (instruction, instructions) {
        if (encode_is_common(mode, instruction))
            encode_common(&encoder, instruction);
        else if (x86_forms[instruction->form].operands != X86_PSEUDO)
            encode_instruction(&encoder, instruction);
        else
            encode_add_splice(&encoder, instruction);
    }
    // A chain of branches that each push the next out of range would take a round for each.
    uint32_t total = encode_place_labels(&encoder);
    for (int round = 0; encode_grow_branches(&encoder, round == RELAXATION_ROUNDS); round++)
        total = encode_place_labels(&encoder);
    encode_splice(&encoder, total, first_fixup);
    VECTOR_EACH (splice, &encoder.splices)
        splice->instruction->length = (uint8_t)splice->size;
    return encoder.labels;
}
