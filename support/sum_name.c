#include "support/sum_name.h"

#include <ctype.h>
#include <string.h>

// A bug's number comes and goes with the expectation, as in "XFAIL: name (PRMS 77)".
static const char *sum_name_without_bug_numbers(Arena *arena, const char *name) {
    static const char *const MARKS[] = {"(BUG ", "(PRMS ", "(PRMS: "};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        const char *mark = strstr(name, MARKS[i]);
        if (mark && mark > name && isblank((unsigned char)mark[-1]) && text_ends_with(name, ")"))
            name = text_trim(arena, text_copy_range(arena, name, (size_t)(mark - name)));
    }
    return name;
}

// The numbers of processes and channels differ from night to night.
static const char *sum_name_without_process_ids(Arena *arena, const char *name) {
    static const char *const MARKS[] = {"CHILDSTATUS ", "CHILDKILLED ", "CHILDSUSP ",  "process ",
                                        "pid ",         "spawn id exp", "named \"exp", "named \"file"};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        const char *mark = strstr(name, MARKS[i]), *number = mark ? mark + strlen(MARKS[i]) : "";
        if (isdigit((unsigned char)*number))
            name = text_format(arena, "%.*sN%s", (int)(number - name), name,
                               number + strspn(number, "0123456789"));
    }
    return name;
}

const char *sum_name_stable(Arena *arena, const char *name, bool is_error) {
    return (is_error ? sum_name_without_process_ids : sum_name_without_bug_numbers)(arena, name);
}
