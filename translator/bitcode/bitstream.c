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

static inline uint64_t bitstream_fixed(Bitstream *stream, unsigned width) {
    uint64_t offset = stream->position / 8, word;
    if (offset + sizeof word <= stream->size) {
        memcpy(&word, stream->bytes + offset, sizeof word);
        word = le64toh(word);
    } else if (width <= bitstream_remaining(stream)) {
        word = bits_load(stream->bytes + offset, (unsigned)(stream->size - offset));
    } else {
        bitstream_truncated(stream);
    }
    word = word >> stream->position % 8 & (((uint64_t)1 << width) - 1);
    stream->position += width;
    return word;
}

static inline uint64_t bitstream_variable(Bitstream *stream, unsigned width) {
    uint64_t more = (uint64_t)1 << (width - 1), value = 0;
    for (unsigned shift = 0; shift < 64; shift += width - 1) {
        uint64_t piece = bitstream_fixed(stream, width);
        value |= (piece & (more - 1)) << shift;
        if (!(piece & more))
            return value;
    }
    failure_invalid(stream->failure, "a number has more than 64 bits");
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
static size_t bitstream_count(Bitstream *stream, unsigned width) {
    uint64_t count = bitstream_variable(stream, width);
    if (count > bitstream_remaining(stream))
        bitstream_truncated(stream);
    return count;
}

static AbbreviationItem bitstream_read_abbreviation_item(Bitstream *stream) {
    if (bitstream_fixed(stream, 1))
        return (AbbreviationItem){bitstream_variable(stream, 8), ENCODING_LITERAL};
    uint8_t encoding = (uint8_t)bitstream_fixed(stream, 3);
    if (encoding == ENCODING_LITERAL || encoding > ENCODING_BLOB)
        failure_invalid(stream->failure, "unknown encoding in an abbreviation");
    if (encoding > ENCODING_VARIABLE)
        return (AbbreviationItem){0, encoding};
    uint64_t width = bitstream_variable(stream, 5);
    if (width > WIDTH_LIMIT || (width == 1 && encoding == ENCODING_VARIABLE))
        failure_invalid(stream->failure, "bad width in an abbreviation");
    return (AbbreviationItem){width, width ? encoding : ENCODING_LITERAL};
}

static void bitstream_define_abbreviation(Bitstream *stream, AbbreviationList *list) {
    Abbreviation items = {0};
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
    VECTOR_PUSH(stream->arena, list, items);
}

static inline uint64_t bitstream_scalar(Bitstream *stream, const AbbreviationItem *item) {
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (item->encoding) {
    case ENCODING_LITERAL: return item->value;
    case ENCODING_FIXED: return bitstream_fixed(stream, (unsigned)item->value);
    case ENCODING_VARIABLE: return bitstream_variable(stream, (unsigned)item->value);
    default: return (uint64_t)characters[bitstream_fixed(stream, 6)];
    }
}

static inline void bitstream_read_array(Bitstream *stream, const AbbreviationItem *element) {
    size_t count = bitstream_count(stream, 6);
    VECTOR_RESERVE(stream->arena, &stream->fields, stream->fields.count + count);
    while (count--)
        stream->fields.items[stream->fields.count++] = bitstream_scalar(stream, element);
}

static void bitstream_read_blob(Bitstream *stream, Entry *record) {
    record->blob_size = bitstream_count(stream, 6);
    bitstream_align(stream);
    record->blob = stream->bytes + stream->position / 8;
    bitstream_advance(stream, record->blob_size * 8);
    bitstream_align(stream);
}

static void bitstream_read_abbreviated(Bitstream *stream, const Abbreviation *abbreviation, Entry *record) {
    VECTOR_RESERVE(stream->arena, &stream->fields, abbreviation->count);
    record->code = bitstream_scalar(stream, &abbreviation->items[0]);
    for (size_t i = 1; i < abbreviation->count; i++) {
        const AbbreviationItem *item = &abbreviation->items[i];
        if (item->encoding == ENCODING_ARRAY)
            bitstream_read_array(stream, &abbreviation->items[++i]);
        else if (item->encoding == ENCODING_BLOB)
            bitstream_read_blob(stream, record);
        else
            stream->fields.items[stream->fields.count++] = bitstream_scalar(stream, item);
    }
}

// Abbreviations that are defined on the way go into `defined`.
static Entry bitstream_next_entry(Bitstream *stream, const BitstreamBlock *block, AbbreviationList *defined) {
    uint64_t code;
    while ((code = bitstream_fixed(stream, block->code_width)) == CODE_DEFINE_ABBREVIATION)
        bitstream_define_abbreviation(stream, defined);
    if (code == CODE_END_BLOCK) {
        bitstream_align(stream);
        return (Entry){.kind = ENTRY_END};
    }
    if (code == CODE_ENTER_BLOCK)
        return (Entry){.kind = ENTRY_BLOCK, .code = bitstream_variable(stream, 8)};
    Entry record = {.kind = ENTRY_RECORD};
    stream->fields.count = 0;
    if (code == CODE_PLAIN_RECORD) {
        record.code = bitstream_variable(stream, 6);
        bitstream_read_array(stream, &(AbbreviationItem){6, ENCODING_VARIABLE});
    } else if (code - CODE_FIRST_ABBREVIATION < block->abbreviations.count) {
        bitstream_read_abbreviated(stream, &block->abbreviations.items[code - CODE_FIRST_ABBREVIATION],
                                   &record);
    } else {
        failure_invalid(stream->failure, "undefined abbreviation at byte %llu",
                        (unsigned long long)stream->position / 8);
    }
    record.fields = stream->fields.items;
    record.count = stream->fields.count;
    return record;
}

Entry bitstream_next(Bitstream *stream, BitstreamBlock *block) {
    return bitstream_next_entry(stream, block, &block->abbreviations);
}

bool bitstream_next_record(Bitstream *stream, BitstreamBlock *block, Entry *record) {
    while ((*record = bitstream_next(stream, block)).kind == ENTRY_BLOCK)
        bitstream_skip(stream);
    return record->kind == ENTRY_RECORD;
}

BitstreamBlock bitstream_top_level(void) {
    return (BitstreamBlock){.code_width = 2};
}

// Returns the length of the block in bits.
static uint64_t bitstream_read_block_header(Bitstream *stream, BitstreamBlock *block) {
    uint64_t width = bitstream_variable(stream, 4);
    if (width < 2 || width > WIDTH_LIMIT)
        failure_invalid(stream->failure, "bad code width in a block");
    block->code_width = (unsigned)width;
    bitstream_align(stream);
    return bitstream_fixed(stream, 32) * 32;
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
    bitstream_advance(stream, bitstream_read_block_header(stream, &block));
}

void bitstream_read_block_info(Bitstream *stream, BlockInfo *info) {
    BitstreamBlock block = {0};
    bitstream_read_block_header(stream, &block);
    AbbreviationList ignored = {0}, *defined = &ignored;
    for (Entry entry; (entry = bitstream_next_entry(stream, &block, defined)).kind != ENTRY_END;) {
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
