// LLVM's bitstream container: nested blocks of records, compressed by abbreviations.
// It borrows the bytes, and refuses anything that would read past them.
#ifndef TRANSLATOR_BITCODE_BITSTREAM_H
#define TRANSLATOR_BITCODE_BITSTREAM_H

#include "translator/ir/bits.h"
#include "translator/ir/failure.h"

enum { BITSTREAM_BLOCK_INFO = 0, BITSTREAM_BLOCK_IDS = 32 };

typedef struct AbbreviationItem {
    uint64_t literal; // or 0
    uint32_t mask;    // of `width` bits
    uint32_t more;    // the bit that continues a number of variable width, or 0
    uint8_t width, encoding;
} AbbreviationItem;

typedef struct Abbreviation {
    const AbbreviationItem *items, *end;
    const AbbreviationItem *numbers_end; // the first item after the code that is no literal or number
} Abbreviation;

typedef VECTOR(Abbreviation) AbbreviationList;

// The abbreviations that every block with a given id starts with.
typedef struct BlockInfo {
    AbbreviationList by_id[BITSTREAM_BLOCK_IDS];
} BlockInfo;

typedef struct Bitstream {
    const uint8_t *bytes;
    uint64_t size, position; // in bytes, and in bits
    const BlockInfo *info;
    Arena *arena; // for abbreviations and record fields
    Failure *failure;
    VECTOR(uint64_t) fields;
} Bitstream;

// Where the reader is within one block.
typedef struct BitstreamBlock {
    unsigned code_width;
    uint64_t size; // in bytes, as the file claims
    AbbreviationList abbreviations;
} BitstreamBlock;

typedef enum EntryKind { ENTRY_END, ENTRY_BLOCK, ENTRY_RECORD } EntryKind;

// A record's fields last until the next entry is read.
typedef struct Entry {
    EntryKind kind;
    uint64_t code; // of a record, or the id of a block
    const uint64_t *fields;
    size_t count;
    const uint8_t *blob;
    size_t blob_size;
} Entry;

// The outermost level of a file.
BitstreamBlock bitstream_top_level(void);

// After an ENTRY_BLOCK, the caller must enter it, skip it, or read it as block information.
EntryKind bitstream_next(Bitstream *stream, BitstreamBlock *block, Entry *entry);
BitstreamBlock bitstream_enter(Bitstream *stream, uint64_t id);
void bitstream_skip(Bitstream *stream);
void bitstream_read_block_info(Bitstream *stream, BlockInfo *info);

// A number in pieces of `width` bits, for formats that are packed into a blob.
uint64_t bitstream_read_variable(Bitstream *stream, unsigned width);

// Skips inner blocks. False at the end of this one.
bool bitstream_next_record(Bitstream *stream, BitstreamBlock *block, Entry *record);

// Refuses a record that is too short to have this field.
static inline uint64_t bitstream_field(const Bitstream *stream, const Entry *record, size_t index) {
    if (index >= record->count)
        failure_invalid(stream->failure, "record %u is too short", (unsigned)record->code);
    return record->fields[index];
}

static inline uint64_t bitstream_optional_field(const Entry *record, size_t index) {
    return index < record->count ? record->fields[index] : 0;
}

// `count` fields from `first`, one character each, copied into the stream's arena.
char *bitstream_text(const Bitstream *stream, const Entry *record, size_t first, uint64_t count);

// Signed numbers are stored with the sign in the lowest bit.
static inline uint64_t bitstream_signed(uint64_t field) {
    return field == 1 ? bits_sign(64) : field & 1 ? -(field >> 1) : field >> 1;
}

#endif
