// `tcrun report`: history as a static web page.
#include "results/report/report.h"

#include "runner/cli/commands.h"

#include <string.h>
#include <strings.h>

// The page makes links of it, so it must not be a script or a file.
static bool cli_report_check_url(const Settings *settings, Error *error) {
    const char *url = settings->revision_url;
    if (!url || !*url)
        return true;
    bool is_web =
        !strncasecmp(url, "https://", strlen("https://")) || !strncasecmp(url, "http://", strlen("http://"));
    return (is_web && (strstr(url, "{from}") || strstr(url, "{to}"))) ||
           error_set(error,
                     "%s: give an http or https URL with {from} and {to} for the revisions, as in"
                     " 'https://example.org/compare/{from}...{to}'",
                     settings_origin(settings, "revision-url").place);
}

static bool cli_report(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    *status = 0;
    Arena *arena = &context->arena;
    const char *data = context->catalog.data_directory, *charts = path_join(arena, data, "chart.js");
    ReportSettings report = {settings->output, path_join(arena, data, "results/report/page"),
                             file_exists(path_join(arena, charts, REPORT_CHART_LIBRARY)) ? charts : NULL,
                             .revision_url = settings->revision_url};
    if (operands->count || !report.directory || !*report.directory)
        return error_set(error, "give only the directory to write, as in 'tcrun report -o report'");
    if (!cli_report_check_url(settings, error) ||
        !fingerprint_contents(&report.maker, "/proc/self/exe", error))
        return false;
    Store *store = store_open(settings->database, STORE_EXISTING, error);
    ReportSummary summary;
    bool written = store && report_write(store, &report, &summary, error);
    store_close(store);
    if (!written)
        return false;
    console_print(&context->console, STYLE_PLAIN, "Wrote %s: %zu run%s, %zu configuration%s",
                  path_join(arena, report.directory, "index.html"), summary.runs,
                  summary.runs == 1 ? "" : "s", summary.configurations,
                  summary.configurations == 1 ? "" : "s");
    if (!report.chart_directory)
        console_warning(&context->console,
                        "the report has no charts, since tcrun was built without Chart.js; "
                        "install libjs-chart.js and run make again");
    return true;
}

const Subcommand SUBCOMMAND_REPORT = {
    .name = "report",
    .use = FOR_REPORT,
    .operands = "-o DIR ",
    .summary = "write history as a web page that needs no server",
    .description = "Writes DIR/index.html and a folder beside it. An earlier report there is brought up\n"
                   "to date, which is quick; other files are left alone.",
    .examples = "  tcrun report -o report && xdg-open report/index.html\n"
                "  tcrun report --db nightly.db -o /var/www/nightly\n",
    .perform = cli_report,
};
