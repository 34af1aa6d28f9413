// `tcrun bisect`: finds the recorded failure and its range, puts each revision's folder into the tools'
// options, and prints the answer.
#include "results/history.h"
#include "results/hosted.h"
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/config/compilers.h"
#include "runner/cli/triage.h"
#include "runner/judge/sinks/summary.h"
#include "runner/tools/bisect/bisection.h"
#include "runner/tools/triage/hosted_check.h"
#include "support/command.h"

#include <math.h>
#include <string.h>

// The options in which the mark stands for a revision's folder. Each fills a TextList.
static const char *const MARKED_OPTIONS[] = {"cc",         "cxx",       "llvm",   "fc",
                                             "translator", "run-under", "cflags", "ldflags"};

typedef struct BisectCommand {
    Context *context;
    TriageRequest picked;
    Settings repeat; // still with the marks
    Plan plan;       // of the revision in hand
} BisectCommand;

static bool bisect_has_mark(Arena *arena, const Settings *settings, const char *name) {
    const TextList *list = (const void *)((const char *)settings + option_find(name)->offset);
    return settings_origin(settings, name).layer == LAYER_COMMAND_LINE &&
           strstr(text_join(arena, list, " "), REVISION_MARK);
}

static bool bisect_check_options(Arena *arena, const Settings *settings, const TextList *operands,
                                 Error *error) {
    const RevisionSettings *given = &settings->revisions;
    if (!operands->count || operands->count > 2)
        return error_set(error, "name one test, as in 'tcrun bisect pr123.c' or 'tcrun bisect 12 pr123.c'");
    if (given->toolchains ? given->repository || given->build : !given->repository || !given->build)
        return error_set(error, "give either --repo DIR and --build CMD, or --toolchains DIR");
    if (settings->ccs.count > 1 || settings->llvms.count > 1)
        return error_set(error, "bisect follows one toolchain; give --cc and --llvm at most once");
    for (size_t i = 0; i < COUNT_OF(MARKED_OPTIONS); i++)
        if (bisect_has_mark(arena, settings, MARKED_OPTIONS[i]))
            return true;
    return error_set(error, "no tool comes from the revision; put {} for its folder in one, as in"
                            " --cc '{}/bin/cc' or --llvm '{}/bin'");
}

// Reading the options has made some paths absolute, with the mark taken for a folder in the working
// directory.
static TextList bisect_fill_words(Arena *arena, const TextList *words, const char *folder) {
    const char *absolute = path_absolute(arena, REVISION_MARK);
    TextList filled = {0};
    VECTOR_EACH (word, words)
        VECTOR_PUSH(
            arena, &filled,
            text_replace(arena, text_replace(arena, *word, absolute, REVISION_MARK), REVISION_MARK, folder));
    return filled;
}

static Settings *bisect_fill_settings(Arena *arena, const Settings *marked, const char *folder) {
    Settings *settings = settings_copy(arena, marked);
    for (size_t i = 0; i < COUNT_OF(MARKED_OPTIONS); i++) {
        const Option *option = option_find(MARKED_OPTIONS[i]);
        TextList *list = (void *)((char *)settings + option->offset);
        if (!bisect_has_mark(arena, marked, option->name))
            continue;
        bool is_quoted = option->type == OPTION_COMPILERS;
        TextList words = is_quoted ? compilers_command(arena, list->items[0]) : *list;
        words = bisect_fill_words(arena, &words, folder);
        *list = is_quoted ? text_list_of(arena, command_quote(arena, &words)) : words;
    }
    // The run's other compilers belong to its own C compiler, and would be the same at every revision.
    if (bisect_has_mark(arena, marked, "cc")) {
        if (settings_origin(marked, "cxx").layer != LAYER_COMMAND_LINE)
            settings->cxxs = (TextList){0};
        if (settings_origin(marked, "fc").layer != LAYER_COMMAND_LINE)
            settings->tools.fc = (TextList){0};
    }
    return settings;
}

static const TriageRequest *bisect_set_up(void *self, const char *folder, Error *error) {
    BisectCommand *command = self;
    Context *context = command->context;
    const Settings *settings = bisect_fill_settings(&context->arena, &command->repeat, folder);
    TriageRequest *request = arena_copy(&context->arena, &command->picked, sizeof *request);
    plan_release(&command->plan);
    command->plan = (Plan){.settings = &settings->plan};
    if (!triage_plan(context, settings, request, &command->plan, error))
        return NULL;
    if (!request->configuration->tool)
        return request;
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    bool adopted = store && hosted_check_adopt(context, store, request, error);
    store_close(store);
    return adopted ? request : NULL;
}

// A flaky test may have passed at the bad revision too, which says nothing about the range.
static RunRecordList bisect_runs_of_other_revisions(Arena *arena, const RunRecordList *runs,
                                                    const char *bad) {
    RunRecordList others = {0};
    VECTOR_EACH (run, runs)
        if (run->revision && !(bad && text_equal(run->revision, bad)))
            VECTOR_PUSH(arena, &others, *run);
    return others;
}

static bool bisect_recall_range(Store *store, const TriageRequest *picked, Revisions *revisions,
                                Error *error) {
    Arena *arena = &revisions->context->arena;
    RunRecord run;
    RunRecordList runs;
    if (!store_find_run(store, arena, text_format(arena, "%lld", (long long)picked->run_id), &run, error) ||
        !history_read_runs(store, arena, &runs, error))
        return false;
    runs = bisect_runs_of_other_revisions(arena, &runs, run.revision);
    TrackList tracks;
    LastPassList passes;
    if (!history_read_tracks(store, arena, &runs, &tracks, error) ||
        !history_find_passes(store, arena, &tracks, run.machine, picked->step, picked->recorded.test, &passes,
                             error))
        return false;
    revisions->known_bad = run.revision;
    revisions->known_good = passes.count ? passes.items[0].run->revision : NULL;
    return true;
}

// Rounded down, so that it never claims certainty.
static double bisect_confidence(const FirstBad *found) {
    return fmin(floor(found->confidence * 1e4), 1e4 - 1) / 1e4;
}

static void bisect_print_text(Context *context, const Bisector *bisector) {
    const Revisions *revisions = bisector->revisions;
    const FirstBad *found = &bisector->found;
    const Evidence *sample = &found->evidence[revisions->names.count - 1];
    Console *console = &context->console;
    if (found->bad == found->good + 1) {
        console_print(console, STYLE_BOLD, "First bad revision: %s",
                      revisions_describe(revisions, found->bad, true));
    } else {
        console_print(console, STYLE_WARNING, "Skipped revisions leave %zu candidates for the first bad one:",
                      found->bad - found->good);
        for (size_t i = found->good + 1; i <= found->bad; i++)
            console_print(console, STYLE_PLAIN, "  %s", revisions_describe(revisions, i, true));
    }
    if (!console->quiet)
        console_print(console, STYLE_PLAIN,
                      "The bad end failed %zu of %zu tries; confidence %.2f%%; %zu new build%s.",
                      sample->failures, sample->tries, 100 * bisect_confidence(found), revisions->builds,
                      revisions->builds == 1 ? "" : "s");
}

static json_t *bisect_json(Arena *arena, const Bisector *bisector) {
    const TextList *names = &bisector->revisions->names;
    const FirstBad *found = &bisector->found;
    const Evidence *sample = &found->evidence[names->count - 1];
    TextList candidates = {names->items + found->good + 1, found->bad - found->good, 0}, skipped = {0};
    for (size_t i = 0; i < names->count; i++)
        if (found->evidence[i].standing == STANDING_SKIPPED)
            VECTOR_PUSH(arena, &skipped, names->items[i]);
    json_t *object = json_object();
    record_json_set_text(object, "first_bad", candidates.count == 1 ? candidates.items[0] : NULL);
    record_json_set_count(object, "builds", bisector->revisions->builds);
    record_json_set_text(object, "last_good", names->items[found->good]);
    json_object_set_new(object, "candidates", record_json_texts(&candidates));
    json_object_set_new(object, "skipped", record_json_texts(&skipped));
    json_object_set_new(object, "failure_rate", json_real((double)sample->failures / (double)sample->tries));
    json_object_set_new(object, "confidence", json_real(bisect_confidence(found)));
    return object;
}

static bool bisect_and_print(BisectCommand *command, Revisions *revisions, bool as_json, int *status,
                             Error *error) {
    Context *context = command->context;
    const TriageRequest *picked = &command->picked;
    size_t count = revisions->names.count;
    if (!context->console.quiet)
        console_print(&context->console, STYLE_BOLD, "Bisection of %s\n%zu revisions, from %s to %s",
                      summary_result_text(&context->arena, picked->step, &picked->recorded), count,
                      revisions_describe(revisions, 0, false),
                      revisions_describe(revisions, count - 1, false));
    // A harness, a retry and a list of known failures each give reasons of their own.
    bool is_plain = picked->recorded.verdict == VERDICT_FAIL || picked->recorded.verdict == VERDICT_TIMEOUT;
    Bisector bisector = {revisions, picked->recorded, is_plain && !hosted_board(picked->step), command,
                         .set_up = bisect_set_up};
    if (!bisection_run(&bisector, error))
        return false;
    bisect_print_text(context, &bisector);
    if (as_json)
        record_json_print(bisect_json(&context->arena, &bisector));
    *status = severity_exit_status(bisector.found.bad == bisector.found.good + 1 ? SEVERITY_GOOD
                                                                                 : SEVERITY_FAILURE);
    return true;
}

static bool cli_bisect(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    if (!bisect_check_options(&context->arena, settings, operands, error))
        return false;
    BisectCommand command = {.context = context};
    Revisions revisions = {context, settings->revisions, .builds_afresh = settings->engine.no_cache};
    // The database must be closed while the guardian is forked.
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    bool picked =
        store &&
        triage_pick(context, settings, store, "bisect", operands, &command.picked, &command.repeat, error) &&
        bisect_recall_range(store, &command.picked, &revisions, error);
    store_close(store);
    if (!picked && command.picked.run_id && !command.picked.step)
        return error_set(error, "%s; bisect follows failures, and cannot follow a step in a metric",
                         error->message);
    command.repeat.engine.no_cache = true;
    if (!picked || !cli_start_work(context, &command.repeat, error))
        return false;
    triage_narrow_settings(&context->arena, &command.picked, &command.repeat);
    bool done = revisions_list(&revisions, error) &&
                bisect_and_print(&command, &revisions, settings->json, status, error);
    plan_release(&command.plan);
    return done;
}

const Subcommand SUBCOMMAND_BISECT = {
    .name = "bisect",
    .use = FOR_BISECT,
    .operands = "[RUN] TEST ",
    .summary = "find the first revision of a toolchain with which a test fails",
    .description =
        "Repeats a failure with the options of its run and the tools of other revisions. In --build and in the\n"
        "options of tools, {} stands for a revision's folder. Builds are kept, so the same command goes on after an\n"
        "interruption. Exits with 1 if revisions that cannot be tested leave more than one candidate.",
    .examples =
        "  tcrun bisect pr123.c --repo ~/tinycc --build './configure && make' --cc '{}/tcc -B{}'\n"
        "  tcrun bisect 12 Olden/bh --toolchains /opt/nightlies --llvm '{}/bin' --good r100 --bad r164\n",
    .perform = cli_bisect,
};
