// The files that the tasks of a batch hand to one another. One that came from the cache stays in memory, and
// is written only if a job that reads it has to run.
#ifndef RUNNER_SCHEDULE_PRODUCT_H
#define RUNNER_SCHEDULE_PRODUCT_H

#include "runner/schedule/trial.h"

// The batch's arena owns it.
typedef struct Product {
    const char *path;
    Bytes contents;
    bool executable;
    bool on_disk;
} Product;

// `path` is absolute, and whatever writes the file has ended. NULL if it cannot be read.
Product *product_read(Batch *batch, const char *path, Error *error);

// Stands in for the output of a job that did not run. The contents must last as long as the batch.
void product_supply(Batch *batch, const char *path, Bytes contents, bool executable);

// Writes the file, if it is a product that is only in memory. Its directory must exist.
bool product_place(Batch *batch, const char *path, Error *error);

#endif
