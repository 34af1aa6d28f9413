// Lines, colours, the progress bar and the heartbeat.
#include "runner/judge/sinks/console.h"

#include "buildbot/annotation.h"
#include "support/clock.h"
#include "support/visible.h"

#include <string.h>
#include <sys/ioctl.h>

enum { CONSOLE_BAR_WIDTH = 20, CONSOLE_USUAL_COLUMNS = 80 };
// Room for the terminal to echo ^C. Were the line to wrap, it could not be erased.
enum { CONSOLE_MARGIN = 3 };

Style console_style_of(Severity severity) {
    return severity == SEVERITY_GOOD ? STYLE_GOOD : severity == SEVERITY_WARNING ? STYLE_WARNING : STYLE_BAD;
}

static void console_erase_status(Console *console) {
    if (!console->status_shown)
        return;
    fputs("\r\033[K", console->stream);
    fflush(console->stream);
    console->status_shown = false;
}

// The first `styled` bytes take the style; SIZE_MAX for all.
static void console_write_line(Console *console, FILE *stream, Style style, size_t styled, Bytes line) {
    static const char *const CODES[] = {"", "1", "2", "32", "33", "1;31"};
    const char *text =
        annotation_inert_line(&console->arena, secrets_mask(&console->arena, &console->secrets, line));
    if (console->line_limit)
        text = visible_shorten(&console->arena, text, console->line_limit);
    console_erase_status(console);
    styled = MINIMUM(styled, strlen(text));
    if (console->color && style != STYLE_PLAIN && stream == console->stream)
        fprintf(stream, "\033[%sm%.*s\033[0m%s\n", CODES[style], (int)styled, text, text + styled);
    else
        fprintf(stream, "%s\n", text);
    fflush(stream);
}

static void console_write_lines(Console *console, FILE *stream, Style style, const char *text) {
    TextList lines = text_split(&console->arena, text, '\n');
    VECTOR_EACH (line, &lines)
        console_write_line(console, stream, style, SIZE_MAX, bytes_of_text(*line));
    arena_reset(&console->arena);
}

void console_print(Console *console, Style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    console_write_lines(console, console->stream, style,
                        text_format_list(&console->arena, format, arguments));
    va_end(arguments);
}

void console_print_tagged(Console *console, Style style, const char *tag, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line =
        text_format(&console->arena, "%s%s", tag, text_format_list(&console->arena, format, arguments));
    va_end(arguments);
    console_write_line(console, console->stream, style, strlen(tag), bytes_of_text(line));
    arena_reset(&console->arena);
}

void console_print_indented(Console *console, const char *indent, Bytes text) {
    for (Bytes line; bytes_next_line(&text, &line);)
        console_print(console, STYLE_PLAIN, "%s%s", indent, visible_text(&console->arena, line, "\t"));
}

static void console_complain(Console *console, const char *kind, const char *message) {
    console_write_lines(console, stderr, STYLE_PLAIN,
                        text_format(&console->arena, "tcrun: %s%s", kind, message));
}

void console_notice(Console *console, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!console->quiet)
        console_complain(console, "", text_format_list(&console->arena, format, arguments));
    va_end(arguments);
}

void console_warning(Console *console, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    console_complain(console, "warning: ", text_format_list(&console->arena, format, arguments));
    va_end(arguments);
}

void console_error(Console *console, const char *message) {
    console_complain(console, "error: ", message);
}

const char *console_duration(Arena *arena, double seconds) {
    long whole = (long)seconds;
    if (seconds < 1)
        return text_format(arena, "%.0f ms", seconds * 1000);
    if (seconds < 60)
        return text_format(arena, "%.*f s", seconds < 10 && seconds != (double)whole, seconds);
    if (seconds < 3600)
        return text_format(arena, "%ld min %02ld s", whole / 60, whole % 60);
    return text_format(arena, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
}

void console_begin_progress(Console *console, size_t total, double work) {
    console->work_done = 0;
    console->work = work;
    console->done = 0;
    console->total = total;
    console->progress_started = clock_seconds();
}

// A job that has already run for longer than all the rest should take is beyond any estimate.
static const char *console_describe_progress(Console *console, double now, double oldest_seconds) {
    Arena *arena = &console->arena;
    if (!console->total)
        return "setting up";
    const char *count = text_format(arena, "%zu/%zu", console->done, console->total);
    double elapsed = now - console->progress_started;
    if (!console->work_done || elapsed < 1)
        return count;
    long left = (long)(elapsed / console->work_done * (console->work - console->work_done)) + 1;
    if (oldest_seconds > (double)left)
        return count;
    return text_format(arena, "%s, about %s left", count, console_duration(arena, (double)left));
}

static void console_draw_status(Console *console, const char *progress, const char *label) {
    Arena *arena = &console->arena;
    if (console->total) {
        char bar[CONSOLE_BAR_WIDTH + 1] = "";
        memset(bar, '.', CONSOLE_BAR_WIDTH);
        memset(bar, '#', console->done * CONSOLE_BAR_WIDTH / console->total);
        progress = text_format(arena, "[%s] %s", bar, progress);
    }
    struct winsize window;
    bool measured =
        ioctl(fileno(console->stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 2 * CONSOLE_MARGIN;
    const char *text =
        annotation_inert_line(arena, bytes_of_text(text_format(arena, "%s  %s", progress, label)));
    fprintf(console->stream, "\r%s\033[K",
            visible_shorten(arena, text,
                            (size_t)(measured ? window.ws_col : CONSOLE_USUAL_COLUMNS) - CONSOLE_MARGIN));
    fflush(console->stream);
    console->status_shown = true;
    arena_reset(arena);
}

void console_waiting(Console *console, const char *label, double seconds, double limit) {
    double now = clock_seconds();
    if (!console->last_heartbeat)
        console->last_heartbeat = now;
    if (console->live) {
        if (!console->quiet)
            console_draw_status(console, console_describe_progress(console, now, seconds), label);
    } else if (console->heartbeat_seconds && now - console->last_heartbeat >= console->heartbeat_seconds) {
        console->last_heartbeat = now;
        console_print(console, STYLE_DIM, "[%s] running for %s of at most %s: %s",
                      console_describe_progress(console, now, seconds),
                      console_duration(&console->arena, seconds), console_duration(&console->arena, limit),
                      label);
    }
}

void console_release(Console *console) {
    console_erase_status(console);
    arena_release(&console->arena);
}
