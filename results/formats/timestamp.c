#include "results/formats/timestamp.h"

#include <string.h>

bool timestamp_parse(const char *text, time_t *time) {
    static const char *const FORMS[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%a %b %d %H:%M:%S %Y",
                                        "%a %b %d %H:%M:%S %Z %Y", "%Y-%m-%d"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        struct tm fields = {0}, zone = {0};
        const char *rest = strptime(text, FORMS[i], &fields);
        if (rest && *rest == '.')
            rest += 1 + strspn(rest + 1, "0123456789");
        if (rest && *rest)
            rest = strptime(rest, " %z", &zone);
        if (rest && !*rest && fields.tm_year >= 70 && fields.tm_year < 8000) {
            *time = timegm(&fields) - zone.tm_gmtoff;
            return true;
        }
    }
    return false;
}

const char *timestamp_text(Arena *arena, time_t time) {
    char text[64] = "";
    struct tm fields = {0};
    gmtime_r(&time, &fields);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return text_copy(arena, text);
}
