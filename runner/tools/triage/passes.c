// Wrong code from clang's optimiser. Under -opt-bisect-limit=N it runs only its first N optional passes, and
// lists them all: "BISECT: running pass (N) NAME on UNIT".
#include "runner/tools/triage/stages.h"

#include "support/visible.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// With INT_MAX itself, clang lists nothing.
enum { PASSES_ALL = INT_MAX - 1 };

static const char PASS_MARK[] = "running pass (";

typedef struct PassSearch {
    Triage *triage;
    Experiment mix; // with the source left to compile
    size_t source;
    Outcome last, passing, failing;
} PassSearch;

static const char *passes_flag(Arena *arena, size_t limit) {
    return text_format(arena, "-opt-bisect-limit=%zu", limit);
}

static Answer passes_ask(PassSearch *search, size_t limit) {
    Triage *triage = search->triage;
    Experiment experiment = search->mix;
    experiment.test = triage_test_with_flags(triage, experiment.test, search->source, "-mllvm",
                                             passes_flag(triage->arena, limit), NULL);
    const char *label =
        limit == PASSES_ALL ? "all passes" : text_format(triage->arena, "the first %zu passes", limit);
    Answer answer = triage_ask(triage, label, experiment, &search->last);
    *(answer == ANSWER_PASSES ? &search->passing : &search->failing) = search->last;
    return answer;
}

// A log keeps its end, and with it the last pass.
static size_t passes_count(const Outcome *outcome) {
    Bytes log = outcome->result.log;
    size_t count = 0;
    for (const char *at = log.data;
         (at = memmem(at, log.size - (size_t)(at - log.data), PASS_MARK, strlen(PASS_MARK))); at++)
        count = MAXIMUM(count, strtoull(at + strlen(PASS_MARK), NULL, 10));
    return count;
}

// The lines up to that of the pass. The whole list may run to many megabytes, so it is cut as it is printed.
static TextList passes_list(PassSearch *search, size_t number) {
    Triage *triage = search->triage;
    Arena *arena = triage->arena;
    const TestSource *source = &search->mix.test->sources.items[search->source];
    TextList command = {0};
    text_list_add(arena, &command, "sh", "-c",
                  text_format(arena,
                              "\"$@\" 2>&1 | grep -a '^BISECT: running pass' | head -n %zu | tail -n 2000",
                              number),
                  "sh", NULL);
    TextList compile = triage_compile_command(triage, search->mix.configuration, source);
    text_list_append(arena, &command, &compile);
    text_list_add(arena, &command, "-mllvm", passes_flag(arena, number), "-c", source->path, "-o", "listed",
                  NULL);
    const char *output =
        experiment_execute(&triage->experiments, &command, experiment_directory(&triage->experiments));
    return text_split(arena, text_trim(arena, output ? output : ""), '\n');
}

// A unit reads "NAME", "(NAME, NAME)", "function (NAME)", "loop ... in function NAME", or is a module. False
// for a loop that does not say where it is.
static bool passes_read_unit(Arena *arena, const char *line, TextList *functions) {
    static const char IN_FUNCTION[] = " in function ";
    const char *unit = strstr(line, " on "), *place = strstr(line, IN_FUNCTION);
    if (!unit)
        return false;
    unit = place ? place + strlen(IN_FUNCTION) : unit + strlen(" on ");
    if (text_starts_with(unit, "[module]") || text_starts_with(unit, "module ("))
        return true;
    unit += text_starts_with(unit, "function (") ? strlen("function ") : 0;
    if (*unit != '(' && (strchr(unit, ' ') || text_equal(unit, "loop")))
        return false;
    TextList names = text_split(
        arena, *unit == '(' ? text_copy_range(arena, unit + 1, strcspn(unit + 1, ")")) : unit, ',');
    VECTOR_EACH (name, &names)
        VECTOR_PUSH(arena, functions, text_trim(arena, *name));
    return true;
}

static void passes_name(PassSearch *search, size_t number) {
    Triage *triage = search->triage;
    Arena *arena = triage->arena;
    Culprits *culprits = &triage->finding->culprits;
    TextList lines = passes_list(search, number);
    const char *mark = text_format(arena, "%s%zu) ", PASS_MARK, number),
               *name = strstr(VECTOR_LAST(&lines), mark);
    const char *end = name ? strstr(name, " on ") : NULL;
    if (!end) {
        triage_give_up(triage, "clang did not name its pass number %zu", number);
        return;
    }
    name += strlen(mark);
    culprits->pass = visible_text(arena, (Bytes){name, end > name ? (size_t)(end - name) : 0}, "");
    culprits->pass_number = number;
    // The passes over a function's loops follow one over the function itself.
    for (size_t i = lines.count; i-- && !passes_read_unit(arena, lines.items[i], &culprits->functions);)
        continue;
    triage_note(triage, "the test passes with -mllvm -opt-bisect-limit=%zu on that file, and fails with %zu",
                number - 1, number);
    const Outcome *outcomes[] = {&search->passing, &search->failing};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Stages *stages = &outcomes[side]->stages;
        triage->exhibits[side] = (TextList){0};
        VECTOR_PUSH(arena, &triage->exhibits[side],
                    stages->module ? VECTOR_LAST(&stages->objects) : stages->compiled.items[search->source]);
    }
}

// `failing` is a limit that fails.
static void passes_bisect(PassSearch *search, size_t failing) {
    size_t passing = 0;
    Answer answer = passes_ask(search, 0);
    if (answer == ANSWER_FAILS) {
        search->triage->finding->layer = search->mix.configuration->back ? LAYER_FRONT_END : LAYER_COMPILER;
        search->triage->finding->is_inferred = true;
        triage_note(search->triage, "the test fails at this level even with every optional pass turned off");
        return;
    }
    while (answer != ANSWER_NONE && failing - passing > 1) {
        size_t middle = passing + (failing - passing) / 2;
        answer = passes_ask(search, middle);
        *(answer == ANSWER_PASSES ? &passing : &failing) = middle;
    }
    if (answer == ANSWER_NONE)
        triage_explain(search->triage, BISECT_UNANSWERED, "passes", &search->last);
    else
        passes_name(search, failing);
}

void passes_narrow(Triage *triage, const bool *files) {
    PassSearch search = {triage, .mix = files_mix(triage, files)};
    for (size_t i = 0; i < search.mix.test->sources.count; i++)
        search.source = files[i] ? i : search.source;
    search.mix.configuration = triage->request->configuration;
    search.mix.supplied.compiled.items[search.source] = NULL;
    Answer answer = passes_ask(&search, PASSES_ALL);
    if (answer != ANSWER_FAILS)
        triage_explain(triage, answer == ANSWER_NONE ? BISECT_UNANSWERED : BISECT_ALL_PASS, "passes",
                       &search.last);
    else if (!passes_count(&search.last))
        triage_give_up(triage, "clang lists no passes under -opt-bisect-limit");
    else
        passes_bisect(&search, passes_count(&search.last));
}
