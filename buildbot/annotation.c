// Keeps the state of the current step, and passes each event to the service.
#include "buildbot/annotation.h"

#include "buildbot/service.h"
#include "support/visible.h"

#include <string.h>

// Whether the text, which goes on to `end`, ends with what some service obeys anywhere in a line.
static bool annotation_ends_with_mark(const char *text, const char *end) {
    static const char *const MARKS[] = {"@@@", "##[", "section_start:", "section_end:"};
    if (!strchr("@[:", end[-1]))
        return false;
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        size_t size = strlen(MARKS[i]);
        if ((size_t)(end - text) >= size && memcmp(end - size, MARKS[i], size) == 0)
            return true;
    }
    return false;
}

// The second colon of a GitHub command, or NULL. GitHub skips any of Unicode's spaces before one.
static const char *annotation_find_command(const char *text) {
    while (*text == ' ' || *text == '\t' || (unsigned char)*text >= 0x80)
        text++;
    return text_starts_with(text, "::") && strchr(text + 2, ':') ? text + 1 : NULL;
}

// A space goes before the last character of each mark.
char *annotation_inert_line(Arena *arena, Bytes line) {
    const char *text = visible_text(arena, line, "\t"), *command = annotation_find_command(text);
    char *inert = arena_allocate(arena, strlen(text) * 2 + 1), *end = inert;
    for (; *text; text++) {
        *end++ = *text;
        if (text == command || annotation_ends_with_mark(inert, end)) {
            end[-1] = ' ';
            *end++ = *text;
        }
    }
    return inert;
}

AnnotationWriter annotation_writer(const char *service, FILE *stream) {
    static const AnnotationService *const SERVICES[] = {&SERVICE_BUILDBOT, &SERVICE_GITHUB, &SERVICE_GITLAB};
    AnnotationWriter writer = {.service = &SERVICE_BUILDBOT, .stream = stream};
    for (size_t i = 0; i < COUNT_OF(SERVICES); i++)
        if (text_equal(SERVICES[i]->name, service))
            writer.service = SERVICES[i];
    return writer;
}

static const char *annotation_keep_line(AnnotationWriter *writer, Bytes line) {
    Arena *scratch = &writer->line_arena;
    const char *text = visible_shorten(scratch, annotation_inert_line(scratch, line), ANNOTATION_FIELD_LIMIT);
    text = text_copy(&writer->arena, text);
    arena_reset(scratch);
    return text;
}

static void annotation_end_step(AnnotationWriter *writer) {
    if (!writer->name)
        return;
    writer->service->end_step(writer);
    writer->ended[writer->status]++;
    writer->name = NULL;
}

void annotation_begin_step(AnnotationWriter *writer, const char *name) {
    annotation_end_step(writer);
    writer->name = text_copy(&writer->arena, name);
    writer->log_names = (Table){0};
    writer->texts.count = writer->unexpected.count = 0;
    writer->status = ANNOTATION_SUCCESS;
    writer->service->begin_step(writer);
}

void annotation_step_text(AnnotationWriter *writer, const char *text) {
    if (writer->service->text)
        writer->service->text(writer, text);
    else
        VECTOR_PUSH(&writer->arena, &writer->texts, annotation_keep_line(writer, bytes_of_text(text)));
}

void annotation_raise_status(AnnotationWriter *writer, AnnotationStatus status) {
    if (status <= writer->status)
        return;
    writer->status = status;
    if (writer->service->status)
        writer->service->status(writer);
}

void annotation_log(AnnotationWriter *writer, const char *name, Bytes contents) {
    writer->service->log(writer, name, contents);
    arena_reset(&writer->line_arena);
}

void annotation_unexpected(AnnotationWriter *writer, Bytes lines) {
    if (writer->service->unexpected)
        writer->service->unexpected(writer, lines);
    else
        for (Bytes line; bytes_next_line(&lines, &line);)
            VECTOR_PUSH(&writer->arena, &writer->unexpected, annotation_keep_line(writer, line));
}

bool annotation_finish(AnnotationWriter *writer, Error *error) {
    annotation_end_step(writer);
    if (writer->service->finish)
        writer->service->finish(writer);
    bool whole = !writer->problem || error_set(error, "%s", writer->problem);
    arena_release(&writer->arena);
    arena_release(&writer->line_arena);
    return whole;
}
