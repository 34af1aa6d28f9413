// What the toolchain under test can do, asked once.
#ifndef SUITES_TORTURE_PROBE_H
#define SUITES_TORTURE_PROBE_H

#include "suites/common/compiler.h"
#include "support/table.h"

typedef struct Prober {
    SuiteContext *context;
    const SuiteToolchain *toolchain;
    const char *triplet; // in the full form that selectors match: i686-pc-linux-gnu
    Table answers;
    Arena scratch; // for the test at hand; its user resets it
    CompilerHealth health;
    // A question that could not be put is no answer: it fails the whole discovery.
    bool failed;
    Error error;
} Prober;

void probe_begin(Prober *prober, SuiteContext *context, const SuiteToolchain *toolchain);
// Releases the scratch arena. False if any question failed.
bool probe_end(Prober *prober, Error *error);

bool probe_succeeds(Prober *prober, const CompilerProbe *probe);

#endif
