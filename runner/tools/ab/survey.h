// Sets the two sides' verdicts against each other, and decides what is to be measured of each test.
#ifndef RUNNER_TOOLS_AB_SURVEY_H
#define RUNNER_TOOLS_AB_SURVEY_H

#include "results/store.h"
#include "runner/tools/ab/study.h"

// Adds the pair's differences, tests and subjects to the study, from the two runs in the store.
bool survey_pair(Context *context, Store *store, const int64_t runs[STUDY_SIDES], Study *study,
                 StudyPair *pair, Error *error);

#endif
