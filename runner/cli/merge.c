// `tcrun merge`: the runs of other databases, and shards joined into whole runs.
#include "results/merge/merge.h"
#include "results/json.h"
#include "results/trend/trend.h"
#include "runner/cli/commands.h"
#include "runner/judge/sinks/summary.h"

static void cli_merge_print_json(const MergeOutcome *outcome) {
    json_t *runs = json_array(), *problems = json_array();
    VECTOR_EACH (merged, &outcome->runs) {
        json_t *run = record_json_run(&merged->run);
        json_object_set_new(run, "changed", json_boolean(merged->changed));
        json_object_set_new(run, "missing", record_json_text(merged->missing));
        json_array_append_new(runs, run);
    }
    VECTOR_EACH (problem, &outcome->problems)
        json_array_append_new(problems, record_json_text(*problem));
    record_json_print(json_pack("{so so}", "runs", runs, "problems", problems));
}

static void cli_merge_print(Context *context, const MergeOutcome *outcome) {
    size_t unchanged = 0;
    VECTOR_EACH (merged, &outcome->runs) {
        const RunRecord *run = &merged->run;
        unchanged += !merged->changed;
        if (merged->changed)
            console_print(&context->console, STYLE_PLAIN, "Merged %s: %s%s, %s",
                          summary_run_name(&context->arena, run),
                          summary_count(&context->arena, run->recorded, "result"),
                          run->shard || merged->missing
                              ? ""
                              : text_format(&context->arena, " of %u shards", run->shard_count),
                          run_status_name(run->status));
    }
    if (unchanged || (!outcome->runs.count && !outcome->problems.count))
        console_print(&context->console, STYLE_PLAIN, "Nothing new in %s",
                      summary_count(&context->arena, unchanged, "run"));
}

// A gap in an old run, which the files merely still hold, is no fault of this merge.
static void cli_merge_list_gaps(Arena *arena, MergeOutcome *outcome) {
    VECTOR_EACH (merged, &outcome->runs) {
        const RunRecord *run = &merged->run;
        if (merged != &VECTOR_LAST(&outcome->runs) && !(merged->joined && merged->changed))
            continue;
        if (run->problem && run->shard_count > 1)
            VECTOR_PUSH(arena, &outcome->problems,
                        text_format(arena, "%s: shard %u/%u did not start: %s", summary_run_name(arena, run),
                                    run->shard, run->shard_count, run->problem));
        else if (merged->missing)
            VECTOR_PUSH(
                arena, &outcome->problems,
                text_format(arena,
                            "%s: %s; merging it later completes the run. Shards join only if they have the"
                            " same revision, selection, matrix, flags and suite versions",
                            summary_run_name(arena, run), merged->missing));
        else if (merged->joined && run->recorded < run->planned)
            VECTOR_PUSH(
                arena, &outcome->problems,
                text_format(
                    arena,
                    "%s: a shard was cut short, and %zu of %zu results are missing; run it again and merge that",
                    summary_run_name(arena, run), run->planned - run->recorded, run->planned));
        else if (merged->joined && run->status != RUN_COMPLETE)
            VECTOR_PUSH(arena, &outcome->problems,
                        text_format(arena,
                                    "%s: a shard could not try one of its steps; 'tcrun show %lld' says why",
                                    summary_run_name(arena, run), (long long)run->id));
    }
}

static bool cli_merge(Context *context, const Settings *settings, const TextList *operands, int *status,
                      Error *error) {
    if (!operands->count)
        return error_set(error, "name the databases to merge, as in 'tcrun merge shard-1.db shard-2.db'");
    bool named = settings_origin(settings, "machine").layer == LAYER_COMMAND_LINE;
    MergeOutcome outcome;
    Store *store = store_open(settings->database, STORE_CREATE, error);
    bool merged = store && merge_files(store, &context->arena, operands, named ? settings->machine : NULL,
                                       &outcome, error);
    if (merged)
        trend_save_progress(store);
    store_close(store);
    if (!merged)
        return false;
    cli_merge_list_gaps(&context->arena, &outcome);
    if (settings->json)
        cli_merge_print_json(&outcome);
    else
        cli_merge_print(context, &outcome);
    VECTOR_EACH (notice, &outcome.notices)
        console_warning(&context->console, "%s", *notice);
    VECTOR_EACH (problem, &outcome.problems)
        console_error(&context->console, *problem);
    *status = severity_exit_status(outcome.problems.count ? SEVERITY_ERROR : SEVERITY_GOOD);
    return true;
}

const Subcommand SUBCOMMAND_MERGE = {
    .name = "merge",
    .use = FOR_MERGE,
    .operands = "DB... ",
    .summary = "add the runs of other databases, and join shards into whole runs",
    .description =
        "Writes into --db. Shards with the same revision, selection, matrix, flags and N become one run.\n"
        "Merging a file again changes nothing. Exits 2 if a shard or a file is missing, after merging\n"
        "the rest; the verdicts of the tests do not affect the status.",
    .examples = "  tcrun merge shard-*.db --db history.db --machine farm\n"
                "  tcrun merge board.db\n",
    .perform = cli_merge,
};
