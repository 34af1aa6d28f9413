// `tcrun accept`: gathers what the database knows of a run's tests, and rewrites a known-failures file.
#include "results/hosted.h"
#include "results/store.h"
#include "runner/cli/arguments.h"
#include "runner/judge/manifest.h"
#include "runner/plan/expectations.h"
#include "runner/tools/accept/amend.h"
#include "support/command.h"

#include <stdlib.h>
#include <string.h>

// One name of the run. The repeats of a hosted check count as that check.
typedef struct AcceptEntry {
    Verdict worst;
    const char *origin; // NULL unless it is hosted
    TextList repeats;
} AcceptEntry;

typedef struct Accept {
    Context *context;
    const Settings *settings;
    Arena *arena;
    Store *store;
    Selection selection;
    RunRecord run;
    Vocabulary vocabulary;
    const char *path;
    TextList names; // of the run's tests
    Table entries;  // by name
    Table origins;
    TextList hosted_names; // the files and parts in those
    AmendRequest request;
} Accept;

// An imported run may have a triple, a board or nothing known in a column, none of which a list could read.
static Attributes accept_attributes(const Accept *accept, const StepRecord *step) {
    Attributes attributes = attributes_of_step(accept->arena, step);
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++) {
        const char *word = attributes.values[kind];
        bool readable =
            word && (kind == ATTRIBUTE_COMPILER ? !text_equal(word, STEP_UNKNOWN) && !strpbrk(word, " \t,#")
                                                : vocabulary_has(&accept->vocabulary, kind, word));
        attributes.values[kind] = readable ? word : NULL;
    }
    return attributes;
}

static TextList accept_lists_of_run(const Accept *accept) {
    TextList words = {0}, lists = {0};
    Arguments arguments;
    Error ignored;
    if (!command_split(accept->arena, accept->run.command, &words, &ignored) ||
        !arguments_parse(accept->arena, &SUBCOMMAND_BOT, &words, &arguments, &ignored))
        return lists;
    VECTOR_EACH (argument, &arguments.options)
        if (text_equal(argument->option->name, "known-failures") && file_exists(argument->value))
            VECTOR_PUSH(accept->arena, &lists, argument->value);
    return lists;
}

static bool accept_choose_file(Accept *accept, Error *error) {
    TextList lists = accept_lists_of_run(accept);
    if (!lists.count || settings_origin(accept->settings, "known-failures").layer == LAYER_COMMAND_LINE)
        lists = accept->settings->plan.known_failures;
    if (lists.count != 1)
        return error_set(error, "name the one file to write, as in 'tcrun accept -x known-failures.txt'");
    accept->path = lists.items[0];
    return true;
}

// As a list sees it.
static Verdict accept_verdict(Verdict verdict, const char *reason) {
    return verdict == VERDICT_ERROR && hosted_is_unresolved(reason) ? VERDICT_FAIL : verdict;
}

// One copy serves all its checks.
static const char *accept_note_origin(Accept *accept, const char *origin) {
    Arena *arena = accept->arena;
    if (table_get(&accept->origins, origin))
        return table_get(&accept->origins, origin);
    char *copy = text_copy(arena, origin);
    const char *names[] = {hosted_part(arena, copy), hosted_file(copy)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!table_get(&accept->origins, names[i]))
            VECTOR_PUSH(arena, &accept->hosted_names, names[i]);
        table_put(arena, &accept->origins, names[i], (void *)names[i]);
    }
    table_put(arena, &accept->origins, copy, copy);
    return copy;
}

static void accept_note_result(void *self, const Result *result) {
    Accept *accept = self;
    Arena *arena = accept->arena;
    const char *name = result->origin ? hosted_name(arena, result) : result->test;
    AcceptEntry *entry = table_get(&accept->entries, name);
    if (!entry) {
        entry = ARENA_NEW(arena, AcceptEntry);
        VECTOR_PUSH(arena, &accept->names, text_copy(arena, name));
        table_put(arena, &accept->entries, VECTOR_LAST(&accept->names), entry);
    }
    if (name != result->test && !text_list_contains(&entry->repeats, result->test))
        VECTOR_PUSH(arena, &entry->repeats, text_copy(arena, result->test));
    Verdict verdict = accept_verdict(result->verdict, result->reason);
    bool is_worse = verdict_severity(verdict, false) > verdict_severity(entry->worst, false);
    entry->worst = is_worse ? verdict : entry->worst;
    if (result->origin && (is_worse || !entry->origin))
        entry->origin = accept_note_origin(accept, result->origin);
}

static int accept_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool accept_read_run(Accept *accept, const char *name, Error *error) {
    StepRecordList steps;
    if (!store_find_run(accept->store, accept->arena, name, &accept->run, error) ||
        !store_read_steps(accept->store, accept->arena, accept->run.id, &steps, error))
        return false;
    VECTOR_EACH (step, &steps) {
        ResultQuery query = {accept->run.id, step->id, .visit = accept_note_result, .self = accept};
        if (!store_visit_results(accept->store, &query, error))
            return false;
    }
    if (!accept->names.count)
        return error_set(error, "run %lld has no results", (long long)accept->run.id);
    qsort(accept->names.items, accept->names.count, sizeof *accept->names.items, accept_compare_names);
    accept->request.whole = accept->run.status == RUN_COMPLETE && !*accept->run.selection &&
                            accept->run.shard_count == 1 &&
                            !*selection_describe(accept->arena, &accept->settings->plan.selection);
    return true;
}

static bool accept_read_model(Accept *accept, Error *error) {
    accept->request.vocabulary = &accept->vocabulary;
    accept->request.model.reason = accept->settings->reason;
    const char *attributes = text_join(accept->arena, &accept->settings->attributes, ",");
    if (!known_failures_read_attributes(accept->arena, attributes, &accept->vocabulary,
                                        &accept->request.model, error))
        return error_set(error, "--attributes: %s", error->message);
    return !accept->request.model.expired ||
           error_set(error, "--attributes: expires=%s has passed", accept->request.model.expires);
}

// A check is named by its file, a space and more, and its file has a result too.
static const char *accept_file_of(const Accept *accept, const char *name) {
    for (const char *space = strchr(name, ' '); space; space = strchr(space + 1, ' ')) {
        const char *file = text_copy_range(accept->arena, name, (size_t)(space - name));
        const AcceptEntry *entry = table_get(&accept->entries, file);
        if (entry && !entry->origin)
            return file;
    }
    return name;
}

// Of a name and its repeats, the newest result in each configuration; and of those, one that did not pass.
static bool accept_read_newest(Accept *accept, const char *name, NewestResultList *results, Error *error) {
    const AcceptEntry *entry = table_get(&accept->entries, name);
    if (!store_read_newest_results(accept->store, accept->arena, accept->run.id, name, results, error))
        return false;
    VECTOR_EACH (repeat, &entry->repeats) {
        NewestResultList others;
        if (!store_read_newest_results(accept->store, accept->arena, accept->run.id, *repeat, &others, error))
            return false;
        VECTOR_EACH (other, &others)
            VECTOR_EACH (result, results)
                if (other->step.id == result->step.id && other->run_id == result->run_id &&
                    !verdict_failed(result->verdict) && other->verdict != VERDICT_UNSUPPORTED &&
                    (result->verdict != VERDICT_XFAIL || verdict_failed(other->verdict)))
                    *result = *other;
    }
    return true;
}

static bool accept_add_test(Accept *accept, SightedTest test, bool is_selected, Error *error) {
    NewestResultList results;
    if (!accept_read_newest(accept, test.name, &results, error))
        return false;
    VECTOR_EACH (newest, &results)
        VECTOR_PUSH(accept->arena, &test.sightings,
                    (Sighting){accept_attributes(accept, &newest->step),
                               accept_verdict(newest->verdict, newest->reason), newest->phase, newest->reason,
                               is_selected && newest->run_id == accept->run.id});
    VECTOR_PUSH(accept->arena, &accept->request.tests, test);
    return true;
}

static bool accept_gather(Accept *accept, const KnownFailureList *list, Error *error) {
    TextList files = {0};
    VECTOR_EACH (name, &accept->names)
        if (!((const AcceptEntry *)table_get(&accept->entries, *name))->origin &&
            accept_file_of(accept, *name) == *name)
            VECTOR_PUSH(accept->arena, &files, *name);
    KnownFailureIndex index = known_failures_index(accept->arena, list, &files),
                      hosted = known_failures_index_hosted(accept->arena, list, &accept->hosted_names);
    size_t selected = 0;
    VECTOR_EACH (name, &accept->names) {
        const AcceptEntry *entry = table_get(&accept->entries, *name);
        const char *file = entry->origin ? hosted_file(entry->origin) : accept_file_of(accept, *name);
        SightedTest test = {
            *name, !text_equal(file, *name),
            .lines = entry->origin ? known_failures_find_hosted(accept->arena, &hosted, entry->origin, *name)
                                   : known_failures_find(accept->arena, &index, file, *name)};
        if (!selection_keeps_check(&accept->selection, file, *name)) {
            // It changes nothing, but must keep its excuse if a line for its file is replaced.
            if (test.is_check && test.lines.count && !accept_add_test(accept, test, false, error))
                return false;
            continue;
        }
        selected++;
        Verdict worst = entry->worst;
        if (worst == VERDICT_ERROR)
            console_warning(&accept->context->console, "%s is an ERROR, which no list excuses", *name);
        else if (worst == VERDICT_XPASS && !test.lines.count)
            console_warning(&accept->context->console,
                            "%s is an XPASS because of another list, or its own directive", *name);
        if ((test.lines.count || worst != VERDICT_PASS) && !accept_add_test(accept, test, true, error))
            return false;
    }
    return selected || error_set(error, "%s selects none of the tests of run %lld",
                                 selection_describe(accept->arena, &accept->settings->plan.selection),
                                 (long long)accept->run.id);
}

static void accept_print(const Accept *accept, const TextList *lines, const Amendment *amendment) {
    Console *console = &accept->context->console;
    size_t added = 0, removed = 0;
    for (size_t i = 0; i <= lines->count; i++) {
        const LineEdit *edit = &amendment->edits[i < lines->count ? i + 1 : 0];
        if (i < lines->count && edit->removed)
            console_print(console, STYLE_GOOD, "- %s", lines->items[i]);
        VECTOR_EACH (line, &edit->added)
            console_print(console, STYLE_WARNING, "+ %s", *line);
        added += edit->added.count;
        removed += edit->removed;
    }
    VECTOR_EACH (warning, &amendment->warnings)
        console_warning(console, "%s", *warning);
    console_print(console, STYLE_BOLD, "%s, from run %lld: %zu added, %zu removed%s", accept->path,
                  (long long)accept->run.id, added, removed,
                  accept->settings->dry_run ? " (not written: --dry-run)" : "");
}

static bool accept_check_list(const Accept *accept, const TextList *lines, const KnownFailureList *list,
                              Error *error) {
    bool foreign = false;
    VECTOR_EACH (line, lines)
        foreign |= manifest_is_entry(*line) || manifest_is_heading(*line);
    VECTOR_EACH (line, list)
        foreign |= (*line)->included;
    return !foreign || error_set(error,
                                 "%s is written as GCC's manifests are, which accept does not rewrite; "
                                 "name another file with -x, and give the run both",
                                 accept->path);
}

static bool accept_rewrite(Accept *accept, Error *error) {
    Arena *arena = accept->arena;
    Bytes text = {"", 0};
    TextList lines = {0};
    KnownFailureList list = {0};
    if (file_exists(accept->path) &&
        (!known_failures_read(arena, accept->path, &accept->vocabulary, &list, error) ||
         !file_read(arena, accept->path, KNOWN_FAILURES_FILE_LIMIT, &text, error) ||
         !file_read_lines(arena, accept->path, KNOWN_FAILURES_FILE_LIMIT, &lines, error)))
        return false;
    if (!accept_check_list(accept, &lines, &list, error) || !accept_gather(accept, &list, error))
        return false;
    Amendment amendment = amend_list(arena, &accept->request, lines.count);
    const char *amended = amend_text(arena, text.data, &amendment);
    bool changed = !text_equal(amended, text.data) || !file_exists(accept->path);
    if (changed && !accept->settings->dry_run && !file_write(accept->path, amended, strlen(amended), error))
        return false;
    accept_print(accept, &lines, &amendment);
    return true;
}

static bool cli_accept(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    *status = 0;
    if (operands->count > 1)
        return error_set(error, "give one run; the file follows -x, and --filter chooses tests");
    Accept accept = {context, settings, &context->arena,
                     store_open(settings->database, STORE_EXISTING, error),
                     .vocabulary = expectations_vocabulary(context)};
    bool done = accept.store &&
                selection_read(accept.arena, &settings->plan.selection, &accept.selection, error) &&
                accept_read_run(&accept, operands->count ? operands->items[0] : "last", error) &&
                accept_choose_file(&accept, error) && accept_read_model(&accept, error) &&
                accept_rewrite(&accept, error);
    selection_release(&accept.selection);
    store_close(accept.store);
    return done;
}

const Subcommand SUBCOMMAND_ACCEPT = {
    .name = "accept",
    .use = FOR_ACCEPT,
    .operands = "[RUN] ",
    .summary = "write a run's failures into a known-failures file, and remove what passes now",
    .description =
        "Adds lines for the run's unexpected failures, each with its phase and the fewest attributes that\n"
        "set it apart from where the test passes. Comments and order stay. The file is that of -x, or else\n"
        "the one that the run was given.",
    .examples = "  tcrun accept -x known-failures.txt --reason 'bug 1234'\n"
                "  tcrun accept 12 --filter ieee/ --attributes clang-14,expires=2031-01-31 --dry-run\n",
    .perform = cli_accept,
};
