#include "support/size.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SIZE_LARGEST_NUMBER = 1000000000 };

static const char *const SIZE_UNITS[][2] = {{"", "bytes"}, {"K", "KiB"}, {"M", "MiB"}, {"G", "GiB"}};

bool size_read(const char *text, size_t *size, Error *error) {
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    end += strspn(end, " ");
    for (size_t unit = 0; unit < COUNT_OF(SIZE_UNITS); unit++) {
        bool named = strcasecmp(end, SIZE_UNITS[unit][0]) == 0 || strcasecmp(end, SIZE_UNITS[unit][1]) == 0;
        if (named && value > 0 && value <= SIZE_LARGEST_NUMBER) {
            *size = (size_t)value << (10 * unit);
            return true;
        }
    }
    return error_set(error, "'%s' is not a size such as 512K, 64M or 2G", text);
}

const char *size_describe(Arena *arena, size_t size) {
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(SIZE_UNITS) && size % 1024 == 0; unit++)
        size /= 1024;
    return text_format(arena, "%zu %s", size, SIZE_UNITS[unit][1]);
}
