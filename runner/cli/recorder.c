// A night that left no run would let the night before speak for it.
#include "runner/cli/recorder.h"

#include <limits.h>
#include <unistd.h>

// Runners that share a database hold its lock for much less than the grace, so an interruption loses nothing
// to them.
enum { RECORDER_GRACE_SECONDS = 2, RECORDER_NOTICE_SECONDS = 60 };

// The notices also keep a Buildbot from taking the silence for a hang.
static bool recorder_persists(void *self, double seconds) {
    Recorder *recorder = self;
    Context *context = recorder->context;
    if (seconds < RECORDER_GRACE_SECONDS) {
        recorder->next_notice = RECORDER_GRACE_SECONDS;
        return true;
    }
    if (!context_may_continue(context, &(Error){""}))
        return false;
    if (seconds >= recorder->next_notice) {
        console_warning(&context->console, "waiting for another program to unlock %s", recorder->path);
        recorder->next_notice += RECORDER_NOTICE_SECONDS;
    }
    return true;
}

bool recorder_open(Recorder *recorder, StoreMode mode, Error *error) {
    if (!recorder->store)
        recorder->store =
            store_open_waiting(recorder->path, mode, (StoreWaiter){recorder, recorder_persists}, error);
    return recorder->store;
}

RunRecord recorder_describe(const Recorder *recorder) {
    Arena *arena = &recorder->context->arena;
    const Settings *settings = recorder->settings;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    Selection selection;
    selection_read(arena, &(SelectionSettings){.shard = settings->plan.selection.shard}, &selection,
                   &(Error){""});
    return (RunRecord){
        .revision = settings->revision,
        .machine = settings->machine ? settings->machine : text_copy(arena, host),
        .command = settings->command_line,
        .selection = context_hide(recorder->context, selection_describe(arena, &settings->plan.selection)),
        .shard = selection.shard,
        .shard_count = selection.shard_count,
        .check_excludes = settings->run.check_excludes};
}

// A mistake in the options is reported later, as are the matrix's notices.
static bool recorder_options_are_sound(const Recorder *recorder, const Plan *plan) {
    Matrix matrix = plan ? plan->matrix : (Matrix){0};
    matrix.notices = matrix.left_out = (TextList){0};
    Selection selection;
    Error ignored;
    bool sound = selection_read(&recorder->context->arena, &recorder->settings->plan.selection, &selection,
                                &ignored) &&
                 (!plan || axes_check(recorder->context, recorder->settings, &matrix, &ignored));
    selection_release(&selection);
    return sound;
}

static bool recorder_write_announcement(Recorder *recorder, Error *error) {
    return recorder_open(recorder, STORE_CREATE, error) &&
           store_announce_run(recorder->store, &recorder->run, error);
}

// Where there is no history to mislead, a `run` that is refused makes no database.
bool recorder_announce(Recorder *recorder, const Plan *plan, Error *error) {
    if (recorder->settings->plan.list || recorder->settings->bisect ||
        !recorder_options_are_sound(recorder, plan))
        return true;
    recorder->run = recorder_describe(recorder);
    return !(recorder->is_nightly || file_exists(recorder->path)) ||
           recorder_write_announcement(recorder, error);
}

// A filter that selects nothing is a mistake in the options too, though it takes the set-up to find that out.
static bool recorder_blames_options(const Recorder *recorder, const Error *failure) {
    return !recorder->is_nightly && (text_starts_with(failure->message, "nothing to run: --") ||
                                     text_starts_with(failure->message, "--failed: "));
}

void recorder_note_failure(Recorder *recorder, const Error *failure) {
    Context *context = recorder->context;
    Error cause = *failure, ignored;
    bool is_interrupted = !context_may_continue(context, &cause);
    // A nightly.ini that cannot be read ends the night before it is announced.
    if (recorder->is_nightly && recorder->store && !recorder->run.machine &&
        !text_starts_with(cause.message, "--"))
        recorder_announce(recorder, NULL, &ignored);
    if (is_interrupted && recorder->run.machine && !recorder->store)
        recorder_write_announcement(recorder, &ignored);
    if (recorder->store)
        store_abandon_run(recorder->store,
                          recorder_blames_options(recorder, &cause) ? NULL
                                                                    : context_hide(context, cause.message),
                          is_interrupted ? 128 + engine_interruption(context->engine)
                                         : severity_exit_status(SEVERITY_ERROR),
                          &ignored);
}

void recorder_close(Recorder *recorder) {
    const char *path = recorder->path;
    if (recorder->store && !store_flush(recorder->store))
        console_warning(&recorder->context->console,
                        "part of this run is only in %s-wal, as another program is in the middle of reading"
                        " or the disk is full; a copy of %s alone would lack it",
                        path, path);
    store_close(recorder->store);
    recorder->store = NULL;
}
