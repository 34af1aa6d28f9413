#include "suites/torture/draft.h"

#include "suites/common/tests.h"
#include "suites/torture/tcl.h"

#include <fnmatch.h>

enum {
    FLAG_COMPILES = 1,
    FLAG_LINKS = 2,
    FLAG_PAIRED = 4,  // the next word belongs to it
    FLAG_TRUSTED = 8, // every compiler takes it, or a probe could not: it names the test's own files
};

// The first match decides.
static const struct {
    const char *glob;
    int traits;
} FLAG_KINDS[] = {
    {"-[DUI]", FLAG_COMPILES | FLAG_PAIRED | FLAG_TRUSTED},
    {"-[DUI]*", FLAG_COMPILES | FLAG_TRUSTED},
    {"-include", FLAG_COMPILES | FLAG_PAIRED | FLAG_TRUSTED},
    {"-imacros", FLAG_COMPILES | FLAG_PAIRED | FLAG_TRUSTED},
    {"-isystem", FLAG_COMPILES | FLAG_PAIRED | FLAG_TRUSTED},
    {"-iquote", FLAG_COMPILES | FLAG_PAIRED | FLAG_TRUSTED},
    {"-idirafter", FLAG_COMPILES | FLAG_PAIRED | FLAG_TRUSTED},
    {"-w", FLAG_COMPILES | FLAG_TRUSTED},
    {"--param", FLAG_COMPILES | FLAG_PAIRED},
    {"-x", FLAG_COMPILES | FLAG_PAIRED},
    {"-Xassembler", FLAG_COMPILES | FLAG_PAIRED},
    {"-Xpreprocessor", FLAG_COMPILES | FLAG_PAIRED},
    {"-Xlinker", FLAG_LINKS | FLAG_PAIRED},
    {"-[lLuz]", FLAG_LINKS | FLAG_PAIRED},
    {"-[lL]*", FLAG_LINKS},
    {"-Wl,*", FLAG_LINKS},
    {"-static*", FLAG_LINKS},
    {"-shared*", FLAG_LINKS},
    {"-pie", FLAG_LINKS},
    {"-no-pie", FLAG_LINKS},
    {"-rdynamic", FLAG_LINKS},
    // These also bring a library or a start file.
    {"-pthread", FLAG_COMPILES | FLAG_LINKS},
    {"-pg", FLAG_COMPILES | FLAG_LINKS},
    {"--coverage", FLAG_COMPILES | FLAG_LINKS},
    {"-Ofast", FLAG_COMPILES | FLAG_LINKS},
    {"-ffast-math", FLAG_COMPILES | FLAG_LINKS},
    {"-funsafe-math-optimizations", FLAG_COMPILES | FLAG_LINKS},
    {"-flto*", FLAG_COMPILES | FLAG_LINKS},
    {"-fopenmp", FLAG_COMPILES | FLAG_LINKS},
    {"-fgnu-tm", FLAG_COMPILES | FLAG_LINKS},
    {"-fprofile-arcs", FLAG_COMPILES | FLAG_LINKS},
    {"-fprofile-generate*", FLAG_COMPILES | FLAG_LINKS},
    {"-fsanitize=*", FLAG_COMPILES | FLAG_LINKS},
    {"-fsplit-stack", FLAG_COMPILES | FLAG_LINKS},
    {"-ftree-parallelize-loops=*", FLAG_COMPILES | FLAG_LINKS},
    {"-mpc[0-9]*", FLAG_COMPILES | FLAG_LINKS},
};

static TextList draft_own_flags(const Draft *draft) {
    TextList flags = {0};
    text_list_append(draft->arena, &flags, &draft->directory_flags);
    text_list_append(draft->arena, &flags, &draft->options);
    return flags;
}

Subject draft_subject(const Draft *draft) {
    Subject subject = {draft->prober, draft->language, {0}};
    TextList own = draft_own_flags(draft);
    text_list_append(draft->arena, &subject.flags, &draft->prober->toolchain->flags);
    text_list_append(draft->arena, &subject.flags, &own);
    return subject;
}

bool draft_words(const Draft *draft, const char *text, TextList *words, Error *error) {
    Tcl tcl = {.arena = draft->arena, .error = error};
    table_put(tcl.arena, &tcl.variables, "srcdir", (void *)draft->root);
    table_put(tcl.arena, &tcl.variables, "subdir", path_directory(tcl.arena, draft->test.name));
    return tcl_words(&tcl, text, words) && (words->count > 0 || error_set(error, "it has no arguments"));
}

bool draft_condition_holds(const Draft *draft, const TextList *condition, bool *holds, Error *error) {
    if (condition->count < 2 || condition->count > 4)
        return error_set(error, "a condition has 2 to 4 parts, not %zu", condition->count);
    Subject subject = draft_subject(draft);
    return selector_options_match(draft->arena, &subject.flags,
                                  condition->count > 2 ? condition->items[2] : "*",
                                  condition->count > 3 ? condition->items[3] : "", holds, error) &&
           (!*holds || selector_holds(subject, condition->items[1], holds, error));
}

bool draft_add_source(Draft *draft, const char *name, Error *error) {
    TestSource source = {.path = path_join(draft->arena, path_directory(draft->arena, draft->path), name)};
    if (!tests_language_of(name, &source.language))
        return error_set(error, "%s is neither C nor C++", name);
    // DejaGnu gives all sources to one driver, and the C++ driver takes .c files for C++.
    if (draft->language == TEST_LANGUAGE_CXX)
        source.language = TEST_LANGUAGE_CXX;
    if (!file_exists(source.path))
        tests_set_aside(draft->arena, &draft->test, TEST_BROKEN, "its source %s is missing", source.path);
    VECTOR_PUSH(draft->arena, &draft->test.sources, source);
    return true;
}

static int draft_flag_traits(const char *flag) {
    for (size_t i = 0; i < COUNT_OF(FLAG_KINDS); i++)
        if (fnmatch(FLAG_KINDS[i].glob, flag, 0) == 0)
            return FLAG_KINDS[i].traits;
    return FLAG_COMPILES;
}

// A flag may be valid only together with an earlier one, so one that fails alone is tried after those kept.
static bool draft_accepts(Draft *draft, const TextList *flag, int traits, const TextList *earlier) {
    bool links = (traits & FLAG_LINKS) && draft->test.goal <= TEST_GOAL_LINK;
    CompilerProbe probe = {draft->language, links ? TEST_GOAL_LINK : TEST_GOAL_COMPILE,
                           "int main(void) { return 0; }\n", *flag};
    if ((traits & FLAG_TRUSTED) || probe_succeeds(draft->prober, &probe))
        return true;
    probe.flags = (TextList){0};
    text_list_append(draft->arena, &probe.flags, earlier);
    text_list_append(draft->arena, &probe.flags, flag);
    return earlier->count > 0 && probe_succeeds(draft->prober, &probe);
}

void draft_try_flags(Draft *draft) {
    Arena *arena = draft->arena;
    Test *test = &draft->test;
    TextList wanted = draft_own_flags(draft), *kept = &draft->kept_flags;
    for (size_t next = 0; next < wanted.count;) {
        int traits = draft_flag_traits(wanted.items[next]);
        size_t count = (traits & FLAG_PAIRED) && next + 1 < wanted.count ? 2 : 1;
        TextList flag = {wanted.items + next, count, count};
        next += count;
        if (!draft_accepts(draft, &flag, traits, kept)) {
            draft->dropped = text_join(arena, &flag, " ");
            tests_note(arena, test, "dropped %s, which %s rejects", draft->dropped,
                       draft->prober->toolchain->compiler);
            continue;
        }
        if (traits & FLAG_COMPILES)
            text_list_append(arena, kept, &flag);
        if (traits & FLAG_LINKS)
            text_list_append(arena, &test->link_flags, &flag);
    }
    VECTOR_PUSH(arena, &test->link_flags, "-lm");
}

void draft_apply_flags(Draft *draft) {
    Arena *arena = draft->arena;
    Test *test = &draft->test;
    TextList wanted = draft_own_flags(draft), warnings = draft->warning_options;
    const TextList *old = text_list_contains(&wanted, "-fpermissive") ? &draft->dialect->permissive_flags
                                                                      : &draft->dialect->flags;
    // Under DejaGnu, a warning that the test does not expect fails it.
    if (!text_list_contains(&warnings, "-w") && !text_list_contains(&wanted, "-w"))
        tests_note(arena, test, "not checked: excess warnings");
    if (!tests_examines(test, TEST_SUBJECT_DIAGNOSTICS))
        warnings = text_split(arena, "-w", ' ');
    VECTOR_EACH (source, &test->sources) {
        text_list_append(arena, &source->flags, &warnings);
        text_list_append(arena, &source->flags, &draft->check_flags);
        if (source->language == TEST_LANGUAGE_C && old->count > 0) {
            text_list_append(arena, &source->flags, old);
            tests_note(arena, test, "old C allowed with %s", text_join(arena, old, " "));
        }
        text_list_append(arena, &source->flags, &draft->kept_flags);
    }
}
