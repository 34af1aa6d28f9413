// Writes the object as text for the GNU assembler, which then makes the same bytes and relocations.
//
// Nothing is left for the assembler to lay out: padding and unwind tables are spelled as bytes. Code is
// written as its lines (asm), or where there are none as bytes too (iasm).
#include "translator/emit/object.h"

#include <assert.h>
#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_LINE = 16, ZERO_RUN = 8 };

// A symbol, or with INDEX_NONE the label of a branch, and where it stands in its section.
typedef struct Mark {
    uint32_t offset, symbol;
} Mark;

typedef VECTOR(Mark) MarkList;

typedef struct Printer {
    const Object *object;
    Arena *arena;
    ByteList text;
    // The section at hand, and what is still to come in it.
    const Section *section;
    uint32_t offset;
    const Mark *mark, *marks_end;
    const Relocation *relocation, *relocations_end;
    const CodeLine *line, *lines_end;
    size_t detour;
    Mapping mapping;
} Printer;

static void print_text(Printer *printer, const char *text) {
    byte_list_append(printer->arena, &printer->text, text, strlen(text));
}

// For short texts: names do not go through here.
static void PRINTF_LIKE(2) print_format(Printer *printer, const char *format, ...) {
    char text[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    print_text(printer, text);
}

static bool print_is_plain(const char *name) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.0123456789";
    return *name && !name[strspn(name, plain)] && !strchr("0123456789", *name) && !text_equal(name, ".");
}

// The assembler cannot read some characters in a symbol even between quotes.
static void print_name(Printer *printer, const char *name) {
    for (const char *next = name; *next; next++)
        if ((unsigned char)*next < ' ' || *next == '"' || *next == '\\')
            failure_unsupported(printer->object->failure, "the name '%s' in assembly; use -filetype=obj",
                                name);
    const char *quote = print_is_plain(name) ? "" : "\"";
    print_text(printer, quote);
    print_text(printer, name);
    print_text(printer, quote);
}

static void print_directive(Printer *printer, const char *directive, const char *name, const char *rest) {
    print_format(printer, "\t%s\t", directive);
    print_name(printer, name);
    print_format(printer, "%s\n", rest);
}

static void print_reference(Printer *printer, uint32_t number, int64_t addend) {
    const Symbol *symbol = &printer->object->symbols.items[number];
    if (symbol->type == STT_SECTION)
        print_format(printer, ".Lsection%u", symbol->section->number);
    else
        print_name(printer, symbol->name);
    if (addend)
        print_format(printer, "%+" PRId64, addend);
}

static void print_label(Printer *printer, uint32_t offset) {
    print_format(printer, ".L%u_%x", printer->section->number, offset);
}

static void print_declaration(Printer *printer, const Symbol *symbol) {
    static const char *const types[] = {[STT_OBJECT] = ", %object",
                                        [STT_FUNC] = ", %function",
                                        [STT_TLS] = ", %tls_object",
                                        [STT_GNU_IFUNC] = ", %gnu_indirect_function"};
    // The module's own assembly may define a symbol that we lack, and keep it local.
    if (symbol->binding == STB_WEAK ||
        (symbol->binding == STB_GLOBAL && (symbol->section || !printer->object->module->assembly)))
        print_directive(printer, symbol->binding == STB_WEAK ? ".weak" : ".globl", symbol->name, "");
    if (symbol->visibility != STV_DEFAULT)
        print_directive(printer, symbol->visibility == STV_HIDDEN ? ".hidden" : ".protected", symbol->name,
                        "");
    if (symbol->type != STT_NOTYPE)
        print_directive(printer, ".type", symbol->name, types[symbol->type]);
    if (symbol->is_common)
        print_directive(printer, ".comm", symbol->name,
                        text_format(printer->arena, ", %u, %u", symbol->size, symbol->offset));
    else if (symbol->size)
        print_directive(printer, ".size", symbol->name, text_format(printer->arena, ", %u", symbol->size));
}

// A mark can lie behind the current offset, or at the end ahead of it: an alias may point anywhere.
static void print_mark(Printer *printer, const Mark *mark) {
    const Symbol *symbol = mark->symbol == INDEX_NONE ? NULL : &printer->object->symbols.items[mark->symbol];
    if (symbol && symbol->mapping) {
        printer->mapping = symbol->mapping;
        return;
    }
    if (symbol) {
        print_declaration(printer, symbol);
        print_name(printer, symbol->name);
    } else {
        print_label(printer, mark->offset);
    }
    if (mark->offset == printer->offset)
        print_text(printer, ":\n");
    else
        print_format(printer, " = . %+d\n", (int32_t)(mark->offset - printer->offset));
}

static void print_marks(Printer *printer, uint32_t through) {
    for (; printer->mark < printer->marks_end && printer->mark->offset <= through; printer->mark++)
        if (printer->mark + 1 == printer->marks_end ||
            memcmp(printer->mark, printer->mark + 1, sizeof(Mark)) != 0)
            print_mark(printer, printer->mark);
}

static void print_line(Printer *printer) {
    const CodeLine *line = printer->line++;
    bool took_later = false;
    print_text(printer, "\t");
    for (const char *next = line->text; *next;) {
        size_t length = strcspn(next, CODE_FIXUP CODE_LABEL CODE_LATER_FIXUP);
        byte_list_append(printer->arena, &printer->text, next, length);
        next += length;
        if (*next == *CODE_FIXUP) {
            assert(printer->relocation < printer->relocations_end);
            print_reference(printer, printer->relocation->symbol, printer->relocation->addend);
            printer->relocation++;
        } else if (*next == *CODE_LATER_FIXUP) {
            assert(printer->relocation + 1 < printer->relocations_end);
            print_reference(printer, printer->relocation[1].symbol, printer->relocation[1].addend);
            took_later = true;
        } else if (*next == *CODE_LABEL) {
            print_label(printer, line->target);
        }
        next += *next != '\0';
    }
    print_text(printer, "\n");
    printer->relocation += took_later;
    printer->offset += line->size;
    assert(printer->relocation == printer->relocations_end || printer->relocation->offset >= printer->offset);
}

// A plain address is an expression. So is a distance to another section; one to a symbol is not, since the
// assembler might work it out although the linker can replace the symbol. The rest annotate their bytes.
static void print_relocation(Printer *printer) {
    const ObjectTarget *target = printer->object->target;
    const Relocation *relocation = printer->relocation++;
    int64_t addend = (int64_t)((uint64_t)relocation->addend + (uint64_t)relocation->bias);
    bool is_distance = relocation->type == target->relative &&
                       printer->object->symbols.items[relocation->symbol].type == STT_SECTION;
    if (is_distance || relocation->type == target->absolute) {
        uint32_t size = is_distance ? OBJECT_FIELD : printer->object->word;
        print_text(printer, size == OBJECT_FIELD ? "\t.long\t" : "\t.quad\t");
        print_reference(printer, relocation->symbol, addend);
        print_text(printer, is_distance ? "-.\n" : "\n");
        printer->offset += size;
        return;
    }
    const char *suffix = target->relocation_operator ? target->relocation_operator(relocation->type) : NULL;
    if (suffix) {
        print_text(printer, "\t.long\t");
        print_reference(printer, relocation->symbol, 0);
        print_format(printer, "%s%+" PRId64 "\n", suffix, addend);
        printer->offset += OBJECT_FIELD;
        return;
    }
    print_format(printer, "\t.reloc\t., %s, ", target->relocation_names[relocation->type]);
    print_reference(printer, relocation->symbol, target->has_addends ? addend : 0);
    print_text(printer, "\n");
}

// Writes one line's worth of the next `size` bytes, and returns how many that is.
static uint32_t print_bytes(Printer *printer, uint32_t size) {
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes =
        printer->section->type == SHT_NOBITS ? NULL : printer->section->bytes.items + printer->offset;
    if (bytes && printer->mapping == MAPPING_CODE && size >= OBJECT_FIELD &&
        printer->offset % OBJECT_FIELD == 0) {
        print_format(printer, "\t.inst\t0x%08" PRIx64 "\n", bits_load(bytes, OBJECT_FIELD));
        return OBJECT_FIELD;
    }
    uint32_t zeros = bytes ? 0 : size;
    while (zeros < size && !bytes[zeros])
        zeros++;
    if (!bytes || zeros >= ZERO_RUN) {
        print_format(printer, "\t.zero\t%u\n", zeros);
        return zeros;
    }
    size = MINIMUM(size, BYTES_PER_LINE);
    print_text(printer, "\t.byte\t");
    for (uint32_t i = 0; i < size; i++) {
        const char number[] = {'0', 'x', digits[bytes[i] >> 4], digits[bytes[i] & 15],
                               i + 1 < size ? ',' : '\n'};
        byte_list_append(printer->arena, &printer->text, number, sizeof number);
    }
    return size;
}

static const char *print_detour_label(const Printer *printer, const Detour *detour) {
    return text_format(printer->arena, ".Lstatement%u_%x", printer->section->number, detour->offset);
}

static uint32_t print_next_detour(const Printer *printer) {
    const Section *section = printer->section;
    return printer->detour < section->detours.count ? section->detours.items[printer->detour].offset
                                                    : section->size;
}

static void print_jump_to_detour(Printer *printer) {
    const Detour *detour = &printer->section->detours.items[printer->detour++];
    print_format(printer, "\t%s %s\n", printer->object->target->jump, print_detour_label(printer, detour));
    if (printer->line < printer->lines_end && printer->line->offset == detour->offset)
        printer->line++;
    printer->offset += detour->size;
}

static void print_detour(Printer *printer, const Detour *detour) {
    const char *label = print_detour_label(printer, detour);
    const Symbol *start = &printer->object->symbols.items[detour->start];
    const char *end = printer->object->symbols.items[detour->end].name;
    print_declaration(printer, start);
    print_name(printer, start->name);
    print_format(printer, ":\n%s:\n%s", label, detour->unwind.count ? "\t.cfi_startproc\n" : "");
    VECTOR_EACH (byte, &detour->unwind)
        print_format(printer, "\t.cfi_escape\t%#x\n", *byte);
    print_text(printer, text_format(printer->arena, "\t%s\n",
                                    text_replace(printer->arena, detour->text, IR_STATEMENT_LABEL, label)));
    print_format(printer, "\t%s .Lsection%u+%u\n%s", printer->object->target->jump, printer->section->number,
                 detour->offset + detour->size, detour->unwind.count ? "\t.cfi_endproc\n" : "");
    print_format(printer, "%s:\n", end);
    print_directive(printer, ".size", start->name, text_format(printer->arena, ", %s-%s", end, label));
}

// How far plain bytes go from here.
static uint32_t print_next_event(const Printer *printer) {
    uint32_t end = print_next_detour(printer);
    if (printer->mark < printer->marks_end)
        end = MINIMUM(end, printer->mark->offset);
    if (printer->relocation < printer->relocations_end)
        end = MINIMUM(end, printer->relocation->offset);
    return printer->line < printer->lines_end ? MINIMUM(end, printer->line->offset) : end;
}

static void print_contents(Printer *printer) {
    while (printer->offset < printer->section->size) {
        print_marks(printer, printer->offset);
        if (print_next_detour(printer) == printer->offset)
            print_jump_to_detour(printer);
        else if (printer->line < printer->lines_end && printer->line->offset <= printer->offset)
            print_line(printer);
        else if (printer->relocation < printer->relocations_end &&
                 printer->relocation->offset <= printer->offset)
            print_relocation(printer);
        else
            printer->offset += print_bytes(printer, print_next_event(printer) - printer->offset);
    }
    print_marks(printer, UINT32_MAX);
    VECTOR_EACH (detour, &printer->section->detours)
        print_detour(printer, detour);
}

static void print_section_header(Printer *printer, const Section *section) {
    static const char *const types[] = {
        [SHT_PROGBITS] = "progbits",     [SHT_NOTE] = "note",
        [SHT_NOBITS] = "nobits",         [SHT_INIT_ARRAY] = "init_array",
        [SHT_FINI_ARRAY] = "fini_array", [SHT_PREINIT_ARRAY] = "preinit_array"};
    print_text(printer, "\n\t.section\t");
    print_name(printer, section->name);
    print_format(printer, ", \"%s%s%s%s%s%s%s\", %%", section->flags & SHF_ALLOC ? "a" : "",
                 section->flags & SHF_WRITE ? "w" : "", section->flags & SHF_EXECINSTR ? "x" : "",
                 section->flags & SHF_TLS ? "T" : "", section->described ? "o" : "",
                 section->group ? "G" : "", section->flags & SHF_GNU_RETAIN ? "R" : "");
    if (section->described)
        print_format(printer, "%#x, .Lsection%u", section->type, section->described->number);
    else if (section->type >= COUNT_OF(types))
        print_format(printer, "%#x", section->type);
    else
        print_text(printer, types[section->type]);
    if (section->group) {
        print_text(printer, ", ");
        print_name(printer, section->group->name);
        print_text(printer, ", comdat");
    }
    print_format(printer, "\n\t.balign\t%u\n.Lsection%u:\n", section->alignment, section->number);
}

static int print_compare_marks(const void *left, const void *right) {
    const Mark *a = left, *b = right;
    return a->offset != b->offset ? (a->offset < b->offset ? -1 : 1)
                                  : (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static int print_compare_relocations(const void *left, const void *right) {
    const Relocation *a = left, *b = right;
    return a->offset != b->offset ? (a->offset < b->offset ? -1 : 1) : a->type - b->type;
}

static void print_section(Printer *printer, const Section *section, MarkList *marks) {
    VECTOR_EACH (line, &section->lines)
        if (strchr(line->text, *CODE_LABEL))
            VECTOR_PUSH(printer->arena, marks, (Mark){line->target, INDEX_NONE});
    VECTOR_RESERVE(printer->arena, marks, 1);
    qsort(marks->items, marks->count, sizeof(Mark), print_compare_marks);
    Relocation *relocations = ARENA_ARRAY(printer->arena, Relocation, section->relocations.count);
    for (size_t i = 0; i < section->relocations.count; i++)
        relocations[i] = section->relocations.items[i];
    qsort(relocations, section->relocations.count, sizeof(Relocation), print_compare_relocations);
    *printer =
        (Printer){.object = printer->object,
                  .arena = printer->arena,
                  .text = printer->text,
                  .section = section,
                  .mark = marks->items,
                  .marks_end = marks->items + marks->count,
                  .relocation = relocations,
                  .relocations_end = relocations + section->relocations.count,
                  .line = section->lines.items,
                  .lines_end = section->lines.items ? section->lines.items + section->lines.count : NULL};
    print_section_header(printer, section);
    print_contents(printer);
}

static void print_file_header(Printer *printer) {
    const ObjectTarget *target = printer->object->target;
    print_text(printer, "\t.file\t\"");
    for (const char *next = path_name(printer->object->module->source_name); *next; next++)
        print_format(printer, *next < ' ' || *next == '"' || *next == '\\' ? "\\%03o" : "%c",
                     (unsigned char)*next);
    print_text(printer, "\"\n");
    print_text(printer, target->assembly_header ? target->assembly_header : "");
    if (printer->object->build_attributes.name)
        print_text(printer, printer->object->build_attributes.directives);
    if (printer->object->module->assembly)
        print_text(printer, text_format(printer->arena, "%s\n%s", printer->object->module->assembly,
                                        target->assembly_header ? target->assembly_header : ""));
}

Bytes object_write_assembly(const Object *object) {
    Printer printer = {.object = object, .arena = object->arena};
    MarkList *marks = ARENA_ARRAY(object->arena, MarkList, object->sections.count);
    print_file_header(&printer);
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section && symbol->type != STT_SECTION)
            VECTOR_PUSH(object->arena, &marks[symbol->section->number], (Mark){symbol->offset, i});
        else if (!symbol->section && object_lists_symbol(symbol))
            print_declaration(&printer, symbol);
    }
    VECTOR_EACH (section, &object->sections)
        print_section(&printer, *section, &marks[(*section)->number]);
    return (Bytes){(const char *)printer.text.items, printer.text.count};
}
