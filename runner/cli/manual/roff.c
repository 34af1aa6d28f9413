// The manual pages.
#include "runner/cli/help.h"
#include "runner/cli/manual/manual.h"
#include "support/version.h"

// What is typed must come out as ASCII, and no line may start a request.
static const char *roff_escape(Arena *arena, const char *text) {
    static const char *const ESCAPES[][2] = {{"\\", "\\e"},  {"-", "\\-"},   {"'", "\\(aq"},   {"`", "\\(ga"},
                                             {"^", "\\(ha"}, {"~", "\\(ti"}, {"\n.", "\n\\&."}};
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++)
        text = text_replace(arena, text, ESCAPES[i][0], ESCAPES[i][1]);
    return text_format(arena, "%s%s", *text == '.' ? "\\&" : "", text);
}

static TextList roff_begin(Arena *arena, const char *name, const char *summary, const char *usage,
                           const char *description) {
    TextList lines = {0};
    MANUAL_ADD(arena, &lines, ".TH %s 1 \"\" \"tcrun " TCRUN_VERSION "\"\n.nh\n.ad l", name);
    MANUAL_ADD(arena, &lines, ".SH NAME\n%s \\- %s", name, roff_escape(arena, summary));
    MANUAL_ADD(arena, &lines, ".SH SYNOPSIS\n\\fBtcrun\\fR %s[OPTION...]", roff_escape(arena, usage));
    MANUAL_ADD(arena, &lines, ".SH DESCRIPTION\n%s", roff_escape(arena, description));
    return lines;
}

static void roff_add_item(Arena *arena, TextList *lines, const char *term, const char *text) {
    MANUAL_ADD(arena, lines, ".TP\n\\fB%s\\fR\n%s", roff_escape(arena, term), roff_escape(arena, text));
}

static void roff_add_examples(Arena *arena, TextList *lines, const char *examples) {
    MANUAL_ADD(arena, lines, ".SH EXAMPLES\n.nf\n%s.fi", roff_escape(arena, examples));
}

TextList roff_overview(const Manual *manual) {
    Arena *arena = manual->arena;
    TextList lines = roff_begin(arena, "tcrun", "run compiler test suites", "COMMAND ", HELP_PURPOSE);
    MANUAL_ADD(arena, &lines, ".SH COMMANDS");
    for (size_t i = 0; i < manual->count; i++) {
        const Subcommand *command = manual->commands[i];
        roff_add_item(arena, &lines, command->name,
                      text_format(arena, "%s; see tcrun-%s(1)", command->summary, command->name));
    }
    roff_add_examples(arena, &lines, HELP_EXAMPLES);
    MANUAL_ADD(arena, &lines, ".SH EXIT STATUS\n%s", HELP_EXIT_STATUS);
    MANUAL_ADD(arena, &lines, ".SH SEE ALSO\ntcrun\\-sz(1), tcrun\\-cc(1), tcrun\\-sandbox(1)");
    return lines;
}

static void roff_add_options(Arena *arena, TextList *lines, const Subcommand *command) {
    MANUAL_ADD(arena, lines, ".SH OPTIONS");
    const char *heading = "";
    const Option *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (!(option->uses & command->use))
            continue;
        if (!text_equal(heading, option->heading))
            MANUAL_ADD(arena, lines, ".SS %s", option->heading);
        heading = option->heading;
        roff_add_item(arena, lines, help_spelling(arena, option), help_meaning(arena, option));
    }
}

TextList roff_command(Arena *arena, const Subcommand *command) {
    TextList lines =
        roff_begin(arena, text_format(arena, "tcrun-%s", command->name), command->summary,
                   text_format(arena, "%s %s", command->name, command->operands), command->description);
    if (help_takes_suites(command)) {
        MANUAL_ADD(arena, &lines, ".SH SUITES\n%s.", roff_escape(arena, HELP_SOURCE));
        const Suite *suite;
        for (size_t i = 0; (suite = suite_at(i)); i++)
            roff_add_item(arena, &lines, suite->name, suite->summary);
    }
    roff_add_options(arena, &lines, command);
    roff_add_examples(arena, &lines, command->examples);
    MANUAL_ADD(arena, &lines, ".SH SEE ALSO\ntcrun(1)");
    return lines;
}
