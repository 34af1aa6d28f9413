#include "support/progress.h"

void progress_notice(const Progress *progress, const char *format, ...) {
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    if (progress->notice)
        progress->notice(progress->self, text_format_list(&arena, format, arguments));
    va_end(arguments);
    arena_release(&arena);
}

bool progress_may_continue(const Progress *progress, Error *error) {
    return !progress->interrupted || !progress->interrupted(progress->self) ||
           error_set(error, "interrupted");
}
