// The checksum names the folder and is the only proof of a whole file: whatever else is there counts as a
// start to resume from.
#include "support/fetch/download.h"

#include "support/fetch/cache_folder.h"
#include "support/secret.h"

#include <ctype.h>
#include <curl/curl.h>
#include <sha2.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    DOWNLOAD_GIB_LIMIT = 16,
    DOWNLOAD_REDIRECT_LIMIT = 10,
    DOWNLOAD_SILENCE_SECONDS = 60,
    DOWNLOAD_IDLE_ATTEMPT_LIMIT = 5, // in a row, that get no further
    DOWNLOAD_WAIT_SECONDS_LIMIT = 600,
    DOWNLOAD_TICKS_PER_SECOND = 10,
    CHECKSUM_DIGITS = 2 * SHA256_DIGEST_LENGTH,
};

static const char CHECKSUM_MARK[] = "#sha256=";

// Failures that may be over a moment later.
static const CURLcode PASSING_FAILURES[] = {CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY,
                                            CURLE_COULDNT_CONNECT,      CURLE_SSL_CONNECT_ERROR,
                                            CURLE_OPERATION_TIMEDOUT,   CURLE_GOT_NOTHING,
                                            CURLE_PARTIAL_FILE,         CURLE_SEND_ERROR,
                                            CURLE_RECV_ERROR,           CURLE_HTTP2,
                                            CURLE_HTTP2_STREAM};

typedef struct Download {
    const FolderCache *cache;
    const char *url, *checksum;
    const char *shown; // the URL without its password or query, for messages
    const char *path;
    FILE *file;
    curl_off_t size;
    bool pieced; // the file is not from one response
    CURL *curl;
    char complaint[CURL_ERROR_SIZE];
    Error *error;
} Download;

bool download_is_url(const char *source) {
    size_t scheme = strspn(source, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+");
    return scheme > 0 && text_starts_with(source + scheme, "://");
}

// NULL unless the URL is a well-formed one of http or https.
static const char *download_shown_url(Arena *arena, const char *url) {
    static const CURLUPart HIDDEN[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY,
                                       CURLUPART_FRAGMENT};
    CURLU *parts = curl_url();
    char *text = NULL;
    if (curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK) {
        for (size_t i = 0; i < COUNT_OF(HIDDEN); i++)
            curl_url_set(parts, HIDDEN[i], NULL, 0);
        curl_url_get(parts, CURLUPART_URL, &text, 0);
    }
    bool web = text && (text_starts_with(text, "http://") || text_starts_with(text, "https://"));
    const char *shown = web ? text_copy(arena, text) : NULL;
    curl_free(text);
    curl_url_cleanup(parts);
    return shown;
}

static bool download_read_source(Download *download, const char *source) {
    Arena *arena = download->cache->arena;
    download->url = text_copy_range(arena, source, strcspn(source, "#"));
    download->shown = download_shown_url(arena, download->url);
    if (!download->shown)
        return error_set(download->error, "the source is not a valid http:// or https:// URL");
    const char *mark = source + strlen(download->url);
    char *checksum =
        text_copy(arena, text_starts_with(mark, CHECKSUM_MARK) ? mark + strlen(CHECKSUM_MARK) : "");
    for (char *digit = checksum; *digit; digit++)
        *digit = (char)tolower((unsigned char)*digit);
    download->checksum = checksum;
    return (strlen(checksum) == CHECKSUM_DIGITS && strspn(checksum, "0123456789abcdef") == CHECKSUM_DIGITS) ||
           error_set(download->error,
                     "%s needs its checksum: end it with %s and the %d digits that sha256sum prints",
                     download->shown, CHECKSUM_MARK, CHECKSUM_DIGITS);
}

static size_t download_receive(char *data, size_t one, size_t size, void *self) {
    Download *download = self;
    if (download->size + (curl_off_t)size > (curl_off_t)DOWNLOAD_GIB_LIMIT << 30)
        return error_set(download->error, "%s is larger than the limit of %d GiB", download->shown,
                         DOWNLOAD_GIB_LIMIT);
    size_t written = fwrite(data, one, size, download->file);
    download->size += (curl_off_t)written;
    if (written < size)
        error_set_system(download->error, "cannot write %s", download->path);
    return written;
}

static int download_poll(void *self, curl_off_t expected, curl_off_t received, curl_off_t to_send,
                         curl_off_t sent) {
    (void)expected, (void)received, (void)to_send, (void)sent;
    const Download *download = self;
    return !progress_may_continue(&download->cache->progress, download->error);
}

static void download_configure(Download *download) {
    CURL *curl = download->curl;
    curl_easy_setopt(curl, CURLOPT_URL, download->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "tcrun");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)DOWNLOAD_REDIRECT_LIMIT);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)DOWNLOAD_SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)DOWNLOAD_SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, download->complaint);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, download_receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, download_poll);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static bool download_discard(Download *download) {
    download->size = 0;
    download->pieced = false;
    return ftruncate(fileno(download->file), 0) == 0 ||
           error_set_system(download->error, "cannot write %s", download->path);
}

static bool download_may_pass(CURLcode code, long status) {
    for (size_t i = 0; i < COUNT_OF(PASSING_FAILURES); i++)
        if (PASSING_FAILURES[i] == code)
            return true;
    return code == CURLE_HTTP_RETURNED_ERROR && (status == 408 || status == 429 || status >= 500);
}

static bool download_pause(const Download *download, int ticks) {
    for (; ticks > 0 && progress_may_continue(&download->cache->progress, download->error); ticks--)
        usleep(1000000 / DOWNLOAD_TICKS_PER_SECOND);
    return ticks == 0;
}

// Waits before the next attempt, for no less than the server asks.
static bool download_back_off(Download *download, const char *cause, int idle) {
    curl_off_t asked = 0;
    curl_easy_getinfo(download->curl, CURLINFO_RETRY_AFTER, &asked);
    if (asked > DOWNLOAD_WAIT_SECONDS_LIMIT)
        return error_set(
            download->error,
            "cannot download %s: %s, and the server asks to wait %lld s; try again then, or name a local copy",
            download->shown, cause, (long long)asked);
    int ticks = MAXIMUM(1 << idle, (int)MAXIMUM(asked, 0) * DOWNLOAD_TICKS_PER_SECOND);
    progress_notice(&download->cache->progress, "%s; trying again in %g s from byte %lld", cause,
                    (double)ticks / DOWNLOAD_TICKS_PER_SECOND, (long long)download->size);
    return download_pause(download, ticks);
}

// Takes the file to the end of what the server has.
static bool download_rest(Download *download) {
    curl_off_t furthest = download->size;
    for (int idle = 0;;) {
        download->pieced = download->size > 0;
        curl_easy_setopt(download->curl, CURLOPT_RESUME_FROM_LARGE, download->size);
        CURLcode code = curl_easy_perform(download->curl);
        // For the last two, the callbacks have set the error.
        if (code == CURLE_OK || code == CURLE_WRITE_ERROR || code == CURLE_ABORTED_BY_CALLBACK)
            return code == CURLE_OK;
        long status = 0;
        curl_easy_getinfo(download->curl, CURLINFO_RESPONSE_CODE, &status);
        if (download->pieced && (code == CURLE_RANGE_ERROR || status == 416)) {
            if (!download_discard(download))
                return false;
            continue;
        }
        idle = download->size > furthest ? 0 : idle + 1;
        furthest = MAXIMUM(furthest, download->size);
        const char *cause = secret_hide(
            download->cache->arena, *download->complaint ? download->complaint : curl_easy_strerror(code));
        if (!download_may_pass(code, status) || idle == DOWNLOAD_IDLE_ATTEMPT_LIMIT)
            return error_set(download->error, "cannot download %s: %s; try again, or name a local copy",
                             download->shown, cause);
        if (!download_back_off(download, cause, idle))
            return false;
    }
}

static bool download_is_whole(const Download *download, char found[SHA256_DIGEST_STRING_LENGTH]) {
    return SHA256File(download->path, found) && text_equal(found, download->checksum);
}

static bool download_complete(Download *download) {
    char found[SHA256_DIGEST_STRING_LENGTH] = "";
    if (download_is_whole(download, found))
        return true;
    progress_notice(&download->cache->progress, "downloading %s", download->shown);
    download_configure(download);
    // The first piece may be at fault, so a file of pieces gets a second chance.
    for (int chance = 0; chance < 2; chance++) {
        if (!download_rest(download))
            return false;
        if (download_is_whole(download, found))
            return true;
        bool pieced = download->pieced;
        if (!download_discard(download))
            return false;
        if (!pieced)
            break;
    }
    return error_set(download->error, "%s has the SHA-256 %s, not %s; check the URL and the checksum",
                     download->shown, found, download->checksum);
}

static bool download_into(Download *download) {
    download->file = fopen(download->path, "abe");
    if (!download->file)
        return error_set_system(download->error, "cannot write %s", download->path);
    setvbuf(download->file, NULL, _IONBF, 0);
    download->size = ftello(download->file);
    download->curl = curl_easy_init();
    bool done =
        download->curl ? download_complete(download) : error_set(download->error, "cannot start libcurl");
    curl_easy_cleanup(download->curl);
    fclose(download->file);
    return done;
}

bool download_file(const FolderCache *cache, const char *source, const char **path, Error *error) {
    Download download = {.cache = cache, .error = error};
    if (!download_read_source(&download, source))
        return false;
    Fingerprint key = {0};
    CacheFolder folder;
    fingerprint_text(&key, download.checksum);
    if (!cache_folder_open(cache, "downloads", &key, &folder, error))
        return false;
    *path = download.path = path_join(cache->arena, folder.directory, "download");
    // Sealed from the start, or the next run would clear away the part that has arrived.
    bool done =
        (folder.seal || cache_folder_seal(cache->arena, &folder, "", error)) && download_into(&download);
    cache_folder_close(&folder);
    return done;
}
