// Wrong code from a compiler: bisects the sources, each as the failing or the passing build compiled it.
#include "runner/tools/triage/stages.h"

typedef struct FileSearch {
    Triage *triage;
    Outcome last;
} FileSearch;

// The passing compiler links, since a small one may not understand another's objects.
Experiment files_mix(Triage *triage, const bool *chosen) {
    Experiment experiment = {triage->request->test, .configuration = triage->good.experiment.configuration};
    for (size_t i = 0; i < experiment.test->sources.count; i++)
        VECTOR_PUSH(triage->arena, &experiment.supplied.compiled,
                    (chosen[i] ? triage->bad : triage->good).stages.compiled.items[i]);
    return experiment;
}

static Answer files_ask(void *self, const bool *chosen) {
    FileSearch *search = self;
    Triage *triage = search->triage;
    size_t count = 0, total = triage->request->test->sources.count;
    for (size_t i = 0; i < total; i++)
        count += chosen[i];
    const char *label = text_format(triage->arena, "%zu of %zu files from %s", count, total,
                                    triage->request->configuration->front->name);
    return triage_ask(triage, label, files_mix(triage, chosen), &search->last);
}

const bool *files_narrow(Triage *triage) {
    const Test *test = triage->request->test;
    FileSearch search = {.triage = triage};
    bool *culprits = ARENA_ARRAY(triage->arena, bool, test->sources.count);
    culprits[0] = true;
    Bisection bisection = {test->sources.count, BISECT_CULPRIT_LIMIT, &search, files_ask};
    BisectEnd end =
        test->sources.count == 1 ? BISECT_FOUND : bisect_culprits(triage->arena, bisection, culprits);
    if (end != BISECT_FOUND) {
        triage_explain(triage, end, "files", &search.last);
        return NULL;
    }
    for (size_t i = 0; i < test->sources.count; i++) {
        if (!culprits[i])
            continue;
        VECTOR_PUSH(triage->arena, &triage->finding->culprits.files, test->sources.items[i].path);
        if (triage->request->configuration->back)
            continue;
        VECTOR_PUSH(triage->arena, &triage->exhibits[SIDE_TRUSTED], triage->good.stages.compiled.items[i]);
        VECTOR_PUSH(triage->arena, &triage->exhibits[SIDE_SUSPECT], triage->bad.stages.compiled.items[i]);
    }
    return culprits;
}
