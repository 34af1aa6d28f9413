// The names of results in DejaGnu's .sum, whether a file or a worker gives them.
#ifndef SUPPORT_SUM_NAME_H
#define SUPPORT_SUM_NAME_H

#include "support/text.h"

// The reason of a result that is an ERROR line, unless that line has stopped an .exp.
#define SUM_ERROR_REASON "DejaGnu reports an error"

// Without what differs from night to night for the same result. `is_error` is for the text of an ERROR line.
const char *sum_name_stable(Arena *arena, const char *name, bool is_error);

#endif
