#include "translator/bitcode/bitstream.h"

#include <endian.h>
#include <string.h>

enum {
    CODE_END_BLOCK,
    CODE_ENTER_BLOCK,
    CODE_DEFINE_ABBREVIATION,
    CODE_PLAIN_RECORD,
    CODE_FIRST_ABBREVIATION
};
enum {
    ENCODING_LITERAL,
    ENCODING_FIXED,
    ENCODING_VARIABLE,
    ENCODING_ARRAY,
    ENCODING_CHARACTER,
    ENCODING_BLOB
};
enum { INFO_SET_BLOCK_ID = 1, WIDTH_LIMIT = 32 };

static _Noreturn void bitstream_truncated(const Bitstream *stream) {
    failure_invalid(stream->failure, "the file ends too early");
}

static uint64_t bitstream_remaining(const Bitstream *stream) {
    return stream->size * 8 - stream->position;
}

static __attribute__((cold)) uint64_t bitstream_last_word(const Bitstream *stream, uint64_t position,
                                                          unsigned width) {
    if (width > stream->size * 8 - position)
        bitstream_truncated(stream);
    return bits_load(stream->bytes + position / 8, (unsigned)(stream->size - position / 8));
}

// The functions that take a position leave the stream's own alone, so that theirs can stay in a register.
static inline uint64_t bitstream_take(const Bitstream *stream, uint64_t *position, unsigned width) {
    uint64_t word;
    if (*position / 8 + sizeof word <= stream->size) {
        memcpy(&word, stream->bytes + *position / 8, sizeof word);
        word = le64toh(word);
    } else {
        word = bitstream_last_word(stream, *position, width);
    }
    word = word >> *position % 8 & (((uint64_t)1 << width) - 1);
    *position += width;
    return word;
}

// Completes a number whose first piece is `value`. `more` is the bit of a piece that announces another.
static inline uint64_t bitstream_take_rest(const Bitstream *stream, uint64_t *position, unsigned width,
                                           uint64_t more, uint64_t value) {
    uint64_t piece = value;
    value &= ~more;
    for (unsigned shift = width - 1; piece & more; shift += width - 1) {
        if (shift >= 64)
            failure_invalid(stream->failure, "a number has more than 64 bits");
        piece = bitstream_take(stream, position, width);
        value |= (piece & ~more) << shift;
    }
    return value;
}

static inline uint64_t bitstream_take_variable(const Bitstream *stream, uint64_t *position, unsigned width) {
    return bitstream_take_rest(stream, position, width, (uint64_t)1 << (width - 1),
                               bitstream_take(stream, position, width));
}

static uint64_t bitstream_fixed(Bitstream *stream, unsigned width) {
    return bitstream_take(stream, &stream->position, width);
}

static uint64_t bitstream_variable(Bitstream *stream, unsigned width) {
    return bitstream_take_variable(stream, &stream->position, width);
}

uint64_t bitstream_read_variable(Bitstream *stream, unsigned width) {
    return bitstream_variable(stream, width);
}

static void bitstream_advance(Bitstream *stream, uint64_t bits) {
    if (bits > bitstream_remaining(stream))
        bitstream_truncated(stream);
    stream->position += bits;
}

static void bitstream_align(Bitstream *stream) {
    bitstream_advance(stream, -stream->position % 32);
}

// No item takes less than a bit, so a larger count can only be damage.
static inline size_t bitstream_take_count(const Bitstream *stream, uint64_t *position, unsigned width) {
    uint64_t count = bitstream_take_variable(stream, position, width);
    if (count > stream->size * 8 - *position)
        bitstream_truncated(stream);
    return count;
}

static AbbreviationItem bitstream_read_abbreviation_item(Bitstream *stream) {
    if (bitstream_fixed(stream, 1))
        return (AbbreviationItem){.literal = bitstream_variable(stream, 8), .encoding = ENCODING_LITERAL};
    uint8_t encoding = (uint8_t)bitstream_fixed(stream, 3);
    if (encoding == ENCODING_LITERAL || encoding > ENCODING_BLOB)
        failure_invalid(stream->failure, "unknown encoding in an abbreviation");
    if (encoding > ENCODING_VARIABLE)
        return (AbbreviationItem){.encoding = encoding};
    uint64_t width = bitstream_variable(stream, 5);
    if (width > WIDTH_LIMIT || (width == 1 && encoding == ENCODING_VARIABLE))
        failure_invalid(stream->failure, "bad width in an abbreviation");
    return (AbbreviationItem){.more = width && encoding == ENCODING_VARIABLE ? 1U << (width - 1) : 0,
                              .width = (uint8_t)width,
                              .encoding = encoding};
}

static void bitstream_define_abbreviation(Bitstream *stream, AbbreviationList *list) {
    Abbreviation items = {0};
    for (size_t count = bitstream_take_count(stream, &stream->position, 5); count--;)
        VECTOR_PUSH(stream->arena, &items, bitstream_read_abbreviation_item(stream));
    bool valid = items.count > 0;
    for (size_t i = 0; i < items.count; i++) {
        if (items.items[i].encoding == ENCODING_ARRAY)
            valid &= i > 0 && i + 2 == items.count && items.items[i + 1].encoding != ENCODING_BLOB;
        else if (items.items[i].encoding == ENCODING_BLOB)
            valid &= i > 0 && i + 1 == items.count;
    }
    if (!valid)
        failure_invalid(stream->failure, "malformed abbreviation");
    VECTOR_PUSH(stream->arena, list, items);
}

// Literals and numbers of both kinds take one way, which spares a branch that is hard to predict.
static inline uint64_t bitstream_take_scalar(const Bitstream *stream, uint64_t *position,
                                             const AbbreviationItem *item) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    if (item->encoding > ENCODING_VARIABLE)
        return (uint64_t)characters[bitstream_take(stream, position, 6)];
    uint64_t first = bitstream_take(stream, position, item->width);
    return first & item->more ? bitstream_take_rest(stream, position, item->width, item->more, first)
                              : first | item->literal;
}

// Reads a length, and makes room for that many more fields.
static inline uint64_t *bitstream_take_length(Bitstream *stream, uint64_t *position) {
    size_t count = bitstream_take_count(stream, position, 6);
    VECTOR_RESERVE(stream->arena, &stream->fields, stream->fields.count + count + 1);
    stream->fields.count += count;
    return stream->fields.items + stream->fields.count - count;
}

static void bitstream_read_blob(Bitstream *stream, Entry *record) {
    record->blob_size = bitstream_take_count(stream, &stream->position, 6);
    bitstream_align(stream);
    record->blob = stream->bytes + stream->position / 8;
    bitstream_advance(stream, record->blob_size * 8);
    bitstream_align(stream);
}

static void bitstream_read_plain(Bitstream *stream, Entry *record) {
    uint64_t position = stream->position;
    record->code = bitstream_take_variable(stream, &position, 6);
    uint64_t *field = bitstream_take_length(stream, &position),
             *end = stream->fields.items + stream->fields.count;
    for (; field < end; field++)
        *field = bitstream_take_variable(stream, &position, 6);
    stream->position = position;
}

// An array or a blob can only come last.
static void bitstream_read_abbreviated(Bitstream *stream, const Abbreviation *abbreviation, Entry *record) {
    const AbbreviationItem *item = abbreviation->items, *last = item + abbreviation->count;
    VECTOR_RESERVE(stream->arena, &stream->fields, abbreviation->count);
    uint64_t position = stream->position, *field = stream->fields.items;
    record->code = bitstream_take_scalar(stream, &position, item++);
    for (; item < last && item->encoding != ENCODING_ARRAY && item->encoding != ENCODING_BLOB; item++)
        *field++ = bitstream_take_scalar(stream, &position, item);
    stream->fields.count = (size_t)(field - stream->fields.items);
    if (item < last && item->encoding == ENCODING_ARRAY) {
        field = bitstream_take_length(stream, &position);
        for (const uint64_t *end = stream->fields.items + stream->fields.count; field < end; field++)
            *field = bitstream_take_scalar(stream, &position, item + 1);
    }
    stream->position = position;
    if (item < last && item->encoding == ENCODING_BLOB)
        bitstream_read_blob(stream, record);
}

// Abbreviations that are defined on the way go into `defined`.
static EntryKind bitstream_next_entry(Bitstream *stream, const BitstreamBlock *block,
                                      AbbreviationList *defined, Entry *entry) {
    uint64_t code;
    while ((code = bitstream_take(stream, &stream->position, block->code_width)) == CODE_DEFINE_ABBREVIATION)
        bitstream_define_abbreviation(stream, defined);
    *entry = (Entry){0};
    if (code == CODE_END_BLOCK) {
        bitstream_align(stream);
        return entry->kind = ENTRY_END;
    }
    if (code == CODE_ENTER_BLOCK) {
        entry->code = bitstream_variable(stream, 8);
        return entry->kind = ENTRY_BLOCK;
    }
    stream->fields.count = 0;
    if (code == CODE_PLAIN_RECORD)
        bitstream_read_plain(stream, entry);
    else if (code - CODE_FIRST_ABBREVIATION < block->abbreviations.count)
        bitstream_read_abbreviated(stream, &block->abbreviations.items[code - CODE_FIRST_ABBREVIATION],
                                   entry);
    else
        failure_invalid(stream->failure, "undefined abbreviation at byte %llu",
                        (unsigned long long)stream->position / 8);
    entry->fields = stream->fields.items;
    entry->count = stream->fields.count;
    return entry->kind = ENTRY_RECORD;
}

EntryKind bitstream_next(Bitstream *stream, BitstreamBlock *block, Entry *entry) {
    return bitstream_next_entry(stream, block, &block->abbreviations, entry);
}

bool bitstream_next_record(Bitstream *stream, BitstreamBlock *block, Entry *record) {
    while (bitstream_next(stream, block, record) == ENTRY_BLOCK)
        bitstream_skip(stream);
    return record->kind == ENTRY_RECORD;
}

BitstreamBlock bitstream_top_level(void) {
    return (BitstreamBlock){.code_width = 2};
}

static void bitstream_read_block_header(Bitstream *stream, BitstreamBlock *block) {
    uint64_t width = bitstream_variable(stream, 4);
    if (width < 2 || width > WIDTH_LIMIT)
        failure_invalid(stream->failure, "bad code width in a block");
    block->code_width = (unsigned)width;
    bitstream_align(stream);
    block->size = bitstream_fixed(stream, 32) * 4;
}

BitstreamBlock bitstream_enter(Bitstream *stream, uint64_t id) {
    BitstreamBlock block = {0};
    bitstream_read_block_header(stream, &block);
    if (id < BITSTREAM_BLOCK_IDS)
        block.abbreviations = stream->info->by_id[id];
    // With no room to spare, the block's first own abbreviation copies the shared list.
    block.abbreviations.capacity = block.abbreviations.count;
    return block;
}

void bitstream_skip(Bitstream *stream) {
    BitstreamBlock block;
    bitstream_read_block_header(stream, &block);
    bitstream_advance(stream, block.size * 8);
}

void bitstream_read_block_info(Bitstream *stream, BlockInfo *info) {
    BitstreamBlock block = {0};
    bitstream_read_block_header(stream, &block);
    AbbreviationList ignored = {0}, *defined = &ignored;
    for (Entry entry; bitstream_next_entry(stream, &block, defined, &entry) != ENTRY_END;) {
        if (entry.kind == ENTRY_BLOCK) {
            bitstream_skip(stream);
        } else if (entry.code == INFO_SET_BLOCK_ID) {
            uint64_t id = bitstream_field(stream, &entry, 0);
            defined = id < BITSTREAM_BLOCK_IDS ? &info->by_id[id] : &ignored;
        }
    }
}

char *bitstream_text(const Bitstream *stream, const Entry *record, size_t first, uint64_t count) {
    if (first > record->count || count > record->count - first)
        failure_invalid(stream->failure, "a string runs past its record");
    char *text = arena_allocate(stream->arena, count + 1);
    for (size_t i = 0; i < count; i++)
        text[i] = (char)record->fields[first + i];
    return text;
}
