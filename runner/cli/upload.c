// `tcrun upload`: a run goes to an LNT server. It is never marked as sent, so a failure loses nothing.
#include "results/upload/upload.h"
#include "results/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/export.h"

#include <stdlib.h>

static const char *upload_variable(Arena *arena, const char *name) {
    const char *value = getenv(name);
    value = value ? text_trim(arena, value) : "";
    return *value ? value : NULL;
}

static void upload_warn(void *console, const char *text) {
    console_warning(console, "%s", text);
}

static bool cli_upload(Context *context, const Settings *settings, const TextList *operands, int *status,
                       Error *error) {
    *status = 0;
    Arena *arena = &context->arena;
    if (!settings->lnt_url)
        return error_set(error, "name the server, as in 'tcrun upload --lnt-url https://lnt.example.org'");
    UploadRequest request = {.url = settings->lnt_url,
                             .token = upload_variable(arena, UPLOAD_TOKEN_VARIABLE),
                             .certificates = upload_variable(arena, "CURL_CA_BUNDLE"),
                             .replace = settings->replace,
                             .seconds = settings->upload_timeout,
                             .retries = settings->upload_retries,
                             .notice = upload_warn,
                             .self = &context->console};
    int64_t run_id = 0;
    UploadReceipt receipt = {0};
    FILE *report = file_open_scratch(error);
    if (!report)
        return false;
    bool is_sent = cli_write_run(context, settings, operands, lnt_write, report, &run_id, error) &&
                   upload_send(arena, &request, report, &receipt, error);
    fclose(report);
    if (!is_sent)
        return false;
    console_print(&context->console, STYLE_PLAIN, "Uploaded run %lld: %s", (long long)run_id,
                  receipt.result_url ? receipt.result_url : receipt.server);
    if (settings->json)
        record_json_print(json_pack("{sI so so}", "run_id", (json_int_t)run_id, "server",
                                    record_json_text(receipt.server), "result_url",
                                    record_json_text(receipt.result_url)));
    return true;
}

const Subcommand SUBCOMMAND_UPLOAD = {
    .name = "upload",
    .use = FOR_UPLOAD,
    .operands = "[RUN] --lnt-url URL ",
    .summary = "send a run to an LNT server",
    .description = "Sends what 'tcrun export --format lnt' writes, and succeeds only if the server says so.\n"
                   "A token for the REST API comes from " UPLOAD_TOKEN_VARIABLE ".",
    .examples =
        "  tcrun upload --lnt-url https://lnt.example.org\n"
        "  tcrun upload 12:x86-32 --lnt-url https://lnt.example.org/db_sz/v4/nts/submitRun --replace\n",
    .perform = cli_upload,
};
