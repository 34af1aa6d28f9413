// A tool that crashes or refuses: the file or function that it cannot take, and a small input that does as
// much.
#include "results/cause.h"
#include "runner/execute/clock.h"
#include "runner/judge/judge.h"
#include "runner/triage/folder.h"
#include "runner/triage/reproducer.h"
#include "suites/common/tests.h"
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
static void crash_confirm_function(Inquiry *inquiry, const char *name) {
    Arena *arena = inquiry->arena;
    const char *module = path_join(arena, lab_directory(&inquiry->lab), "function.bc");
    TextList command = {0};
    VECTOR_PUSH(arena, &command, variant_llvm_tool(inquiry->context, "llvm-extract"));
    tests_append(arena, &command, text_format(arena, "--func=%s", name), inquiry->bad.stages.module, "-o",
                 module, NULL);
    if (!lab_execute(&inquiry->lab, &command, NULL))
        return;
    Experiment experiment = {inquiry->request->test,
                             inquiry->request->configuration,
                             {inquiry->bad.stages.compiled, .module = module}};
    Result alone = lab_try_until(&inquiry->lab, experiment, TEST_GOAL_COMPILE).result;
    inquiry_report(inquiry, text_format(arena, "%s alone", name), &alone);
    if (alone.phase == inquiry->bad.result.phase &&
        text_equal(cause_message(arena, alone.reason), cause_message(arena, inquiry->bad.result.reason)))
        VECTOR_PUSH(arena, &inquiry->finding->culprits.functions, name);
}

void crash_narrow(Inquiry *inquiry) {
    const Outcome *bad = &inquiry->bad;
    const char *function = crash_named_function(inquiry->arena, bad->last.output.data);
    if (bad->result.phase == PHASE_COMPILE)
        VECTOR_PUSH(inquiry->arena, &inquiry->finding->culprits.files,
                    inquiry->request->test->sources.items[bad->last_source].path);
    else if (bad->result.phase == PHASE_TRANSLATE && bad->stages.module && function)
        crash_confirm_function(inquiry, function);
    if (!inquiry->context->settings.reduce && (bad->result.phase == PHASE_COMPILE || bad->stages.module))
        inquiry_note(inquiry, "'tcrun triage --reduce' looks for a small input that fails in the same way");
}

// A script that succeeds if the commands, run in its working directory, fail as the tool did.
static const char *crash_write_check(Inquiry *inquiry, const char *directory, const char *commands) {
    Arena *arena = inquiry->arena;
    const JobResult *last = &inquiry->bad.last;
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
static bool crash_prepare_module(Inquiry *inquiry, Reduction *reduction) {
    Arena *arena = inquiry->arena;
    const char *assembler = variant_llvm_tool(inquiry->context, "llvm-as");
    Experiment experiment = {inquiry->request->test, inquiry->request->configuration,
                             reproducer_from_module(inquiry, "candidate.bc")};
    const char *commands = text_format(
        arena, "%s \"$1\" -o candidate.bc 2>/dev/null &&\n%s",
        command_quote_word(arena, assembler ? assembler : "llvm-as"),
        reproducer_commands(inquiry, experiment,
                            inquiry->bad.result.phase < PHASE_LINK ? TEST_GOAL_COMPILE : TEST_GOAL_LINK));
    const char *check = crash_write_check(inquiry, reduction->directory, commands);
    TextList disassemble = {0};
    VECTOR_PUSH(arena, &disassemble, variant_llvm_tool(inquiry->context, "llvm-dis"));
    tests_append(arena, &disassemble, inquiry->bad.stages.module, "-o", "reduced.ll", NULL);
    reduction->name = "reduced.ll";
    reduction->package = "llvm-reduce";
    VECTOR_PUSH(arena, &reduction->reducer, variant_llvm_tool(inquiry->context, "llvm-reduce"));
    tests_append(arena, &reduction->reducer, "--test", check, "--in-place", reduction->name, NULL);
    tests_append(arena, &reduction->check, check, reduction->name, NULL);
    return check && lab_execute(&inquiry->lab, &disassemble, reduction->directory);
}

static bool crash_prepare_source(Inquiry *inquiry, Reduction *reduction) {
    Arena *arena = inquiry->arena;
    TestSource source = inquiry->request->test->sources.items[inquiry->bad.last_source];
    const char *extension, *preprocessed = folder_preprocess(inquiry, inquiry->bad.last_source, &extension);
    reduction->name = text_format(arena, "reduced.%s", extension);
    reduction->package = "C-Vise";
    TextList compile = inquiry_compile_command(inquiry, inquiry->request->configuration, &source);
    tests_append(arena, &compile, inquiry->request->configuration->writes_assembly ? "-S" : "-c",
                 reduction->name, "-o", "compiled", NULL);
    const char *check = crash_write_check(inquiry, reduction->directory, command_quote(arena, &compile));
    VECTOR_PUSH(arena, &reduction->reducer, command_find(arena, "cvise"));
    tests_append(arena, &reduction->reducer, "--tidy", "--n",
                 text_format(arena, "%zu", inquiry->context->guardian.group_count), "--timeout",
                 text_format(arena, "%d", CRASH_CHECK_SECONDS), check, reduction->name, NULL);
    tests_append(arena, &reduction->check, check, NULL);
    Error error;
    return check && file_copy(preprocessed, path_join(arena, reduction->directory, reduction->name), &error);
}

static size_t crash_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

// Both reducers keep their best so far in the file, so what the budget cuts short is still of use.
static void crash_run_reducer(Inquiry *inquiry, const Reduction *reduction) {
    Arena *arena = inquiry->arena;
    const char *path = path_join(arena, reduction->directory, reduction->name);
    size_t before = crash_size(path);
    inquiry_progress(inquiry, "reducing %zu bytes with %s", before, reduction->package);
    SuiteCommandResult result;
    Error error;
    // C-Vise changes directory, so the usual TMPDIR=. would lose it its files.
    TextList command = {0};
    tests_append(arena, &command, "env", text_format(arena, "TMPDIR=%s", lab_directory(&inquiry->lab)), NULL);
    text_list_append(arena, &command, &reduction->reducer);
    bool ended = context_execute(inquiry->context, &command, reduction->directory,
                                 lab_time_left(&inquiry->lab), &result, &error);
    bool finished = ended && !result.status;
    inquiry->lab.deadline = clock_seconds() + CRASH_CONFIRM_SECONDS;
    if (ended &&
        file_write(folder_claim(inquiry, "reducer.log"), result.output, strlen(result.output), &error) &&
        !finished)
        inquiry_note(inquiry, "%s ended with status %d; see reducer.log", reduction->package, result.status);
    if (crash_size(path) >= before || !lab_execute(&inquiry->lab, &reduction->check, reduction->directory)) {
        inquiry_note(inquiry, "could not reduce: %s found no smaller input that fails in the same way%s",
                     reduction->package, ended ? "" : " in the time that it had");
        return;
    }
    const char *kept = folder_claim(inquiry, reduction->name);
    if (!file_copy(path, kept, &error)) {
        inquiry_note(inquiry, "could not reduce: %s", error.message);
        return;
    }
    inquiry->finding->reduced = kept;
    inquiry_note(inquiry, "%s cut the input from %zu bytes to %zu%s", reduction->package, before,
                 crash_size(path), finished ? "" : ", and did not finish");
}

void crash_reduce(Inquiry *inquiry) {
    const Outcome *bad = &inquiry->bad;
    bool from_source = bad->result.phase == PHASE_COMPILE;
    if (bad->result.phase >= PHASE_INSPECT || bad->last.end > JOB_SIGNALLED ||
        (!from_source && (!bad->stages.module || inquiry->request->configuration->is_compared))) {
        inquiry_note(inquiry,
                     "could not reduce: --reduce needs a tool that crashes on one input, or refuses it");
        return;
    }
    Reduction reduction = {.directory = lab_directory(&inquiry->lab)};
    bool prepared = (from_source ? crash_prepare_source : crash_prepare_module)(inquiry, &reduction);
    if (!reduction.reducer.items[0])
        inquiry_note(inquiry, "could not reduce: %s is not installed", reduction.package);
    else if (!prepared || !lab_execute(&inquiry->lab, &reduction.check, reduction.directory))
        inquiry_note(inquiry, "could not reduce: %s",
                     inquiry->lab.halt ? inquiry->lab.halt
                                       : "a copy of the input does not fail in the same way");
    else
        crash_run_reducer(inquiry, &reduction);
}
