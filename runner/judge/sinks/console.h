// The one writer of text for people. Whatever it is given, it prints whole, flushed, inert lines.
#ifndef RUNNER_JUDGE_SINKS_CONSOLE_H
#define RUNNER_JUDGE_SINKS_CONSOLE_H

#include "results/result.h"
#include "support/secret.h"

#include <stdio.h>

typedef enum Style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_WARNING, STYLE_BAD } Style;

// Zero it and set `stream` for plain output.
typedef struct Console {
    FILE *stream;
    bool live; // a terminal, on which a status line can be redrawn
    bool color, quiet, verbose;
    size_t line_limit;        // longer lines are cut; 0 for none
    double heartbeat_seconds; // between progress lines when not live; 0 for none
    size_t done, total;       // progress; the total is 0 during set-up
    double work_done, work;   // likewise, with each test weighed by how long it is expected to take
    double progress_started, last_heartbeat;
    bool status_shown;
    SecretList secrets; // never printed
    Arena arena;        // for the line in hand
} Console;

Style console_style_of(Severity severity);

// The text may have several lines, and needs no final line feed.
void console_print(Console *console, Style style, const char *format, ...) PRINTF_LIKE(3);
// One line that starts with `tag` in the style, and goes on plainly.
void console_print_tagged(Console *console, Style style, const char *tag, const char *format, ...)
    PRINTF_LIKE(4);
void console_print_indented(Console *console, const char *indent, Bytes text);

// These go to standard error. -q silences only notices.
void console_notice(Console *console, const char *format, ...) PRINTF_LIKE(2);
void console_warning(Console *console, const char *format, ...) PRINTF_LIKE(2);
void console_error(Console *console, const char *message);

void console_begin_progress(Console *console, size_t total, double work);
// Redraws the progress bar, or prints a heartbeat if one is due. The rest tells of the oldest job.
void console_waiting(Console *console, const char *label, double seconds, double limit);

// "850 ms", "12.3 s", "4 min 05 s".
const char *console_duration(Arena *arena, double seconds);

void console_release(Console *console);

#endif
