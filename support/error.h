// A message for the user, carried up to the one place that prints it.
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H

#include "support/text.h"

typedef struct Error {
    char message[2048];
} Error;

// Both return false, so that a failing function can end with `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
// Appends the description of errno.
bool error_set_system(Error *error, const char *format, ...) PRINTF_LIKE(2);

#endif
