// The HTTP status proves nothing: submitRun answers a request that it cannot use with 200 and a page, and the
// REST API answers a good one with 301. No redirection is followed, so the token reaches one host only.
//
// LNT looks for a duplicate when an import begins, and commits when it ends. So a report is sent again only
// if no import of it can still be going on.
#include "results/upload/endpoint.h"
#include "support/version.h"
#include "support/visible.h"

#include <curl/curl.h>
#include <jansson.h>
#include <string.h>
#include <unistd.h>

enum {
    UPLOAD_CONNECT_SECONDS = 30,
    UPLOAD_PAUSE_SECONDS_LIMIT = 60,
    UPLOAD_REPLY_LIMIT = 32 << 20, // of what is kept
    UPLOAD_QUOTE_LIMIT = 500,
    UPLOAD_ESCAPE_PIECE = 16 << 10,
};

// Failures that may be over a moment later.
static const CURLcode PASSING_FAILURES[] = {
    CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT,
    CURLE_GOT_NOTHING,          CURLE_PARTIAL_FILE,          CURLE_SEND_ERROR,      CURLE_RECV_ERROR};

typedef enum UploadOutcome {
    UPLOAD_TAKEN,
    UPLOAD_REFUSED,
    UPLOAD_WORTH_RETRYING,
    UPLOAD_FATE_UNKNOWN
} UploadOutcome;

// A reply lists every test. Only its outermost members matter, so its inner arrays and objects are kept
// empty.
typedef struct UploadReply {
    VECTOR(char) text;
    size_t depth;
    bool is_quoted, is_escaped;
} UploadReply;

typedef struct Upload {
    Arena *arena;
    const UploadRequest *request;
    Endpoint endpoint;
    CURL *curl;
    struct curl_slist *headers;
    FILE *body, *form; // the body is the report, or else the form
    size_t body_size;
    UploadReply reply;
    char curl_error[CURL_ERROR_SIZE];
    const char *cause; // of the last failure
    UploadReceipt *receipt;
} Upload;

// A server may echo the request.
static const char *upload_quote(const Upload *upload, const char *text) {
    if (upload->request->token)
        text = text_replace(upload->arena, text, upload->request->token, "[token]");
    text = secret_hide(upload->arena, secrets_mask_text(upload->arena, &upload->endpoint.secrets, text));
    return visible_shorten(upload->arena, visible_text(upload->arena, bytes_of_text(text), ""),
                           UPLOAD_QUOTE_LIMIT);
}

static bool upload_keeps(UploadReply *reply, char next) {
    bool is_syntax = !reply->is_quoted;
    reply->is_quoted ^= next == '"' && !reply->is_escaped;
    reply->is_escaped = reply->is_quoted && next == '\\' && !reply->is_escaped;
    reply->depth -= is_syntax && reply->depth && (next == ']' || next == '}');
    bool is_kept = reply->depth <= 1;
    reply->depth += is_syntax && (next == '[' || next == '{');
    return is_kept;
}

static size_t upload_receive(char *data, size_t one, size_t size, void *self) {
    Upload *upload = self;
    for (size_t i = 0; i < one * size; i++)
        if (upload_keeps(&upload->reply, data[i]))
            VECTOR_PUSH(upload->arena, &upload->reply.text, data[i]);
    return upload->reply.text.count > UPLOAD_REPLY_LIMIT ? 0 : size;
}

static bool upload_check_file(FILE *file, Error *error) {
    return (fflush(file) == 0 && !ferror(file)) ||
           error_set_system(error, "cannot keep the report in TMPDIR");
}

static bool upload_write_form(Upload *upload, FILE *report, Error *error) {
    upload->body = upload->form = file_open_scratch(error);
    if (!upload->form)
        return false;
    fprintf(upload->form, "%s&input_data=", endpoint_merge_field(upload->request));
    rewind(report);
    char piece[UPLOAD_ESCAPE_PIECE];
    for (size_t size; (size = fread(piece, 1, sizeof piece, report));) {
        char *escaped = curl_easy_escape(upload->curl, piece, (int)size);
        if (!escaped)
            return error_set(error, "libcurl is out of memory");
        fputs(escaped, upload->form);
        curl_free(escaped);
    }
    return upload_check_file(report, error) && upload_check_file(upload->form, error);
}

static bool upload_set_body(Upload *upload, FILE *report, Error *error) {
    upload->body = report;
    if (!upload_check_file(report, error) ||
        (!upload->endpoint.rest && !upload_write_form(upload, report, error)))
        return false;
    if (upload->endpoint.rest) {
        upload->headers = curl_slist_append(NULL, "Content-Type: application/json");
        upload->headers = curl_slist_append(
            upload->headers, text_format(upload->arena, "AuthToken: %s", upload->request->token));
    }
    upload->body_size = (size_t)ftello(upload->body);
    curl_easy_setopt(upload->curl, CURLOPT_HTTPHEADER, upload->headers);
    curl_easy_setopt(upload->curl, CURLOPT_POST, 1L);
    curl_easy_setopt(upload->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)upload->body_size);
    curl_easy_setopt(upload->curl, CURLOPT_READDATA, upload->body);
    return true;
}

static void upload_configure(Upload *upload) {
    CURL *curl = upload->curl;
    curl_easy_setopt(curl, CURLOPT_URL, upload->endpoint.url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "tcrun/" TCRUN_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)UPLOAD_CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)MINIMUM(upload->request->seconds * 1000 + 1, 2e9));
    // On a reused connection that drops, libcurl would send the report again without our knowing.
    curl_easy_setopt(curl, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, upload->curl_error);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, upload_receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, upload);
    if (upload->request->certificates)
        curl_easy_setopt(curl, CURLOPT_CAINFO, upload->request->certificates);
    // A proxy would see a token that we send in the clear only because it stays on this machine.
    if (upload->endpoint.loopback)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
}

static const char *upload_describe_refusal(const Upload *upload, long status, const char *server_error) {
    const char *remedy = "";
    if (server_error && strstr(server_error, "Duplicate submission"))
        remedy = "; it has a run of this machine and revision, which --replace overwrites";
    else if (status == 401 || status == 403)
        remedy = "; check " UPLOAD_TOKEN_VARIABLE;
    else if (!server_error && status < 429)
        remedy = "; check --lnt-url";
    return text_format(
        upload->arena, "HTTP status %ld: %s%s", status,
        server_error ? upload_quote(upload, server_error) : "the reply does not report success", remedy);
}

static UploadOutcome upload_judge_reply(Upload *upload) {
    long status = 0;
    curl_easy_getinfo(upload->curl, CURLINFO_RESPONSE_CODE, &status);
    json_t *reply = json_loadb(upload->reply.text.items, upload->reply.text.count, JSON_ALLOW_NUL, NULL);
    const char *server_error = json_string_value(json_object_get(reply, "error"));
    const char *result_url = json_string_value(json_object_get(reply, "result_url"));
    bool taken = json_is_true(json_object_get(reply, "success")) && !server_error && status < 400;
    upload->receipt->result_url = taken && result_url ? upload_quote(upload, result_url) : NULL;
    upload->cause = upload_describe_refusal(upload, status, server_error);
    json_decref(reply);
    if (taken)
        return UPLOAD_TAKEN;
    if (status == 408 || status == 429 || status == 500 || status == 503)
        return UPLOAD_WORTH_RETRYING;
    // The others come from a gateway that has stopped waiting for the server.
    return status > 501 ? UPLOAD_FATE_UNKNOWN : UPLOAD_REFUSED;
}

static UploadOutcome upload_attempt(Upload *upload) {
    upload->reply = (UploadReply){0};
    rewind(upload->body);
    CURLcode code = curl_easy_perform(upload->curl);
    if (code == CURLE_OK)
        return upload_judge_reply(upload);
    curl_off_t sent = 0;
    curl_easy_getinfo(upload->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
    upload->cause = upload_quote(upload, *upload->curl_error ? upload->curl_error : curl_easy_strerror(code));
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        upload->cause =
            text_format(upload->arena, "%s; name a private authority with CURL_CA_BUNDLE", upload->cause);
    if ((size_t)sent >= upload->body_size)
        return UPLOAD_FATE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(PASSING_FAILURES); i++)
        if (PASSING_FAILURES[i] == code)
            return UPLOAD_WORTH_RETRYING;
    return UPLOAD_REFUSED;
}

static bool upload_persist(Upload *upload, Error *error) {
    const UploadRequest *request = upload->request;
    for (unsigned retry = 0, pause = 1;;
         retry++, pause = MINIMUM(pause * 2, (unsigned)UPLOAD_PAUSE_SECONDS_LIMIT)) {
        UploadOutcome outcome = upload_attempt(upload);
        if (outcome == UPLOAD_TAKEN)
            return true;
        if (outcome == UPLOAD_FATE_UNKNOWN)
            return error_set(
                error,
                "no answer from %s: %s\nThe report may have arrived, and sending it again during its "
                "import would store it twice. Look on the server before you repeat the upload; a slow "
                "one needs a longer --upload-timeout. The run is still in the database.",
                upload->endpoint.shown, upload->cause);
        if (outcome == UPLOAD_REFUSED || retry == request->retries)
            return error_set(error, "cannot upload to %s: %s\nThe run is still in the database.",
                             upload->endpoint.shown, upload->cause);
        curl_off_t asked = 0;
        curl_easy_getinfo(upload->curl, CURLINFO_RETRY_AFTER, &asked);
        unsigned seconds = asked > 0 ? (unsigned)MINIMUM(asked, UPLOAD_PAUSE_SECONDS_LIMIT) : pause;
        request->notice(request->self,
                        text_format(upload->arena, "%s; trying again in %u s", upload->cause, seconds));
        sleep(seconds);
    }
}

bool upload_send(Arena *arena, const UploadRequest *request, FILE *report, UploadReceipt *receipt,
                 Error *error) {
    // A line break would begin another header.
    if (request->token && !text_equal(visible_text(arena, bytes_of_text(request->token), ""), request->token))
        return error_set(error,
                         UPLOAD_TOKEN_VARIABLE " holds a control character; it should be the token alone");
    Upload upload = {arena, request, .receipt = receipt};
    if (!endpoint_choose(arena, request, &upload.endpoint, error))
        return false;
    receipt->server = upload.endpoint.shown;
    upload.curl = curl_easy_init();
    bool ready =
        upload.curl ? upload_set_body(&upload, report, error) : error_set(error, "cannot start libcurl");
    if (ready)
        upload_configure(&upload);
    bool sent = ready && upload_persist(&upload, error);
    if (upload.form)
        fclose(upload.form);
    curl_easy_cleanup(upload.curl);
    curl_slist_free_all(upload.headers);
    return sent;
}
