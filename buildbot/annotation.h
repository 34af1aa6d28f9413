// Writes the steps of a run in the syntax of a CI service, such that no text from a test can become a command
// to it. Every call writes whole lines and flushes them.
#ifndef BUILDBOT_ANNOTATION_H
#define BUILDBOT_ANNOTATION_H

#include "support/file.h"
#include "support/table.h"

#include <stdio.h>

enum {
    ANNOTATION_NAME_LIMIT = 50,   // Buildbot rejects longer step names
    ANNOTATION_FIELD_LIMIT = 1000 // Buildbot cuts lines at 4096 characters
};

typedef enum AnnotationStatus {
    ANNOTATION_SUCCESS,
    ANNOTATION_WARNINGS,
    ANNOTATION_FAILURE,
    ANNOTATION_STATUS_COUNT
} AnnotationStatus;

typedef struct AnnotationService AnnotationService;

// `stream` stays the caller's. The rest belongs to the writer and its service.
typedef struct AnnotationWriter {
    const AnnotationService *service;
    FILE *stream;
    Arena arena, line_arena;
    Table step_names, log_names;
    const char *name;           // of the step that has begun and not ended, or NULL
    TextList texts, unexpected; // of that step, as inert lines
    AnnotationStatus status;
    size_t ended[ANNOTATION_STATUS_COUNT]; // how many earlier steps had each status
    size_t log_bytes;
    TextList summary;
    const char *problem; // why the job summary is incomplete, or NULL
} AnnotationWriter;

// `service` is a value of --annotate. A misspelt one means Buildbot, so that its refusal can be a step too.
AnnotationWriter annotation_writer(const char *service, FILE *stream);

// Ends the current step and begins another.
void annotation_begin_step(AnnotationWriter *writer, const char *name);
void annotation_step_text(AnnotationWriter *writer, const char *text);
// A step's status only worsens.
void annotation_raise_status(AnnotationWriter *writer, AnnotationStatus status);
void annotation_log(AnnotationWriter *writer, const char *name, Bytes contents);
// The step's results that need attention, one to a line.
void annotation_unexpected(AnnotationWriter *writer, Bytes lines);
// Ends the last step, without which LUCI ends a build in an exception, and releases the writer.
// False if the job summary could not be written whole.
bool annotation_finish(AnnotationWriter *writer, Error *error);

// One printable line that no service takes for a command. Its end may be cut off.
char *annotation_inert_line(Arena *arena, Bytes line);

#endif
