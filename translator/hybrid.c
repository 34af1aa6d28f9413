// Both back ends translate the whole module, `tcrun splice` edits their objects, and the linker joins those.
#include "translator/hybrid.h"

#include "support/refusal.h"
#include "translator/process.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Making {
    Arena *arena;
    const HybridJob *job;
    TextList refused;
    TextList refusals; // the translator's messages
    int *status;
    Error *error;
} Making;

TextList hybrid_choice(Arena *arena) {
    static const char *const variables[][2] = {{"TCRUN_INCLUDE", "--include"},
                                               {"TCRUN_EXCLUDE", "--exclude"}};
    TextList options = {0};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *next = getenv(variables[i][0]);
        while (next && *(next += strspn(next, " \t\n"))) {
            int length = (int)strcspn(next, " \t\n");
            VECTOR_PUSH(arena, &options, text_format(arena, "%s=%.*s", variables[i][1], length, next));
            next += length;
        }
    }
    return options;
}

static const char *hybrid_path(const Making *making, const char *name) {
    return path_join(making->arena, making->job->folder, name);
}

static bool hybrid_run(Making *making, const TextList *words) {
    return process_run(making->arena, words, NULL, making->status, making->error) && !*making->status;
}

static bool hybrid_run_llc(Making *making) {
    Arena *arena = making->arena;
    const HybridJob *job = making->job;
    const char *llc = path_join(arena, path_directory(arena, job->clang), "llc");
    if (!file_exists(llc))
        return error_set(making->error, "a hybrid needs %s; install the LLVM that goes with this clang", llc);
    TextList words = {0};
    text_list_add(arena, &words, llc, job->optimizes ? "-O2" : "-O0", "-filetype=obj", "-function-sections",
                  "-data-sections", "-relocation-model", job->relocation_model, "-o",
                  hybrid_path(making, "llc.o"), job->bitcode, NULL);
    return hybrid_run(making, &words);
}

// Leaves out each function that the translator refuses. Splicing then checks that none of those is chosen.
static bool hybrid_translate(Making *making) {
    Arena *arena = making->arena;
    const char *path = hybrid_path(making, "log");
    TextList words = {0};
    text_list_append(arena, &words, &making->job->translator);
    text_list_add(arena, &words, "-ffunction-sections", "-fdata-sections", "-o", hybrid_path(making, "sz.o"),
                  NULL);
    for (;;) {
        Bytes log;
        if (!process_run(arena, &words, path, making->status, making->error) ||
            !file_read(arena, path, SIZE_MAX / 2, &log, making->error))
            return false;
        const char *name = *making->status ? refusal_function(arena, log) : NULL;
        if (!name || text_list_contains(&making->refused, name)) {
            fputs(log.data, stderr);
            return !*making->status;
        }
        VECTOR_PUSH(arena, &making->refused, name);
        VECTOR_PUSH(arena, &making->refusals, log.data);
        VECTOR_PUSH(arena, &words, text_format(arena, "-leave-out=%s", name));
    }
}

static bool hybrid_splice(Making *making) {
    Arena *arena = making->arena;
    TextList words = {0}, choice = hybrid_choice(arena);
    text_list_add(arena, &words, path_join(arena, making->job->prefix, "bin/tcrun"), "splice",
                  "--config=/dev/null", hybrid_path(making, "llc.o"), hybrid_path(making, "sz.o"), "-o",
                  making->job->folder, NULL);
    text_list_append(arena, &words, &choice);
    text_list_append(arena, &words, &making->refused);
    if (hybrid_run(making, &words))
        return true;
    VECTOR_EACH (refusal, &making->refusals)
        fputs(*refusal, stderr);
    *making->status = 1;
    return false;
}

static bool hybrid_join(Making *making) {
    TextList words = {0};
    text_list_add(making->arena, &words, making->job->clang, "-target", making->job->triple, "-r",
                  "-nostdlib", "-Wl,--build-id=none", hybrid_path(making, "trusted.o"),
                  hybrid_path(making, "suspect.o"), "-o", making->job->result, NULL);
    return hybrid_run(making, &words);
}

bool hybrid_make(Arena *arena, const HybridJob *job, int *status, Error *error) {
    Making making = {arena, job, .error = error};
    making.status = status;
    return hybrid_run_llc(&making) && hybrid_translate(&making) && hybrid_splice(&making) &&
           hybrid_join(&making);
}
