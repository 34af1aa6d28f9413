// A tool that crashes or refuses: the file or function that it cannot take, and a small input that does as
// much.
#include "results/cause.h"
#include "runner/judge/judge.h"
#include "runner/toolchain/probe.h"
#include "runner/tools/triage/folder.h"
#include "runner/tools/triage/reproducer.h"
#include "support/clock.h"
#include "support/command.h"

#include <string.h>
#include <sys/stat.h>

enum { CRASH_CHECK_SECONDS = 60, CRASH_CONFIRM_SECONDS = 30 };

bool crash_is_evident(const Outcome *outcome) {
    static const char *const SIGNS[] = {"PLEASE submit a bug report", "internal compiler error"};
    Bytes output = outcome->last.output;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        if (memmem(output.data, output.size, SIGNS[i], strlen(SIGNS[i])))
            return true;
    return outcome->last.end != JOB_EXITED || outcome->last.code > 128;
}

// Both back ends say where they were: "in function 'f'", or "on function '@f'".
static const char *crash_named_function(Arena *arena, const char *output) {
    static const char MARK[] = "n function '";
    const char *name = strstr(output, MARK);
    if (!name)
        return NULL;
    name += strlen(MARK);
    name += strspn(name, "@\"");
    return text_copy_range(arena, name, strcspn(name, "\"'\n"));
}

// The name counts only if the function, cut out of its module, fails in the same way.
static void crash_confirm_function(Triage *triage, const char *name) {
    Arena *arena = triage->arena;
    const char *module = path_join(arena, experiment_directory(&triage->experiments), "function.bc");
    TextList command = {0};
    VECTOR_PUSH(arena, &command, triage_llvm_tool(triage, "llvm-extract"));
    text_list_add(arena, &command, text_format(arena, "--func=%s", name), triage->bad.stages.module, "-o",
                  module, NULL);
    if (!experiment_execute(&triage->experiments, &command, NULL))
        return;
    Experiment experiment = {triage->request->test, triage->request->configuration,
                             .supplied = {triage->bad.stages.compiled, .module = module}};
    Result alone = experiment_try_until(&triage->experiments, experiment, TEST_GOAL_COMPILE).result;
    triage_report(triage, text_format(arena, "%s alone", name), &alone);
    if (alone.phase == triage->bad.result.phase &&
        text_equal(cause_message(arena, alone.reason), cause_message(arena, triage->bad.result.reason)))
        VECTOR_PUSH(arena, &triage->finding->culprits.functions, name);
}

void crash_narrow(Triage *triage) {
    const Outcome *bad = &triage->bad;
    const char *function = crash_named_function(triage->arena, bad->last.output.data);
    if (bad->result.phase == PHASE_COMPILE)
        VECTOR_PUSH(triage->arena, &triage->finding->culprits.files,
                    triage->request->test->sources.items[bad->last_source].path);
    else if (bad->result.phase == PHASE_TRANSLATE && bad->stages.module && function)
        crash_confirm_function(triage, function);
    if (!triage->request->settings->reduce && (bad->result.phase == PHASE_COMPILE || bad->stages.module))
        triage_note(triage, "'tcrun triage --reduce' looks for a small input that fails in the same way");
}

// A script that succeeds if the commands, run in its working directory, fail as the tool did.
static const char *crash_write_check(Triage *triage, const char *directory, const char *commands) {
    Arena *arena = triage->arena;
    const JobResult *last = &triage->bad.last;
    const char *diagnostic = judge_diagnostic(arena, last->output),
               *path = path_join(arena, directory, "check.sh");
    const char *text = text_format(
        arena, "#!/bin/sh\nhere=$PWD\n(\n%s\n) >printed 2>&1\n[ $? -eq %d ]%s%s\n", commands,
        last->code + (last->end == JOB_SIGNALLED ? 128 : 0), diagnostic ? " && grep -aqF printed -e " : "",
        diagnostic ? command_quote_word(arena, cause_core(arena, diagnostic)) : "");
    Error error;
    return reproducer_write(path, text, &error) ? path : NULL;
}

typedef struct Reduction {
    const char *directory;
    const char *name;        // of the input there, which shrinks
    TextList reducer, check; // commands; the first word of the reducer is NULL if it is missing
    const char *package;
} Reduction;

// llvm-reduce offers its candidates as text, which the translator does not read.
static bool crash_prepare_module(Triage *triage, Reduction *reduction) {
    Arena *arena = triage->arena;
    const char *assembler = triage_llvm_tool(triage, "llvm-as");
    Experiment experiment = {triage->request->test, triage->request->configuration,
                             .supplied = reproducer_from_module(triage, "candidate.bc")};
    const char *commands = text_format(
        arena, "%s \"$1\" -o candidate.bc 2>/dev/null &&\n%s",
        command_quote_word(arena, assembler ? assembler : "llvm-as"),
        reproducer_commands(triage, experiment,
                            triage->bad.result.phase < PHASE_LINK ? TEST_GOAL_COMPILE : TEST_GOAL_LINK));
    const char *check = crash_write_check(triage, reduction->directory, commands);
    TextList disassemble = {0};
    VECTOR_PUSH(arena, &disassemble, triage_llvm_tool(triage, "llvm-dis"));
    text_list_add(arena, &disassemble, triage->bad.stages.module, "-o", "reduced.ll", NULL);
    reduction->name = "reduced.ll";
    reduction->package = "llvm-reduce";
    VECTOR_PUSH(arena, &reduction->reducer, triage_llvm_tool(triage, "llvm-reduce"));
    text_list_add(arena, &reduction->reducer, "--test", check, "--in-place", reduction->name, NULL);
    text_list_add(arena, &reduction->check, check, reduction->name, NULL);
    return check && experiment_execute(&triage->experiments, &disassemble, reduction->directory);
}

static bool crash_prepare_source(Triage *triage, Reduction *reduction) {
    Arena *arena = triage->arena;
    TestSource source = triage->request->test->sources.items[triage->bad.last_source];
    const char *extension, *preprocessed = folder_preprocess(triage, triage->bad.last_source, &extension);
    reduction->name = text_format(arena, "reduced.%s", extension);
    reduction->package = "C-Vise";
    TextList compile = triage_compile_command(triage, triage->request->configuration, &source);
    text_list_add(arena, &compile, triage->request->configuration->writes_assembly ? "-S" : "-c",
                  reduction->name, "-o", "compiled", NULL);
    const char *check = crash_write_check(triage, reduction->directory, command_quote(arena, &compile));
    VECTOR_PUSH(arena, &reduction->reducer, command_find(arena, "cvise"));
    text_list_add(arena, &reduction->reducer, "--tidy", "--n",
                  text_format(arena, "%zu", triage->context->site->concurrency), "--timeout",
                  text_format(arena, "%d", CRASH_CHECK_SECONDS), check, reduction->name, NULL);
    text_list_add(arena, &reduction->check, check, NULL);
    Error error;
    return check && file_copy(preprocessed, path_join(arena, reduction->directory, reduction->name), &error);
}

static size_t crash_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

// Both reducers keep their best so far in the file, so what the budget cuts short is still of use.
static void crash_run_reducer(Triage *triage, const Reduction *reduction) {
    Arena *arena = triage->arena;
    const char *path = path_join(arena, reduction->directory, reduction->name);
    size_t before = crash_size(path);
    triage_progress(triage, "reducing %zu bytes with %s", before, reduction->package);
    SuiteCommandResult result;
    Error error;
    // C-Vise changes directory, so the usual TMPDIR=. would lose it its files.
    TextList command = {0};
    text_list_add(arena, &command, "env",
                  text_format(arena, "TMPDIR=%s", experiment_directory(&triage->experiments)), NULL);
    text_list_append(arena, &command, &reduction->reducer);
    bool ended = probe_execute(triage->context, &command, reduction->directory,
                               experiment_time_left(&triage->experiments), &result, &error);
    bool finished = ended && !result.status;
    triage->experiments.deadline = clock_seconds() + CRASH_CONFIRM_SECONDS;
    if (ended &&
        file_write(folder_claim(triage, "reducer.log"), result.output, strlen(result.output), &error) &&
        !finished)
        triage_note(triage, "%s ended with status %d; see reducer.log", reduction->package, result.status);
    if (crash_size(path) >= before ||
        !experiment_execute(&triage->experiments, &reduction->check, reduction->directory)) {
        triage_note(triage, "could not reduce: %s found no smaller input that fails in the same way%s",
                    reduction->package, ended ? "" : " in the time that it had");
        return;
    }
    const char *kept = folder_claim(triage, reduction->name);
    if (!file_copy(path, kept, &error)) {
        triage_note(triage, "could not reduce: %s", error.message);
        return;
    }
    triage->finding->reduced = kept;
    triage_note(triage, "%s cut the input from %zu bytes to %zu%s", reduction->package, before,
                crash_size(path), finished ? "" : ", and did not finish");
}

void crash_reduce(Triage *triage) {
    const Outcome *bad = &triage->bad;
    bool from_source = bad->result.phase == PHASE_COMPILE;
    if (bad->result.phase >= PHASE_INSPECT || bad->last.end > JOB_SIGNALLED ||
        (!from_source && (!bad->stages.module || triage->request->configuration->needs_reference))) {
        triage_note(triage,
                    "could not reduce: --reduce needs a tool that crashes on one input, or refuses it");
        return;
    }
    Reduction reduction = {.directory = experiment_directory(&triage->experiments)};
    bool prepared = (from_source ? crash_prepare_source : crash_prepare_module)(triage, &reduction);
    if (!reduction.reducer.items[0])
        triage_note(triage, "could not reduce: %s is not installed", reduction.package);
    else if (!prepared || !experiment_execute(&triage->experiments, &reduction.check, reduction.directory))
        triage_note(triage, "could not reduce: %s",
                    triage->experiments.halt ? triage->experiments.halt
                                             : "a copy of the input does not fail in the same way");
    else
        crash_run_reducer(triage, &reduction);
}
