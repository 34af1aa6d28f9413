// What a CI service supplies to the writer, and the parts that services share. Private to this folder.
#ifndef BUILDBOT_SERVICE_H
#define BUILDBOT_SERVICE_H

#include "buildbot/annotation.h"

// Each function finds the current step in the writer. Those after `log` may be NULL; the writer then keeps
// the texts and the unexpected results for `end_step`.
struct AnnotationService {
    const char *name;
    void (*begin_step)(AnnotationWriter *writer);
    void (*end_step)(AnnotationWriter *writer);
    void (*log)(AnnotationWriter *writer, const char *name, Bytes contents);
    void (*text)(AnnotationWriter *writer, const char *text);
    void (*status)(AnnotationWriter *writer);
    void (*unexpected)(AnnotationWriter *writer, Bytes lines);
    void (*finish)(AnnotationWriter *writer);
};

extern const AnnotationService SERVICE_BUILDBOT, SERVICE_GITHUB, SERVICE_GITLAB;

// Writes one line as it is.
void service_print(AnnotationWriter *writer, const char *format, ...) PRINTF_LIKE(2);
// Only ASCII letters, digits and `marks` stay.
char *service_plain_name(Arena *arena, const char *name, const char *marks);
// "passed", "warnings" or "FAILED".
const char *service_status_word(AnnotationStatus status);
// The step's texts on one inert line.
const char *service_step_texts(AnnotationWriter *writer);
// The step's first unexpected results, in about `limit` bytes, and then how many more it has.
TextList service_first_unexpected(AnnotationWriter *writer, size_t limit);
// For a service that has only the job's one log.
void service_log_inline(AnnotationWriter *writer, const char *name, Bytes contents);

#endif
