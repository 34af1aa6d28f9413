// Attributes of functions, calls and parameters. Those that only inform an optimiser are dropped.
#include "translator/bitcode/reader.h"

#include <string.h>

enum {
    KIND_FLAG = 0,
    KIND_NUMBER = 1,
    KIND_KEY = 3,
    KIND_KEY_VALUE = 4,
    KIND_UNTYPED = 5,
    KIND_TYPED = 6,
    KIND_RANGE = 7,
    KIND_RANGES = 8
};
enum {
    ATTRIBUTE_ALIGNMENT = 1,
    ATTRIBUTE_BY_VALUE = 3,
    ATTRIBUTE_STACK_ALIGNMENT = 25,
    GROUP_LIMIT = 1 << 20,
    BY_VALUE_LIMIT = 1 << 28
};

static const struct {
    uint32_t flag;
    const char *refused;
} numbered_attributes[] = {
    [ATTRIBUTE_BY_VALUE] = {IR_PARAMETER_BY_VALUE, NULL},
    [5] = {IR_PARAMETER_IN_REGISTER, NULL},
    [7] = {0, "naked"},
    [8] = {0, "nest"},
    [10] = {IR_FUNCTION_NO_BUILTINS, NULL},
    [18] = {IR_FUNCTION_NO_UNWIND, NULL},
    [23] = {IR_FUNCTION_RETURNS_TWICE, NULL},
    [24] = {IR_PARAMETER_SIGN_EXTEND, NULL},
    [ATTRIBUTE_STACK_ALIGNMENT] = {0, "alignstack"},
    [26] = {0, "ssp"},
    [27] = {0, "sspreq"},
    [28] = {0, "sspstrong"},
    [29] = {IR_PARAMETER_RESULT_ADDRESS, NULL},
    [33] = {IR_FUNCTION_UNWIND_TABLE, NULL},
    [34] = {IR_PARAMETER_ZERO_EXTEND, NULL},
    [36] = {IR_FUNCTION_COLD, NULL},
    [38] = {0, "inalloca"},
    [44] = {0, "safestack"},
    [46] = {0, "swiftself"},
    [47] = {0, "swifterror"},
    [58] = {0, "shadowcallstack"},
    [59] = {0, "speculative_load_hardening"},
    [65] = {0, "preallocated"},
    [75] = {0, "swiftasync"},
    [84] = {0, "fn_ret_thunk_extern"},
};

// Each asks the back end for code that we do not write.
static const char *const refused_keys[] = {
    "stackrealign",
    "split-stack",
    "probe-stack",
    "no_caller_saved_registers",
    "patchable-function-entry",
    "patchable-function-prefix",
    "patchable-function",
    "zero-call-used-regs",
    "xray-instruction-threshold",
    "fentry-call",
    "implicit-section-name",
    "instrument-function-entry-inlined",
    "instrument-function-exit-inlined",
    "interrupt",
    "cmse_nonsecure_entry",
    "cmse_nonsecure_call",
};

// The same for the starts of target features.
static const char *const refused_features[] = {"+soft-float", "+reserve-", "+strict-align", "+retpoline",
                                               "+lvi-",       "+seses",    "+harden-sls",   "+execute-only"};

static bool attributes_has_feature(const char *features, const char *feature) {
    for (size_t length; *features; features += length + (features[length] == ',')) {
        length = strcspn(features, ",");
        if (length == strlen(feature) && text_starts_with(features, feature))
            return true;
    }
    return false;
}

static void attributes_read_features(const Reader *reader, const char *features, AttributeGroup *group) {
    bool has_neon = reader->bitcode->module.options.features & FEATURE_NEON;
    if (strstr(features, "+avx") || (strstr(features, "+x87") && !strstr(features, "+sse2")) ||
        (strstr(features, "+neon") && !has_neon))
        group->flags |= IR_FUNCTION_OTHER_VECTORS;
    bool is_64_bit = reader->bitcode->module.pointer == TYPE_I64;
    if (attributes_has_feature(features, is_64_bit ? "-sse" : "-x87") ||
        attributes_has_feature(features, "-fpregs"))
        group->flags |= IR_FUNCTION_OTHER_FLOATS;
    for (size_t i = 0; i < COUNT_OF(refused_features); i++) {
        const char *found = strstr(features, refused_features[i]);
        if (found)
            group->problem =
                text_format(reader->arena, "target-features=%.*s", (int)strcspn(found, ","), found);
    }
}

static const char *attributes_read_text(const Reader *reader, const Entry *record, size_t *index) {
    size_t first = *index;
    while (reader_field(reader, record, *index))
        ++*index;
    return bitstream_text(&reader->stream, record, first, (*index)++ - first);
}

static void attributes_read_keyed(const Reader *reader, const Entry *record, size_t *index, bool has_value,
                                  AttributeGroup *group) {
    const char *key = attributes_read_text(reader, record, index);
    const char *value = has_value ? attributes_read_text(reader, record, index) : "";
    if (text_equal(key, "frame-pointer") && !text_equal(value, "none"))
        group->flags |= IR_FUNCTION_FRAME_POINTER;
    if (text_equal(key, "disable-tail-calls") && text_equal(value, "true"))
        group->flags |= IR_FUNCTION_KEEPS_FRAME;
    if (text_starts_with(key, "no-builtin"))
        group->flags |= IR_FUNCTION_NO_BUILTINS;
    if (text_equal(key, "target-features"))
        attributes_read_features(reader, value, group);
    for (size_t i = 0; i < COUNT_OF(refused_keys); i++)
        if (text_equal(key, refused_keys[i]))
            group->problem = key;
}

static void attributes_read_numbered(const Reader *reader, const Entry *record, size_t *index, uint64_t kind,
                                     AttributeGroup *group) {
    uint64_t number = reader_field(reader, record, (*index)++);
    uint64_t value = kind == KIND_NUMBER || kind == KIND_TYPED ? reader_field(reader, record, (*index)++) : 0;
    if (number == ATTRIBUTE_ALIGNMENT && bits_is_single(value) && value <= BY_VALUE_LIMIT)
        group->alignment = (uint32_t)value;
    if (number == ATTRIBUTE_BY_VALUE && kind == KIND_TYPED)
        group->by_value = reader_type(reader, value);
    // clang gives ARM's over-aligned float aggregates a stack alignment, which llc ignores on Linux.
    if (number >= COUNT_OF(numbered_attributes) ||
        (number == ATTRIBUTE_STACK_ALIGNMENT && group->position != ATTRIBUTES_OF_FUNCTION))
        return;
    group->flags |= numbered_attributes[number].flag;
    if (numbered_attributes[number].refused)
        group->problem = numbered_attributes[number].refused;
}

static size_t attributes_skip_ranges(const Reader *reader, const Entry *record, size_t index, bool is_list) {
    index++; // which attribute it is
    uint64_t count = is_list ? reader_field(reader, record, index++) : 1;
    uint64_t width = reader_field(reader, record, index++);
    while (count--)
        index = reader_skip_range(reader, record, index, width);
    return index;
}

static AttributeGroup attributes_read_group(const Reader *reader, const Entry *record) {
    AttributeGroup group = {.position = (uint32_t)reader_field(reader, record, 1)};
    for (size_t index = 2; index < record->count;) {
        uint64_t kind = record->fields[index++];
        if (kind == KIND_KEY || kind == KIND_KEY_VALUE)
            attributes_read_keyed(reader, record, &index, kind == KIND_KEY_VALUE, &group);
        else if (kind <= KIND_NUMBER || kind == KIND_UNTYPED || kind == KIND_TYPED)
            attributes_read_numbered(reader, record, &index, kind, &group);
        else if (kind == KIND_RANGE || kind == KIND_RANGES)
            index = attributes_skip_ranges(reader, record, index, kind == KIND_RANGES);
        else
            failure_unsupported(reader->failure, "attribute encoding %u", (unsigned)kind);
    }
    return group;
}

void reader_read_attribute_groups(Reader *reader, Bitcode *bitcode) {
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_ATTRIBUTE_GROUPS);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        uint64_t number = reader_field(reader, &record, 0);
        if (number > GROUP_LIMIT)
            failure_unsupported(reader->failure, "more than %d attribute groups", GROUP_LIMIT);
        while (bitcode->attribute_groups.count <= number)
            VECTOR_PUSH(reader->arena, &bitcode->attribute_groups, (AttributeGroup){0});
        bitcode->attribute_groups.items[number] = attributes_read_group(reader, &record);
    }
}

void reader_read_attribute_lists(Reader *reader, Bitcode *bitcode) {
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_ATTRIBUTE_LISTS);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        AttributeList list = {0};
        for (size_t i = 0; i < record.count; i++) {
            if (record.fields[i] >= bitcode->attribute_groups.count)
                failure_invalid(reader->failure, "undefined attribute group");
            VECTOR_PUSH(reader->arena, &list, (uint32_t)record.fields[i]);
        }
        VECTOR_PUSH(reader->arena, &bitcode->attribute_lists, list);
    }
}

static void attributes_apply_to_parameter(const Reader *reader, const AttributeGroup *group,
                                          IrParameter *parameter) {
    const Module *module = &reader->bitcode->module;
    parameter->flags |= group->flags;
    if ((group->flags & (IR_PARAMETER_BY_VALUE | IR_PARAMETER_RESULT_ADDRESS)) &&
        parameter->type != module->pointer)
        failure_invalid(reader->failure, "byval or sret on something other than a pointer");
    if (!(group->flags & IR_PARAMETER_BY_VALUE))
        return;
    uint64_t size = type_size(&module->types, reader->failure, group->by_value);
    if (size > BY_VALUE_LIMIT)
        failure_unsupported(reader->failure, "an argument of more than %d bytes", BY_VALUE_LIMIT);
    parameter->size = (uint32_t)size;
    parameter->alignment = group->alignment
                               ? group->alignment
                               : type_alignment(&module->types, reader->failure, group->by_value);
}

void reader_apply_attributes(const Reader *reader, uint64_t number, IrSignature *signature,
                             bool is_definition) {
    const Bitcode *bitcode = reader->bitcode;
    if (number == 0)
        return;
    if (number > bitcode->attribute_lists.count)
        failure_invalid(reader->failure, "undefined attribute list");
    VECTOR_EACH (index, &bitcode->attribute_lists.items[number - 1]) {
        const AttributeGroup *group = &bitcode->attribute_groups.items[*index];
        if (group->problem && (is_definition || group->position != ATTRIBUTES_OF_FUNCTION))
            failure_unsupported(reader->failure, "the attribute %s", group->problem);
        if (group->position == ATTRIBUTES_OF_FUNCTION)
            signature->flags |= group->flags;
        else if (group->position == 0 && signature->result_count)
            signature->results[0].flags |= group->flags;
        else if (group->position > 0 && group->position <= signature->parameter_count)
            attributes_apply_to_parameter(reader, group, &signature->parameters[group->position - 1]);
    }
}
