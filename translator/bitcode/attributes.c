// Attributes of functions, calls and parameters. requests.c says what becomes of each.
#include "translator/bitcode/reader.h"
#include "translator/bitcode/requests.h"

#include <stdlib.h>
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

enum { CODE_LIST = 2, CODE_GROUP = 3, REMEMBERED_NUMBERS = 128 };

// A module says the same few things in many groups, so answers are remembered.
typedef struct GroupReader {
    const Reader *reader;
    AttributeGroup group;
    const Request *numbered[REMEMBERED_NUMBERS];
    const char *features;
    AttributeGroup of_features;
} GroupReader;

static void attributes_refuse(AttributeGroup *group, Answer answer, const char *problem) {
    *(answer == ANSWER_REFUSED ? &group->problem : &group->body_problem) = problem;
}

static AttributeGroup attributes_read_features(const Reader *reader, const char *features) {
    unsigned added = reader->bitcode->module.options.features;
    AttributeGroup group = {0};
    const RequestTarget *target = reader->bitcode->requests;
    if (target->passes_other_vectors && target->passes_other_vectors(features, added))
        group.flags = IR_FUNCTION_OTHER_VECTORS;
    TextList names = text_split(reader->arena, features, ',');
    VECTOR_EACH (name, &names) {
        const Request *request = reader_request(reader, REQUEST_FEATURE, *name, "");
        if (request->answer == ANSWER_HONOURED)
            group.flags |= request->flags;
        else if (request->answer == ANSWER_REFUSED_IN_BODY && **name)
            group.body_problem = text_format(reader->arena, "target-features=%s", *name);
        else if (request->answer == ANSWER_LACKING_FEATURE && (request->flags & added))
            group.body_problem = text_format(reader->arena, "target-features=%s beside this -mattr", *name);
    }
    return group;
}

static void attributes_add_features(GroupReader *groups, const char *features) {
    if (!groups->features || !text_equal(groups->features, features))
        groups->of_features = attributes_read_features(groups->reader, features);
    groups->features = features;
    groups->group.flags |= groups->of_features.flags;
    if (groups->of_features.body_problem)
        groups->group.body_problem = groups->of_features.body_problem;
}

static void attributes_answer(GroupReader *groups, const Request *request, const char *name,
                              const char *value) {
    AttributeGroup *group = &groups->group;
    switch (request->answer) {
    case ANSWER_REFUSED:
    case ANSWER_REFUSED_IN_BODY:
        attributes_refuse(group, request->answer,
                          *value ? text_format(groups->reader->arena, "%s=%s", name, value) : name);
        break;
    case ANSWER_FEATURES: attributes_add_features(groups, value); break;
    case ANSWER_TRAP_FUNCTION: group->trap_function = *value ? value : NULL; break;
    case ANSWER_CALL_ERROR: group->diagnostics.call_error = value; break;
    case ANSWER_CALL_WARNING: group->diagnostics.call_warning = value; break;
    case ANSWER_FRAME_LIMIT:
        group->diagnostics.has_frame_limit = true;
        group->diagnostics.frame_limit = (uint32_t)MINIMUM(strtoull(value, NULL, 10), UINT32_MAX);
        break;
    default: group->flags |= request->flags; break;
    }
}

static const char *attributes_read_text(const Reader *reader, const Entry *record, size_t *index) {
    size_t first = *index;
    while (reader_field(reader, record, *index))
        ++*index;
    return bitstream_text(&reader->stream, record, first, (*index)++ - first);
}

static void attributes_read_keyed(GroupReader *groups, const Entry *record, size_t *index, bool has_value) {
    const char *key = attributes_read_text(groups->reader, record, index);
    const char *value = has_value ? attributes_read_text(groups->reader, record, index) : "";
    attributes_answer(groups, reader_request(groups->reader, REQUEST_ATTRIBUTE, key, value), key, value);
}

static void attributes_answer_number(GroupReader *groups, uint64_t number) {
    const char *name = request_attribute_name(number);
    if (!name || number >= REMEMBERED_NUMBERS) {
        groups->group.problem =
            text_format(groups->reader->arena, "with the number %llu", (unsigned long long)number);
        return;
    }
    if (!groups->numbered[number])
        groups->numbered[number] = reader_request(groups->reader, REQUEST_ATTRIBUTE, name, "");
    attributes_answer(groups, groups->numbered[number], name, "");
}

static size_t attributes_skip_ranges(const Reader *reader, const Entry *record, size_t index, bool is_list) {
    uint64_t count = is_list ? reader_field(reader, record, index++) : 1;
    uint64_t width = reader_field(reader, record, index++);
    while (count--)
        index = reader_skip_range(reader, record, index, width);
    return index;
}

static void attributes_read_numbered(GroupReader *groups, const Entry *record, size_t *index, uint64_t kind) {
    const Reader *reader = groups->reader;
    AttributeGroup *group = &groups->group;
    uint64_t number = reader_field(reader, record, (*index)++);
    uint64_t value = kind == KIND_NUMBER || kind == KIND_TYPED ? reader_field(reader, record, (*index)++) : 0;
    if (kind == KIND_RANGE || kind == KIND_RANGES)
        *index = attributes_skip_ranges(reader, record, *index, kind == KIND_RANGES);
    if (number == ATTRIBUTE_ALIGNMENT && bits_is_single(value) && value <= BY_VALUE_LIMIT)
        group->alignment = (uint32_t)value;
    if (number == ATTRIBUTE_BY_VALUE && kind == KIND_TYPED)
        group->by_value = reader_type(reader, value);
    // A parameter's stack alignment is for the target's calling convention.
    if (number != ATTRIBUTE_STACK_ALIGNMENT || group->position == ATTRIBUTES_OF_FUNCTION)
        attributes_answer_number(groups, number);
    else if (bits_is_single(value) && value <= BY_VALUE_LIMIT)
        group->stack_alignment = (uint32_t)value;
}

static AttributeGroup attributes_read_group(GroupReader *groups, const Entry *record) {
    groups->group = (AttributeGroup){.position = (uint32_t)reader_field(groups->reader, record, 1)};
    for (size_t index = 2; index < record->count;) {
        uint64_t kind = record->fields[index++];
        if (kind == KIND_KEY || kind == KIND_KEY_VALUE)
            attributes_read_keyed(groups, record, &index, kind == KIND_KEY_VALUE);
        else if (kind <= KIND_NUMBER || (kind >= KIND_UNTYPED && kind <= KIND_RANGES))
            attributes_read_numbered(groups, record, &index, kind);
        else
            failure_unsupported(groups->reader->failure, "attribute encoding %u", (unsigned)kind);
    }
    return groups->group;
}

static void attributes_require_code(const Reader *reader, const Entry *record, uint64_t code) {
    if (record->code != code)
        failure_unsupported(reader->failure, "attribute record %u", (unsigned)record->code);
}

void reader_read_attribute_groups(Reader *reader, Bitcode *bitcode) {
    GroupReader groups = {.reader = reader};
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_ATTRIBUTE_GROUPS);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        attributes_require_code(reader, &record, CODE_GROUP);
        uint64_t number = reader_field(reader, &record, 0);
        if (number > GROUP_LIMIT)
            failure_unsupported(reader->failure, "more than %d attribute groups", GROUP_LIMIT);
        while (bitcode->attribute_groups.count <= number)
            VECTOR_PUSH(reader->arena, &bitcode->attribute_groups, (AttributeGroup){0});
        bitcode->attribute_groups.items[number] = attributes_read_group(&groups, &record);
    }
}

// Most groups of parameters hold only promises for an optimiser, which no call need look at again.
static bool attributes_matter(const AttributeGroup *group) {
    return group->position == ATTRIBUTES_OF_FUNCTION || group->flags || group->stack_alignment ||
           group->problem || group->body_problem;
}

void reader_read_attribute_lists(Reader *reader, Bitcode *bitcode) {
    BitstreamBlock block = bitstream_enter(&reader->stream, BLOCK_ATTRIBUTE_LISTS);
    for (Entry record; bitstream_next_record(&reader->stream, &block, &record);) {
        attributes_require_code(reader, &record, CODE_LIST);
        AttributeList list = {0};
        for (size_t i = 0; i < record.count; i++) {
            if (record.fields[i] >= bitcode->attribute_groups.count)
                failure_invalid(reader->failure, "undefined attribute group");
            if (attributes_matter(&bitcode->attribute_groups.items[record.fields[i]]))
                VECTOR_PUSH(reader->arena, &list, (uint32_t)record.fields[i]);
        }
        VECTOR_PUSH(reader->arena, &bitcode->attribute_lists, list);
    }
}

static void attributes_apply_to_parameter(const Reader *reader, const AttributeGroup *group,
                                          IrParameter *parameter) {
    const Module *module = &reader->bitcode->module;
    parameter->flags |= group->flags;
    parameter->stack_alignment = MAXIMUM(parameter->stack_alignment, group->stack_alignment);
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

static const AttributeList *attributes_list(const Reader *reader, uint64_t number) {
    static const AttributeList none = {0};
    if (number > reader->bitcode->attribute_lists.count)
        failure_invalid(reader->failure, "undefined attribute list");
    return number ? &reader->bitcode->attribute_lists.items[number - 1] : &none;
}

AttributeGroup reader_own_attributes(const Reader *reader, uint64_t number) {
    const AttributeList *list = attributes_list(reader, number);
    VECTOR_EACH (index, list)
        if (reader->bitcode->attribute_groups.items[*index].position == ATTRIBUTES_OF_FUNCTION)
            return reader->bitcode->attribute_groups.items[*index];
    return (AttributeGroup){0};
}

void reader_apply_attributes(const Reader *reader, uint64_t number, IrSignature *signature,
                             bool is_definition) {
    const AttributeList *list = attributes_list(reader, number);
    VECTOR_EACH (index, list) {
        const AttributeGroup *group = &reader->bitcode->attribute_groups.items[*index];
        if (group->problem ||
            (group->body_problem && (is_definition || group->position != ATTRIBUTES_OF_FUNCTION)))
            failure_unsupported(reader->failure, "the attribute %s",
                                group->problem ? group->problem : group->body_problem);
        if (group->position == ATTRIBUTES_OF_FUNCTION) {
            signature->flags |= group->flags;
            signature->trap_function = group->trap_function ? group->trap_function : signature->trap_function;
        } else if (group->position == 0 && signature->result_count) {
            signature->results[0].flags |= group->flags;
        } else if (group->position > 0 && group->position <= signature->parameter_count) {
            attributes_apply_to_parameter(reader, group, &signature->parameters[group->position - 1]);
        }
    }
}
