// GitHub Actions: a group for each step, an annotation for each that is not green, and the job summary.
#include "buildbot/service.h"
#include "support/visible.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    // GitHub keeps 10 of each level from a workflow's step. One is left for an error that stops tcrun, and
    // one
    // for GitHub's own about the exit status.
    GITHUB_ANNOTATION_LIMIT = 8,
    GITHUB_TITLE_LIMIT = 200,         // of 255 characters
    GITHUB_MESSAGE_LIST_LIMIT = 2500, // a message is cut at 4096 characters
    GITHUB_SUMMARY_LIMIT = 1 << 20,   // a larger summary is dropped whole
    GITHUB_SUMMARY_LIST_LIMIT = 16 << 10,
    GITHUB_SUMMARY_RESERVE = 256 << 10 // for the headlines of later steps
};

static const char *github_data(Arena *arena, const char *text) {
    return text_replace(arena, text_replace(arena, text, "%", "%25"), "\n", "%0A");
}

static const char *github_property(Arena *arena, const char *text) {
    return text_replace(arena, text_replace(arena, github_data(arena, text), ":", "%3A"), ",", "%2C");
}

static const char *github_html(Arena *arena, const char *text) {
    static const char *const ENTITIES[][2] = {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\n", "&#10;"}};
    for (size_t i = 0; i < COUNT_OF(ENTITIES); i++)
        text = text_replace(arena, text, ENTITIES[i][0], ENTITIES[i][1]);
    return text;
}

static const char *github_title(AnnotationWriter *writer) {
    Arena *arena = &writer->line_arena;
    return visible_shorten(arena, annotation_inert_line(arena, bytes_of_text(writer->name)),
                           GITHUB_TITLE_LIMIT);
}

static void github_begin_step(AnnotationWriter *writer) {
    service_print(writer, "::group::%s", github_data(&writer->line_arena, github_title(writer)));
}

static void github_annotate(AnnotationWriter *writer) {
    Arena *arena = &writer->line_arena;
    TextList lines = text_list_of(arena, service_step_texts(writer));
    TextList unexpected = service_first_unexpected(writer, GITHUB_MESSAGE_LIST_LIMIT);
    text_list_append(arena, &lines, &unexpected);
    service_print(writer, "::%s title=%s::%s", writer->status == ANNOTATION_FAILURE ? "error" : "warning",
                  github_property(arena, github_title(writer)),
                  github_data(arena, text_join(arena, &lines, "\n")));
}

// Markdown is not read in a block of HTML, which only an empty line ends, so an entry is one line. Inside
// <code> and <pre>, GitHub makes no links, mentions or emoji either.
static const char *github_summary_entry(AnnotationWriter *writer, bool listed) {
    Arena *arena = &writer->line_arena;
    const char *headline =
        text_format(arena, "<b>%s</b> <code>%s</code> <code>%s</code>", service_status_word(writer->status),
                    github_html(arena, github_title(writer)), github_html(arena, service_step_texts(writer)));
    if (!listed || !writer->unexpected.count)
        return text_format(arena, "\n<p>%s</p>\n\n", headline);
    TextList lines = service_first_unexpected(writer, GITHUB_SUMMARY_LIST_LIMIT);
    return text_format(arena, "\n<details><summary>%s</summary><pre>%s</pre></details>\n\n", headline,
                       github_html(arena, text_join(arena, &lines, "\n")));
}

// The file's own size counts, since other commands of the workflow's step add to it too. Returns why not.
static const char *github_append_entry(AnnotationWriter *writer, FILE *file) {
    long end = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    size_t size = end > 0 ? (size_t)end : 0;
    const char *entry = github_summary_entry(writer, true);
    if (size + strlen(entry) > GITHUB_SUMMARY_LIMIT - GITHUB_SUMMARY_RESERVE)
        entry = github_summary_entry(writer, false);
    if (size + strlen(entry) > GITHUB_SUMMARY_LIMIT)
        return "it has reached GitHub's limit of 1 MiB";
    return fputs(entry, file) < 0 || fflush(file) != 0 ? strerror(errno) : NULL;
}

// Step by step, so that a cancelled job has its summary too.
static void github_summarize(AnnotationWriter *writer) {
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return;
    FILE *file = fopen(path, "ae");
    const char *reason = file ? github_append_entry(writer, file) : strerror(errno);
    if (reason)
        writer->problem = text_format(&writer->arena, "the job summary lacks steps: %s: %s", path, reason);
    if (file)
        fclose(file);
}

static void github_end_step(AnnotationWriter *writer) {
    service_print(writer, "::endgroup::");
    if (writer->status != ANNOTATION_SUCCESS && writer->ended[writer->status] < GITHUB_ANNOTATION_LIMIT)
        github_annotate(writer);
    else
        service_print(writer, "%s: %s", service_status_word(writer->status), service_step_texts(writer));
    github_summarize(writer);
}

static void github_finish(AnnotationWriter *writer) {
    size_t failed = writer->ended[ANNOTATION_FAILURE], warned = writer->ended[ANNOTATION_WARNINGS];
    if (failed > GITHUB_ANNOTATION_LIMIT || warned > GITHUB_ANNOTATION_LIMIT)
        service_print(
            writer,
            "::notice title=tcrun::%zu steps failed and %zu had warnings. Only the first %d of each "
            "are annotated; see the job summary.",
            failed, warned, GITHUB_ANNOTATION_LIMIT);
}

const AnnotationService SERVICE_GITHUB = {.name = "github",
                                          .begin_step = github_begin_step,
                                          .end_step = github_end_step,
                                          .log = service_log_inline,
                                          .finish = github_finish};
