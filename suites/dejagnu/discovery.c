// A test is one offer of an .exp to runtest_file_p; or the whole .exp, if it has results that belong to no
// offer.
#include "suites/dejagnu/discovery.h"

#include "suites/common/tests.h"
#include "support/fingerprint.h"
#include "support/message.h"
#include "support/table.h"

#include <string.h>

enum { DISCOVERY_LOG_LIMIT = 1500 };

typedef enum OfferField { FIELD_NAME = 1, FIELD_NUMBER, FIELD_IS_SELECTED, FIELD_IS_SOURCE } OfferField;

typedef struct Discovery {
    SuiteContext *context;
    const SuiteHarness *harness;
    const SuiteToolchain *toolchain;
    const ExpFileList *files;
    TextList directories;
    TestList *lists; // by file
    Error *error;
} Discovery;

// What an .exp has told of itself.
typedef struct Listing {
    VECTOR(Message) offers;
    Table last_offers; // by name
    const char *context;
} Listing;

static bool discovery_is_under(const char *path, const char *directory) {
    return !*directory || (text_starts_with(path, directory) && path[strlen(directory)] == '/');
}

static bool discovery_wants_directory_of(const Discovery *discovery, const char *path) {
    VECTOR_EACH (directory, &discovery->directories)
        if (discovery_is_under(path, *directory))
            return true;
    return !discovery->directories.count;
}

// The request's words are those of worker/schedule.tcl.
static void discovery_add(Discovery *discovery, size_t index, const char *name, const char *origin,
                          TextList words, TextList identity) {
    Arena *arena = discovery->context->arena;
    SuiteRequest request = {discovery->harness, words, identity, .group = discovery->files->items[index].path,
                            .is_light = harness_board_is_own(discovery->toolchain->board)};
    TestExtras extras = {.request = arena_copy(arena, &request, sizeof request), .origin = origin};
    VECTOR_PUSH(arena, &discovery->lists[index],
                (Test){name, .extras = arena_copy(arena, &extras, sizeof extras)});
}

static TextList discovery_words(Arena *arena, const char *const *words, size_t count) {
    return (TextList){arena_copy(arena, words, count * sizeof *words), count, count};
}

static void discovery_add_whole(Discovery *discovery, size_t index) {
    const ExpFile *file = &discovery->files->items[index];
    TextList words =
        discovery_words(discovery->context->arena, (const char *[]){"whole", file->path, file->patterns}, 3);
    if (discovery_wants_directory_of(discovery, file->path) && tests_selected(discovery->context, file->path))
        discovery_add(discovery, index, file->path, file->path, words, words);
}

// The other offers say only where a test ends, and so are no part of its identity. Patterns are, if they may
// choose among the parts of an offer that is no source file.
static void discovery_add_offer(Discovery *discovery, size_t index, const Listing *listing,
                                const Message *offer) {
    Arena *arena = discovery->context->arena;
    const ExpFile *file = &discovery->files->items[index];
    bool is_source = text_equal(message_text(offer, FIELD_IS_SOURCE), "1");
    const char *name = is_source ? message_text(offer, FIELD_NAME) : file->path;
    if (!text_equal(message_text(offer, FIELD_IS_SELECTED), "1") ||
        !discovery_wants_directory_of(discovery, name) || !tests_selected(discovery->context, name))
        return;
    const char *origin = text_format(arena, "%s=%s", file->path, message_text(offer, FIELD_NAME));
    const char *offered = origin + strlen(file->path) + 1;
    const char *number = text_copy(arena, message_text(offer, FIELD_NUMBER));
    const char *total =
        text_copy(arena, message_text(table_get(&listing->last_offers, offered), FIELD_NUMBER));
    const char *next =
        offer == &VECTOR_LAST(&listing->offers) ? "" : text_copy(arena, message_text(offer + 1, FIELD_NAME));
    const char *words[] = {"test", file->path, file->patterns, offered, number, total, next};
    const char *identity[] = {origin, number, listing->context, is_source ? "" : file->patterns};
    discovery_add(discovery, index, is_source ? offered : file->path, origin,
                  discovery_words(arena, words, COUNT_OF(words)),
                  discovery_words(arena, identity, COUNT_OF(identity)));
}

static void discovery_add_to_context(Arena *arena, Fingerprint *context, const Message *record,
                                     bool with_contents) {
    VECTOR_EACH (path, record) {
        Bytes contents = {0};
        fingerprint_text(context, path->data);
        if (!with_contents || path == record->items)
            continue;
        fingerprint_number(context, file_exists(path->data));
        if (!file_is_directory(path->data) && file_read(arena, path->data, SIZE_MAX, &contents, &(Error){""}))
            fingerprint_bytes(context, contents.data, contents.size);
    }
}

static void discovery_read_listing(Discovery *discovery, Arena *arena, size_t index, Bytes rest) {
    Listing listing = {0};
    Fingerprint context = {0};
    for (Message record; message_take(arena, &rest, &record) == MESSAGE_TAKEN;) {
        const char *kind = message_text(&record, 0);
        if (text_equal(kind, "whole")) {
            discovery_add_whole(discovery, index);
            return;
        }
        if (text_equal(kind, "offer"))
            VECTOR_PUSH(arena, &listing.offers, record);
        else if (text_starts_with(kind, "context-"))
            discovery_add_to_context(arena, &context, &record, text_equal(kind, "context-files"));
    }
    listing.context = text_copy(discovery->context->arena, fingerprint_spell(&context).text);
    VECTOR_EACH (offer, &listing.offers)
        table_put(arena, &listing.last_offers, message_text(offer, FIELD_NAME), offer);
    VECTOR_EACH (offer, &listing.offers)
        discovery_add_offer(discovery, index, &listing, offer);
}

static const char *discovery_tail(const char *log) {
    return log + (strlen(log) > DISCOVERY_LOG_LIMIT ? strlen(log) - DISCOVERY_LOG_LIMIT : 0);
}

// A user's board need not be able to run anything: its execution tests then fail, as under runtest.
static bool discovery_check_canary(const Discovery *discovery, const Message *record) {
    const char *board = discovery->toolchain->board, *status = message_text(record, 2);
    const char *log = discovery_tail(message_text(record, 3));
    if (text_equal(message_text(record, 1), "aborts"))
        return !text_equal(status, "pass") ||
               error_set(discovery->error, "cannot trust the board %s: it passes a program that aborts\n%s",
                         board, log);
    return text_equal(status, "pass") || !harness_board_is_own(board) ||
           error_set(discovery->error, "cannot %s a trivial program on the board %s\n%s",
                     text_equal(status, "unbuilt") ? "build" : "run", board, log);
}

// Nothing but the start of runtest can give a result before the canaries.
static bool discovery_read_canaries(const Discovery *discovery, Arena *arena, Bytes rest) {
    for (Message record; message_take(arena, &rest, &record) == MESSAGE_TAKEN;) {
        if (text_equal(message_text(&record, 0), "check"))
            return error_set(discovery->error, "runtest cannot start: %s: %s", message_text(&record, 1),
                             message_text(&record, 2));
        if (text_equal(message_text(&record, 0), "canary") && !discovery_check_canary(discovery, &record))
            return false;
    }
    return true;
}

static bool discovery_take_canaries(const Discovery *discovery, Arena *arena, const SuiteAnswer *answer) {
    return discovery_read_canaries(discovery, arena, answer->output) &&
           (!answer->failure || error_set(discovery->error, "runtest cannot start: %s\n%s", answer->failure,
                                          discovery_tail(answer->errors)));
}

// The canaries come first. An .exp that kills its worker will do so again as a test, and is then reported.
static bool discovery_take(void *self, Arena *arena, size_t index, const SuiteAnswer *answer) {
    if (!index)
        return discovery_take_canaries(self, arena, answer);
    if (answer->failure)
        discovery_add_whole(self, index - 1);
    else
        discovery_read_listing(self, arena, index - 1, answer->output);
    return true;
}

static bool discovery_read_directories(Discovery *discovery) {
    VECTOR_EACH (given, &discovery->context->directories) {
        const char *plain;
        if (!tests_plain_directory(discovery->context->arena, *given, &plain, discovery->error))
            return false;
        VECTOR_PUSH(discovery->context->arena, &discovery->directories, plain);
    }
    return true;
}

bool discovery_list(SuiteContext *context, const SuiteHarness *harness, const SuiteToolchain *toolchain,
                    const ExpFileList *files, TestList *tests, Error *error) {
    Arena *arena = context->arena;
    const SuiteHost *host = &context->host;
    Discovery discovery = {
        context, harness, toolchain, files, .lists = ARENA_ARRAY(arena, TestList, files->count), error};
    TextList canary = text_list_of(arena, "canary");
    SuiteRequestList requests = {0};
    VECTOR_PUSH(arena, &requests, (SuiteRequest){harness, canary, canary, .group = "the canaries"});
    VECTOR_EACH (file, files) {
        TextList words = discovery_words(arena, (const char *[]){"list", file->path, file->patterns}, 3);
        VECTOR_PUSH(arena, &requests, (SuiteRequest){harness, words, words, .group = file->path});
    }
    if (!discovery_read_directories(&discovery) ||
        !host->ask(host->self, &requests, (SuiteListener){&discovery, discovery_take}, error))
        return false;
    *tests = (TestList){0};
    for (size_t i = 0; i < files->count; i++)
        VECTOR_EACH (test, &discovery.lists[i])
            VECTOR_PUSH(arena, tests, *test);
    return true;
}
