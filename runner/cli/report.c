// `tcrun report`: history as a static web page.
#include "results/report/report.h"

#include "runner/cli/commands.h"

static bool cli_report(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    *status = 0;
    Arena *arena = &context->arena;
    const char *directory = settings->output;
    if (operands->count || !directory || !*directory)
        return error_set(error, "give only the directory to write, as in 'tcrun report -o report'");
    const char *page = path_join(arena, context->catalog.data_directory, "results/report/page");
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    ReportSummary summary;
    bool written = store && report_write(store, page, directory, &summary, error);
    store_close(store);
    if (!written)
        return false;
    console_print(&context->console, STYLE_PLAIN, "Wrote %s: %zu run%s, %zu configuration%s",
                  path_join(arena, directory, "index.html"), summary.runs, summary.runs == 1 ? "" : "s",
                  summary.configurations, summary.configurations == 1 ? "" : "s");
    if (summary.logs_left_out)
        console_print(&context->console, STYLE_DIM,
                      "There was no room for the logs of %zu results; 'tcrun show RUN TEST' has them.",
                      summary.logs_left_out);
    return true;
}

const Subcommand SUBCOMMAND_REPORT = {
    .name = "report",
    .use = FOR_REPORT,
    .operands = "-o DIR ",
    .summary = "write history as a web page that needs no server",
    .description = "Writes DIR/index.html and a folder beside it. An earlier report there is replaced;\n"
                   "other files are left alone.",
    .examples = "  tcrun report -o report && xdg-open report/index.html\n"
                "  tcrun report --db nightly.db -o /var/www/nightly\n",
    .perform = cli_report,
};
