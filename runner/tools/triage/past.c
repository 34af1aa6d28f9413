// Finds the runs in which a failing test passed, and tells them apart by their tools.
#include "runner/tools/triage/past.h"

#include "results/history.h"

static bool past_lacks_tool(const ToolRecordList *tools, const ToolRecordList *wanted,
                            const TextList *roles) {
    VECTOR_EACH (tool, wanted) {
        const ToolRecord *other = step_record_tool(&(StepRecord){.tools = *tools}, tool->role);
        // Another suite of a run may have needed llc as a reference.
        bool matters =
            roles->count ? text_list_contains(roles, tool->role) : !text_equal(tool->role, "reference");
        if (matters &&
            !(other && text_equal(tool->command, other->command) &&
              text_equal(tool->version, other->version) && text_equal(tool->digest, other->digest)))
            return true;
    }
    return false;
}

bool past_tools_differ(Arena *arena, const ToolRecordList *a, const ToolRecordList *b, const char *roles) {
    TextList names = roles ? text_split(arena, roles, ',') : (TextList){0};
    return past_lacks_tool(a, b, &names) || past_lacks_tool(b, a, &names);
}

// A run that was deleted meanwhile leaves the step as it is.
static bool past_read_step(Store *store, Arena *arena, int64_t run_id, StepRecord *step, Error *error) {
    StepRecordList steps;
    if (!store_read_steps(store, arena, run_id, &steps, error))
        return false;
    VECTOR_EACH (other, &steps)
        if (other->id == step->id)
            *step = *other;
    return true;
}

static bool past_find_passes(Store *store, Arena *arena, const TriageRequest *request, LastPassList *passes,
                             Error *error) {
    RunRecord run;
    RunRecordList runs;
    TrackList tracks;
    return store_find_run(store, arena, text_format(arena, "%lld", (long long)request->run_id), &run,
                          error) &&
           history_read_runs(store, arena, &runs, error) &&
           history_read_tracks(store, arena, &runs, &tracks, error) &&
           history_find_passes(store, arena, &tracks, run.machine, request->step, request->recorded.test,
                               passes, error);
}

static bool past_read_last_good(Store *store, Arena *arena, const TriageRequest *request, Past *past,
                                Error *error) {
    LastPassList passes;
    if (!past_find_passes(store, arena, request, &passes, error))
        return false;
    VECTOR_EACH (pass, &passes) {
        StepRecord step = pass->track->step;
        RemarkList remarks;
        if (!past_read_step(store, arena, pass->run->id, &step, error) ||
            !store_read_remarks(store, arena, pass->run->id, step.id, &remarks, error))
            return false;
        if (step.id != request->step->id ||
            past_tools_differ(arena, &step.tools, &request->step->tools, NULL)) {
            past->last_good = (LastGood){*pass->run, step, NULL};
            past->options = remarks_find(&remarks, NULL, REMARK_OPTIONS);
            break;
        }
        past->same_tools_run = past->same_tools_run ? past->same_tools_run : pass->run->id;
    }
    return true;
}

bool past_read(Store *store, Arena *arena, const TriageRequest *request, Past *past, Error *error) {
    *past = (Past){0};
    RunRecordList runs;
    if (!past_read_last_good(store, arena, request, past, error) ||
        !history_find_same_program(store, arena, request->run_id, request->step->id, request->recorded.test,
                                   &runs, error))
        return false;
    for (size_t i = 0; i < runs.count && !past->same_program_run; i++) {
        StepRecord step = {.id = request->step->id};
        if (!past_read_step(store, arena, runs.items[i].id, &step, error))
            return false;
        if (!past_tools_differ(arena, &step.tools, &request->step->tools,
                               "emulator,run wrapper,loader,C library"))
            past->same_program_run = runs.items[i].id;
    }
    return true;
}
