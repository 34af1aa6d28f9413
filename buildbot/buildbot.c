// Buildbot's annotations. The protocol has no escapes, and its consumers split fields at different @ signs.
// So a field never holds one, and plain text never holds three in a row.
#include "buildbot/service.h"
#include "support/visible.h"

#include <string.h>

static const char *buildbot_field(Arena *arena, Bytes text) {
    // Four @ signs in a row could be split in two ways.
    if (!text.size)
        return " ";
    text.size = MINIMUM(text.size, (size_t)ANNOTATION_FIELD_LIMIT + 1);
    const char *field = text_replace(arena, visible_text(arena, text, "\t"), "@", "\\x40");
    return visible_shorten(arena, field, ANNOTATION_FIELD_LIMIT);
}

// Names end up in URLs, so they are plain ASCII.
static const char *buildbot_unique_name(Arena *arena, Table *used, const char *wanted, const char *marks) {
    const char *plain = service_plain_name(arena, wanted, marks);
    for (unsigned copy = 1;; copy++) {
        const char *suffix = copy == 1 ? "" : text_format(arena, "-%u", copy);
        char *name = text_format(arena, "%.*s%s", ANNOTATION_NAME_LIMIT - (int)strlen(suffix), plain, suffix);
        if (!table_get(used, name)) {
            table_put(arena, used, name, name);
            return name;
        }
    }
}

static void buildbot_begin_step(AnnotationWriter *writer) {
    service_print(writer, "@@@BUILD_STEP %s@@@",
                  buildbot_unique_name(&writer->arena, &writer->step_names, writer->name, " +-._"));
}

static void buildbot_end_step(AnnotationWriter *writer) {
    service_print(writer, "@@@STEP_CLOSED@@@");
}

static void buildbot_log(AnnotationWriter *writer, const char *name, Bytes contents) {
    name = buildbot_unique_name(&writer->arena, &writer->log_names, name, "+-._");
    for (Bytes line; bytes_next_line(&contents, &line);) {
        service_print(writer, "@@@STEP_LOG_LINE@%s@%s@@@", name, buildbot_field(&writer->line_arena, line));
        arena_reset(&writer->line_arena);
    }
    service_print(writer, "@@@STEP_LOG_END@%s@@@", name);
}

static void buildbot_text(AnnotationWriter *writer, const char *text) {
    service_print(writer, "@@@STEP_TEXT@%s@@@", buildbot_field(&writer->line_arena, bytes_of_text(text)));
}

static void buildbot_status(AnnotationWriter *writer) {
    service_print(writer, "@@@STEP_%s@@@", writer->status == ANNOTATION_FAILURE ? "FAILURE" : "WARNINGS");
}

static void buildbot_unexpected(AnnotationWriter *writer, Bytes lines) {
    buildbot_log(writer, "unexpected", lines);
}

const AnnotationService SERVICE_BUILDBOT = {.name = "buildbot",
                                            .begin_step = buildbot_begin_step,
                                            .end_step = buildbot_end_step,
                                            .log = buildbot_log,
                                            .text = buildbot_text,
                                            .status = buildbot_status,
                                            .unexpected = buildbot_unexpected};
