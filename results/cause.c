// A reason is scanned once, as fixed text with variable parts between.
#include "results/cause.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static bool cause_is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

// Text in quotes. The reason may have been cut before the closing one, and what a test printed may hold more.
static size_t cause_quoted_length(const char *at) {
    if (!strchr("'\"`", *at))
        return 0;
    char closing = *at == '`' ? '\'' : *at;
    const char *end = at + 1;
    while (*end && (*end != closing || (end[1] && !strchr(" ,.:;)]", end[1]))))
        end++;
    return (size_t)(end - at) + (*end != 0);
}

// A word with a slash or a file's extension, and the line and column that may follow it.
static size_t cause_path_length(const char *at) {
    static const char *const EXTENSIONS[] = {".c",   ".cc", ".cpp", ".cxx", ".C", ".h",
                                             ".hpp", ".i",  ".ii",  ".bc",  ".o", ".s"};
    size_t length = strcspn(at, " :,()'\"`");
    bool is_path = length > 1 && memchr(at, '/', length);
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        size_t size = strlen(EXTENSIONS[i]);
        is_path |= length > size && memcmp(at + length - size, EXTENSIONS[i], size) == 0;
    }
    while (is_path && at[length] == ':' && isdigit((unsigned char)at[length + 1]))
        length += 1 + strspn(at + length + 1, DIGITS);
    return is_path ? length : 0;
}

// Also LLVM's names for its nodes and values, "t12" and "%5". An exit status is a fact of the cause.
static size_t cause_number_length(const char *start, const char *at) {
    static const char STATUS[] = "status ";
    size_t length = *at == 't' || *at == '%' || *at == '-';
    bool is_status = (size_t)(at - start) >= strlen(STATUS) && text_starts_with(at - strlen(STATUS), STATUS);
    if (!isdigit((unsigned char)at[length]) || is_status)
        return 0;
    while (isxdigit((unsigned char)at[length]) || at[length] == 'x' ||
           (at[length] == '.' && isdigit((unsigned char)at[length + 1])))
        length++;
    return length;
}

// The length of the variable part at `at`, and what stands for it; 0 if there is none.
static size_t cause_variable_part(const char *start, const char *at, const char **mark) {
    if (at > start && (cause_is_word_letter(at[-1]) || at[-1] == '-' || at[-1] == '.'))
        return 0;
    size_t length = cause_quoted_length(at);
    *mark = "'...'";
    if (!length && (length = cause_path_length(at)))
        *mark = "...";
    if (!length && (length = cause_number_length(start, at)))
        *mark = "N";
    return length;
}

// Fixed text and marks in turn, beginning and ending with fixed text.
static TextList cause_split(Arena *arena, const char *reason) {
    TextList parts = {0};
    const char *fixed = reason, *at = reason, *mark;
    while (*at) {
        size_t length = cause_variable_part(reason, at, &mark);
        if (length) {
            VECTOR_PUSH(arena, &parts, text_copy_range(arena, fixed, (size_t)(at - fixed)));
            VECTOR_PUSH(arena, &parts, mark);
            fixed = at + length;
        }
        at += MAXIMUM(length, 1);
    }
    VECTOR_PUSH(arena, &parts, fixed);
    return parts;
}

const char *cause_message(Arena *arena, const char *reason) {
    static const char POSITION[] = "...: ";
    TextList parts = cause_split(arena, reason ? reason : "");
    const char *message = text_join(arena, &parts, "");
    return message + (text_starts_with(message, POSITION) ? strlen(POSITION) : 0);
}

const char *cause_core(Arena *arena, const char *reason) {
    TextList parts = cause_split(arena, reason);
    const char *core = "";
    for (size_t i = 0; i < parts.count; i += 2)
        core = strlen(parts.items[i]) > strlen(core) ? parts.items[i] : core;
    return core;
}

static const char *cause_key(Arena *arena, const Result *result) {
    return text_format(arena, "%d %s", result->phase, cause_message(arena, result->reason));
}

const Cause *causes_find(const Causes *causes, const Result *result) {
    Arena scratch = {0};
    const Cause *cause =
        verdict_failed(result->verdict) ? table_get(&causes->by_key, cause_key(&scratch, result)) : NULL;
    arena_release(&scratch);
    return cause;
}

void causes_add(Causes *causes, const StepRecord *step, const Result *result) {
    Arena *arena = causes->arena;
    if (!verdict_failed(result->verdict))
        return;
    const char *reason = result->reason ? result->reason : "";
    Cause *cause = (Cause *)causes_find(causes, result);
    if (!cause) {
        cause = ARENA_NEW(arena, Cause);
        *cause = (Cause){result->phase, cause_message(arena, reason), .reason = text_copy(arena, reason)};
        table_put(arena, &causes->by_key, cause_key(arena, result), cause);
        VECTOR_PUSH(arena, &causes->list, cause);
    }
    causes->failures++;
    cause->count++;
    if (!text_equal(cause->reason, reason))
        cause->reason = cause->message;
    if (!cause->steps.count || VECTOR_LAST(&cause->steps) != step)
        VECTOR_PUSH(arena, &cause->steps, step);
    if (table_get(&cause->known_tests, result->test))
        return;
    VECTOR_PUSH(arena, &cause->tests, text_copy(arena, result->test));
    table_put(arena, &cause->known_tests, VECTOR_LAST(&cause->tests), cause);
}

typedef struct CauseVisit {
    Causes *causes;
    const StepRecord *step;
} CauseVisit;

static void cause_visit(void *self, const Result *result) {
    const CauseVisit *visit = self;
    causes_add(visit->causes, visit->step, result);
}

static int cause_compare(const void *first, const void *second) {
    const Cause *a = *(Cause *const *)first, *b = *(Cause *const *)second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->phase != b->phase ? (int)a->phase - (int)b->phase : strcmp(a->message, b->message);
}

bool causes_read(Causes *causes, Store *store, int64_t run_id, const StepRecordList *steps, Error *error) {
    VECTOR_EACH (step, steps) {
        const size_t *verdicts = step->tally.verdicts;
        ResultQuery query = {run_id, step->id, .visit = cause_visit, .self = &(CauseVisit){causes, step},
                             .verdicts = VERDICTS_FAILED};
        if (verdicts[VERDICT_FAIL] + verdicts[VERDICT_TIMEOUT] + verdicts[VERDICT_ERROR] &&
            !store_visit_results(store, &query, error))
            return false;
    }
    if (causes->list.count)
        qsort(causes->list.items, causes->list.count, sizeof *causes->list.items, cause_compare);
    return true;
}
