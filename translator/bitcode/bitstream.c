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

static __attribute__((cold)) uint64_t bitstream_last_bits(const Bitstream *stream, uint64_t position,
                                                          unsigned width) {
    if (width > stream->size * 8 - position)
        bitstream_truncated(stream);
    return bits_load(stream->bytes + position / 8, (unsigned)(stream->size - position / 8)) >> position % 8;
}

// A copy of what reading needs, which unlike the stream can stay in registers while fields are stored.
typedef struct Cursor {
    const Bitstream *stream;
    const uint8_t *bytes;
    uint64_t position, whole_words_end; // in bits
} Cursor;

#define CURSOR_FUNCTION static inline __attribute__((always_inline))

CURSOR_FUNCTION Cursor cursor_of(const Bitstream *stream) {
    return (Cursor){stream, stream->bytes, stream->position, 8 * (MAXIMUM(stream->size, 7) - 7)};
}

// At least 57 bits. Only before `whole_words_end`.
CURSOR_FUNCTION uint64_t cursor_peek(const Cursor *cursor) {
    uint64_t word;
    memcpy(&word, cursor->bytes + cursor->position / 8, sizeof word);
    return le64toh(word) >> cursor->position % 8;
}

CURSOR_FUNCTION uint64_t cursor_masked(Cursor *cursor, unsigned width, uint64_t mask) {
    uint64_t bits = cursor->position < cursor->whole_words_end
                        ? cursor_peek(cursor)
                        : bitstream_last_bits(cursor->stream, cursor->position, width);
    cursor->position += width;
    return bits & mask;
}

CURSOR_FUNCTION uint64_t cursor_fixed(Cursor *cursor, unsigned width) {
    return cursor_masked(cursor, width, ((uint64_t)1 << width) - 1);
}

// Completes a number from its first piece. `more` is the bit of a piece that announces another.
CURSOR_FUNCTION uint64_t cursor_complete(Cursor *cursor, unsigned width, uint64_t more, uint64_t piece) {
    uint64_t value = piece & (more - 1);
    for (unsigned shift = width - 1; piece & more; shift += width - 1) {
        if (shift >= 64)
            failure_invalid(cursor->stream->failure, "a number has more than 64 bits");
        piece = cursor_masked(cursor, width, 2 * more - 1);
        value |= (piece & (more - 1)) << shift;
    }
    return value;
}

CURSOR_FUNCTION uint64_t cursor_variable(Cursor *cursor, unsigned width) {
    return cursor_complete(cursor, width, (uint64_t)1 << (width - 1), cursor_fixed(cursor, width));
}

// A number in pieces of 6 bits, as in every plain record. Their count is hard to predict, so up to four are
// joined without a branch.
CURSOR_FUNCTION uint64_t cursor_plain(Cursor *cursor) {
    enum { MORE_BITS = 0x820820 };
    if (__builtin_expect(cursor->position >= cursor->whole_words_end, 0))
        return cursor_variable(cursor, 6);
    uint32_t word = (uint32_t)cursor_peek(cursor), ends = ~word & MORE_BITS;
    if (__builtin_expect(!ends, 0))
        return cursor_variable(cursor, 6);
    cursor->position += bits_lowest(ends) + 1;
    word &= ends ^ (ends - 1);
    word = (word & 0x1f01f) | (word >> 1 & 0x3e03e0);
    return (word & 0x3ff) | (word >> 2 & 0xffc00);
}

// No item takes less than a bit, so a larger count can only be damage.
CURSOR_FUNCTION size_t cursor_count(Cursor *cursor, unsigned width) {
    uint64_t count = cursor_variable(cursor, width);
    if (count > cursor->stream->size * 8 - cursor->position)
        bitstream_truncated(cursor->stream);
    return count;
}

// Literals and numbers of both kinds go one way, which spares a branch that is hard to predict.
CURSOR_FUNCTION uint64_t cursor_number(Cursor *cursor, const AbbreviationItem *item) {
    uint64_t first = cursor_masked(cursor, item->width, item->mask);
    return first & item->more ? cursor_complete(cursor, item->width, item->more, first)
                              : first | item->literal;
}

CURSOR_FUNCTION uint64_t cursor_scalar(Cursor *cursor, const AbbreviationItem *item) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    return item->encoding > ENCODING_VARIABLE ? (uint64_t)characters[cursor_fixed(cursor, 6)]
                                              : cursor_number(cursor, item);
}

static uint64_t bitstream_fixed(Bitstream *stream, unsigned width) {
    Cursor cursor = cursor_of(stream);
    uint64_t value = cursor_fixed(&cursor, width);
    stream->position = cursor.position;
    return value;
}

static uint64_t bitstream_variable(Bitstream *stream, unsigned width) {
    Cursor cursor = cursor_of(stream);
    uint64_t value = cursor_variable(&cursor, width);
    stream->position = cursor.position;
    return value;
}

static size_t bitstream_count(Bitstream *stream, unsigned width) {
    Cursor cursor = cursor_of(stream);
    size_t value = cursor_count(&cursor, width);
    stream->position = cursor.position;
    return value;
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
    return (AbbreviationItem){.mask = (uint32_t)bits_mask((unsigned)width),
                              .more = width && encoding == ENCODING_VARIABLE ? 1U << (width - 1) : 0,
                              .width = (uint8_t)width,
                              .encoding = encoding};
}

static void bitstream_define_abbreviation(Bitstream *stream, AbbreviationList *list) {
    VECTOR(AbbreviationItem) items = {0};
    for (size_t count = bitstream_count(stream, 5); count--;)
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
    size_t numbers = 1;
    while (numbers < items.count && items.items[numbers].encoding <= ENCODING_VARIABLE)
        numbers++;
    VECTOR_PUSH(stream->arena, list,
                (Abbreviation){items.items, items.items + items.count, items.items + numbers});
}

static void bitstream_read_blob(Bitstream *stream, Entry *record) {
    record->blob_size = bitstream_count(stream, 6);
    bitstream_align(stream);
    record->blob = stream->bytes + stream->position / 8;
    bitstream_advance(stream, record->blob_size * 8);
    bitstream_align(stream);
}

CURSOR_FUNCTION void bitstream_read_plain(Bitstream *stream, Cursor *cursor, Entry *record) {
    record->code = cursor_variable(cursor, 6);
    size_t count = record->count = cursor_count(cursor, 6);
    VECTOR_RESERVE(stream->arena, &stream->fields, count);
    uint64_t *fields = stream->fields.items;
    for (size_t i = 0; i < count; i++)
        fields[i] = cursor_plain(cursor);
}

// Only the last items can be an array or a blob. Returns true for a blob, which is still to be read.
CURSOR_FUNCTION bool bitstream_read_abbreviated(Bitstream *stream, Cursor *cursor,
                                                const Abbreviation *abbreviation, Entry *record) {
    const AbbreviationItem *item = abbreviation->items, *end = abbreviation->end;
    VECTOR_RESERVE(stream->arena, &stream->fields, (size_t)(end - item));
    uint64_t *fields = stream->fields.items;
    size_t count = 0;
    record->code = cursor_scalar(cursor, item++);
    for (; item < abbreviation->numbers_end; item++)
        fields[count++] = cursor_number(cursor, item);
    for (; item < end && (item->encoding <= ENCODING_VARIABLE || item->encoding == ENCODING_CHARACTER);
         item++)
        fields[count++] = cursor_scalar(cursor, item);
    if (item < end && item->encoding == ENCODING_ARRAY) {
        size_t total = count + cursor_count(cursor, 6);
        stream->fields.count = count;
        VECTOR_RESERVE(stream->arena, &stream->fields, total);
        const AbbreviationItem element = item[1]; // a copy, which storing a field cannot change
        for (fields = stream->fields.items; count < total; count++)
            fields[count] = cursor_scalar(cursor, &element);
    }
    record->count = count;
    return item < end && item->encoding == ENCODING_BLOB;
}

// Abbreviations that are defined on the way go into `defined`.
static EntryKind bitstream_next_entry(Bitstream *stream, const BitstreamBlock *block,
                                      AbbreviationList *defined, Entry *entry) {
    Cursor cursor = cursor_of(stream);
    uint64_t code;
    while ((code = cursor_fixed(&cursor, block->code_width)) == CODE_DEFINE_ABBREVIATION) {
        stream->position = cursor.position;
        bitstream_define_abbreviation(stream, defined);
        cursor.position = stream->position;
    }
    *entry = (Entry){.kind = code == CODE_END_BLOCK     ? ENTRY_END
                             : code == CODE_ENTER_BLOCK ? ENTRY_BLOCK
                                                        : ENTRY_RECORD};
    bool has_blob = false;
    if (code == CODE_PLAIN_RECORD)
        bitstream_read_plain(stream, &cursor, entry);
    else if (code - CODE_FIRST_ABBREVIATION < block->abbreviations.count)
        has_blob = bitstream_read_abbreviated(
            stream, &cursor, &block->abbreviations.items[code - CODE_FIRST_ABBREVIATION], entry);
    else if (code == CODE_ENTER_BLOCK)
        entry->code = cursor_variable(&cursor, 8);
    else if (code != CODE_END_BLOCK)
        failure_invalid(stream->failure, "undefined abbreviation at byte %llu",
                        (unsigned long long)cursor.position / 8);
    stream->position = cursor.position;
    entry->fields = stream->fields.items;
    if (has_blob)
        bitstream_read_blob(stream, entry);
    else if (code == CODE_END_BLOCK)
        bitstream_align(stream);
    return entry->kind;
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
