#include "runner/tools/triage/hosted_script.h"

#include "support/command.h"

#include <fnmatch.h>
#include <string.h>

typedef enum FlagUse {
    FLAG_EVERYWHERE,
    FLAG_COMPILE_ONLY,
    FLAG_LINK_ONLY,
    FLAG_DROPPED,
    FLAG_REFUSED
} FlagUse;

// Other flags go to every compile and to the link. Those that only shape messages and dumps are dropped, as
// another compiler may not know them.
static const struct FlagRule {
    const char *patterns;
    FlagUse use;
    bool takes_next;
} FLAG_RULES[] = {
    {"-I -D -U -B -include -imacros -isystem -iquote -idirafter -isysroot --param -Xassembler -Xpreprocessor -Xclang -mllvm -target",
     FLAG_EVERYWHERE, true},
    {"-O -O[0-3gsz]", FLAG_COMPILE_ONLY, false}, // or LTO would optimise the neighbour at -O0
    {"-L -l -T -u -e -z -Xlinker", FLAG_LINK_ONLY, true},
    {"-L* -l* -T* -Wl,* -static* -rdynamic -pie -no-pie", FLAG_LINK_ONLY, false},
    {"-dumpbase -dumpdir", FLAG_DROPPED, true},
    {"-c -fdiagnostics-* -fno-diagnostics-* -fmessage-length=* -fdump-* -fopt-info* -save-temps* --save-temps",
     FLAG_DROPPED, false},
    {"-x* -S -E -r -shared -fprofile-use* -fauto-profile* -fbranch-probabilities -fmodule*", FLAG_REFUSED,
     false},
};

static const char SOURCE_PATTERNS[] = "*.[cCiSs] *.cc *.cpp *.cxx *.ii";

// One command of a driver.
typedef struct Build {
    TestLanguage language;
    const char *output;
    TextList inputs, compile_flags, link_flags;
} Build;

typedef VECTOR(Build) BuildList;

static bool hosted_script_matches(Arena *arena, const char *patterns, const char *word) {
    TextList each = text_split(arena, patterns, ' ');
    VECTOR_EACH (pattern, &each)
        if (fnmatch(*pattern, word, 0) == 0)
            return true;
    return false;
}

static size_t hosted_script_common_length(const TextList *words, size_t start, const TextList *part) {
    size_t length = 0;
    while (length < part->count && start + length < words->count &&
           text_equal(words->items[start + length], part->items[length]))
        length++;
    return length;
}

static void hosted_script_erase(TextList *words, size_t start, size_t count) {
    memmove(words->items + start, words->items + start + count,
            (words->count - start - count) * sizeof *words->items);
    words->count -= count;
}

static void hosted_script_remove(TextList *words, const TextList *part) {
    for (size_t start = 0; start < words->count; start++) {
        if (hosted_script_common_length(words, start, part) == part->count) {
            hosted_script_erase(words, start, part->count);
            return;
        }
    }
}

static bool hosted_script_take_flag(Arena *arena, const TextList *words, size_t *index, Build *build,
                                    Error *error) {
    struct FlagRule rule = {0};
    const char *flag = words->items[*index];
    for (size_t i = 0; i < COUNT_OF(FLAG_RULES) && !rule.patterns; i++)
        if (hosted_script_matches(arena, FLAG_RULES[i].patterns, flag))
            rule = FLAG_RULES[i];
    if (rule.use == FLAG_REFUSED)
        return error_set(error, "it is built with %s, which triage cannot carry over to other builds", flag);
    const char *value = rule.takes_next && *index + 1 < words->count ? words->items[++*index] : NULL;
    if (rule.use == FLAG_EVERYWHERE || rule.use == FLAG_COMPILE_ONLY)
        text_list_add(arena, &build->compile_flags, flag, value, NULL);
    if (rule.use == FLAG_EVERYWHERE || rule.use == FLAG_LINK_ONLY)
        text_list_add(arena, &build->link_flags, flag, value, NULL);
    return true;
}

static bool hosted_script_read_build(const HostedScript *script, TextList words, Build *build, Error *error) {
    bool is_c = hosted_script_common_length(&words, 0, &script->drivers[TEST_LANGUAGE_C]);
    *build = (Build){is_c ? TEST_LANGUAGE_C : TEST_LANGUAGE_CXX, .output = "a.out"};
    size_t length = hosted_script_common_length(&words, 0, &script->drivers[build->language]);
    if (!length)
        return error_set(error,
                         "it takes %s, and triage knows only one program, built by the C or C++ compiler",
                         path_name(words.items[0]));
    hosted_script_erase(&words, 0, length);
    hosted_script_remove(&words, &script->given_flags[build->language]);
    hosted_script_remove(&words, &script->given_link_flags);
    for (size_t i = 0; i < words.count; i++) {
        if (text_equal(words.items[i], "-o") && i + 1 < words.count)
            build->output = words.items[++i];
        else if (*words.items[i] != '-')
            VECTOR_PUSH(script->arena, &build->inputs, words.items[i]);
        else if (!hosted_script_take_flag(script->arena, &words, &i, build, error))
            return false;
    }
    return true;
}

static bool hosted_script_add_source(HostedScript *script, const Build *build, const char *path,
                                     Error *error) {
    if (*path != '/' || !hosted_script_matches(script->arena, SOURCE_PATTERNS, path))
        return error_set(error, "it is built from %s, which is no C or C++ source of the testsuite", path);
    VECTOR_PUSH(script->arena, &script->test.sources,
                (TestSource){path, build->language, .flags = build->compile_flags});
    return file_exists(path) || error_set(error, "its source %s is gone", path);
}

// Each command before the last must compile one source to an object that the last links.
static bool hosted_script_add_sources(HostedScript *script, const BuildList *builds, Error *error) {
    const Build *link = &VECTOR_LAST(builds);
    size_t used = 1;
    VECTOR_EACH (input, &link->inputs) {
        const Build *maker = link;
        for (const Build *build = builds->items; build < link; build++)
            if (build->inputs.count == 1 && text_equal(path_name(build->output), path_name(*input)))
                maker = build;
        used += maker != link;
        if (!hosted_script_add_source(script, maker, maker == link ? *input : maker->inputs.items[0], error))
            return false;
    }
    script->test.link_flags = link->link_flags;
    return (used == builds->count && link->inputs.count) ||
           error_set(error, "its commands build more than one program");
}

static bool hosted_script_add_run(HostedScript *script, TextList words, const char *program, Error *error) {
    size_t place = 0;
    while (place < words.count && !text_equal(path_name(words.items[place]), path_name(program)))
        place++;
    if (place != script->run_prefix.count || place == words.count)
        return error_set(error, "its last command does not simply run the program that it built");
    hosted_script_erase(&words, 0, place + 1);
    if (text_list_contains(&words, "<") || text_list_contains(&words, ">"))
        return error_set(error, "its program runs with a stream redirected");
    VECTOR_PUSH(script->arena, &script->test.runs, (TestRun){.arguments = words});
    return true;
}

static void hosted_script_export(HostedScript *script, const char *variable) {
    for (size_t i = script->variables.count; i--;)
        if (strncmp(script->variables.items[i], variable, strcspn(variable, "=") + 1) == 0)
            hosted_script_erase(&script->variables, i, 1);
    VECTOR_PUSH(script->arena, &script->variables, variable);
}

bool hosted_script_read(HostedScript *script, const char *commands, Error *error) {
    TextList lines = text_split(script->arena, commands, '\n'), last = {0};
    BuildList builds = {0};
    VECTOR_EACH (line, &lines) {
        TextList words = {0};
        if (!command_split(script->arena, *line, &words, error))
            return false;
        if (!words.count || **line == '#')
            continue;
        if (words.count == 2 && text_equal(words.items[0], "export")) {
            hosted_script_export(script, words.items[1]);
            continue;
        }
        if (last.count) {
            VECTOR_PUSH(script->arena, &builds, (Build){0});
            if (!hosted_script_read_build(script, last, &VECTOR_LAST(&builds), error))
                return false;
        }
        last = words;
    }
    if (!builds.count)
        return error_set(error, "its commands do not show how its program was built");
    return hosted_script_add_run(script, last, VECTOR_LAST(&builds).output, error) &&
           hosted_script_add_sources(script, &builds, error);
}
