// Wrong code from a compiler: bisects the sources, each as the failing or the passing build compiled it.
#include "runner/triage/inquiry.h"

typedef struct FileSearch {
    Inquiry *inquiry;
    Outcome last;
} FileSearch;

// The passing compiler links, since a small one may not understand another's objects.
Experiment files_mix(Inquiry *inquiry, const bool *chosen) {
    Experiment experiment = {inquiry->request->test, .configuration = inquiry->good.experiment.configuration};
    for (size_t i = 0; i < experiment.test->sources.count; i++)
        VECTOR_PUSH(inquiry->arena, &experiment.supplied.compiled,
                    (chosen[i] ? inquiry->bad : inquiry->good).stages.compiled.items[i]);
    return experiment;
}

static Answer files_ask(void *self, const bool *chosen) {
    FileSearch *search = self;
    Inquiry *inquiry = search->inquiry;
    size_t count = 0, total = inquiry->request->test->sources.count;
    for (size_t i = 0; i < total; i++)
        count += chosen[i];
    const char *label = text_format(inquiry->arena, "%zu of %zu files from %s", count, total,
                                    inquiry->request->configuration->front->name);
    return inquiry_ask(inquiry, label, files_mix(inquiry, chosen), &search->last);
}

const bool *files_narrow(Inquiry *inquiry) {
    const Test *test = inquiry->request->test;
    FileSearch search = {.inquiry = inquiry};
    bool *culprits = ARENA_ARRAY(inquiry->arena, bool, test->sources.count);
    culprits[0] = true;
    Bisection bisection = {test->sources.count, BISECT_CULPRIT_LIMIT, &search, files_ask};
    BisectEnd end =
        test->sources.count == 1 ? BISECT_FOUND : bisect_culprits(inquiry->arena, bisection, culprits);
    if (end != BISECT_FOUND) {
        inquiry_explain(inquiry, end, "files", &search.last);
        return NULL;
    }
    for (size_t i = 0; i < test->sources.count; i++) {
        if (!culprits[i])
            continue;
        VECTOR_PUSH(inquiry->arena, &inquiry->finding->culprits.files, test->sources.items[i].path);
        if (inquiry->request->configuration->back)
            continue;
        VECTOR_PUSH(inquiry->arena, &inquiry->exhibits[SIDE_TRUSTED], inquiry->good.stages.compiled.items[i]);
        VECTOR_PUSH(inquiry->arena, &inquiry->exhibits[SIDE_SUSPECT], inquiry->bad.stages.compiled.items[i]);
    }
    return culprits;
}
