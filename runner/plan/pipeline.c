// Builds the jobs of a trial. In its directory, for a test of two sources at O3f,O2b:
//
//   1-a.bc 2-b.bc joined.bc    shared by the back ends
//   O2b.o
//   O2b/                       the working directory: the program and the test's files, nothing else
//                              (one level down, if the suite gives that directory a name)
//   O2b.0.1.out O2b.0.1.err    what the program printed
#include "runner/plan/pipeline.h"

#include "suites/common/tests.h"
#include "support/command.h"

#include <string.h>

enum { PIPELINE_DIAGNOSTICS_BYTES = 1 << 20 };

typedef struct Pipeline {
    const Context *context;
    Batch *batch;
    Arena *arena;
    Trial *trial;
    const Configuration *configuration;
    const char *stem;  // names what belongs to this configuration alone
    const char *macro; // to define in every source; may be NULL
} Pipeline;

static Job pipeline_job(const Pipeline *pipeline, JobKind kind, const TextList *tool) {
    Job job = {.environment = pipeline->context->environment,
               .directory = pipeline->trial->directory,
               .excerpt_bytes = JOB_EXCERPT_BYTES,
               .limits = context_limits(pipeline->context),
               .kind = pipeline->trial->plain ? JOB_PLAIN : kind};
    text_list_append(pipeline->arena, &job.command, tool);
    return job;
}

static void pipeline_add_input(const Pipeline *pipeline, Job *job, const char *path) {
    VECTOR_PUSH(pipeline->arena, &job->command, path);
    VECTOR_PUSH(pipeline->arena, &job->inputs, path);
}

static void pipeline_add_output(const Pipeline *pipeline, Job *job, const char *path) {
    VECTOR_PUSH(pipeline->arena, &job->command, "-o");
    VECTOR_PUSH(pipeline->arena, &job->command, path);
    VECTOR_PUSH(pipeline->arena, &job->outputs, path);
}

static void pipeline_add_task(const Pipeline *pipeline, Phase phase, const Job *job) {
    Arena *arena = pipeline->arena;
    const char *identity =
        text_format(arena, "%s\n%s\n%s\n%s", job->directory, command_quote(arena, &job->command),
                    command_quote(arena, &job->inputs), job->output_path ? job->output_path : "");
    Task *task = table_get(&pipeline->batch->tasks, identity);
    if (!task) {
        const char *label = text_format(arena, "%s (%s, %s)", pipeline->trial->test->name,
                                        pipeline->configuration->label, phase_name(phase));
        task = ARENA_NEW(arena, Task);
        *task = (Task){.launch = {.job = *job, .label = label, .arena = arena},
                       .batch = pipeline->batch,
                       .phase = phase,
                       .tool = job->command.count ? path_name(job->command.items[0]) : NULL};
        if (phase == PHASE_TRANSLATE || phase == PHASE_RUN)
            task->wanted_samples = pipeline->trial->samples;
        table_put(arena, &pipeline->batch->tasks, identity, task);
    }
    VECTOR_PUSH(arena, &pipeline->trial->tasks, task);
}

// What a compiler is asked to write.
typedef struct Form {
    const char *flag, *extension;
} Form;

static Form pipeline_form(const Pipeline *pipeline) {
    TestGoal goal = pipeline->trial->test->goal;
    if (goal == TEST_GOAL_PREPROCESS)
        return (Form){"-E", "i"};
    if (pipeline->configuration->back)
        return (Form){"-c", "bc"};
    return goal == TEST_GOAL_ASSEMBLY || pipeline->configuration->writes_assembly ? (Form){"-S", "s"}
                                                                                  : (Form){"-c", "o"};
}

static const char *pipeline_compile(const Pipeline *pipeline, const TestSource *source, size_t number) {
    Arena *arena = pipeline->arena;
    const Configuration *configuration = pipeline->configuration;
    const char *name = path_name(source->path);
    Form form = pipeline_form(pipeline);
    const char *output =
        text_format(arena, "%zu-%.*s.%s", number, (int)MINIMUM(strcspn(name, "."), 64), name, form.extension);
    Job job = pipeline_job(pipeline, JOB_COMPILE, &configuration->drivers[source->language]);
    text_list_append(arena, &job.command, &configuration->front->flags);
    text_list_append(arena, &job.command, &pipeline->context->settings.cflags);
    job.command = tests_flags_for(arena, &job.command, source->language);
    if (tests_examines(pipeline->trial->test, TEST_SUBJECT_DIAGNOSTICS))
        job.excerpt_bytes = PIPELINE_DIAGNOSTICS_BYTES;
    text_list_append(arena, &job.command, &source->flags);
    if (pipeline->macro)
        VECTOR_PUSH(arena, &job.command, text_format(arena, "-D%s", pipeline->macro));
    if (text_equal(form.extension, "bc"))
        VECTOR_PUSH(arena, &job.command, "-emit-llvm");
    VECTOR_PUSH(arena, &job.command, form.flag);
    pipeline_add_input(pipeline, &job, source->path);
    pipeline_add_output(pipeline, &job, output);
    pipeline_add_task(pipeline, PHASE_COMPILE, &job);
    return output;
}

// Turns `input` into INPUT.o with a tool that takes one flag for that, or none.
static const char *pipeline_make_object(const Pipeline *pipeline, Phase phase, Job job, const char *flag,
                                        const char *input) {
    if (flag)
        VECTOR_PUSH(pipeline->arena, &job.command, flag);
    pipeline_add_input(pipeline, &job, input);
    pipeline_add_output(pipeline, &job, text_format(pipeline->arena, "%s.o", path_name(input)));
    pipeline_add_task(pipeline, phase, &job);
    return job.outputs.items[0];
}

static const char *pipeline_assemble(const Pipeline *pipeline, const char *assembly) {
    Job job = pipeline_job(pipeline, JOB_COMPILE, &pipeline->configuration->linkers[TEST_LANGUAGE_C]);
    return pipeline_make_object(pipeline, PHASE_ASSEMBLE, job, "-c", assembly);
}

static const char *pipeline_join(const Pipeline *pipeline, const TextList *modules) {
    if (modules->count == 1)
        return modules->items[0];
    Job job = pipeline_job(pipeline, JOB_TOOL, &pipeline->configuration->bitcode_linker);
    VECTOR_EACH (module, modules)
        pipeline_add_input(pipeline, &job, *module);
    pipeline_add_output(pipeline, &job, "joined.bc");
    pipeline_add_task(pipeline, PHASE_LINK, &job);
    return job.outputs.items[0];
}

// A test that stops at assembly still gets the filetype that the translator is being tested in.
static const char *pipeline_translate(const Pipeline *pipeline, const char *module, bool is_compared) {
    Arena *arena = pipeline->arena;
    const Configuration *configuration = pipeline->configuration;
    Job job = pipeline_job(pipeline, JOB_TOOL, &configuration->back_end);
    text_list_append(arena, &job.command, &configuration->back->flags);
    bool assembles = pipeline->trial->test->goal < TEST_GOAL_ASSEMBLY;
    const char *filetype =
        assembles || configuration_uses(configuration, OPT_TRANSLATOR) ? configuration->filetype : "asm";
    VECTOR_PUSH(arena, &job.command, text_format(arena, "-filetype=%s", filetype));
    if (is_compared)
        text_list_add(arena, &job.command, "-prefix=" TEST_COMPARED_PREFIX, "-externalize", NULL);
    const char *output = text_format(arena, "%s.%s", pipeline->stem, text_equal(filetype, "obj") ? "o" : "s");
    pipeline_add_output(pipeline, &job, output);
    pipeline_add_input(pipeline, &job, module);
    pipeline_add_task(pipeline, PHASE_TRANSLATE, &job);
    if (!configuration->assembler.count || !assembles)
        return output;
    job = pipeline_job(pipeline, JOB_PLAIN, &configuration->assembler);
    return pipeline_make_object(pipeline, PHASE_ASSEMBLE, job, NULL, output);
}

static const char *pipeline_run_reference(const Pipeline *pipeline, const char *module) {
    Job job = pipeline_job(pipeline, JOB_TOOL, &pipeline->configuration->reference);
    return pipeline_make_object(pipeline, PHASE_TRANSLATE, job, "-filetype=obj", module);
}

// The objects from the sources' modules.
static TextList pipeline_run_back_end(const Pipeline *pipeline, const TextList *modules) {
    TextList objects = {0}, compared = {0};
    for (size_t i = 0; i < modules->count && !pipeline->trial->recording; i++)
        if (pipeline->trial->test->sources.items[i].is_compared)
            VECTOR_PUSH(pipeline->arena, &compared, modules->items[i]);
    for (size_t i = 0; compared.count && i < modules->count; i++)
        VECTOR_PUSH(pipeline->arena, &objects, pipeline_run_reference(pipeline, modules->items[i]));
    const char *module = pipeline->trial->supplied.module;
    if (!module)
        module = pipeline_join(pipeline, compared.count ? &compared : modules);
    pipeline->trial->stages.module = module;
    VECTOR_PUSH(pipeline->arena, &objects, pipeline_translate(pipeline, module, compared.count));
    return objects;
}

// --cflags reach the link too, for the sake of flags such as -fsanitize and -pthread.
static void pipeline_link(const Pipeline *pipeline, const TextList *objects, const char *executable) {
    const Configuration *configuration = pipeline->configuration;
    const Test *test = pipeline->trial->test;
    TestLanguage language = TEST_LANGUAGE_C;
    VECTOR_EACH (source, &test->sources)
        language = MAXIMUM(language, source->language);
    Job job = pipeline_job(pipeline, JOB_LINK, &configuration->linkers[language]);
    if (!configuration->writes_assembly)
        text_list_append(pipeline->arena, &job.command, &pipeline->context->settings.cflags);
    VECTOR_EACH (object, objects)
        pipeline_add_input(pipeline, &job, *object);
    if (configuration->runtime)
        pipeline_add_input(pipeline, &job, configuration->runtime);
    text_list_append(pipeline->arena, &job.command, &configuration->link_flags);
    text_list_append(pipeline->arena, &job.command, &test->link_flags);
    pipeline_add_output(pipeline, &job, executable);
    pipeline_add_task(pipeline, PHASE_LINK, &job);
}

// Builds and runs the native half of a sandboxed cross test, once for all the configurations of the batch.
static void pipeline_record(const Pipeline *sandboxed) {
    static const char RECORDER[] = "./recorder";
    Pipeline pipeline = *sandboxed;
    pipeline.configuration = sandboxed->configuration->native;
    pipeline.macro = TEST_RECORDING_MACRO;
    const Test *test = pipeline.trial->test;
    TextList objects = {0};
    for (size_t i = 0; i < test->sources.count; i++) {
        const char *module =
            pipeline_compile(&pipeline, &test->sources.items[i], test->sources.count + i + 1);
        VECTOR_PUSH(pipeline.arena, &objects, pipeline_run_reference(&pipeline, module));
    }
    pipeline_link(&pipeline, &objects, RECORDER);
    Job job = pipeline_job(&pipeline, JOB_PLAIN, &pipeline.configuration->run_prefix);
    pipeline_add_input(&pipeline, &job, RECORDER);
    pipeline_add_output(&pipeline, &job, pipeline.trial->recording);
    pipeline_add_task(&pipeline, PHASE_TRANSLATE, &job);
}

static void pipeline_run(const Pipeline *pipeline, const TestRun *run, size_t number) {
    Arena *arena = pipeline->arena;
    const Trial *trial = pipeline->trial;
    const Test *test = trial->test;
    const char *top = tests_way_up(arena, run->directory);
    Job job = pipeline_job(pipeline, JOB_PLAIN, &pipeline->configuration->run_prefix);
    const char *working = path_directory(arena, trial->executable);
    job.directory = path_join(arena, trial->directory, working);
    if (run->directory)
        job.directory = path_join(arena, job.directory, run->directory);
    if (run->directory && pipeline->configuration->is_sandboxed)
        text_list_add(arena, &job.command, "--dir", top, NULL);
    if (test->command.count)
        text_list_append(arena, &job.command, &test->command);
    else
        pipeline_add_input(pipeline, &job, path_join(arena, top, path_name(trial->executable)));
    text_list_append(arena, &job.command, &run->arguments);
    VECTOR_EACH (file, &test->files)
        VECTOR_PUSH(arena, &job.inputs, run->directory ? path_join(arena, top, file->name) : file->name);
    job.input_path =
        trial->recording ? path_join(arena, tests_way_up(arena, working), trial->recording) : run->input;
    job.own_directory = path_join(arena, trial->directory, pipeline->stem);
    const char *streams = text_format(arena, "%s/%s/%s.%zu.%zu", top, tests_way_up(arena, working),
                                      pipeline->stem, pipeline->batch->trials.count, number);
    job.output_path = run->output ? run->output : text_format(arena, "%s.out", streams);
    job.errors_path = run->errors || test->merge_output ? run->errors : text_format(arena, "%s.err", streams);
    job.limits.seconds = trial->timeout_seconds * (test->timeout_factor > 0 ? test->timeout_factor : 1);
    job.counts_instructions = trial->samples != 0;
    pipeline_add_task(pipeline, PHASE_RUN, &job);
    VECTOR_LAST(&trial->tasks)->wrapped = pipeline->configuration->wrapped;
}

static const TestRun *pipeline_test_run(const Test *test, size_t index) {
    static const TestRun BARE = {0};
    return test->runs.count ? &test->runs.items[index] : &BARE;
}

static size_t pipeline_run_count(const Test *test) {
    return test->goal == TEST_GOAL_RUN ? MAXIMUM(test->runs.count, 1) : 0;
}

static TextList pipeline_compile_sources(const Pipeline *pipeline) {
    const Test *test = pipeline->trial->test;
    const TextList *supplied = &pipeline->trial->supplied.compiled;
    TextList products = {0};
    for (size_t i = 0; i < test->sources.count; i++)
        VECTOR_PUSH(pipeline->arena, &products,
                    supplied->count && supplied->items[i]
                        ? supplied->items[i]
                        : pipeline_compile(pipeline, &test->sources.items[i], i + 1));
    bool assembles = pipeline->configuration->writes_assembly && test->goal < TEST_GOAL_ASSEMBLY;
    for (size_t i = 0; assembles && i < products.count; i++)
        if (!supplied->count || !supplied->items[i])
            products.items[i] = pipeline_assemble(pipeline, products.items[i]);
    return products;
}

static void pipeline_build(const Pipeline *pipeline) {
    Trial *trial = pipeline->trial;
    Stages *stages = &trial->stages;
    stages->objects = trial->supplied.objects;
    if (!stages->objects.count) {
        stages->compiled = pipeline_compile_sources(pipeline);
        stages->objects = pipeline->configuration->back && trial->test->goal != TEST_GOAL_PREPROCESS
                              ? pipeline_run_back_end(pipeline, &stages->compiled)
                              : stages->compiled;
    }
    if (trial->test->goal > TEST_GOAL_LINK)
        return;
    pipeline_link(pipeline, &stages->objects, trial->executable);
    Job inspection = {.directory = trial->directory};
    VECTOR_PUSH(pipeline->arena, &inspection.inputs, trial->executable);
    pipeline_add_task(pipeline, PHASE_INSPECT, &inspection);
}

static bool pipeline_compares(const Test *test) {
    VECTOR_EACH (source, &test->sources)
        if (source->is_compared)
            return true;
    return false;
}

static void pipeline_add_tasks(const Pipeline *pipeline) {
    const Test *test = pipeline->trial->test;
    if (test->sources.count)
        pipeline_build(pipeline);
    if (pipeline->trial->recording && test->goal == TEST_GOAL_RUN)
        pipeline_record(pipeline);
    for (size_t i = 0; i < pipeline_run_count(test); i++)
        pipeline_run(pipeline, pipeline_test_run(test, i), i + 1);
    VECTOR_LAST(&pipeline->trial->tasks)->exit_is_judged = test->goal == TEST_GOAL_RUN;
}

void pipeline_add(const Context *context, Batch *batch, Trial trial) {
    Arena *arena = &batch->arena;
    const Configuration *configuration = trial.configuration;
    const char *stem = (configuration->back ? configuration->back : configuration->front)->name;
    if (configuration->assembler.count)
        stem = text_format(arena, "%s-%s", stem, configuration->filetype);
    trial.directory =
        trial.attempt ? text_format(arena, "%s/retry-%u", batch->directory, trial.attempt) : batch->directory;
    trial.executable =
        path_join(arena, stem, trial.test->program_name ? trial.test->program_name : "program");
    trial.recording = configuration->is_sandboxed && pipeline_compares(trial.test) ? "recording" : NULL;
    Pipeline pipeline = {context,
                         batch,
                         arena,
                         arena_copy(arena, &trial, sizeof trial),
                         configuration,
                         stem,
                         trial.recording ? TEST_REPLAYING_MACRO : NULL};
    if (trial.test->state == TEST_READY && (trial.test->sources.count || trial.test->command.count))
        pipeline_add_tasks(&pipeline);
    VECTOR_PUSH(arena, &batch->trials, pipeline.trial);
}

static void pipeline_script_files(Arena *arena, const Trial *trial, TextList *lines) {
    const char *directory = path_directory(arena, trial->executable);
    VECTOR_EACH (file, &trial->test->files) {
        const char *path = path_join(arena, directory, file->name);
        const char *needed = file->target ? path_directory(arena, path) : path;
        const char *make = text_format(arena, "mkdir -p %s", command_quote_word(arena, needed));
        if (!text_list_contains(lines, make))
            VECTOR_PUSH(arena, lines, make);
        if (file->target)
            VECTOR_PUSH(arena, lines,
                        text_format(arena, "install %s %s", command_quote_word(arena, file->target),
                                    command_quote_word(arena, path)));
    }
}

static const char *pipeline_script_redirection(Arena *arena, const char *sign, const char *path) {
    return path ? text_format(arena, " %s%s", sign, command_quote_word(arena, path)) : "";
}

static void pipeline_script_run(Arena *arena, const Trial *trial, const Job *job, size_t index,
                                TextList *lines) {
    const TestRun *run = pipeline_test_run(trial->test, index);
    const char *directory = path_directory(arena, trial->executable);
    if (index == 0)
        pipeline_script_files(arena, trial, lines);
    if (run->directory)
        directory = path_join(arena, directory, run->directory);
    VECTOR_PUSH(
        arena, lines,
        text_format(arena, "(cd %s && %s%s%s%s)", command_quote_word(arena, directory),
                    command_quote(arena, &job->command),
                    pipeline_script_redirection(arena, "<", job->input_path ? job->input_path : "/dev/null"),
                    pipeline_script_redirection(arena, ">", run->output),
                    pipeline_script_redirection(arena, "2>", run->errors)));
}

char *pipeline_script(Arena *arena, const Trial *trial) {
    TextList lines = {0};
    size_t runs = 0;
    if (trial->tasks.count && trial->test->goal <= TEST_GOAL_LINK)
        VECTOR_PUSH(arena, &lines,
                    text_format(arena, "mkdir -p %s", path_directory(arena, trial->executable)));
    VECTOR_EACH (task, &trial->tasks) {
        const Job *job = &(*task)->launch.job;
        if ((*task)->phase == PHASE_RUN)
            pipeline_script_run(arena, trial, job, runs++, &lines);
        else if (job->command.count)
            VECTOR_PUSH(arena, &lines, command_quote(arena, &job->command));
    }
    return text_join(arena, &lines, " &&\n");
}
