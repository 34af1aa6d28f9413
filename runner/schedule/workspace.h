// A trial's files in the scratch directory.
#ifndef RUNNER_SCHEDULE_WORKSPACE_H
#define RUNNER_SCHEDULE_WORKSPACE_H

#include "runner/schedule/trial.h"

// Makes the directories, the inputs and for a run the test's files, that a task needs before it starts.
bool workspace_prepare(const Trial *trial, const Task *task, Error *error);

// Deletes the program, its files, and what the program printed. The trial may run again, and then finds all
// as it did the first time. Not for trials that share a program.
void workspace_clear(const Trial *trial);

// Deletes the files of a batch that is over. True if its directory is left, to serve another.
bool workspace_vacate(Batch *batch);

#endif
