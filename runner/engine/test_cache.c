// A failure is kept like a pass, with what the program used, so that one which a changed input explains is
// not held against it. Once both verdicts have been seen, the failure is kept without inputs, and so for
// good.
#include "runner/engine/test_cache.h"

#include "support/visible.h"

#include <fnmatch.h>

// Empty if it cannot be read.
static Bytes test_cache_read(const Task *task, const char *path) {
    const Artifact *artifact = graph_read(task->graph, path, &(Error){""});
    return artifact ? artifact->contents : (Bytes){0};
}

// A static C library has clocks and random bytes whether or not the test asks for them, so we go by the
// test's objects.
static void test_cache_examine_static(const Task *task, Nondeterminism *nondeterminism) {
    static const char *const MORE_CODE[] = {"-l*", "*,-l*", "*--library*", "*.[ao]",    "*.[ao],*",
                                            "@*",  "*,@*",  "-flto*",      "-fopenmp*", "-fsanitize=*"};
    VECTOR_EACH (object, &task->program->objects)
        nondeterminism_add_file(nondeterminism, "it", test_cache_read(task, *object));
    VECTOR_EACH (flag, &task->program->link_flags)
        for (size_t i = 0; i < COUNT_OF(MORE_CODE); i++)
            if (fnmatch(MORE_CODE[i], *flag, 0) == 0 && !text_equal(*flag, "-lm"))
                nondeterminism_give_reason(nondeterminism,
                                           "it is static, and we cannot tell what %s adds to it", *flag);
}

Nondeterminism test_cache_examine(const Task *task) {
    Nondeterminism nondeterminism = {&task->graph->arena, .is_hosted = task->program->is_emulated};
    Bytes executable = test_cache_read(task, task->program->executable);
    // Without its objects, all that a static program holds must count against it.
    if (task->program->is_trimmed || (!task->program->objects.count && nondeterminism_is_static(executable)))
        nondeterminism_add_trimmed_executable(&nondeterminism, executable);
    else if (nondeterminism_is_static(executable))
        test_cache_examine_static(task, &nondeterminism);
    else
        nondeterminism_add_file(&nondeterminism, "it", executable);
    return nondeterminism;
}

TextList test_cache_files(Arena *arena, const Task *task) {
    TextList files = {0};
    text_list_append(arena, &files, &task->program->reference_files);
    VECTOR_EACH (file, &task->program->runfiles)
        if (file->source)
            VECTOR_PUSH(arena, &files, file->source);
    if (task->job.input_path)
        VECTOR_PUSH(arena, &files, path_join(arena, task->job.directory, task->job.input_path));
    return files;
}

// Of a run that was not followed to its end, we know only the files that the runner used.
static void test_cache_keep_failure(Cache *cache, Arena *arena, const Task *task, const Fingerprint *key) {
    const CacheEntry *entry = task->entry;
    if (entry && entry->tracee &&
        !cache_keep(cache, arena, &(CacheOffer){*key, bytes_of_text(""), entry->tracee, .near = entry->near}))
        return;
    TextList files = test_cache_files(arena, task);
    if (!cache_keep_with_files(cache, arena, key, &files))
        cache_keep_with_files(cache, arena, key, &(TextList){0});
}

// The key of a failure is not signed, so it outlasts this tcrun.
bool test_cache_note_verdict(Cache *cache, const Task *task, bool passed) {
    ActionKey failure;
    if (!task->program->criteria.count || !action_key_make(task, cache_begin_key(cache), &failure))
        return false;
    Arena arena = {0};
    CacheAnswer answer;
    Fingerprint pass_key = cache_sign_key(cache, failure.key);
    bool has_failed = cache_find(cache, &arena, &failure.key, &answer);
    bool is_flaky = passed ? has_failed : cache_find(cache, &arena, &pass_key, &answer);
    if (is_flaky)
        cache_keep_with_files(cache, &arena, &failure.key, &(TextList){0});
    else if (!passed && !has_failed)
        test_cache_keep_failure(cache, &arena, task, &failure.key);
    if (is_flaky || !passed)
        cache_forget(cache, &pass_key);
    arena_release(&arena);
    return is_flaky;
}
