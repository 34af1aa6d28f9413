// One line for each cause.
#include "runner/judge/sinks/causes.h"

#include "runner/judge/sinks/summary.h"

enum { CAUSES_EXAMPLES = 3, CAUSES_SHOWN = 20 };

const char *causes_line(Arena *arena, const Cause *cause) {
    TextList examples = {0};
    for (size_t i = 0; i < MINIMUM(cause->tests.count, CAUSES_EXAMPLES); i++)
        VECTOR_PUSH(arena, &examples, result_short_name(cause->tests.items[i]));
    size_t more = cause->tests.count - examples.count;
    return text_format(arena, "%s%s%s%s%s [%s] %s%s", summary_count(arena, cause->count, "failure"),
                       cause->phase ? " in " : "", cause->phase ? phase_name(cause->phase) : "",
                       *cause->reason ? ": " : "", cause->reason,
                       cause->steps.count == 1 ? summary_configuration(arena, cause->steps.items[0])
                                               : summary_count(arena, cause->steps.count, "configuration"),
                       text_join(arena, &examples, ", "),
                       more ? text_format(arena, " and %zu more", more) : "");
}

void causes_print(Console *console, const Causes *causes, bool all) {
    if (causes->list.count == causes->failures)
        return;
    console_print(console, STYLE_PLAIN, "%s", "");
    console_print(console, STYLE_BOLD, "%s of %s:", summary_count(causes->arena, causes->list.count, "cause"),
                  summary_count(causes->arena, causes->failures, "failure"));
    size_t shown = all ? causes->list.count : MINIMUM(causes->list.count, CAUSES_SHOWN);
    for (size_t i = 0; i < shown; i++)
        console_print(console, STYLE_PLAIN, "  %s", causes_line(causes->arena, causes->list.items[i]));
    if (shown < causes->list.count)
        console_print(console, STYLE_DIM, "  and %zu more; 'tcrun show -v' lists them",
                      causes->list.count - shown);
}
