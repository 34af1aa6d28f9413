// The parts that services share.
#include "buildbot/service.h"

#include "support/visible.h"

#include <ctype.h>
#include <string.h>

// By default GitLab drops what follows the first 4 MiB of a job's log, and the summary comes last.
enum { SERVICE_LOG_BYTE_LIMIT = 2 << 20 };

void service_print(AnnotationWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(writer->stream, "%s\n", text_format_list(&writer->line_arena, format, arguments));
    va_end(arguments);
    fflush(writer->stream);
}

char *service_plain_name(Arena *arena, const char *name, const char *marks) {
    char *plain = text_copy(arena, *name ? name : "_");
    for (char *next = plain; *next; next++)
        if (!isalnum((unsigned char)*next) && !strchr(marks, *next))
            *next = '_';
    return plain;
}

const char *service_status_word(AnnotationStatus status) {
    static const char *const WORDS[] = {"passed", "warnings", "FAILED"};
    return WORDS[status];
}

const char *service_step_texts(AnnotationWriter *writer) {
    Arena *arena = &writer->line_arena;
    const char *line = annotation_inert_line(arena, bytes_of_text(text_join(arena, &writer->texts, "; ")));
    return visible_shorten(arena, line, ANNOTATION_FIELD_LIMIT);
}

TextList service_first_unexpected(AnnotationWriter *writer, size_t limit) {
    Arena *arena = &writer->line_arena;
    TextList lines = {0};
    size_t size = 0;
    VECTOR_EACH (line, &writer->unexpected) {
        size += strlen(*line) + 1;
        if (size > limit)
            break;
        VECTOR_PUSH(arena, &lines, *line);
    }
    size_t left = writer->unexpected.count - lines.count;
    if (left)
        VECTOR_PUSH(arena, &lines, text_format(arena, "and %zu more; 'tcrun show' lists all", left));
    return lines;
}

void service_log_inline(AnnotationWriter *writer, const char *name, Bytes contents) {
    if (writer->log_bytes > SERVICE_LOG_BYTE_LIMIT)
        return;
    Arena *arena = &writer->line_arena;
    service_print(writer, "  log %s", service_plain_name(arena, name, "+-._"));
    for (Bytes line; writer->log_bytes <= SERVICE_LOG_BYTE_LIMIT && bytes_next_line(&contents, &line);) {
        line.size = MINIMUM(line.size, (size_t)ANNOTATION_FIELD_LIMIT + 1);
        const char *text = visible_shorten(arena, annotation_inert_line(arena, line), ANNOTATION_FIELD_LIMIT);
        service_print(writer, "  | %s", text);
        writer->log_bytes += strlen(text) + sizeof "  | ";
    }
    if (writer->log_bytes > SERVICE_LOG_BYTE_LIMIT)
        service_print(writer, "  [further logs are left out; 'tcrun show' has them]");
}
