// The sink for CI. Work overlaps across steps, but a log has one open step at a time, so what belongs
// to a later step is held until its turn. Only so many logs are held for each, to bound the memory.
#include "buildbot/annotation.h"
#include "runner/judge/sinks/causes.h"
#include "runner/judge/sinks/comparison.h"
#include "runner/judge/sinks/sink.h"
#include "runner/judge/sinks/summary.h"
#include "support/visible.h"

enum { STEPS_LOG_COUNT_LIMIT = 50, STEPS_LOG_LINE_LIMIT = 200 };

typedef struct HeldResult {
    Verdict verdict;
    const char *text;
    const char *log_name, *log; // NULL if it gets no log
} HeldResult;

typedef struct HeldStep {
    Arena arena;
    VECTOR(HeldResult) results;
    size_t printed, logs;
} HeldStep;

typedef struct Steps {
    Console *console;
    const RunView *view;
    AnnotationWriter writer;
    HeldStep *held;
    size_t current;
} Steps;

// The commands, then the start and the end of the output.
static const char *steps_compose_log(Arena *arena, const StepRecord *step, const Result *result) {
    TextList lines = text_split(arena, visible_text(arena, result->log, "\t\n"), '\n'), kept = {0};
    for (size_t i = 0, half = STEPS_LOG_LINE_LIMIT / 2; i < lines.count; i++) {
        if (i < half || i + half >= lines.count)
            VECTOR_PUSH(arena, &kept, lines.items[i]);
        else if (i == half)
            VECTOR_PUSH(arena, &kept, "[lines left out; 'tcrun show' has more]");
    }
    return text_format(arena, "%s: %s\n%s\n%s\n\n%s", verdict_name(result->verdict),
                       summary_result_text(arena, step, result), result->notes ? result->notes : "",
                       visible_text(arena, result->commands, "\t\n"), text_join(arena, &kept, "\n"));
}

static Severity steps_severity(const Steps *steps, Verdict verdict) {
    return verdict_severity(verdict, steps->view->run.check_excludes);
}

static AnnotationStatus steps_status(Severity severity) {
    return severity == SEVERITY_GOOD      ? ANNOTATION_SUCCESS
           : severity == SEVERITY_WARNING ? ANNOTATION_WARNINGS
                                          : ANNOTATION_FAILURE;
}

static void steps_print_held(Steps *steps) {
    HeldStep *held = &steps->held[steps->current];
    for (; held->printed < held->results.count; held->printed++) {
        const HeldResult *result = &held->results.items[held->printed];
        console_print_tagged(steps->console, console_style_of(steps_severity(steps, result->verdict)),
                             verdict_name(result->verdict), ": %s", result->text);
        if (result->log)
            annotation_log(&steps->writer, result->log_name, bytes_of_text(result->log));
    }
}

static void steps_attach_causes(Steps *steps, Arena *arena, const StepRecord *step) {
    Causes causes = {.arena = arena};
    StepRecord copy = *step;
    if (!causes_read(&causes, steps->view->store, steps->view->run.id, &(StepRecordList){&copy, 1, 1},
                     &(Error){""}) ||
        causes.failures < 2)
        return;
    TextList lines = {0};
    VECTOR_EACH (cause, &causes.list)
        VECTOR_PUSH(arena, &lines, causes_line(arena, *cause));
    annotation_log(&steps->writer, "causes", bytes_of_text(text_join(arena, &lines, "\n")));
}

static void steps_attach_triage(Steps *steps, Arena *arena, const StepRecord *step) {
    RemarkList remarks;
    store_read_remarks(steps->view->store, arena, steps->view->run.id, step->id, &remarks, &(Error){""});
    VECTOR_EACH (remark, &remarks) {
        if (!text_equal(remark->topic, REMARK_TRIAGE))
            continue;
        const char *headline = text_split(arena, remark->text, '\n').items[0];
        const char *name = remark->test ? result_short_name(remark->test) : NULL;
        if (name)
            annotation_log(&steps->writer, text_format(arena, "triage_%s", name),
                           bytes_of_text(remark->text));
        annotation_step_text(&steps->writer, name ? text_format(arena, "%s: %s", name, headline) : headline);
    }
}

// The status comes last: some consumers lose one that follows its BUILD_STEP too closely.
static void steps_close_current(Steps *steps) {
    HeldStep *held = &steps->held[steps->current];
    const StepRecord *step = &steps->view->steps.items[steps->current];
    TextList unexpected = {0};
    VECTOR_EACH (result, &held->results)
        if (steps_severity(steps, result->verdict) != SEVERITY_GOOD)
            VECTOR_PUSH(&held->arena, &unexpected,
                        text_format(&held->arena, "%s: %s", verdict_name(result->verdict), result->text));
    if (unexpected.count)
        annotation_unexpected(&steps->writer, bytes_of_text(text_join(&held->arena, &unexpected, "\n")));
    steps_attach_causes(steps, &held->arena, step);
    if (!step->error)
        annotation_step_text(&steps->writer, tally_describe(&held->arena, &step->tally));
    const char *problem = step_record_problem(&held->arena, step);
    if (problem)
        annotation_step_text(&steps->writer, problem);
    const char *news =
        problem ? NULL : comparison_describe_step(steps->view->store, &held->arena, &steps->view->run, step);
    if (news)
        annotation_step_text(&steps->writer, news);
    steps_attach_triage(steps, &held->arena, step);
    annotation_raise_status(&steps->writer,
                            steps_status(step_record_severity(step, steps->view->run.check_excludes)));
    arena_release(&held->arena);
}

static void steps_catch_up(Steps *steps, bool ending) {
    const StepRecordList *records = &steps->view->steps;
    while (steps->current < records->count) {
        const StepRecord *step = &records->items[steps->current];
        steps_print_held(steps);
        if (!ending &&
            (tally_total(&step->tally) < step->planned || steps->view->awaits_triage[steps->current]))
            return;
        steps_close_current(steps);
        if (++steps->current < records->count)
            annotation_begin_step(&steps->writer, steps->view->step_names.items[steps->current]);
    }
}

static void steps_hold(Steps *steps, size_t index, const Result *result) {
    Arena scratch = {0};
    HeldStep *held = &steps->held[index];
    const StepRecord *step = &steps->view->steps.items[index];
    HeldResult kept = {result->verdict,
                       .text = text_copy(&held->arena, summary_result_text(&scratch, step, result))};
    bool deserves_log =
        steps_severity(steps, result->verdict) != SEVERITY_GOOD && result->verdict != VERDICT_XPASS;
    if (deserves_log && held->logs++ < STEPS_LOG_COUNT_LIMIT) {
        kept.log_name = text_copy(&held->arena, result_short_name(result->test));
        kept.log = text_copy(&held->arena, steps_compose_log(&scratch, step, result));
    }
    VECTOR_PUSH(&held->arena, &held->results, kept);
    arena_release(&scratch);
}

static void steps_result(void *self, size_t step, const Result *result) {
    Steps *steps = self;
    if (steps->console->verbose || steps_severity(steps, result->verdict) != SEVERITY_GOOD)
        steps_hold(steps, step, result);
    steps_catch_up(steps, false);
}

static void steps_resume(void *self) {
    steps_catch_up(self, false);
}

static void steps_finish_writer(Console *console, AnnotationWriter *writer) {
    Error error;
    if (!annotation_finish(writer, &error))
        console_warning(console, "%s", error.message);
}

static void steps_end(void *self) {
    Steps *steps = self;
    steps_catch_up(steps, true);
    steps_finish_writer(steps->console, &steps->writer);
}

Sink sink_for_steps(Arena *arena, Console *console, const RunView *view, const char *service) {
    Steps *steps = ARENA_NEW(arena, Steps);
    *steps = (Steps){console, view, annotation_writer(service, console->stream),
                     .held = ARENA_ARRAY(arena, HeldStep, view->steps.count)};
    annotation_begin_step(&steps->writer, view->step_names.items[0]);
    steps_catch_up(steps, false);
    return (Sink){steps, steps_result, steps_resume, steps_end};
}

void sink_annotate_failure(Console *console, const char *service, const char *message) {
    AnnotationWriter writer = annotation_writer(service, console->stream);
    annotation_begin_step(&writer, "tcrun error");
    annotation_step_text(&writer, message);
    annotation_raise_status(&writer, ANNOTATION_FAILURE);
    steps_finish_writer(console, &writer);
}
