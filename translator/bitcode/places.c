// Finds the lines of the source in the debug information.
#include "translator/bitcode/body.h"

enum { INLINING_LIMIT = 4096 };
enum { PLACE_LINE = 0, PLACE_SCOPE = 2, PLACE_INLINED_AT = 3 };

// `own` is a function's metadata, or NULL. `code` is what the operand must name, or 0 for anything.
static const Metadata *places_follow(const Reader *reader, const MetadataList *own, uint64_t operand,
                                     uint32_t code) {
    const MetadataList *shared = &reader->bitcode->metadata;
    if (!operand || operand > shared->count + (own ? own->count : 0))
        failure_invalid(reader->failure, "undefined metadata in the debug information");
    const Metadata *item = own && operand > shared->count ? &own->items[operand - 1 - shared->count]
                                                          : &shared->items[operand - 1];
    if (code && item->code != code)
        failure_invalid(reader->failure, "malformed debug information");
    return item;
}

static const char *places_text(const Reader *reader, const MetadataList *own, uint32_t operand) {
    return operand ? reader_metadata_string(reader, places_follow(reader, own, operand, METADATA_STRINGS))
                   : "";
}

void reader_find_unit(const Reader *reader, Module *module) {
    VECTOR_EACH (unit, &reader->bitcode->metadata) {
        if (unit->code != METADATA_UNIT || !unit->operands[1] || module->options.has_sandbox_abi)
            continue;
        const Metadata *file = places_follow(reader, NULL, unit->operands[0], METADATA_FILE);
        module->unit_name = places_text(reader, NULL, file->operands[0]);
        module->unit_directory = places_text(reader, NULL, file->operands[1]);
        return;
    }
}

void body_read_metadata(Body *body) {
    BitstreamBlock block = bitstream_enter(&body->reader.stream, BLOCK_METADATA);
    body->files.count = 0; // they may point into the list
    for (Entry record; bitstream_next_record(&body->reader.stream, &block, &record);)
        reader_add_metadata(&body->reader, &body->metadata, &record);
}

// The path from the unit's directory, or NULL.
static const char *places_file_of(Body *body, uint64_t scope_operand) {
    const Reader *reader = &body->reader;
    const Metadata *scope = places_follow(reader, &body->metadata, scope_operand, 0);
    if (scope->code < METADATA_FUNCTION || scope->code > METADATA_BLOCK_FILE || !scope->operands[0])
        return NULL;
    const Metadata *file = places_follow(reader, &body->metadata, scope->operands[0], METADATA_FILE);
    VECTOR_EACH (known, &body->files)
        if (known->metadata == file)
            return known->path;
    const char *path = places_text(reader, &body->metadata, file->operands[0]),
               *directory = places_text(reader, &body->metadata, file->operands[1]);
    if (*directory && !text_equal(directory, body->module->unit_directory))
        path = path_join(reader->arena, directory, path);
    VECTOR_PUSH(reader->arena, &body->files, (SourceFile){file, *path ? path : NULL});
    return VECTOR_LAST(&body->files).path;
}

// Inlined code counts as the line of its call, since only that lies in the function that a backtrace names.
static IrPlace places_read(Body *body) {
    const Reader *reader = &body->reader;
    uint64_t line = reader_field(reader, &body->record, PLACE_LINE),
             scope = reader_field(reader, &body->record, PLACE_SCOPE),
             inlined_at = reader_field(reader, &body->record, PLACE_INLINED_AT);
    for (int depth = 0; inlined_at && depth < INLINING_LIMIT; depth++) {
        const Metadata *call = places_follow(reader, &body->metadata, inlined_at, METADATA_LOCATION);
        line = call->operands[0];
        scope = call->operands[1] + 1ULL;
        inlined_at = call->operands[2];
    }
    return (IrPlace){inlined_at || !scope ? NULL : places_file_of(body, scope), (uint32_t)line};
}

void body_read_place(Body *body, bool is_same) {
    IrFunction *function = body->function;
    if (!is_same)
        body->place = places_read(body);
    ir_extend_places(body->reader.arena, &function->places, body->last_start, (IrPlace){0});
    ir_extend_places(body->reader.arena, &function->places, function->instructions.count, body->place);
}

void body_set_start(Body *body, uint64_t subprogram) {
    const Metadata *item = places_follow(&body->reader, &body->metadata, subprogram + 1, METADATA_FUNCTION);
    body->function->start = (IrPlace){places_file_of(body, subprogram + 1),
                                      item->operands[2] ? item->operands[2] : item->operands[1]};
}
