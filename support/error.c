#include "support/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

// Formats into a copy first, because the old message is often one of the arguments.
static void error_format(Error *error, const char *format, va_list arguments) {
    Error fresh = {{0}};
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    *error = fresh;
}

bool error_set(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_format(error, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_system(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    error_format(error, format, arguments);
    va_end(arguments);
    return error_set(error, "%s: %s", error->message, cause);
}
