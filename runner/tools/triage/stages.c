// What the stages of triage have in common.
#include "runner/tools/triage/stages.h"

#include "runner/toolchain/llvm.h"
#include "runner/toolchain/probe.h"
#include "suites/common/compiler_name.h"
#include "support/command.h"

#include <string.h>

void triage_progress(Triage *triage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (triage->request->shows_progress && !triage->experiments.halt)
        console_print(&triage->context->console, STYLE_DIM, "  %s",
                      text_format_list(triage->arena, format, arguments));
    va_end(arguments);
}

void triage_note(Triage *triage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    VECTOR_PUSH(triage->arena, &triage->finding->notes, text_format_list(triage->arena, format, arguments));
    va_end(arguments);
}

void triage_give_up(Triage *triage, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    triage->finding->obstacle = triage->experiments.halt ? triage->experiments.halt
                                                         : text_format_list(triage->arena, format, arguments);
    va_end(arguments);
}

void triage_explain(Triage *triage, BisectEnd end, const char *suspects, const Outcome *last) {
    if (end == BISECT_ALL_PASS)
        triage_give_up(triage, "a mixed build passes even with all the suspect %s", suspects);
    else if (end == BISECT_NONE_FAILS)
        triage_give_up(triage, "a mixed build fails even with none of the suspect %s", suspects);
    else if (end == BISECT_TOO_MANY)
        triage_give_up(triage, "the failure needs more than %d %s together", BISECT_CULPRIT_LIMIT, suspects);
    else
        triage_give_up(triage, "a mixed build could not be tried: %s",
                       finding_describe_result(triage->arena, &last->result));
}

void triage_report(Triage *triage, const char *label, const Result *result) {
    triage_progress(triage, "%s: %s", label, finding_describe_other(triage->arena, triage->finding, result));
}

Outcome triage_try(Triage *triage, Experiment experiment) {
    Finding *finding = triage->finding;
    Outcome outcome = experiment_try(&triage->experiments, experiment);
    triage_report(
        triage,
        text_format(triage->arena, "%s, try %zu", experiment.configuration->label, finding->tries + 1),
        &outcome.result);
    finding->tries += outcome_failed(&outcome) || outcome_passed(&outcome);
    finding->failed_tries += outcome_failed(&outcome);
    return outcome;
}

Outcome triage_repeat(Triage *triage, const Outcome *outcome) {
    Outcome again = triage_try(triage, experiment_repetition(outcome));
    triage->output_repeats &= triage_same_symptom(triage, &again);
    return again;
}

Answer triage_ask(Triage *triage, const char *label, Experiment experiment, Outcome *outcome) {
    *outcome = experiment_try(&triage->experiments, experiment);
    triage_report(triage, label, &outcome->result);
    return outcome_passed(outcome)        ? ANSWER_PASSES
           : outcome_ran_wrongly(outcome) ? ANSWER_FAILS
                                          : ANSWER_NONE;
}

Outcome triage_try_neighbour(Triage *triage, const char *label, Experiment experiment) {
    Phase phase = triage->bad.result.phase;
    TestGoal goal = phase >= PHASE_RUN    ? TEST_GOAL_RUN
                    : phase >= PHASE_LINK ? TEST_GOAL_LINK
                                          : TEST_GOAL_COMPILE;
    Outcome outcome = experiment_try_until(&triage->experiments, experiment, goal);
    triage_report(triage, label, &outcome.result);
    if (!triage->experiments.halt)
        VECTOR_PUSH(triage->arena, &triage->finding->neighbours, (Neighbour){label, outcome.result});
    return outcome;
}

bool triage_same_symptom(const Triage *triage, const Outcome *outcome) {
    const Outcome *bad = &triage->bad;
    if (!outcome_failed(outcome) || outcome->result.phase != bad->result.phase)
        return false;
    // A hang is cut off at no particular point, and perhaps by another limit.
    if (bad->result.verdict == VERDICT_TIMEOUT)
        return outcome->result.verdict == VERDICT_TIMEOUT;
    return text_equal(outcome->result.reason, bad->result.reason) &&
           (!triage->output_repeats || !bad->output.size ||
            (outcome->output.size == bad->output.size &&
             memcmp(outcome->output.data, bad->output.data, bad->output.size) == 0));
}

Test *triage_test_with_flags(Triage *triage, const Test *test, size_t source, ...) {
    Arena *arena = triage->arena;
    TextList flags = {0};
    va_list arguments;
    va_start(arguments, source);
    for (const char *flag; (flag = va_arg(arguments, const char *));)
        VECTOR_PUSH(arena, &flags, flag);
    va_end(arguments);
    Test *copy = arena_copy(arena, test, sizeof *test);
    copy->sources.items = arena_copy(arena, test->sources.items, test->sources.count * sizeof(TestSource));
    for (size_t i = 0; i < test->sources.count; i++) {
        TextList *own = &copy->sources.items[i].flags;
        *own = (TextList){0};
        text_list_append(arena, own, &test->sources.items[i].flags);
        if (source == SIZE_MAX || source == i)
            text_list_append(arena, own, &flags);
    }
    return copy;
}

TextList triage_compile_command(Triage *triage, const Configuration *configuration,
                                const TestSource *source) {
    const TextList *parts[] = {configuration_driver(configuration, source->language),
                               &configuration->front->flags, &configuration->settings->cflags,
                               &source->flags};
    TextList command = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_list_append(triage->arena, &command, parts[i]);
    if (configuration->back)
        VECTOR_PUSH(triage->arena, &command, "-emit-llvm");
    return command;
}

const char *triage_llvm_tool(Triage *triage, const char *name) {
    const char *llvm = llvm_in_use(triage->context, triage->request->configuration->settings);
    const char *path = llvm ? command_find(triage->arena, llvm_tool(triage->arena, llvm, name)) : NULL;
    return path ? path : command_find(triage->arena, name);
}

bool triage_compiles_with_clang(Triage *triage) {
    const TextList *driver = &triage->request->configuration->drivers[TEST_LANGUAGE_C];
    return compiler_family_of(probe_ask_tool(triage->context, driver, "--version")) == COMPILER_CLANG;
}

const Target *triage_host(const Triage *triage) {
    VECTOR_EACH (target, &triage->context->catalog.targets)
        if (target->native)
            return target;
    return NULL;
}
