// Has the engine build and run one side of one test, with nothing else going on.
#ifndef RUNNER_TOOLS_AB_MEASURE_H
#define RUNNER_TOOLS_AB_MEASURE_H

#include "runner/tools/ab/sampling.h"
#include "support/fingerprint.h"

// The jobs that the subject times run plainly, unwatched and never from the cache. For a hosted test, that
// takes an engine with no cache and no warm tools. False if the runner is interrupted.
bool measure_sample(Context *context, const Subject *subject, size_t side, Sample *sample);

// For each time, the commands that it covers. Runs nothing.
void measure_describe_work(const Context *context, const StudyTest *test, size_t side,
                           Fingerprint work[METRIC_TIME_COUNT]);

// Builds the program, through the cache, for image_fingerprint.
Fingerprint measure_image(Context *context, const StudyTest *test, size_t side);

#endif
