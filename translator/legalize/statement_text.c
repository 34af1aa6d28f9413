// The text of inline assembly, in which $ starts an operand, as in $1 or ${1:k}, or a choice of dialects:
// $(a$|b$).
#include "translator/legalize/assembly.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool statement_register_number(const char *name, const char *letters, unsigned limit, unsigned *number) {
    if (!*name || !strchr(letters, *name) || !isdigit((unsigned char)name[1]))
        return false;
    char *end;
    unsigned long found = strtoul(name + 1, &end, 10);
    *number = (unsigned)found;
    return !*end && found < limit;
}

static const char *text_of_operand(Legalizer *legalizer, const StatementOperand *operand, char modifier) {
    bool is_bare = modifier == 'c' || modifier == 'l' || modifier == 'P';
    if (operand->kind == STATEMENT_NUMBER && (is_bare || modifier == 'n'))
        return text_format(legalizer->arena, "%lld",
                           (long long)(is_bare ? (uint64_t)operand->value : -(uint64_t)operand->value));
    if (operand->kind == STATEMENT_TEXT && is_bare)
        return operand->text;
    return legalizer->shared->target->assembly->print_operand(legalizer->arena, legalizer->module, operand,
                                                              modifier);
}

// `name` is a number with any modifier, or a colon and a word. NULL if it means nothing.
static const char *text_of_name(Legalizer *legalizer, const char *name, const StatementOperands *operands) {
    if (text_equal(name, ":uid"))
        return text_format(legalizer->arena, "%u%05zu", legalizer->source->global + 1,
                           legalizer->builder.function->statements.count);
    if (text_equal(name, ":comment") || text_equal(name, ":private"))
        return name[1] == 'c' ? legalizer->shared->target->assembly->comment : ".L";
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    if (end == name || number >= operands->count || (*end && (*end != ':' || strlen(end) != 2)))
        return NULL;
    return text_of_operand(legalizer, &operands->items[number], *end ? end[1] : 0);
}

// Consumes what follows a $.
static const char *text_of_reference(Legalizer *legalizer, const char **next,
                                     const StatementOperands *operands) {
    bool has_braces = **next == '{';
    const char *start = *next + has_braces;
    size_t length = has_braces ? strcspn(start, "}") : strspn(start, "0123456789");
    const char *name = text_copy_range(legalizer->arena, start, length),
               *text = text_of_name(legalizer, name, operands);
    if (!text)
        failure_unsupported(legalizer->failure, "inline assembly with the operand ${%s}", name);
    *next = start + strnlen(start, length + has_braces);
    return text;
}

const char *statement_fill_in(Legalizer *legalizer, const char *text, const StatementOperands *operands) {
    if (strpbrk(text, IR_STATEMENT_LABEL IR_STATEMENT_LOCAL))
        failure_unsupported(legalizer->failure, "inline assembly with a control character");
    ByteList filled = {0};
    bool is_other_dialect = false;
    for (const char *next = text; *next;) {
        const char *part = next++;
        size_t length = 1;
        if (*part == '$' && *next && strchr("$(|)", *next)) {
            is_other_dialect = *next == '|' || (is_other_dialect && *next == '$');
            length = *next++ == '$';
        } else if (*part == '$' && !is_other_dialect) {
            part = text_of_reference(legalizer, &next, operands);
            length = strlen(part);
        }
        byte_list_append(legalizer->arena, &filled, part, is_other_dialect ? 0 : length);
    }
    byte_list_extend(legalizer->arena, &filled, 1);
    return (const char *)filled.items;
}
