// AT&T assembly for encoded instructions, from the text of their forms. Padding is left as bytes.
#include "translator/x86/relocation.h"

#include <stdarg.h>
#include <stdio.h>

enum { LINE_LIMIT = 96, SHORT_BRANCH = 2 };

typedef struct Printer {
    X86Mode mode;
    const X86Instruction *instruction;
    const Fixup *fixup; // the next in the text, or one in the data before it
    char line[LINE_LIMIT];
    size_t length;
} Printer;

static const char *const conditions[] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                         "s", "ns", "p", "np", "l", "ge", "le", "g"};

static PRINTF_LIKE(2) void print_text(Printer *printer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printer->length +=
        (size_t)vsnprintf(printer->line + printer->length, LINE_LIMIT - printer->length, format, arguments);
    va_end(arguments);
}

const char *x86_register_name(unsigned number, unsigned size) {
#define OLD(stem, low) \
    { low "l", stem, "e" stem, "r" stem }
#define NEW(stem) \
    { stem "b", stem "w", stem "d", stem }
    static const char *const names[][4] = {OLD("ax", "a"),  OLD("cx", "c"),  OLD("dx", "d"),  OLD("bx", "b"),
                                           OLD("sp", "sp"), OLD("bp", "bp"), OLD("si", "si"), OLD("di", "di"),
                                           NEW("r8"),       NEW("r9"),       NEW("r10"),      NEW("r11"),
                                           NEW("r12"),      NEW("r13"),      NEW("r14"),      NEW("r15")};
#undef OLD
#undef NEW
    return names[number][bits_lowest(size)];
}

static void print_register(Printer *printer, unsigned number, unsigned size) {
    if (number >= X86_XMM0)
        print_text(printer, "%%xmm%u", number - X86_XMM0);
    else
        print_text(printer, "%%%s", x86_register_name(number, size));
}

// Fixups come in the order of the bytes, where a displacement precedes an immediate.
static const Fixup *print_next_fixup(Printer *printer, Reference reference) {
    if (reference.kind == REFERENCE_NUMBER || reference.kind == REFERENCE_WIDE_NUMBER)
        return NULL;
    while (printer->fixup->is_in_data)
        printer->fixup++;
    return printer->fixup++;
}

static void print_reference(Printer *printer, Reference reference, const Fixup *fixup, bool is_later) {
    if (fixup)
        print_text(printer, "%s%s", is_later ? CODE_LATER_FIXUP : CODE_FIXUP,
                   x86_relocation_suffix(printer->mode, fixup->type));
    else if (reference.kind == REFERENCE_WIDE_NUMBER)
        print_text(printer, "0x%x%08x", reference.index, (uint32_t)reference.offset);
    else
        print_text(printer, "%d", reference.offset);
}

static void print_place(Printer *printer, unsigned size, const Fixup *fixup) {
    const X86Place *place = &printer->instruction->place;
    if (!place->is_memory) {
        print_register(printer, place->base, size);
        return;
    }
    bool has_base = place->base != X86_NO_REGISTER, has_index = place->index != X86_NO_REGISTER;
    if (fixup || place->displacement.offset || !has_base)
        print_reference(printer, place->displacement, fixup, false);
    if (x86_is_relative_place(printer->mode, place))
        print_text(printer, "(%%rip)");
    if (!has_base && !has_index)
        return;
    unsigned width = x86_has_address_prefix(printer->mode, printer->instruction) ? 4 : printer->mode.word;
    print_text(printer, "(");
    if (has_base)
        print_register(printer, place->base, width);
    if (has_index) {
        print_text(printer, ",");
        print_register(printer, place->index, width);
        print_text(printer, ",%d", 1 << place->scale);
    }
    print_text(printer, ")");
}

static void print_part(Printer *printer, char letter, const Fixup *displaced, const Fixup *immediate) {
    const X86Instruction *instruction = printer->instruction;
    unsigned size = x86_operand_size(instruction);
    switch (letter) {
    case 'Z': print_text(printer, "%c", "bwlq"[bits_lowest(size)]); break;
    case 'C': print_text(printer, "%s", conditions[instruction->condition]); break;
    case 'R':
    case 'X': print_register(printer, instruction->reg, size); break;
    case 'P': print_register(printer, instruction->reg, printer->mode.word); break;
    case 'Q': print_place(printer, printer->mode.word, displaced); break;
    case 'B': print_place(printer, 1, displaced); break;
    case 'H': print_place(printer, 2, displaced); break;
    case 'L': print_place(printer, 4, displaced); break;
    case 'I':
    case 'T':
        print_text(printer, "%s", letter == 'I' ? "$" : immediate ? "" : ".+5+");
        print_reference(printer, instruction->immediate, immediate, displaced);
        break;
    default: print_place(printer, size, displaced); break;
    }
}

static void print_form(Printer *printer) {
    const X86Instruction *instruction = printer->instruction;
    const X86FormInfo *form = &x86_forms[instruction->form];
    const Fixup *displaced = NULL, *immediate = NULL;
    if (form->operands <= X86_MODRM && instruction->place.is_memory)
        displaced = print_next_fixup(printer, instruction->place.displacement);
    if (form->immediate != X86_NO_IMMEDIATE)
        immediate = print_next_fixup(printer, instruction->immediate);
    for (const char *letter = form->text; *letter; letter++) {
        if (*letter >= 'A' && *letter <= 'Z')
            print_part(printer, *letter, displaced, immediate);
        else
            printer->line[printer->length++] = *letter;
    }
}

// A long branch says so, since an assembler might find that a short one reaches.
static void print_branch(Printer *printer) {
    const X86Instruction *branch = printer->instruction;
    print_text(printer, "%sj%s " CODE_LABEL, branch->length == SHORT_BRANCH ? "" : "{disp32} ",
               branch->form == X86_JUMP ? "mp" : conditions[branch->condition]);
}

void x86_print(Arena *arena, X86Mode mode, const X86InstructionList *instructions, const uint32_t *labels,
               FunctionCode *code) {
    Printer printer = {.mode = mode, .fixup = code->fixups.items};
    uint32_t offset = 0;
    VECTOR_EACH (instruction, instructions) {
        CodeLine line = {.offset = offset, .size = instruction->length};
        offset += instruction->length;
        printer.instruction = instruction;
        printer.length = 0;
        if (instruction->form == X86_JUMP || instruction->form == X86_BRANCH) {
            line.target = labels[instruction->immediate.index];
            print_branch(&printer);
        } else {
            print_form(&printer);
        }
        if (printer.length)
            code_add_line(arena, code, line, "%.*s", (int)printer.length, printer.line);
    }
}
