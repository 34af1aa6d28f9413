#include "suites/torture/tcl.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct TclReader {
    Tcl *tcl;
    const char *next;
    bool list;      // a line feed or semicolon ends nothing, and $ and [ are plain
    bool bracketed; // ] ends the script
    bool skipping;  // the value is not needed, so nothing is looked up or carried out
} TclReader;

typedef VECTOR(char) TclWord;

static bool tcl_read_script(TclReader *reader, const char **result);

static bool tcl_enter(Tcl *tcl) {
    return ++tcl->depth <= TCL_DEPTH_LIMIT ||
           error_set(tcl->error, "Tcl nests more than %d deep", TCL_DEPTH_LIMIT);
}

static bool tcl_at_command_end(const TclReader *reader) {
    char next = *reader->next;
    return !next || (!reader->list && (next == '\n' || next == ';')) || (reader->bracketed && next == ']');
}

static bool tcl_at_space(const TclReader *reader) {
    return isspace((unsigned char)*reader->next) || text_starts_with(reader->next, "\\\n");
}

static bool tcl_at_word_end(const TclReader *reader) {
    return tcl_at_command_end(reader) || tcl_at_space(reader);
}

static void tcl_skip_spaces(TclReader *reader) {
    while (!tcl_at_command_end(reader) && tcl_at_space(reader))
        reader->next += *reader->next == '\\' ? 2 : 1;
}

static char tcl_read_code(TclReader *reader, const char *digits, size_t most, int base) {
    size_t length = MINIMUM(strspn(reader->next, digits), most);
    const char *code = text_copy_range(reader->tcl->arena, reader->next, length);
    reader->next += length;
    return (char)strtol(code, NULL, base);
}

// After a backslash. Gives 0 for what a C string cannot hold as one byte.
static char tcl_read_escape(TclReader *reader) {
    static const char LETTERS[] = "abfnrtv", CONTROLS[] = "\a\b\f\n\r\t\v";
    char letter = *reader->next;
    if (!letter)
        return '\\';
    if (letter >= '0' && letter <= '7')
        return tcl_read_code(reader, "01234567", 3, 8);
    bool hexadecimal = isxdigit((unsigned char)*++reader->next);
    if (letter == 'x' && hexadecimal)
        return tcl_read_code(reader, "0123456789abcdefABCDEF", 2, 16);
    if ((letter == 'u' || letter == 'U') && hexadecimal)
        return '\0';
    if (letter == '\n') {
        reader->next += strspn(reader->next, " \t");
        return ' ';
    }
    const char *control = strchr(LETTERS, letter);
    return control ? CONTROLS[control - LETTERS] : letter;
}

// After a dollar sign.
static bool tcl_read_variable(TclReader *reader, const char **value) {
    bool braced = *reader->next == '{';
    const char *start = reader->next + braced, *end = start;
    while (braced ? *end && *end != '}' : isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (braced && !*end)
        return error_set(reader->tcl->error, "a variable's brace is not closed");
    reader->next = end + braced;
    const char *name = text_copy_range(reader->tcl->arena, start, (size_t)(end - start));
    *value = !*name || reader->skipping ? "$" : table_get(&reader->tcl->variables, name);
    return *value || error_set(reader->tcl->error, "unknown Tcl variable $%s", name);
}

// After an opening bracket.
static bool tcl_read_bracketed(TclReader *reader, const char **value) {
    TclReader inner = {reader->tcl, reader->next, .bracketed = true, .skipping = reader->skipping};
    if (!tcl_read_script(&inner, value))
        return false;
    if (*inner.next != ']')
        return error_set(reader->tcl->error, "a bracket is not closed");
    reader->next = inner.next + 1;
    return true;
}

// One character, or what a backslash, variable or bracket stands for.
static bool tcl_read_piece(TclReader *reader, TclWord *word) {
    char single[] = {*reader->next++, '\0'};
    const char *piece = single;
    if (single[0] == '\\') {
        single[0] = tcl_read_escape(reader);
        if (!single[0])
            return error_set(reader->tcl->error, "NUL and Unicode escapes are not understood");
    } else if (!reader->list && ((single[0] == '$' && !tcl_read_variable(reader, &piece)) ||
                                 (single[0] == '[' && !tcl_read_bracketed(reader, &piece)))) {
        return false;
    }
    for (; *piece; piece++)
        VECTOR_PUSH(reader->tcl->arena, word, *piece);
    return word->count <= TCL_WORD_LIMIT ||
           error_set(reader->tcl->error, "a Tcl word is longer than %d bytes", TCL_WORD_LIMIT);
}

static bool tcl_read_braced(TclReader *reader, const char **text) {
    const char *start = ++reader->next;
    for (size_t open = 1; open; reader->next++) {
        if (!*reader->next)
            return error_set(reader->tcl->error, "a brace is not closed");
        if (*reader->next == '\\' && reader->next[1])
            reader->next++;
        else if (*reader->next == '{')
            open++;
        else if (*reader->next == '}')
            open--;
    }
    *text = text_copy_range(reader->tcl->arena, start, (size_t)(reader->next - 1 - start));
    return true;
}

static bool tcl_read_word(TclReader *reader, const char **text) {
    if (*reader->next == '{')
        return tcl_read_braced(reader, text);
    bool quoted = *reader->next == '"';
    reader->next += quoted;
    TclWord word = {0};
    while (quoted ? *reader->next != '"' : !tcl_at_word_end(reader)) {
        if (!*reader->next)
            return error_set(reader->tcl->error, "a quotation mark is not closed");
        if (!tcl_read_piece(reader, &word))
            return false;
    }
    reader->next += quoted;
    *text = text_copy_range(reader->tcl->arena, word.items, word.count);
    return true;
}

static bool tcl_read_words(TclReader *reader, TextList *words) {
    *words = (TextList){0};
    for (tcl_skip_spaces(reader); !tcl_at_command_end(reader); tcl_skip_spaces(reader)) {
        const char *word = "";
        if (!tcl_read_word(reader, &word))
            return false;
        if (!tcl_at_word_end(reader))
            return error_set(reader->tcl->error, "a space is missing before '%.20s'", reader->next);
        VECTOR_PUSH(reader->tcl->arena, words, word);
    }
    return true;
}

static bool tcl_read_command(TclReader *reader, const char **result) {
    Tcl *tcl = reader->tcl;
    tcl_skip_spaces(reader);
    if (*reader->next == '#') {
        while (*reader->next && *reader->next != '\n')
            reader->next += *reader->next == '\\' && reader->next[1] ? 2 : 1;
        return true;
    }
    TextList words;
    if (!tcl_read_words(reader, &words))
        return false;
    if (words.count == 0 || reader->skipping)
        return true;
    *result = "";
    return tcl->command ? tcl->command(tcl, &words, result)
                        : error_set(tcl->error, "unknown Tcl command '%s'", words.items[0]);
}

static bool tcl_read_script(TclReader *reader, const char **result) {
    *result = "";
    bool done = tcl_enter(reader->tcl);
    while (done && !reader->tcl->stopped && (done = tcl_read_command(reader, result)) &&
           (*reader->next == '\n' || *reader->next == ';'))
        reader->next++;
    reader->tcl->depth--;
    return done;
}

bool tcl_list(Arena *arena, const char *text, TextList *items, Error *error) {
    Tcl tcl = {.arena = arena, .error = error};
    return tcl_read_words(&(TclReader){&tcl, text, .list = true}, items);
}

bool tcl_words(Tcl *tcl, const char *text, TextList *words) {
    TclReader reader = {.tcl = tcl, .next = text};
    return tcl_read_words(&reader, words) &&
           (!*reader.next || error_set(tcl->error, "a second command starts at '%.20s'", reader.next));
}

bool tcl_evaluate(Tcl *tcl, const char *script, const char **result) {
    return tcl_read_script(&(TclReader){.tcl = tcl, .next = script}, result);
}

bool tcl_boolean(Tcl *tcl, const char *value, bool *holds) {
    char *end;
    *holds = strtol(value, &end, 10) != 0;
    return (*value && !*end) || error_set(tcl->error, "'%s' is not a truth value", value);
}

static bool tcl_take(TclReader *reader, const char *token) {
    while (tcl_at_space(reader))
        reader->next++;
    if (!text_starts_with(reader->next, token))
        return false;
    reader->next += strlen(token);
    return true;
}

static bool tcl_refuse_condition(const TclReader *reader) {
    return error_set(reader->tcl->error, "a condition is not understood at '%.20s'", reader->next);
}

static bool tcl_read_chain(TclReader *reader, bool any, bool *holds);

static bool tcl_read_value(TclReader *reader, bool *holds) {
    TclWord word = {0};
    if (*reader->next == '$' || *reader->next == '[') {
        if (!tcl_read_piece(reader, &word))
            return false;
    } else if (!isdigit((unsigned char)*reader->next)) {
        return tcl_refuse_condition(reader);
    } else {
        while (isdigit((unsigned char)*reader->next))
            VECTOR_PUSH(reader->tcl->arena, &word, *reader->next++);
    }
    return reader->skipping ||
           tcl_boolean(reader->tcl, text_copy_range(reader->tcl->arena, word.items, word.count), holds);
}

static bool tcl_read_operand(TclReader *reader, bool *holds) {
    bool negated = false;
    while (tcl_take(reader, "!"))
        negated = !negated;
    bool done;
    if (tcl_take(reader, "(")) {
        done = tcl_enter(reader->tcl) && tcl_read_chain(reader, true, holds) &&
               (tcl_take(reader, ")") || tcl_refuse_condition(reader));
        reader->tcl->depth--;
    } else {
        done = tcl_read_value(reader, holds);
    }
    *holds ^= negated;
    return done;
}

// With `any`, chains of && joined by ||; otherwise operands joined by &&.
static bool tcl_read_chain(TclReader *reader, bool any, bool *holds) {
    bool was_skipping = reader->skipping, settled = false;
    do {
        bool part = false;
        reader->skipping = was_skipping || settled;
        if (!(any ? tcl_read_chain(reader, false, &part) : tcl_read_operand(reader, &part)))
            return false;
        settled |= part == any;
    } while (tcl_take(reader, any ? "||" : "&&"));
    reader->skipping = was_skipping;
    *holds = settled == any;
    return true;
}

bool tcl_condition(Tcl *tcl, const char *expression, bool *holds) {
    TclReader reader = {.tcl = tcl, .next = expression};
    return tcl_read_chain(&reader, true, holds) && (!*reader.next || tcl_refuse_condition(&reader));
}

const char *tcl_quote(Arena *arena, const char *item) {
    char *quoted = arena_allocate(arena, 2 * strlen(item) + 3), *end = quoted;
    *end++ = '"';
    for (; *item; item++) {
        if (strchr("\"\\$[", *item))
            *end++ = '\\';
        *end++ = *item;
    }
    *end = '"';
    return quoted;
}
