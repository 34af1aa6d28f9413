// In the graph's directory, for a test of two sources at O3f,O2b:
//
//   1-a.bc 2-b.bc joined.bc    shared by the back ends
//   O2b.o
//   O2b/                       the working directory: the program and the test's files, nothing else
//                              (one level down, if the suite gives that directory a name)
//   O2b.0.1.out O2b.0.1.err    what the program printed
#include "runner/plan/pipeline.h"

#include "runner/plan/hosted.h"
#include "runner/plan/script.h"
#include "runner/toolchain/platform/inspect.h"
#include "suites/common/tests.h"

#include <string.h>

enum { PIPELINE_DIAGNOSTICS_BYTES = 1 << 20 };

static const char GENERATOR[] = "generator", GENERATED[] = "generated";

// The test and the configuration are the pipeline's, except while its generator is planned.
typedef struct Planner {
    const Context *context;
    Arena *arena;
    Pipeline *pipeline;
    const Test *test;
    const Configuration *configuration;
    const char *stem;    // names what belongs to this configuration alone
    const char *library; // begins the names of its files, while one is planned; else NULL
} Planner;

static Task pipeline_task(const Planner *planner, Phase phase, JobKind kind, const TextList *tool) {
    const Pipeline *pipeline = planner->pipeline;
    Task task = {context_job(planner->context, pipeline->directory),
                 .tag = (int)phase | (planner->library ? TASK_TAG_LIBRARY : 0)};
    if (pipeline->limits)
        task.job.limits = *pipeline->limits;
    task.job.kind = pipeline->is_plain ? JOB_PLAIN : kind;
    text_list_append(planner->arena, &task.job.command, tool);
    if (pipeline->attempt.test->goal != TEST_GOAL_RUN)
        task.policy = pipeline->policy, task.policy_reason = pipeline->policy_reason;
    return task;
}

static void pipeline_add_input(const Planner *planner, Task *task, const char *path) {
    VECTOR_PUSH(planner->arena, &task->job.command, path);
    VECTOR_PUSH(planner->arena, &task->job.inputs, path);
}

static const char *pipeline_add_output(const Planner *planner, Task *task, const char *path) {
    text_list_add(planner->arena, &task->job.command, "-o", path, NULL);
    VECTOR_PUSH(planner->arena, &task->job.outputs, path);
    return path;
}

static Task *pipeline_add_task(const Planner *planner, Task *task) {
    const Attempt *attempt = &planner->pipeline->attempt;
    task->label = text_format(planner->arena, "%s (%s, %s)", attempt->test->name,
                              planner->pipeline->configuration->label, phase_name(task_phase(task)));
    if (attempt->number)
        task->policy = CACHE_BYPASS, task->policy_reason = "each retry works afresh";
    return goal_add(attempt->goal, task);
}

// What a compiler is asked to write.
typedef struct Form {
    const char *flag, *extension;
} Form;

static Form pipeline_form(const Planner *planner) {
    TestGoal goal = planner->test->goal;
    if (goal == TEST_GOAL_PREPROCESS)
        return (Form){"-E", "i"};
    if (planner->configuration->back)
        return (Form){"-c", "bc"};
    return goal == TEST_GOAL_ASSEMBLY || planner->configuration->writes_assembly ? (Form){"-S", "s"}
                                                                                 : (Form){"-c", "o"};
}

// The modules that it reads are no task's outputs, so it waits for all the Fortran before it.
static void pipeline_await_modules(const Planner *planner, Task *task) {
    VECTOR_EACH (earlier, &planner->pipeline->attempt.goal->tasks)
        if (text_equal((*earlier)->job.command.items[0], task->job.command.items[0]))
            VECTOR_PUSH(planner->arena, &task->dependencies, *earlier);
}

static const char *pipeline_compile(const Planner *planner, const TestSource *source, size_t number) {
    Arena *arena = planner->arena;
    const Configuration *configuration = planner->configuration;
    const char *name = path_name(source->path);
    Form form = pipeline_form(planner);
    Task task = pipeline_task(planner, PHASE_COMPILE, JOB_COMPILE,
                              configuration_driver(configuration, source->language));
    TextList *command = &task.job.command;
    text_list_append(arena, command, &configuration->front->flags);
    text_list_append(arena, command, &configuration->settings->cflags);
    *command = tests_flags_for(arena, command, source->language);
    if (tests_examines(planner->test, TEST_SUBJECT_DIAGNOSTICS))
        task.job.excerpt_bytes = PIPELINE_DIAGNOSTICS_BYTES;
    task.job.expects_errors = planner->test->is_invalid;
    if (source->language == TEST_LANGUAGE_FORTRAN)
        pipeline_await_modules(planner, &task);
    text_list_append(arena, command, &source->flags);
    if (text_equal(form.extension, "bc"))
        VECTOR_PUSH(arena, command, "-emit-llvm");
    VECTOR_PUSH(arena, command, form.flag);
    pipeline_add_input(planner, &task, source->path);
    pipeline_add_output(planner, &task,
                        text_format(arena, "%s%zu-%.*s.%s", planner->library ? planner->library : "", number,
                                    (int)MINIMUM(strcspn(name, "."), 64), name, form.extension));
    return pipeline_add_task(planner, &task)->job.outputs.items[0];
}

// Turns `input` into INPUT.o with a tool that takes one flag for that, or none.
static const char *pipeline_make_object(const Planner *planner, Task task, const char *flag,
                                        const char *input) {
    text_list_add(planner->arena, &task.job.command, flag, NULL);
    pipeline_add_input(planner, &task, input);
    pipeline_add_output(planner, &task, text_format(planner->arena, "%s.o", path_name(input)));
    return pipeline_add_task(planner, &task)->job.outputs.items[0];
}

static const char *pipeline_join(const Planner *planner, const TextList *modules) {
    if (modules->count == 1)
        return modules->items[0];
    Task task = pipeline_task(planner, PHASE_LINK, JOB_TOOL, &planner->configuration->bitcode_linker);
    VECTOR_EACH (module, modules)
        pipeline_add_input(planner, &task, *module);
    pipeline_add_output(planner, &task, "joined.bc");
    return pipeline_add_task(planner, &task)->job.outputs.items[0];
}

static Task pipeline_back_end_task(const Planner *planner, JobKind kind, const TextList *tool) {
    Task task = pipeline_task(planner, PHASE_TRANSLATE, kind, tool);
    task.wanted_samples = planner->library ? 0 : planner->pipeline->attempt.samples;
    return task;
}

// A test that stops at assembly still gets the filetype that the translator is being tested in.
static const char *pipeline_translate(const Planner *planner, const char *module) {
    Arena *arena = planner->arena;
    const Configuration *configuration = planner->configuration;
    Task task = pipeline_back_end_task(planner, JOB_TOOL, &configuration->back_end);
    text_list_append(arena, &task.job.command, &configuration->back->flags);
    bool assembles = planner->test->goal < TEST_GOAL_ASSEMBLY;
    const char *filetype =
        assembles || configuration_uses(configuration, OPT_TRANSLATOR) ? configuration->filetype : "asm";
    VECTOR_PUSH(arena, &task.job.command, text_format(arena, "-filetype=%s", filetype));
    if (planner->test->extras)
        text_list_append(arena, &task.job.command, &planner->test->extras->back_end_flags);
    const char *output = pipeline_add_output(
        planner, &task,
        text_format(arena, "%s.%s", planner->stem, text_equal(filetype, FILETYPE_OBJECT) ? "o" : "s"));
    pipeline_add_input(planner, &task, module);
    pipeline_add_task(planner, &task);
    if (!configuration->assembler.count || !assembles)
        return output;
    return pipeline_make_object(
        planner, pipeline_task(planner, PHASE_ASSEMBLE, JOB_PLAIN, &configuration->assembler), NULL, output);
}

static const char *pipeline_run_reference(const Planner *planner, const char *module) {
    Task task = pipeline_back_end_task(planner, JOB_TOOL, &planner->configuration->reference);
    return pipeline_make_object(planner, task, "-filetype=obj", module);
}

// The objects from the sources' modules.
static TextList pipeline_run_back_ends(const Planner *planner, const TextList *modules) {
    Pipeline *pipeline = planner->pipeline;
    TextList objects = {0}, tested = {0};
    for (size_t i = 0; i < modules->count; i++) {
        TestBackEnds back_ends = planner->test->sources.items[i].back_ends;
        if (back_ends != TEST_BACK_END_TESTED)
            VECTOR_PUSH(planner->arena, &objects, pipeline_run_reference(planner, modules->items[i]));
        if (back_ends != TEST_BACK_END_REFERENCE)
            VECTOR_PUSH(planner->arena, &tested, modules->items[i]);
    }
    pipeline->stages.module =
        pipeline->supplied.module ? pipeline->supplied.module : pipeline_join(planner, &tested);
    VECTOR_PUSH(planner->arena, &objects, pipeline_translate(planner, pipeline->stages.module));
    return objects;
}

static const char *pipeline_assemble(const Planner *planner, const char *assembly) {
    const TextList *driver = &planner->configuration->platform.linkers[TEST_LANGUAGE_C];
    return pipeline_make_object(planner, pipeline_task(planner, PHASE_ASSEMBLE, JOB_COMPILE, driver), "-c",
                                assembly);
}

// Its files have the same names for every test, so that the cache can answer for all but the first.
static const char *pipeline_build_library(const Planner *own, const TestLibrary *library) {
    Arena *arena = own->arena;
    Planner planner = *own;
    planner.library = text_format(arena, "%s-", text_replace(arena, library->name, "/", "-"));
    const char *archive = text_format(arena, "%s%s.a", planner.library, own->stem);
    Task task = pipeline_task(&planner, PHASE_LINK, JOB_PLAIN, &(TextList){0});
    text_list_add(arena, &task.job.command, library->archiver, "rcsD", archive, NULL);
    VECTOR_PUSH(arena, &task.job.outputs, archive);
    for (size_t i = 0; i < library->sources.count; i++) {
        const char *member = pipeline_compile(&planner, &library->sources.items[i], i + 1);
        planner.stem = text_format(arena, "%s.%s", member, own->stem);
        if (planner.configuration->back)
            member = pipeline_translate(&planner, member);
        else if (planner.configuration->writes_assembly)
            member = pipeline_assemble(&planner, member);
        pipeline_add_input(&planner, &task, member);
    }
    pipeline_add_task(&planner, &task);
    return archive;
}

static void pipeline_add_link_flag(const Planner *planner, Task *task, const char *flag) {
    const TestExtras *extras = planner->test->extras;
    for (size_t i = 0; extras && i < extras->libraries.count; i++) {
        if (text_equal(flag, extras->libraries.items[i].name)) {
            pipeline_add_input(planner, task, pipeline_build_library(planner, &extras->libraries.items[i]));
            return;
        }
    }
    VECTOR_PUSH(planner->arena, &task->job.command, flag);
}

// --cflags reach the link too, for the sake of flags such as -fsanitize and -pthread.
static void pipeline_link(const Planner *planner, const TextList *objects, const char *executable) {
    const Configuration *configuration = planner->configuration;
    const Platform *platform = &configuration->platform;
    TestLanguage language = tests_link_language(planner->test);
    bool is_fortran = language == TEST_LANGUAGE_FORTRAN;
    Task task = pipeline_task(planner, PHASE_LINK, JOB_LINK,
                              is_fortran ? &configuration->fortran : &platform->linkers[language]);
    if (!configuration->writes_assembly)
        text_list_append(planner->arena, &task.job.command, &configuration->settings->cflags);
    VECTOR_EACH (object, objects)
        pipeline_add_input(planner, &task, *object);
    if (platform->runtime)
        pipeline_add_input(planner, &task, platform->runtime);
    text_list_append(planner->arena, &task.job.command,
                     is_fortran ? &configuration->fortran_link_flags : &platform->link_flags);
    VECTOR_EACH (flag, &planner->test->link_flags)
        pipeline_add_link_flag(planner, &task, *flag);
    pipeline_add_output(planner, &task, executable);
    pipeline_add_task(planner, &task);
}

static const Test *pipeline_generator(const Test *test) {
    return test->extras ? test->extras->generator : NULL;
}

static void pipeline_generate_input(const Planner *own) {
    Planner planner = *own;
    planner.test = pipeline_generator(own->test);
    planner.configuration =
        own->configuration->platform.host ? own->configuration->platform.host : own->configuration;
    TextList objects = {0};
    for (size_t i = 0; i < planner.test->sources.count; i++) {
        const char *module =
            pipeline_compile(&planner, &planner.test->sources.items[i], own->test->sources.count + i + 1);
        VECTOR_PUSH(planner.arena, &objects, pipeline_run_reference(&planner, module));
    }
    pipeline_link(&planner, &objects, GENERATOR);
    Task task = pipeline_back_end_task(&planner, JOB_PLAIN, &planner.configuration->platform.run_prefix);
    VECTOR_PUSH(planner.arena, &task.job.command, path_join(planner.arena, ".", GENERATOR));
    VECTOR_PUSH(planner.arena, &task.job.inputs, GENERATOR);
    pipeline_add_output(&planner, &task, GENERATED);
    pipeline_add_task(&planner, &task);
}

// Why no run of the test can be kept, whatever its program does; or NULL.
static const char *pipeline_refuse_caching(const Planner *planner, const Job *job) {
    const Suite *suite = planner->pipeline->attempt.suite;
    if (planner->configuration->platform.is_wrapped)
        return "we cannot tell what the run wrapper does";
    if (planner->test->has_reports)
        return "its checks come from its run";
    if (!suite || !suite->criteria || planner->test->command.count)
        return "its suite does not say how it is judged";
    if (planner->test->runs.count > 1)
        return "the test runs more than once";
    if (*job->output_path == '/' || (job->errors_path && *job->errors_path == '/'))
        return "its output leaves its directory";
    return NULL;
}

static void pipeline_describe_for_cache(const Planner *planner, const TestRun *run, TestProgram *program) {
    Arena *arena = planner->arena;
    const Pipeline *pipeline = planner->pipeline;
    const Platform *platform = &planner->configuration->platform;
    text_list_add(arena, &program->criteria, pipeline->attempt.suite->name, run->output ? run->output : "",
                  run->errors ? run->errors : "", NULL);
    pipeline->attempt.suite->criteria(arena, planner->test, &program->criteria, &program->reference_files);
    program->is_emulated = platform->run_prefix.count != 0;
    program->is_trimmed = platform->kind->is_trimmed;
    VECTOR_EACH (object, &pipeline->stages.objects)
        VECTOR_PUSH(arena, &program->objects, path_join(arena, pipeline->directory, *object));
    text_list_append(arena, &program->link_flags, &planner->configuration->settings->cflags);
    text_list_append(arena, &program->link_flags, &platform->link_flags);
    text_list_append(arena, &program->link_flags, &planner->test->link_flags);
}

// Of two values for one name, getenv takes the first and the dynamic loader the last.
static void pipeline_add_variables(Arena *arena, TextList *environment, const TextList *variables) {
    size_t settled = environment->count;
    VECTOR_EACH (variable, variables) {
        bool is_set = false;
        for (size_t i = 0; i < settled; i++)
            is_set |= strncmp(environment->items[i], *variable, strcspn(*variable, "=") + 1) == 0;
        if (!is_set)
            VECTOR_PUSH(arena, environment, *variable);
    }
}

static void pipeline_make_run_job(const Planner *planner, const TestRun *run, size_t number, Job *job) {
    Arena *arena = planner->arena;
    const Pipeline *pipeline = planner->pipeline;
    const Test *test = planner->test;
    const char *top = tests_way_up(arena, run->directory),
               *working = path_directory(arena, pipeline->executable);
    const char *outside = path_join(arena, top, tests_way_up(arena, working));
    job->own_directory = path_join(arena, pipeline->directory, planner->stem);
    job->directory = path_join(arena, pipeline->directory, working);
    if (run->directory) {
        job->directory = path_join(arena, job->directory, run->directory);
        text_list_add(arena, &job->command, planner->configuration->platform.kind->directory_flag, top, NULL);
    }
    if (test->command.count)
        text_list_append(arena, &job->command, &test->command);
    else
        VECTOR_PUSH(arena, &job->command, path_join(arena, top, path_name(pipeline->executable)));
    text_list_append(arena, &job->command, &run->arguments);
    job->environment = (TextList){0};
    TextList own = tests_variables(test);
    pipeline_add_variables(arena, &job->environment, &pipeline->variables);
    pipeline_add_variables(arena, &job->environment, &own);
    pipeline_add_variables(arena, &job->environment, &planner->context->site->environment);
    job->input_path =
        pipeline_generator(test) ? path_join(arena, tests_way_up(arena, working), GENERATED) : run->input;
    const char *streams = text_format(arena, "%s/%s.%zu.%zu", outside, planner->stem,
                                      pipeline->attempt.goal->graph->goals.count - 1, number);
    job->output_path = run->output ? run->output : text_format(arena, "%s.out", streams);
    job->errors_path =
        run->errors || test->merge_output ? run->errors : text_format(arena, "%s.err", streams);
    job->limits.seconds = pipeline->timeout_seconds * (test->timeout_factor > 0 ? test->timeout_factor : 1);
    job->soft_limit = pipeline->soft_limit;
    job->counts_instructions = pipeline->attempt.samples != 0;
}

// A run waits for all that comes before it. The first brings the test's files, and the suite judges the last.
static void pipeline_run(const Planner *planner, const TestRun *run, size_t number) {
    Arena *arena = planner->arena;
    const Pipeline *pipeline = planner->pipeline;
    const Platform *platform = &planner->configuration->platform;
    TestProgram *program = ARENA_NEW(arena, TestProgram);
    program->executable = path_join(arena, pipeline->directory, pipeline->executable);
    for (size_t i = 0; number == 1 && i < planner->test->files.count; i++)
        VECTOR_PUSH(arena, &program->runfiles,
                    (Runfile){planner->test->files.items[i].name, planner->test->files.items[i].target});
    Task task = pipeline_task(planner, PHASE_RUN, JOB_PLAIN, &platform->run_prefix);
    pipeline_make_run_job(planner, run, number, &task.job);
    task.program = program;
    task.any_status = task.is_judged = number >= planner->test->runs.count;
    task.is_wrapped = platform->is_wrapped;
    task.wanted_samples = pipeline->attempt.samples;
    VECTOR_EACH (earlier, &pipeline->attempt.goal->tasks)
        VECTOR_PUSH(arena, &task.dependencies, *earlier);
    if (!planner->test->command.count)
        VECTOR_PUSH(arena, &task.inputs, program->executable);
    if (pipeline_generator(planner->test))
        VECTOR_PUSH(arena, &task.inputs, path_join(arena, pipeline->directory, GENERATED));
    const char *refusal = pipeline_refuse_caching(planner, &task.job);
    task.policy = refusal ? CACHE_BYPASS : pipeline->policy;
    task.policy_reason = refusal ? refusal : pipeline->policy_reason;
    if (!refusal)
        pipeline_describe_for_cache(planner, run, program);
    pipeline_add_task(planner, &task);
}

static TextList pipeline_compile_sources(const Planner *planner) {
    const Test *test = planner->test;
    const Configuration *configuration = planner->configuration;
    const TextList *supplied = &planner->pipeline->supplied.compiled;
    TextList outputs = {0};
    for (size_t i = 0; i < test->sources.count; i++)
        VECTOR_PUSH(planner->arena, &outputs,
                    supplied->count && supplied->items[i]
                        ? supplied->items[i]
                        : pipeline_compile(planner, &test->sources.items[i], i + 1));
    bool assembles = configuration->writes_assembly && test->goal < TEST_GOAL_ASSEMBLY;
    for (size_t i = 0; assembles && i < outputs.count; i++)
        if (!supplied->count || !supplied->items[i])
            outputs.items[i] = pipeline_assemble(planner, outputs.items[i]);
    return outputs;
}

static void pipeline_build(const Planner *planner) {
    Pipeline *pipeline = planner->pipeline;
    Stages *stages = &pipeline->stages;
    stages->objects = pipeline->supplied.objects;
    if (!stages->objects.count) {
        stages->compiled = pipeline_compile_sources(planner);
        stages->objects = planner->configuration->back && planner->test->goal != TEST_GOAL_PREPROCESS
                              ? pipeline_run_back_ends(planner, &stages->compiled)
                              : stages->compiled;
    }
    if (planner->test->goal > TEST_GOAL_LINK)
        return;
    pipeline_link(planner, &stages->objects, pipeline->executable);
    // A board's variation, such as unix/-m32, may choose another machine.
    const Target *target =
        planner->configuration->settings->is_as_hosted ? NULL : planner->configuration->target;
    const Suite *suite = pipeline->attempt.suite;
    Task inspection = inspect_task(planner->arena, target, pipeline->directory, pipeline->executable,
                                   suite && suite->records_sizes);
    inspection.tag = PHASE_INSPECT;
    pipeline_add_task(planner, &inspection);
}

static void pipeline_add_tasks(const Planner *planner) {
    const Test *test = planner->test;
    if (test->sources.count)
        pipeline_build(planner);
    if (test->goal != TEST_GOAL_RUN)
        return;
    if (pipeline_generator(test))
        pipeline_generate_input(planner);
    for (size_t i = 0; i < MAXIMUM(test->runs.count, 1); i++)
        pipeline_run(planner, tests_run_at(test, i), i + 1);
}

static void pipeline_add_request(const Planner *planner) {
    const Pipeline *pipeline = planner->pipeline;
    Task task = hosted_task(planner->context, planner->arena, tests_request(planner->test), pipeline->limits);
    task.tag = PHASE_RUN;
    task.wanted_samples = pipeline->attempt.samples;
    if (task.wanted_samples)
        VECTOR_PUSH(planner->arena, &task.job.environment,
                    text_format(planner->arena, "TCRUN_SAMPLES=%u", task.wanted_samples));
    task.policy = pipeline->policy, task.policy_reason = pipeline->policy_reason;
    if (task.wanted_samples)
        task.policy = CACHE_BYPASS, task.policy_reason = "it is being timed";
    pipeline_add_task(planner, &task);
}

Pipeline *pipeline_add(const Context *context, Graph *graph, Pipeline model) {
    Arena *arena = &graph->arena;
    Pipeline *pipeline = arena_copy(arena, &model, sizeof model);
    Attempt *attempt = &pipeline->attempt;
    const Test *test = attempt->test;
    const Configuration *configuration = model.configuration;
    const char *stem = (configuration->back ? configuration->back : configuration->front)->name;
    if (configuration->assembler.count)
        stem = text_format(arena, "%s-%s", stem, configuration->filetype);
    pipeline->directory = attempt->number
                              ? text_format(arena, "%s/retry-%u", graph->directory, attempt->number)
                              : graph->directory;
    pipeline->executable = path_join(arena, stem, test->program_name ? test->program_name : "program");
    pipeline->stages = (Stages){0};
    attempt->goal = graph_add_goal(graph, pipeline);
    attempt->amend = configuration->platform.kind->amend;
    Planner planner = {context, arena, pipeline, test, configuration, stem, NULL};
    if (tests_request(test)) {
        pipeline_add_request(&planner);
        return pipeline;
    }
    if (test->state == TEST_READY && (test->sources.count || test->command.count))
        pipeline_add_tasks(&planner);
    attempt->commands = script_of_attempt(arena, attempt, path_directory(arena, pipeline->executable));
    return pipeline;
}

void pipeline_accept(const Context *context, const Pipeline *pipeline, bool passed) {
    Task *run = attempt_last_run(&pipeline->attempt);
    if (run)
        engine_accept(context->engine, run, passed);
}
