#include "runner/cli/config/compilers.h"

#include "runner/cli/config/value.h"
#include "runner/toolchain/llvm.h"
#include "support/command.h"

#include <string.h>

static const char LABEL_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

static const char *compilers_skip_label(const char *item) {
    size_t length = strspn(item, LABEL_CHARACTERS);
    return length && item[length] == '=' ? item + length + 1 : item;
}

const char *compilers_label(Arena *arena, const char *item) {
    size_t length = (size_t)(compilers_skip_label(item) - item);
    return length ? text_copy_range(arena, item, length - 1) : NULL;
}

const char *compilers_relabel(Arena *arena, const char *item, const char *label) {
    return text_format(arena, "%s%s%s", label ? label : "", label ? "=" : "", compilers_skip_label(item));
}

TextList compilers_command(Arena *arena, const char *item) {
    TextList words = {0};
    command_split(arena, compilers_skip_label(item), &words, &(Error){""});
    return words;
}

// The name of a directory may hold an equals sign too.
static const char *compilers_take_label(Arena *arena, const char **text, const char *base) {
    const char *top = text_copy_range(arena, *text, strcspn(*text, "/"));
    if (file_is_directory(value_read_path(arena, top, base)))
        return NULL;
    const char *label = compilers_label(arena, *text);
    *text = compilers_skip_label(*text);
    return label;
}

bool compilers_read_command(Arena *arena, const char *text, const char *base, TextList *items, Error *error) {
    const char *label = compilers_take_label(arena, &text, base);
    TextList words;
    if (!value_read_command(arena, text, base, &words, error))
        return false;
    if (!words.count)
        return error_set(error, "the command is empty");
    if (compilers_label(arena, words.items[0]))
        words.items[0] = path_absolute(arena, words.items[0]);
    VECTOR_PUSH(arena, items, compilers_relabel(arena, command_quote(arena, &words), label));
    return true;
}

bool compilers_read_llvm(Arena *arena, const char *text, const char *base, TextList *items, Error *error) {
    if (strchr(text, ',') && !text[strspn(text, "0123456789., ")])
        return value_read_list(arena, text, items, error);
    const char *label = compilers_take_label(arena, &text, base);
    if (!*text)
        return error_set(error, "the value is empty");
    if (!text_equal(text, LLVM_AUTO) && !llvm_is_version(text))
        text = path_absolute(arena, value_read_path(arena, text, base));
    VECTOR_PUSH(arena, items, compilers_relabel(arena, text, label));
    return true;
}

// One C++ compiler for all would be tested under the name of each.
bool compilers_count(const Settings *settings, size_t *count, Error *error) {
    *count = MAXIMUM(settings->ccs.count, settings->llvms.count);
    return !settings->cxxs.count || settings->cxxs.count == settings->ccs.count ||
           error_set(
               error,
               "%s: there are %zu C compilers and %zu for C++; give one --cxx for each --cc, in the same"
               " order, or none",
               settings_origin(settings, "cxx").place, settings->ccs.count, settings->cxxs.count);
}

static const char *compilers_narrow(Arena *arena, TextList *items, size_t position) {
    *items = text_list_of(arena, items->items[position < items->count ? position : 0]);
    return items->items[0];
}

// A position, unlike a path or a version, is the same from night to night.
static const char *compilers_spare_label(Arena *arena, const Settings *settings, size_t position) {
    const char *own = settings->side ? settings->side : settings->label;
    bool are_several = settings->ccs.count > 1 || settings->llvms.count > 1;
    char *label = own && !are_several
                      ? text_copy(arena, own)
                      : text_format(arena, "%s%s%zu", own ? own : "", own ? "-" : "", position + 1);
    for (char *next = label; *next; next++)
        if (!strchr(LABEL_CHARACTERS, *next))
            *next = '-';
    return label;
}

Settings *compilers_choose(Arena *arena, const Settings *settings, size_t position) {
    Settings *chosen = settings_copy(arena, settings);
    ToolSettings *tools = &chosen->tools;
    const char *cc = compilers_narrow(arena, &chosen->ccs, position),
               *llvm = compilers_narrow(arena, &chosen->llvms, position);
    tools->cc = compilers_command(arena, cc);
    tools->llvm = compilers_skip_label(llvm);
    if (chosen->cxxs.count)
        tools->cxx = compilers_command(arena, compilers_narrow(arena, &chosen->cxxs, position));
    tools->labels = (ToolLabels){compilers_label(arena, cc), compilers_label(arena, llvm),
                                 compilers_spare_label(arena, settings, position)};
    return chosen;
}
