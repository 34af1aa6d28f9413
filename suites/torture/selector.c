#include "suites/torture/selector.h"

#include "suites/common/tests.h"
#include "suites/torture/keywords.h"
#include "suites/torture/tcl.h"

#include <fnmatch.h>
#include <string.h>

typedef enum Truth { TRUTH_NO, TRUTH_YES, TRUTH_UNKNOWN } Truth;

typedef struct Selecting {
    Subject subject;
    Arena *arena;
    Error *error; // explains TRUTH_UNKNOWN
} Selecting;

static Truth selector_evaluate(const Selecting *selecting, const char *text, int depth);

static CompilerProbe selector_trial(const Selecting *selecting, const Keyword *keyword) {
    CompilerProbe probe = {TEST_LANGUAGE_C, TEST_GOAL_COMPILE, keyword->text, {0}};
    if (keyword->flag)
        VECTOR_PUSH(selecting->arena, &probe.flags, keyword->flag);
    if (keyword->kind == KEYWORD_CONSTANT) {
        probe.program = text_format(selecting->arena, "char holds[(%s) ? 1 : -1];", keyword->text);
    } else if (keyword->kind == KEYWORD_MACROS || keyword->kind == KEYWORD_STANDARD ||
               keyword->kind == KEYWORD_LEVEL) {
        probe.program = text_format(selecting->arena, "#if !(%s)\n#error no\n#endif\n", keyword->text);
        probe.language = selecting->subject.language;
    } else if (keyword->kind != KEYWORD_COMPILES) {
        probe.goal = keyword->kind == KEYWORD_LINKS ? TEST_GOAL_LINK : TEST_GOAL_RUN;
    }
    VECTOR_EACH (flag, &selecting->subject.flags)
        if ((keyword->kind == KEYWORD_STANDARD && tests_chooses_standard(*flag, probe.language)) ||
            (keyword->kind == KEYWORD_LEVEL && text_starts_with(*flag, "-O")))
            probe.flags = (TextList){flag, 1, 1};
    return probe;
}

// Three words with dashes could as well be a keyword, unless they have a wildcard or name a system.
static bool selector_is_triplet(const char *atom) {
    static const char SYSTEMS[] =
        "*-@(linux|gnu|none|elf|eabi|*bsd|darwin|solaris|aix|hpux|cygwin|mingw|vxworks|"
        "rtems|mmixware|amdhsa)*";
    return fnmatch("?*-?*-?*", atom, 0) == 0 &&
           (strpbrk(atom, "*?[") || fnmatch(SYSTEMS, atom, FNM_EXTMATCH) == 0);
}

static Truth selector_atom(const Selecting *selecting, const char *atom, int depth) {
    if (selector_is_triplet(atom))
        return fnmatch(atom, selecting->subject.prober->triplet, 0) == 0 ? TRUTH_YES : TRUTH_NO;
    Keyword keyword;
    if (!keyword_find(selecting->arena, atom, &keyword)) {
        error_set(selecting->error, "unknown effective target '%s'", atom);
        return TRUTH_UNKNOWN;
    }
    if (keyword.kind == KEYWORD_SELECTOR)
        return selector_evaluate(selecting, keyword.text, depth + 1);
    CompilerProbe probe = selector_trial(selecting, &keyword);
    return probe_succeeds(selecting->subject.prober, &probe) ? TRUTH_YES : TRUTH_NO;
}

// Combines every `step`th word: one that comes out as `decisive` settles the answer.
static Truth selector_combine(const Selecting *selecting, const char *const *words, size_t count, size_t step,
                              Truth decisive, int depth) {
    Truth result = decisive == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
    Error ignored;
    Selecting rest = *selecting;
    for (size_t i = 0; i < count && result != decisive; i += step) {
        Truth part = selector_evaluate(&rest, words[i], depth + 1);
        if (part == decisive || part == TRUTH_UNKNOWN)
            result = part;
        if (part == TRUTH_UNKNOWN)
            rest.error = &ignored;
    }
    return result;
}

static bool selector_is_operator(const char *word) {
    return text_equal(word, "!") || text_equal(word, "&&") || text_equal(word, "||");
}

// Whether the words are operands with `joint` between them, or side by side if that is NULL.
static bool selector_is_chain(const char *const *words, size_t count, const char *joint) {
    for (size_t i = 0; i < count; i++)
        if (joint && i % 2 ? !text_equal(words[i], joint) : selector_is_operator(words[i]))
            return false;
    return joint ? count % 2 : count > 0;
}

// Each word is a group of globs, all of which the test's flags must have.
static Truth selector_options(const Selecting *selecting, const char *const *groups, size_t count,
                              bool wanted) {
    TextList quoted = {0};
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(selecting->arena, &quoted, tcl_quote(selecting->arena, groups[i]));
    bool found;
    if (!selector_options_match(selecting->arena, &selecting->subject.flags,
                                text_join(selecting->arena, &quoted, " "), "", &found, selecting->error))
        return TRUTH_UNKNOWN;
    return found == wanted ? TRUTH_YES : TRUTH_NO;
}

static Truth selector_words(const Selecting *selecting, const char *const *words, size_t count, int depth) {
    if (count >= 2 && (text_equal(words[0], "any-opts") || text_equal(words[0], "no-opts")))
        return selector_options(selecting, words + 1, count - 1, text_equal(words[0], "any-opts"));
    if (count == 2 && text_equal(words[0], "!")) {
        Truth operand = selector_evaluate(selecting, words[1], depth + 1);
        return operand == TRUTH_UNKNOWN ? operand : operand == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
    }
    if (selector_is_chain(words, count, NULL))
        return selector_combine(selecting, words, count, 1, TRUTH_YES, depth);
    if (selector_is_chain(words, count, "||"))
        return selector_combine(selecting, words, count, 2, TRUTH_YES, depth);
    if (selector_is_chain(words, count, "&&"))
        return selector_combine(selecting, words, count, 2, TRUTH_NO, depth);
    error_set(selecting->error, "a selector is empty, or needs braces around each operand");
    return TRUTH_UNKNOWN;
}

static Truth selector_evaluate(const Selecting *selecting, const char *text, int depth) {
    if (depth > TCL_DEPTH_LIMIT) {
        error_set(selecting->error, "a selector nests more than %d deep", TCL_DEPTH_LIMIT);
        return TRUTH_UNKNOWN;
    }
    TextList words;
    if (!tcl_list(selecting->arena, text, &words, selecting->error))
        return TRUTH_UNKNOWN;
    if (words.count == 1 && text_equal(words.items[0], text))
        return selector_atom(selecting, text, depth);
    return selector_words(selecting, words.items, words.count, depth);
}

bool selector_holds(Subject subject, const char *selector, bool *holds, Error *error) {
    Truth truth = selector_evaluate(&(Selecting){subject, &subject.prober->scratch, error}, selector, 0);
    *holds = truth == TRUTH_YES;
    return truth != TRUTH_UNKNOWN;
}

bool selector_select(Subject subject, const char *clause, Selection *selection, Error *error) {
    Selecting selecting = {subject, &subject.prober->scratch, error};
    TextList words;
    if (!tcl_list(selecting.arena, clause, &words, error))
        return false;
    size_t xfail = 0;
    while (xfail < words.count && !text_equal(words.items[xfail], "xfail"))
        xfail++;
    if (words.count == 0 || (xfail > 0 && !text_equal(words.items[0], "target")))
        return error_set(error, "'%s' starts with neither target nor xfail",
                         text_trim(selecting.arena, clause));
    Truth applies = xfail > 0 ? selector_words(&selecting, words.items + 1, xfail - 1, 0) : TRUTH_YES;
    Truth fails = applies == TRUTH_YES && xfail < words.count
                      ? selector_words(&selecting, words.items + xfail + 1, words.count - xfail - 1, 0)
                      : TRUTH_NO;
    if (applies == TRUTH_UNKNOWN || fails == TRUTH_UNKNOWN)
        return false;
    *selection = (Selection){applies == TRUTH_YES, fails == TRUTH_YES};
    return true;
}

static bool selector_has_flag(const TextList *flags, const char *glob) {
    VECTOR_EACH (flag, flags)
        if (fnmatch(glob, *flag, 0) == 0)
            return true;
    return text_equal(glob, "*");
}

static bool selector_any_group(Arena *arena, const TextList *flags, const char *list, bool if_none,
                               bool *found, Error *error) {
    TextList groups, globs;
    if (!tcl_list(arena, list, &groups, error))
        return false;
    *found = groups.count == 0 && if_none;
    VECTOR_EACH (group, &groups) {
        if (!tcl_list(arena, *group, &globs, error))
            return false;
        bool all = globs.count > 0;
        VECTOR_EACH (glob, &globs)
            all &= selector_has_flag(flags, *glob);
        *found |= all;
    }
    return true;
}

bool selector_options_match(Arena *arena, const TextList *flags, const char *include, const char *exclude,
                            bool *matches, Error *error) {
    bool included, excluded;
    if (!selector_any_group(arena, flags, include, true, &included, error) ||
        !selector_any_group(arena, flags, exclude, false, &excluded, error))
        return false;
    *matches = included && !excluded;
    return true;
}
