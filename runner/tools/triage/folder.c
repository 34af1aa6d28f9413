// Gathers what someone without tcrun or the suite needs to see the failure.
#include "runner/tools/triage/folder.h"

#include "runner/tools/triage/reproducer.h"
#include "support/command.h"
#include "support/tree.h"
#include "support/version.h"
#include "support/visible.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FOLDER_NAME_LIMIT = 200, FOLDER_GRACE_SECONDS = 30, FOLDER_CANNOT_TELL = 125 };

// Lists all that triage wrote, so that the next may replace that and nothing else.
static const char MANIFEST[] = ".tcrun-triage";

// How reproduce.sh ends while the failure is there.
#define FOLDER_BUILD_FAILED "FAIL: it does not build"
#define FOLDER_RUN_FAILED "FAIL: it runs wrongly"

// The first failure sticks.
typedef struct Folder {
    Triage *triage;
    Arena *arena;
    size_t input_count;
    bool failed;
    Error *error;
} Folder;

static char *folder_plain_name(Arena *arena, const char *text) {
    size_t length = strlen(text);
    char *name = text_copy(arena, text + (length > FOLDER_NAME_LIMIT ? length - FOLDER_NAME_LIMIT : 0));
    for (char *next = name; *next; next++)
        if (!isalnum((unsigned char)*next) && !strchr("._", *next))
            *next = '-';
    return name;
}

const char *folder_choose(Context *context, const TriageRequest *request, Error *error) {
    Arena *arena = &context->arena;
    const char *name =
        text_format(arena, "%s-%s", request->recorded.test, step_record_configuration(arena, request->step));
    const char *path =
        request->folder
            ? request->folder
            : text_format(arena, "%s/triage/%lld/%s", path_directory(arena, request->settings->database),
                          (long long)request->run_id, folder_plain_name(arena, name));
    TextList files = {0};
    if (!file_exists(path) || file_exists(path_join(arena, path, MANIFEST)) ||
        (file_is_directory(path) && tree_list(arena, path, "", TREE_TOP, &files, error) && !files.count))
        return path;
    error_set(error, "%s holds files that triage did not write; name another folder with -o", path);
    return NULL;
}

const char *folder_claim(Triage *triage, const char *name) {
    Arena *arena = triage->arena;
    const char *path = path_join(arena, triage->finding->folder, name);
    FILE *manifest = fopen(path_join(arena, triage->finding->folder, MANIFEST), "ae");
    if (manifest) {
        fprintf(manifest, "%s\n", name);
        fclose(manifest);
    }
    file_make_directories(path_directory(arena, path), &(Error){""});
    unlink(path);
    return path;
}

static void folder_clear(Arena *arena, const char *path) {
    TextList names = {0};
    file_read_lines(arena, path_join(arena, path, MANIFEST), SIZE_MAX, &names, &(Error){""});
    VECTOR_PUSH(arena, &names, MANIFEST);
    VECTOR_EACH (name, &names)
        if (**name && **name != '/' && !strstr(*name, "../"))
            unlink(path_join(arena, path, *name));
}

static void folder_write(Folder *folder, const char *name, Bytes contents) {
    contents = secrets_mask(folder->arena, &folder->triage->context->console.secrets, contents);
    folder->failed = folder->failed || !file_write(folder_claim(folder->triage, name), contents.data,
                                                   contents.size, folder->error);
}

// Returns what reproduce.sh calls the copy.
static const char *folder_copy(Folder *folder, const char *from, const char *name) {
    folder->failed = folder->failed || !file_copy(from, folder_claim(folder->triage, name), folder->error);
    return reproducer_path(folder->arena, name);
}

static const char *folder_numbered(Folder *folder, const char *directory, size_t number, const char *path) {
    return text_format(folder->arena, "%s/%zu-%s", directory, number,
                       folder_plain_name(folder->arena, path_name(path)));
}

static const char *folder_copy_input(Folder *folder, const char *path) {
    return path && *path == '/' && !text_starts_with(path, "/dev/") && file_exists(path)
               ? folder_copy(folder, path, folder_numbered(folder, "inputs", ++folder->input_count, path))
               : path;
}

const char *folder_preprocess(Triage *triage, size_t index, const char **extension) {
    const Configuration *configuration = triage->request->configuration;
    const TestSource *source = &triage->request->test->sources.items[index];
    const char *directory = experiment_directory(&triage->experiments);
    TextList command = triage_compile_command(triage, configuration, source);
    text_list_add(triage->arena, &command, "-E", source->path, "-o", "preprocessed", NULL);
    const char *path = path_join(triage->arena, directory, "preprocessed");
    bool done = experiment_execute(&triage->experiments, &command, directory) && file_exists(path);
    *extension = source->language == TEST_LANGUAGE_CXX ? (done ? "ii" : "cpp") : (done ? "i" : "c");
    return done ? path : source->path;
}

// A fault at the back end or beyond needs only the bitcode. Any other needs sources that stand alone.
static bool folder_starts_from_module(const Triage *triage) {
    return triage->bad.stages.module &&
           (triage->finding->layer >= LAYER_BACK_END || triage->functions.count) &&
           !triage->request->configuration->needs_reference;
}

static void folder_add_program(Folder *folder, Test *test, Stages *supplied) {
    Triage *triage = folder->triage;
    const char *module = triage->bad.stages.module;
    bool from_module = folder_starts_from_module(triage);
    if (module)
        module = folder_copy(folder, module, "program.bc");
    if (from_module)
        *supplied = reproducer_from_module(triage, module);
    for (size_t i = 0; i < test->sources.count; i++) {
        TestSource *source = &test->sources.items[i];
        const char *name = folder_numbered(folder, "sources", i + 1, source->path), *extension;
        const char *preprocessed = from_module ? source->path : folder_preprocess(triage, i, &extension);
        bool is_original = preprocessed == source->path;
        source->path = folder_copy(folder, source->path, name);
        if (!is_original)
            source->path =
                folder_copy(folder, preprocessed, text_format(folder->arena, "%s.%s", name, extension));
    }
}

// The failure, in terms of the folder's own files.
static Experiment folder_add_inputs(Folder *folder) {
    Triage *triage = folder->triage;
    Arena *arena = folder->arena;
    Test *test = triage_test_with_flags(triage, triage->request->test, SIZE_MAX, NULL);
    Configuration *configuration = arena_copy(arena, triage->request->configuration, sizeof *configuration);
    Experiment experiment = {test, .configuration = configuration};
    folder_add_program(folder, test, &experiment.supplied);
    configuration->platform.runtime = folder_copy_input(folder, configuration->platform.runtime);
    test->files.items = arena_copy(arena, test->files.items, test->files.count * sizeof(TestFile));
    test->runs.items = arena_copy(arena, test->runs.items, test->runs.count * sizeof(TestRun));
    VECTOR_EACH (file, &test->files)
        file->target = folder_copy_input(folder, file->target);
    VECTOR_EACH (run, &test->runs)
        run->input = folder_copy_input(folder, run->input);
    configuration->platform.run_prefix = (TextList){0};
    double seconds =
        triage->experiments.timeout_seconds * (test->timeout_factor > 0 ? test->timeout_factor : 1);
    text_list_add(arena, &configuration->platform.run_prefix, "timeout",
                  text_format(arena, "%.0f", ceil(seconds)), NULL);
    text_list_append(arena, &configuration->platform.run_prefix,
                     &triage->request->configuration->platform.run_prefix);
    return experiment;
}

// The run passes if it does what the passing neighbour did; without one, if it no longer does what it did.
static const char *folder_judgement(Folder *folder, const Test *test) {
    const Triage *triage = folder->triage;
    Arena *arena = folder->arena;
    const Outcome *known = triage->has_good ? &triage->good : &triage->bad;
    const char *check = text_format(arena, "[ $status -eq %d ]", triage->has_good ? known->last.code : 0);
    if (triage->bad.result.phase != PHASE_VERIFY || !known->output.data)
        return check;
    const TestRun *run = test->runs.count ? &VECTOR_LAST(&test->runs) : &(TestRun){0};
    const char *printed = run->output ? text_format(arena, "\"$(find . -name %s)\"",
                                                    command_quote_word(arena, path_name(run->output)))
                                      : "printed";
    folder_write(folder, triage->has_good ? "good.out" : "bad.out", known->output);
    if (triage->has_good)
        return text_format(arena, "%s && cmp \"$here/good.out\" %s", check, printed);
    return text_format(arena, "{ [ $status -ne %d ] || ! cmp -s \"$here/bad.out\" %s; } && %s",
                       known->last.code, printed, check);
}

static void folder_add_script(Folder *folder) {
    static const char START[] =
        "#!/bin/sh\n"
        "# Repeats the failure that summary.txt describes. Exits with 1 while it is there, with 0 once\n"
        "# it is gone, and with 125 if it cannot tell.\n"
        "here=$(cd \"$(dirname \"$0\")\" && pwd) && work=$(mktemp -d) && cd \"$work\" || exit 125\n"
        "work=$PWD\n"
        "trap 'rm -rf \"$work\"' EXIT\n"
        "export LC_ALL=C TZ=UTC\n";
    Triage *triage = folder->triage;
    Arena *arena = folder->arena;
    Experiment experiment = folder_add_inputs(folder);
    bool ran = outcome_ran_wrongly(&triage->bad);
    const char *build =
        experiment.test->sources.count ? reproducer_commands(triage, experiment, TEST_GOAL_LINK) : "";
    const char *run = reproducer_commands(triage, experiment, TEST_GOAL_RUN) + strlen(build);
    const TextList *variables = &triage->request->variables;
    const char *exports =
        variables->count ? text_format(arena, "export %s\n", command_quote(arena, variables)) : "";
    const char *text =
        text_format(arena, "%s%s\n%s || { echo '%s'; exit %d; }\n", START, exports, *build ? build : "true",
                    ran ? "SKIP: it does not build, so it cannot be run" : FOLDER_BUILD_FAILED,
                    ran ? FOLDER_CANNOT_TELL : 1);
    if (*run)
        text =
            text_format(arena,
                        "%s\n{\n%s\n} >printed%s\nstatus=$?\ncat printed\n%s || { echo \"" FOLDER_RUN_FAILED
                        ", and ends with status $status\"; exit 1; }\n",
                        text, run + strspn(run, " &\n"), experiment.test->merge_output ? " 2>&1" : "",
                        folder_judgement(folder, experiment.test));
    folder->failed =
        folder->failed || !reproducer_write(folder_claim(triage, "reproduce.sh"),
                                            text_format(arena, "%secho PASS\n", text), folder->error);
}

// Preprocessing a source, or moving it, can hide a fault. The bitcode is the very input that failed.
static void folder_check_script(Triage *triage) {
    Arena *arena = triage->arena;
    if (folder_starts_from_module(triage) || triage->finding->steadiness != STEADINESS_STEADY)
        return;
    TextList command = {0};
    text_list_add(arena, &command, "sh", "-c", "sh \"$0\" 2>/dev/null | tail -n 1",
                  path_absolute(arena, path_join(arena, triage->finding->folder, "reproduce.sh")), NULL);
    const char *ending =
        experiment_execute(&triage->experiments, &command, experiment_directory(&triage->experiments));
    if (ending &&
        !strstr(ending, triage->bad.result.phase >= PHASE_RUN ? FOLDER_RUN_FAILED : FOLDER_BUILD_FAILED))
        triage_note(triage,
                    "reproduce.sh does not fail in the same way; 'tcrun show' has the run's own commands");
}

static const char *folder_disassemble(Triage *triage, const char *object, const TextList *functions) {
    Arena *arena = triage->arena;
    TextList command = {0};
    VECTOR_PUSH(arena, &command, triage_llvm_tool(triage, "llvm-objdump"));
    text_list_add(arena, &command, "-dr", path_name(object), NULL);
    if (functions->count)
        VECTOR_PUSH(arena, &command,
                    text_format(arena, "--disassemble-symbols=%s", text_join(arena, functions, ",")));
    const char *text = experiment_execute(&triage->experiments, &command, path_directory(arena, object));
    // A function that has been inlined has no symbol of its own.
    return text && functions->count && !strstr(text, ">:\n")
               ? folder_disassemble(triage, object, &(TextList){0})
               : text;
}

static void folder_add_assembly(Folder *folder, Side side, const char *name) {
    Triage *triage = folder->triage;
    TextList parts = {0};
    VECTOR_EACH (object, &triage->exhibits[side]) {
        const char *text = folder_disassemble(triage, *object, &triage->finding->culprits.functions);
        folder_copy(
            folder, *object,
            folder_numbered(folder, name, (size_t)(object - triage->exhibits[side].items) + 1, *object));
        if (text)
            VECTOR_PUSH(folder->arena, &parts, text);
    }
    if (parts.count)
        folder_write(folder, text_format(folder->arena, "%s.s", name),
                     bytes_of_text(text_join(folder->arena, &parts, "")));
    else if (triage->exhibits[side].count)
        triage_note(triage, "there is no %s.s, as llvm-objdump is missing or failed", name);
}

static const char *folder_versions(Arena *arena, const char *title, const Configuration *configuration) {
    const char *text = text_format(arena, "%s: %s\n", title, configuration->label);
    VECTOR_EACH (tool, &configuration->tools)
        text = text_format(arena, "%s  %s: %s%s%s%s%s\n", text, tool->role, tool->command,
                           *tool->version ? "\n    " : "", tool->version,
                           *tool->digest ? "\n    digest " : "", tool->digest);
    return text;
}

bool folder_fill(Triage *triage, const char *path, Error *error) {
    Arena *arena = triage->arena;
    Folder folder = {triage, arena, .error = error};
    if (!file_make_directories(path, error))
        return false;
    folder_clear(arena, path);
    triage->finding->folder = path;
    // What was learnt is worth keeping, even when the budget is spent.
    Experiments searching = triage->experiments;
    triage->experiments.halt = NULL;
    triage->experiments.deadline += MAXIMUM(FOLDER_GRACE_SECONDS - experiment_time_left(&searching), 0);
    folder_add_script(&folder);
    folder_add_assembly(&folder, SIDE_TRUSTED, "good");
    folder_add_assembly(&folder, SIDE_SUSPECT, "bad");
    folder_check_script(triage);
    triage->experiments = searching;
    folder_write(&folder, "failure.log", triage->bad.result.log);
    if (triage->sanitizer_log)
        folder_write(&folder, "sanitizers.log", bytes_of_text(triage->sanitizer_log));
    folder_write(&folder, "versions.txt",
                 bytes_of_text(
                     text_format(arena, "tcrun " TCRUN_VERSION "\n%s%s",
                                 folder_versions(arena, "Fails", triage->request->configuration),
                                 triage->has_good
                                     ? folder_versions(arena, "Passes", triage->good.experiment.configuration)
                                     : "")));
    return !folder.failed;
}

bool folder_summarise(Triage *triage, Error *error) {
    Folder folder = {triage, triage->arena, .error = error};
    json_t *object = finding_json(folder.arena, triage->finding);
    char *json = json_dumps(object, JSON_INDENT(2));
    folder_write(
        &folder, "summary.txt",
        bytes_of_text(text_format(folder.arena, "%s\n", finding_text(folder.arena, triage->finding))));
    folder_write(&folder, "triage.json",
                 bytes_of_text(text_format(folder.arena, "%s\n", json ? json : "null")));
    free(json);
    json_decref(object);
    return !folder.failed;
}
