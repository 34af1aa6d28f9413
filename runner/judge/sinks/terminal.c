// The sink for people.
#include "runner/judge/sinks/sink.h"
#include "runner/judge/sinks/summary.h"

typedef struct Terminal {
    Console *console;
    const RunView *view;
} Terminal;

static void terminal_result(void *self, size_t step, const Result *result) {
    const Terminal *terminal = self;
    bool check_excludes = terminal->view->run.check_excludes;
    if (terminal->console->verbose || verdict_severity(result->verdict, check_excludes) != SEVERITY_GOOD)
        summary_print_result(terminal->console, &terminal->view->steps.items[step], result, check_excludes);
}

static void terminal_ignore(void *self) {
    (void)self;
}

Sink sink_for_terminal(Arena *arena, Console *console, const RunView *view) {
    Terminal terminal = {console, view};
    return (Sink){arena_copy(arena, &terminal, sizeof terminal), terminal_result, terminal_ignore,
                  terminal_ignore};
}
