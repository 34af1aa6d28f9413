// Only the host keeps answers between runs, since only it knows which files a probe used.
#include "suites/torture/probe.h"

#include "support/fingerprint.h"

#include <string.h>

static const char YES[] = "yes\n", NO[] = "no\n";

static const char *probe_full_triplet(Arena *arena, const char *triple) {
    const char *system = strchr(triple, '-');
    if (!system)
        return text_format(arena, "%s-unknown-none", triple);
    if (!text_starts_with(system, "-linux"))
        return triple;
    const char *processor = text_copy_range(arena, triple, (size_t)(system - triple));
    return text_format(arena, "%s-%s%s", processor, strstr(processor, "86") ? "pc" : "unknown", system);
}

void probe_begin(Prober *prober, SuiteContext *context, const SuiteToolchain *toolchain) {
    *prober = (Prober){.context = context,
                       .toolchain = toolchain,
                       .triplet = probe_full_triplet(context->arena, toolchain->triple)};
}

bool probe_end(Prober *prober, Error *error) {
    arena_release(&prober->scratch);
    if (prober->failed)
        *error = prober->error;
    return !prober->failed;
}

// YES or NO; NULL with an error.
static const char *probe_ask(Prober *prober, const CompilerProbe *probe) {
    SuiteCommandResult result;
    if (!compiler_try(prober->context, prober->toolchain, probe, &prober->health, &result, &prober->error))
        return NULL;
    if (compiler_has_answered(&result, probe->goal == TEST_GOAL_RUN))
        return result.status == 0 ? YES : NO;
    error_set(&prober->error, "%s crashed or lacked resources on this probe: %s %s\n%s",
              prober->toolchain->compiler, probe->program,
              text_join(prober->context->arena, &probe->flags, " "), result.output);
    return NULL;
}

bool probe_succeeds(Prober *prober, const CompilerProbe *probe) {
    if (prober->failed || (probe->language == TEST_LANGUAGE_CXX && prober->toolchain->cxx.count == 0))
        return false;
    Fingerprint print = {0};
    int kind[] = {(int)probe->language, (int)probe->goal};
    fingerprint_bytes(&print, kind, sizeof kind);
    fingerprint_text(&print, probe->program);
    fingerprint_list(&print, &probe->flags);
    const char *question = fingerprint_name(&prober->scratch, &print);
    const char *answer = table_get(&prober->answers, question);
    if (!answer) {
        answer = probe_ask(prober, probe);
        prober->failed = !answer;
        Arena *arena = prober->context->arena;
        table_put(arena, &prober->answers, text_copy(arena, question), (void *)(answer ? answer : NO));
    }
    return answer && text_equal(answer, YES);
}
