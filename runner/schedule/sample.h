// --samples: a sampled task runs several times, each with nothing else running, and every time must succeed.
#ifndef RUNNER_SCHEDULE_SAMPLE_H
#define RUNNER_SCHEDULE_SAMPLE_H

#include "runner/schedule/trial.h"

// Notes the time of a job that has ended well. A tool that owes more samples waits again.
void sample_note(Task *task);

// For a concluded trial that passed. If it owes more samples, its runs wait again, and it is no longer
// concluded.
bool sample_repeat(Trial *trial);

// Puts the samples of a concluded trial into its result, or says which one failed.
void sample_report(Arena *arena, const Trial *trial, Result *result);

#endif
