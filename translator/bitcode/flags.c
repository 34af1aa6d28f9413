// Module flags that change the ABI or ask for code that we do not write, which we refuse. A flag is a
// metadata node of a behaviour, a name and a value. Metadata is numbered strings first and constants next, so
// nothing else in it needs to be understood.
#include "translator/bitcode/reader.h"

#include <string.h>

enum { CODE_VALUE = 2, CODE_NODE = 3, CODE_STRINGS = 35 };

static const struct {
    const char *name, *option;
    uint64_t lowest, highest; // of the values that are refused
} refused_flags[] = {
    {"NumRegisterParameters", "-mregparm", 1, UINT64_MAX},
    {"override-stack-alignment", "-mstack-alignment", 1, 15},
    {"cf-protection-branch", "cf-protection-branch", 1, UINT64_MAX},
    {"cf-protection-return", "cf-protection-return", 1, UINT64_MAX},
    {"Code Model", "-mcmodel=kernel", 2, 2},
    {"Code Model", "-mcmodel=medium", 3, 3},
    {"Code Model", "-mcmodel=large", 4, 4},
    {"kcfi", "kcfi", 1, UINT64_MAX},
};

typedef struct FlagReader {
    Reader *reader;
    uint64_t names[COUNT_OF(refused_flags)]; // 1 + the number of each flag's string, or 0
    uint64_t string_count;
    VECTOR(uint64_t) constants;
} FlagReader;

// The blob holds the lengths, and then the characters.
static void flags_find_names(FlagReader *flags, const Entry *record) {
    Reader *reader = flags->reader;
    uint64_t offset = reader_field(reader, record, 1);
    Bitstream lengths = {
        .bytes = record->blob, .size = MINIMUM(offset, record->blob_size), .failure = reader->failure};
    flags->string_count = record->fields[0];
    for (uint64_t number = 0; number < flags->string_count; number++) {
        uint64_t length = bitstream_read_variable(&lengths, 6);
        if (offset > record->blob_size || length > record->blob_size - offset)
            failure_invalid(reader->failure, "a string runs past its record");
        for (size_t i = 0; i < COUNT_OF(refused_flags); i++)
            if (length == strlen(refused_flags[i].name) &&
                memcmp(record->blob + offset, refused_flags[i].name, length) == 0)
                flags->names[i] = number + 1;
        offset += length;
    }
}

static void flags_check_node(const FlagReader *flags, uint64_t name, uint64_t operand) {
    const Module *module = &flags->reader->bitcode->module;
    uint64_t index = operand - 1 - flags->string_count, value;
    if (!name || index >= flags->constants.count ||
        flags->constants.items[index] >= module->constants.count ||
        !module_number(module, NULL, (Value)flags->constants.items[index] | VALUE_CONSTANT, &value))
        return;
    for (size_t i = 0; i < COUNT_OF(refused_flags); i++) {
        if (name != flags->names[i] || value < refused_flags[i].lowest || value > refused_flags[i].highest)
            continue;
        if (refused_flags[i].lowest == refused_flags[i].highest)
            failure_unsupported(flags->reader->failure, "a module built with %s", refused_flags[i].option);
        failure_unsupported(flags->reader->failure, "a module built with %s=%u", refused_flags[i].option,
                            (unsigned)value);
    }
}

void reader_check_module_flags(Reader *reader) {
    FlagReader flags = {.reader = reader};
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_METADATA);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        if (record.code == CODE_STRINGS && record.blob)
            flags_find_names(&flags, &record);
        else if (record.code == CODE_VALUE)
            VECTOR_PUSH(reader->arena, &flags.constants, reader_field(reader, &record, 1));
        else if (record.code == CODE_NODE && record.count == 3)
            flags_check_node(&flags, record.fields[1], record.fields[2]);
    }
}
