// `tcrun prune`: pinning runs, and deleting old ones.
#include "results/prune.h"
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/judge/sinks/summary.h"

static bool cli_prune_find(Context *context, Store *store, const TextList *names, bool pinned,
                           RunRecordList *runs, Error *error) {
    VECTOR_EACH (name, names) {
        RunRecord run;
        if (!store_find_run(store, &context->arena, *name, &run, error))
            return false;
        run.pinned = pinned;
        VECTOR_PUSH(&context->arena, runs, run);
    }
    return true;
}

// A name that is wrong stops everything before any pin moves.
static bool cli_prune_pin(Context *context, const Settings *settings, Store *store, RunRecordList *runs,
                          Error *error) {
    if (!cli_prune_find(context, store, &settings->unpinned_runs, false, runs, error) ||
        !cli_prune_find(context, store, &settings->pinned_runs, true, runs, error))
        return false;
    VECTOR_EACH (run, runs) {
        if (!prune_set_pin(store, run->id, run->pinned, error))
            return false;
        console_print(&context->console, STYLE_PLAIN, "%s %s", run->pinned ? "Pinned" : "Unpinned",
                      summary_run_name(&context->arena, run));
    }
    return true;
}

static void cli_prune_print_json(const Settings *settings, const Pruning *pruning) {
    record_json_print(json_pack(
        "{sb so so sI sI}", "dry_run", settings->dry_run, "deleted", record_json_runs(&pruning->deleted),
        "spared", record_json_runs(&pruning->spared), "bytes_before", (json_int_t)pruning->bytes_before,
        "bytes_after", (json_int_t)pruning->bytes_after));
}

static void cli_prune_print(Context *context, const Settings *settings, const Pruning *pruning) {
    Arena *arena = &context->arena;
    Console *console = &context->console;
    bool dry_run = settings->dry_run;
    if (dry_run || settings->verbose)
        VECTOR_EACH (run, &pruning->deleted)
            console_print(console, STYLE_PLAIN, "  %s, started %s", summary_run_name(arena, run),
                          run->started);
    VECTOR_EACH (run, &pruning->spared)
        console_print(console, STYLE_DIM, "Keeping %s, which is pinned", summary_run_name(arena, run));
    const char *runs = summary_count(arena, pruning->deleted.count, "run");
    if (dry_run)
        console_print(console, STYLE_BOLD, "Would delete %s", runs);
    else
        console_print(console, STYLE_BOLD, "Deleted %s; the file went from %.2f MB to %.2f MB", runs,
                      (double)pruning->bytes_before / 1e6, (double)pruning->bytes_after / 1e6);
}

static bool cli_prune_store(Context *context, const Settings *settings, Store *store, bool expires,
                            Error *error) {
    PrunePolicy policy = {settings->kept_runs, settings->kept_days, settings->dry_run};
    RunRecordList pins = {0};
    Pruning pruning;
    if (!cli_prune_pin(context, settings, store, &pins, error) ||
        (expires && !prune_runs(store, &context->arena, policy, &pruning, error)))
        return false;
    if (settings->json && expires)
        cli_prune_print_json(settings, &pruning);
    else if (settings->json)
        record_json_print(json_pack("{so}", "runs", record_json_runs(&pins)));
    else if (expires)
        cli_prune_print(context, settings, &pruning);
    return true;
}

static bool cli_prune(Context *context, const Settings *settings, const TextList *operands, int *status,
                      Error *error) {
    *status = 0;
    bool pins = settings->pinned_runs.count || settings->unpinned_runs.count;
    bool by_age = settings_origin(settings, "older-than").layer != LAYER_DEFAULT;
    bool expires = by_age || settings_origin(settings, "keep").layer != LAYER_DEFAULT;
    if (operands->count || (!pins && !expires))
        return error_set(
            error, "say what to keep, as in 'tcrun prune --keep 100' or 'tcrun prune --older-than 365'");
    if (by_age && !settings->kept_days)
        return error_set(
            error, "--older-than: give at least one day; --keep 0 deletes every run that is not pinned");
    if (pins && settings->dry_run)
        return error_set(error, "--dry-run writes nothing, so it cannot pin or unpin; do that first");
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    bool pruned = store && cli_prune_store(context, settings, store, expires, error);
    store_close(store);
    return pruned;
}

const Subcommand SUBCOMMAND_PRUNE = {
    .name = "prune",
    .use = FOR_PRUNE,
    .operands = "",
    .summary = "delete old runs and shrink the database; pin the runs to keep",
    .description =
        "A run that is pinned or still going is never deleted. With both --keep and --older-than,\n"
        "a run goes only if both allow it.",
    .examples = "  tcrun prune --pin 120\n"
                "  tcrun prune --keep 100 --dry-run\n"
                "  tcrun prune --older-than 365\n",
    .perform = cli_prune,
};
