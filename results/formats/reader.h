// Private to results/formats/: the run that a format's reader builds.
#ifndef RESULTS_FORMATS_READER_H
#define RESULTS_FORMATS_READER_H

#include "results/formats/import.h"

#include <jansson.h>

typedef struct Reader {
    Arena *arena;
    ImportedFile *file;
    RunRecord *run;
    const char *place;           // such as ":12" or ": test 'x'"; follows the path in an error
    Table steps;                 // label to ReaderStep
    const char *declared_status; // by --as, or NULL
    Error *error;
} Reader;

typedef struct ReaderStep {
    size_t index;
    Table copies; // name to the number of times that it was added
} ReaderStep;

bool sum_read(Reader *reader, const char *text);
bool lit_read(Reader *reader, json_t *root);
bool lnt_read(Reader *reader, json_t *root);

// Returns false.
bool reader_fail(Reader *reader, const char *format, ...) PRINTF_LIKE(2);

// Finds or adds the step. NULL past the limit.
ReaderStep *reader_step(Reader *reader, const StepRecord *configuration);
// Valid until the next step is added.
StepRecord *reader_record(Reader *reader, const ReaderStep *step);
// A repeated name is numbered. EXPORT_INCOMPLETE becomes the step's error again.
void reader_add(Reader *reader, ReaderStep *step, Result result);
// The same for a result that has no more than this. Copies the name. NULL for EXPORT_INCOMPLETE.
ImportedResult *reader_add_verdict(Reader *reader, ReaderStep *step, const char *name, Verdict verdict,
                                   const char *reason);
bool reader_set_started(Reader *reader, const char *text);
// The length of the run; ignored if it cannot be one.
void reader_set_seconds(Reader *reader, double seconds);

// Notes a metric, or something else, for which a run has no place.
void reader_ignore(Reader *reader, const char *key);

// These are for the JSON formats.

// A trimmed copy; NULL unless the member is a string that is not empty.
const char *reader_string(Reader *reader, const json_t *object, const char *key);
// NaN unless it is a number, or one in quotes, which LNT also takes.
double reader_number(const json_t *value);
// The length of the NaN, Infinity or -Infinity that begins the text; else 0.
size_t reader_non_number_length(const char *text);
// Adds a sample, in seconds for a phase and in nanoseconds for an iteration. Null adds nothing; nor does what
// is not finite.
bool reader_add_sample(Reader *reader, Result *result, Metric metric, const char *key, const json_t *value);
void reader_set_hash(Result *result, const json_t *value);
// The name that the llvm-testsuite suite gives to "test-suite :: NAME.test"; NULL for other names.
const char *reader_test_suite_name(Reader *reader, const char *name);

#endif
