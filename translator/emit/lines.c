#include "translator/emit/lines.h"

#include "support/version.h"

#include <elf.h>
#include <string.h>

enum { DWARF_VERSION = 4, LINE_BASE = -5, LINE_RANGE = 14, FIRST_SPECIAL = 13 };
enum { LINE_EXTENDED, LINE_COPY, LINE_ADVANCE_ADDRESS, LINE_ADVANCE_LINE, LINE_SET_FILE };
enum { LINE_END_SEQUENCE = 1, LINE_SET_ADDRESS };

// The state of a line program.
typedef struct Row {
    uint32_t offset, file, line;
} Row;

static uint32_t lines_file_number(Object *object, const char *path) {
    uint32_t *number = table_get(&object->source_file_numbers, path);
    if (!number) {
        VECTOR_PUSH(object->arena, &object->source_files, text_copy(object->arena, path));
        number = ARENA_NEW(object->arena, uint32_t);
        *number = (uint32_t)object->source_files.count;
        table_put(object->arena, &object->source_file_numbers, VECTOR_LAST(&object->source_files), number);
    }
    return *number;
}

static void lines_add_operation(Arena *arena, ByteList *program, unsigned operation, uint32_t operand) {
    byte_list_add(arena, program, operation, 1);
    byte_list_add_unsigned(arena, program, operand);
}

static void lines_add_row(Object *object, ByteList *program, Row *last, CodePlace next) {
    Arena *arena = object->arena;
    Row row = {next.offset, lines_file_number(object, next.place.file), next.place.line};
    int64_t lines = (int64_t)row.line - last->line, bytes = row.offset - last->offset;
    if (row.file != last->file)
        lines_add_operation(arena, program, LINE_SET_FILE, row.file);
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        byte_list_add(arena, program, LINE_ADVANCE_LINE, 1);
        byte_list_add_signed(arena, program, lines);
        lines = 0;
    }
    if (FIRST_SPECIAL + lines - LINE_BASE + LINE_RANGE * bytes > UINT8_MAX) {
        lines_add_operation(arena, program, LINE_ADVANCE_ADDRESS, (uint32_t)bytes);
        bytes = 0;
    }
    byte_list_add(arena, program, (uint64_t)(FIRST_SPECIAL + lines - LINE_BASE + LINE_RANGE * bytes), 1);
    *last = row;
}

void lines_add_function(Object *object, const FunctionCode *code) {
    if (!code->function->start.file)
        return;
    ByteList program = {0};
    Row row = {0, 1, 1};
    uint32_t size = (uint32_t)code->text.count;
    lines_add_row(object, &program, &row, (CodePlace){0, code->function->start});
    // A line may have lost all its code.
    VECTOR_EACH (place, &code->places)
        if (place->offset >= row.offset &&
            place->offset < (place == &VECTOR_LAST(&code->places) ? size : place[1].offset))
            lines_add_row(object, &program, &row, *place);
    lines_add_operation(object->arena, &program, LINE_ADVANCE_ADDRESS, size - row.offset);
    VECTOR_PUSH(object->arena, &object->line_sequences, (LineSequence){code->function->global, 0, program});
}

void lines_add_detour(Object *object, const FunctionCode *code, const Detour *detour, IrPlace place) {
    if (!code->function->start.file)
        return;
    LineSequence sequence = {detour->start, detour->end, {0}};
    lines_add_row(object, &sequence.program, &(Row){0, 1, 1}, (CodePlace){0, place});
    VECTOR_PUSH(object->arena, &object->line_sequences, sequence);
}

static Section *lines_section(Object *object, const char *name) {
    Section *section = object_section(object, name, NULL, SHT_PROGBITS, 0);
    if (section->size)
        failure_unsupported(object->failure, "other contents in the section %s", name);
    return section;
}

static void lines_add_text(Object *object, Section *section, const char *text) {
    byte_list_append(object->arena, &section->bytes, text, strlen(text) + 1);
}

static void lines_add_address(Object *object, Section *section, uint32_t number, uint32_t offset) {
    const Symbol *symbol = &object->symbols.items[number];
    object_add_field(object, section, object->target->absolute,
                     symbol->section ? symbol->section->symbol : number, symbol->offset + offset);
    byte_list_extend(object->arena, &section->bytes, object->word - OBJECT_FIELD);
}

static void lines_set_address(Object *object, Section *section, uint32_t symbol) {
    lines_add_operation(object->arena, &section->bytes, LINE_EXTENDED, 1 + object->word);
    byte_list_add(object->arena, &section->bytes, LINE_SET_ADDRESS, 1);
    lines_add_address(object, section, symbol, 0);
}

static void lines_add_reference(Object *object, Section *section, const Section *target) {
    object_add_field(object, section,
                     object->word == OBJECT_FIELD ? object->target->absolute : object->target->short_absolute,
                     target->symbol, 0);
}

// Leaves room for the length of what follows, and returns where that starts.
static size_t lines_open(Object *object, Section *section) {
    byte_list_extend(object->arena, &section->bytes, OBJECT_FIELD);
    return section->bytes.count;
}

static void lines_close(Section *section, size_t start) {
    section->size = (uint32_t)section->bytes.count;
    bits_store(section->bytes.items + start - OBJECT_FIELD, section->size - start, OBJECT_FIELD);
}

static const Section *lines_write_programs(Object *object) {
    // The unit of addresses, operations in an instruction, and that each row is a statement. After the
    // special operations come the operand counts of the standard ones, and an empty list of directories.
    static const uint8_t header[] = {
        1, 1, true, (uint8_t)LINE_BASE, LINE_RANGE, FIRST_SPECIAL, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0};
    static const uint8_t end[] = {LINE_EXTENDED, 1, LINE_END_SEQUENCE};
    Arena *arena = object->arena;
    Section *section = lines_section(object, ".debug_line");
    size_t start = lines_open(object, section);
    byte_list_add(arena, &section->bytes, DWARF_VERSION, sizeof(uint16_t));
    size_t header_start = lines_open(object, section);
    byte_list_append(arena, &section->bytes, header, sizeof header);
    VECTOR_EACH (path, &object->source_files) {
        lines_add_text(object, section, *path);
        byte_list_extend(arena, &section->bytes, 3); // the unit's directory; no time, no size
    }
    lines_add_text(object, section, "");
    lines_close(section, header_start);
    VECTOR_EACH (sequence, &object->line_sequences) {
        lines_set_address(object, section, sequence->symbol);
        byte_list_append(arena, &section->bytes, sequence->program.items, sequence->program.count);
        if (sequence->end)
            lines_set_address(object, section, sequence->end);
        byte_list_append(arena, &section->bytes, end, sizeof end);
    }
    lines_close(section, start);
    return section;
}

static const Section *lines_write_ranges(Object *object) {
    Section *section = lines_section(object, ".debug_ranges");
    VECTOR_EACH (sequence, &object->line_sequences) {
        lines_add_address(object, section, sequence->symbol, 0);
        lines_add_address(object, section, sequence->end ? sequence->end : sequence->symbol,
                          object->symbols.items[sequence->symbol].size);
    }
    byte_list_extend(object->arena, &section->bytes, (size_t)2 * object->word);
    section->size = (uint32_t)section->bytes.count;
    return section;
}

// The one entry is a compilation unit, with these attributes and forms.
static const Section *lines_write_abbreviations(Object *object) {
    enum { TAG_UNIT = 0x11, FORM_ADDRESS = 1, FORM_STRING = 8, FORM_OFFSET = 0x17 };
    enum { NAME = 3, LINES = 0x10, LOW_ADDRESS = 0x11, DIRECTORY = 0x1b, PRODUCER = 0x25, RANGES = 0x55 };
    static const uint8_t table[] = {
        1,           TAG_UNIT, false,       PRODUCER,    FORM_STRING,  NAME,   FORM_STRING, DIRECTORY,
        FORM_STRING, LINES,    FORM_OFFSET, LOW_ADDRESS, FORM_ADDRESS, RANGES, FORM_OFFSET, 0,
        0,           0};
    Section *section = lines_section(object, ".debug_abbrev");
    byte_list_append(object->arena, &section->bytes, table, sizeof table);
    section->size = sizeof table;
    return section;
}

void lines_finish(Object *object) {
    if (!object->line_sequences.count)
        return;
    Section *unit = lines_section(object, ".debug_info");
    size_t start = lines_open(object, unit);
    byte_list_add(object->arena, &unit->bytes, DWARF_VERSION, sizeof(uint16_t));
    lines_add_reference(object, unit, lines_write_abbreviations(object));
    byte_list_add(object->arena, &unit->bytes, object->word, 1);
    byte_list_add_unsigned(object->arena, &unit->bytes, 1);
    lines_add_text(object, unit, "tcrun-sz " TCRUN_VERSION);
    lines_add_text(object, unit, object->module->unit_name);
    lines_add_text(object, unit, object->module->unit_directory);
    lines_add_reference(object, unit, lines_write_programs(object));
    byte_list_extend(object->arena, &unit->bytes, object->word);
    lines_add_reference(object, unit, lines_write_ranges(object));
    lines_close(unit, start);
}
