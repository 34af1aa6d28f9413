// PCRE2 reads Tcl's common forms as Tcl does, and unlike the C library it can be told when to give up. The
// forms on which the two differ are refused.
#include "suites/torture/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <ctype.h>
#include <pcre2.h>
#include <string.h>

enum { PATTERN_HEAP_KIB_LIMIT = 256 << 10 };

static const char SHARED_ESCAPES[] = "nrtfdswDSW";

// The length of the form at `next` if the two read it alike, or else 0.
static size_t pattern_shared_form(const char *next, bool in_brackets) {
    if (*next == '\\')
        return next[1] && (!isalnum((unsigned char)next[1]) || strchr(SHARED_ESCAPES, next[1])) ? 2 : 0;
    if (in_brackets)
        return text_starts_with(next, "[:") && strstr(next, ":]") ? (size_t)(strstr(next, ":]") + 2 - next)
                                                                  : 1;
    if (*next == '[')
        return 1 + (next[1] == '^') + (next[1 + (next[1] == '^')] == ']');
    if (text_starts_with(next, "(?"))
        return next[2] == ':' ? 3 : 0;
    return text_starts_with(next, "(*") || (strchr("*+?", *next) && next[1] == '+') ? 0 : 1;
}

static bool pattern_check(const char *pattern, Error *error) {
    if (strlen(pattern) > PATTERN_SIZE_LIMIT)
        return error_set(error, "the pattern is longer than %d bytes", PATTERN_SIZE_LIMIT);
    int depth = 0;
    for (bool in_brackets = false; *pattern;) {
        size_t length = pattern_shared_form(pattern, in_brackets);
        if (length == 0)
            return error_set(error, "'%.3s' is not understood", pattern);
        depth += in_brackets ? 0 : (*pattern == '(') - (*pattern == ')');
        if (depth > PATTERN_DEPTH_LIMIT)
            return error_set(error, "it nests more than %d deep", PATTERN_DEPTH_LIMIT);
        if (depth < 0)
            return error_set(error, "a parenthesis is not opened");
        in_brackets = in_brackets ? *pattern != ']' : *pattern == '[';
        pattern += length;
    }
    return true;
}

static int pattern_match(const pcre2_code *code, Bytes text) {
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    int status = PCRE2_ERROR_NOMEMORY;
    if (match && limits) {
        pcre2_set_match_limit(limits, PATTERN_STEP_LIMIT);
        pcre2_set_heap_limit(limits, PATTERN_HEAP_KIB_LIMIT);
        status = pcre2_match(code, (PCRE2_SPTR)text.data, text.size, 0, 0, match, limits);
    }
    pcre2_match_context_free(limits);
    pcre2_match_data_free(match);
    return status;
}

bool pattern_search(Arena *arena, const char *pattern, Bytes text, bool *found, Error *error) {
    if (!pattern_check(pattern, error))
        return false;
    // The count of steps starts anew at each place where a match is tried, so the pattern itself does the
    // search.
    const char *searching = text_format(arena, ".*?(?:%s)", pattern);
    int status;
    PCRE2_SIZE place;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)searching, PCRE2_ZERO_TERMINATED,
                                     PCRE2_ANCHORED | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY |
                                         PCRE2_NO_AUTO_CAPTURE | PCRE2_NO_AUTO_POSSESS,
                                     &status, &place, NULL);
    bool answered = false;
    if (code) {
        status = pattern_match(code, text);
        *found = status >= 0;
        answered = *found || status == PCRE2_ERROR_NOMATCH;
    }
    pcre2_code_free(code);
    if (!answered)
        pcre2_get_error_message(status, (PCRE2_UCHAR *)error->message, sizeof error->message);
    return answered;
}
