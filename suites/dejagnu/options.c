#include "suites/dejagnu/options.h"

#include <string.h>

enum { OPTIONS_BOARD_LIMIT = 1000 };

// runtest takes any start of an option's name that it can tell apart.
static const struct {
    const char *start, *remedy;
} REFUSED[] = {
    {"--sr", "name the testsuite as dejagnu=DIR"},
    {"--di", "use --dir"},
    {"--i", "use --filter-out"},
    {"--ob", "each worker has a directory of its own"},
    {"--ou", "'tcrun export --format sum' writes the .sum and the .log"},
    {"--x", "'tcrun export' writes other formats"},
    {"--loc", "set variables as NAME=VALUE, or in the file that DEJAGNU names"},
    {"--m", "tcrun sends no mail"},
};

// As in unix{-m32,-m64}{,-fpic}. The last braces vary fastest, as in runtest.
static bool options_expand_board(Arena *arena, const char *board, TextList *boards, Error *error) {
    const char *open = strrchr(board, '{');
    if (strpbrk(board, "()") ||
        (open ? !text_ends_with(board, "}") || strchr(open, '}')[1] : strchr(board, '}') != NULL))
        return error_set(error, "--target-board: cannot read '%s'; write it as unix/-m32, or unix{-m32,-m64}",
                         board);
    if (!open) {
        VECTOR_PUSH(arena, boards, board);
        return true;
    }
    TextList stems = {0},
             variants = text_split(arena, text_copy_range(arena, open + 1, strlen(open) - 2), ',');
    if (!options_expand_board(arena, text_copy_range(arena, board, (size_t)(open - board)), &stems, error))
        return false;
    if (stems.count * variants.count > OPTIONS_BOARD_LIMIT)
        return error_set(error, "--target-board: '%s' has more than %d variations", board,
                         OPTIONS_BOARD_LIMIT);
    VECTOR_EACH (stem, &stems)
        VECTOR_EACH (variant, &variants)
            VECTOR_PUSH(arena, boards, **variant ? text_format(arena, "%s/%s", *stem, *variant) : *stem);
    return true;
}

static bool options_add_boards(Arena *arena, const char *value, TextList *boards, Error *error) {
    TextList words = text_split(arena, value, ' ');
    VECTOR_EACH (word, &words)
        if (**word && !options_expand_board(arena, *word, boards, error))
            return false;
    return true;
}

static bool options_is_exp(const char *word) {
    size_t length = strcspn(word, "=");
    return length > strlen(".exp") && text_starts_with(word + length - strlen(".exp"), ".exp");
}

// The value of the option at `*index`, which may be the next word.
static const char *options_take_value(const TextList *words, size_t *index) {
    const char *equals = strchr(words->items[*index], '=');
    return equals ? equals + 1 : ++*index < words->count ? words->items[*index] : "";
}

static bool options_read_flags(Arena *arena, const TextList *flags, HarnessSettings *settled, Error *error) {
    for (size_t i = 0; i < flags->count; i++) {
        const char *word = flags->items[i];
        for (size_t row = 0; row < COUNT_OF(REFUSED); row++)
            if (text_starts_with(word, REFUSED[row].start))
                return error_set(error, "--runtest-flags cannot take %s: %s", word, REFUSED[row].remedy);
        if (text_starts_with(word, "--target_b")) {
            if (!options_add_boards(arena, options_take_value(flags, &i), &settled->boards, error))
                return false;
        } else if (text_equal(word, "--tool") || text_starts_with(word, "--tool=")) {
            VECTOR_PUSH(arena, &settled->tools, options_take_value(flags, &i));
        } else {
            VECTOR_PUSH(arena, *word != '-' && options_is_exp(word) ? &settled->parts : &settled->flags,
                        word);
        }
    }
    return true;
}

bool options_settle(Arena *arena, const HarnessSettings *given, HarnessSettings *settled, Error *error) {
    *settled = (HarnessSettings){0};
    text_list_append(arena, &settled->tools, &given->tools);
    VECTOR_EACH (part, &given->parts) {
        if (!options_is_exp(*part))
            return error_set(error, "--exp: '%s' is not FILE.exp or FILE.exp=GLOB", *part);
        VECTOR_PUSH(arena, &settled->parts, *part);
    }
    VECTOR_EACH (board, &given->boards)
        if (!options_add_boards(arena, *board, &settled->boards, error))
            return false;
    if (!options_read_flags(arena, &given->flags, settled, error))
        return false;
    if (!settled->tools.count)
        VECTOR_PUSH(arena, &settled->tools, "gcc");
    if (!settled->boards.count)
        VECTOR_PUSH(arena, &settled->boards, HARNESS_OWN_BOARD);
    return true;
}
