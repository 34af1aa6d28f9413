// The metadata that asks something of a back end: named lists, the module's flags among them, and what is
// attached to functions and variables. It also keeps what places.c needs. Of all other metadata, only its
// number matters.
#include "translator/bitcode/reader.h"
#include "translator/bitcode/requests.h"

#include <stdlib.h>

enum {
    CODE_VALUE = 2,
    CODE_NODE = 3,
    CODE_NAME = 4,
    CODE_DISTINCT_NODE = 5,
    CODE_NAMED_NODE = 10,

    CODE_GLOBAL_ATTACHMENT = 36,
    CODE_INDEX_OFFSET = 38,
    CODE_INDEX = 39,
    CODE_LAST_KNOWN = 49,
};

enum { FLAG_NAME = 1, FLAG_VALUE = 2, KIND_LIMIT = 1 << 16 };

typedef struct MetadataReader {
    Reader *reader;
    Module *module;

    const char *name; // of the list that comes next
    MetadataList *numbered;
} MetadataReader;

static uint32_t metadata_narrow(uint64_t field) {
    return (uint32_t)MINIMUM(field, UINT32_MAX);
}

// The blob holds the lengths, and then the characters.
static void metadata_read_strings(const Reader *reader, MetadataList *list, const Entry *record) {
    uint64_t offset = reader_field(reader, record, 1);
    if (!record->blob)
        failure_invalid(reader->failure, "malformed metadata strings");
    size_t start = (size_t)((const char *)record->blob - reader->bitcode->file.data);
    Bitstream lengths = {
        .bytes = record->blob, .size = MINIMUM(offset, record->blob_size), .failure = reader->failure};
    for (uint64_t count = record->fields[0]; count--;) {
        uint64_t length = bitstream_read_variable(&lengths, 6);
        if (offset > record->blob_size || length > record->blob_size - offset)
            failure_invalid(reader->failure, "a string runs past its record");
        VECTOR_PUSH(reader->arena, list,
                    (Metadata){METADATA_STRINGS, {(uint32_t)(start + offset), (uint32_t)length}});
        offset += length;
    }
}

void reader_add_metadata(const Reader *reader, MetadataList *list, const Entry *record) {
    // 1 + the field that each operand comes from.
    static const uint8_t kept[CODE_LAST_KNOWN + 1][METADATA_OPERANDS] = {
        [CODE_VALUE] = {2},       [CODE_NODE] = {1, 2, 3},    [METADATA_LOCATION] = {2, 4, 5},
        [METADATA_FILE] = {2, 3}, [METADATA_UNIT] = {3, 9},   [METADATA_FUNCTION] = {5, 6, 8},
        [METADATA_BLOCK] = {3},   [METADATA_BLOCK_FILE] = {3}};
    if (record->code > CODE_LAST_KNOWN)
        failure_unsupported(reader->failure, "metadata record %u", (unsigned)record->code);
    if (record->code == METADATA_STRINGS) {
        metadata_read_strings(reader, list, record);
        return;
    }
    Metadata item = {.code = record->code == CODE_DISTINCT_NODE ? CODE_NODE : (uint32_t)record->code};
    for (size_t i = 0; i < METADATA_OPERANDS; i++) {
        size_t field = kept[item.code][i];
        if (field && (field <= record->count || item.code != CODE_NODE))
            item.operands[i] = metadata_narrow(reader_field(reader, record, field - 1));
    }
    VECTOR_PUSH(reader->arena, list, item);
}

const char *reader_metadata_string(const Reader *reader, const Metadata *string) {
    return text_copy_range(reader->arena, reader->bitcode->file.data + string->operands[0],
                           string->operands[1]);
}

static const Metadata *metadata_at(const MetadataReader *metadata, uint64_t number) {
    if (number >= metadata->numbered->count)
        failure_invalid(metadata->reader->failure, "undefined metadata in !%s", metadata->name);
    return &metadata->numbered->items[number];
}

// An operand of a node that is a string or a number, as text. Anything else gives "".
static const char *metadata_text(const MetadataReader *metadata, uint64_t node, unsigned operand) {
    const Metadata *item = metadata_at(metadata, node);
    if (item->code != CODE_NODE)
        failure_invalid(metadata->reader->failure, "malformed !%s", metadata->name);
    if (!item->operands[operand])
        return "";
    item = metadata_at(metadata, item->operands[operand] - 1);
    Arena *arena = metadata->reader->arena;
    uint64_t number;
    if (item->code == METADATA_STRINGS)
        return reader_metadata_string(metadata->reader, item);
    if (item->code == CODE_VALUE && item->operands[0] < metadata->module->constants.count &&
        module_number(metadata->module, NULL, item->operands[0] | VALUE_CONSTANT, &number))
        return text_format(arena, "%llu", (unsigned long long)number);
    return "";
}

static const char *metadata_option_note(Arena *arena, const char *name) {
    const char *option = request_option(name);
    return option ? text_format(arena, " (%s)", option) : "";
}

static void metadata_read_flag(const MetadataReader *metadata, uint64_t node) {
    Module *module = metadata->module;
    const char *name = metadata_text(metadata, node, FLAG_NAME),
               *value = metadata_text(metadata, node, FLAG_VALUE);
    const Request *request = reader_request(metadata->reader, REQUEST_MODULE_FLAG, name, value);
    Answer answer = request->answer;
    unsigned long number = strtoul(value, NULL, 10);
    module->function_flags |= request->flags;
    if (answer == ANSWER_WIDE_CHARACTER_SIZE)
        module->wide_character_size = (uint8_t)number;
    if (answer == ANSWER_EXECUTABLE)
        module->is_executable = number;
    if (answer == ANSWER_ENUM_SIZE)
        module->enum_size = (uint8_t)number;
    if (answer == ANSWER_REFUSED ||
        (answer == ANSWER_STACK_ALIGNMENT && number && number != module->types.layout.stack_alignment))
        module->problem =
            text_format(metadata->reader->arena, "the module flag %s%s%s%s", name, *value ? "=" : "", value,
                        metadata_option_note(metadata->reader->arena, name));
}

// An empty list asks for nothing.
static void metadata_read_list(MetadataReader *metadata, const Entry *record) {
    Module *module = metadata->module;
    Answer answer = reader_request(metadata->reader, REQUEST_NAMED_METADATA, metadata->name, "")->answer;
    for (size_t i = 0; i < record->count && answer != ANSWER_HINT; i++) {
        if (answer == ANSWER_REFUSED)
            failure_unsupported(metadata->reader->failure, "the metadata !%s", metadata->name);
        if (answer == ANSWER_MODULE_FLAGS)
            metadata_read_flag(metadata, record->fields[i]);
        else
            VECTOR_PUSH(metadata->reader->arena,
                        answer == ANSWER_LIBRARIES ? &module->libraries : &module->command_lines,
                        metadata_text(metadata, record->fields[i], 0));
    }
}

void reader_check_attachments(const Reader *reader, const Entry *record, size_t first) {
    const TextList *kinds = &reader->bitcode->metadata_kinds;
    for (size_t i = first; i < record->count; i += 2) {
        const char *name = record->fields[i] < kinds->count ? kinds->items[record->fields[i]] : NULL;
        if (!name)
            failure_invalid(reader->failure, "undefined kind of metadata");
        if (reader_request(reader, REQUEST_ATTACHMENT, name, "")->answer == ANSWER_REFUSED)
            failure_unsupported(reader->failure, "the metadata !%s%s", name,
                                metadata_option_note(reader->arena, name));
    }
}

static void metadata_read_global_attachments(const MetadataReader *metadata, const Entry *record) {
    Failure *failure = metadata->reader->failure;
    if (reader_field(metadata->reader, record, 0) >= metadata->module->globals.count)
        failure_invalid(failure, "metadata for an undefined global");
    const Global *global = &metadata->module->globals.items[record->fields[0]];
    failure->subject_kind = global->kind == GLOBAL_FUNCTION ? "function" : "variable";
    failure->subject_name = global->name;
    reader_check_attachments(metadata->reader, record, 1);
    failure->subject_name = NULL;
}

void reader_read_metadata(Reader *reader, Bitcode *bitcode) {
    MetadataReader metadata = {reader, &bitcode->module, "", &bitcode->metadata};
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_METADATA);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {

        switch (record.code) {

        case CODE_NAME: metadata.name = bitstream_text(&reader->stream, &record, 0, record.count); break;
        case CODE_NAMED_NODE: metadata_read_list(&metadata, &record); break;
        case CODE_GLOBAL_ATTACHMENT: metadata_read_global_attachments(&metadata, &record); break;
        case CODE_INDEX_OFFSET:
        case CODE_INDEX: break;
        default: reader_add_metadata(reader, metadata.numbered, &record); break;
        }
    }
    reader_find_unit(reader, &bitcode->module);
}

void reader_read_metadata_kinds(Reader *reader, Bitcode *bitcode) {
    TextList *kinds = &bitcode->metadata_kinds;
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_METADATA_KINDS);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        uint64_t number = reader_field(reader, &record, 0);
        if (number > KIND_LIMIT)
            failure_unsupported(reader->failure, "more than %d kinds of metadata", KIND_LIMIT);
        while (kinds->count <= number)
            VECTOR_PUSH(reader->arena, kinds, NULL);
        kinds->items[number] = bitstream_text(&reader->stream, &record, 1, record.count - 1);
    }
}
