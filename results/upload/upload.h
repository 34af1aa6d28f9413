// Sending a report to an LNT server. No message, and nothing that is returned, holds the token.
#ifndef RESULTS_UPLOAD_UPLOAD_H
#define RESULTS_UPLOAD_UPLOAD_H

#include "support/file.h"

#define UPLOAD_TOKEN_VARIABLE "TCRUN_LNT_TOKEN"

typedef struct UploadRequest {
    const char *url;          // of the server, or of one of its two endpoints
    const char *token;        // may be NULL
    const char *certificates; // a file of authorities in place of the system's; may be NULL
    bool replace;             // a run of the same machine and revision
    double seconds;           // for one attempt
    unsigned retries;
    void (*notice)(void *self, const char *text);
    void *self;
} UploadRequest;

typedef struct UploadReceipt {
    const char *server;     // the endpoint, without a password or a query
    const char *result_url; // NULL if the reply has none
} UploadReceipt;

// True only if the reply says that the server took the report. The report is all that was written to
// the file, which must be readable too. The receipt lives in `arena`.
bool upload_send(Arena *arena, const UploadRequest *request, FILE *report, UploadReceipt *receipt,
                 Error *error);

#endif
