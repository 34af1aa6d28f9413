// GitLab CI: a collapsed section for each step. GitLab takes neither annotations nor a summary from a log, so
// what failed follows each section in colour, and the log ends with a line for each step.
#include "buildbot/service.h"
#include "support/visible.h"

#include <time.h>
#include <unistd.h>

enum { GITLAB_LIST_LIMIT = 2500 };

// Sections of one name fold together, and a job may run tcrun several times.
static const char *gitlab_section(AnnotationWriter *writer) {
    size_t number = 1;
    for (size_t i = 0; i < ANNOTATION_STATUS_COUNT; i++)
        number += writer->ended[i];
    Arena *arena = &writer->line_arena;
    return text_format(arena, "tcrun.%d.%zu.%.*s", (int)getpid(), number, ANNOTATION_NAME_LIMIT,
                       service_plain_name(arena, writer->name, "-._"));
}

static const char *gitlab_title(AnnotationWriter *writer) {
    Arena *arena = &writer->line_arena;
    return visible_shorten(arena, annotation_inert_line(arena, bytes_of_text(writer->name)),
                           ANNOTATION_FIELD_LIMIT);
}

static void gitlab_begin_step(AnnotationWriter *writer) {
    service_print(writer, "\033[0Ksection_start:%lld:%s[collapsed=true]\r\033[0K%s", (long long)time(NULL),
                  gitlab_section(writer), gitlab_title(writer));
}

static void gitlab_end_step(AnnotationWriter *writer) {
    static const char *const COLORS[] = {"32", "33", "1;31"};
    service_print(writer, "\033[0Ksection_end:%lld:%s\r\033[0K", (long long)time(NULL),
                  gitlab_section(writer));
    const char *headline =
        text_format(&writer->arena, "\033[%sm%s\033[0m %s - %s", COLORS[writer->status],
                    service_status_word(writer->status), gitlab_title(writer), service_step_texts(writer));
    VECTOR_PUSH(&writer->arena, &writer->summary, headline);
    service_print(writer, "%s", headline);
    TextList lines = service_first_unexpected(writer, GITLAB_LIST_LIMIT);
    VECTOR_EACH (line, &lines)
        service_print(writer, "  %s", *line);
}

// A single step's line is the summary already.
static void gitlab_finish(AnnotationWriter *writer) {
    if (writer->summary.count > 1)
        service_print(writer, "Summary of steps:\n%s", text_join(&writer->arena, &writer->summary, "\n"));
}

const AnnotationService SERVICE_GITLAB = {.name = "gitlab",
                                          .begin_step = gitlab_begin_step,
                                          .end_step = gitlab_end_step,
                                          .log = service_log_inline,
                                          .finish = gitlab_finish};
