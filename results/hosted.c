#include "results/hosted.h"

#include "support/sum_name.h"

#include <string.h>

const char *hosted_board(const StepRecord *step) {
    const char *comma = strchr(step->optset, ',');
    return comma && text_starts_with(step->optset, OPTSET_TOOL_PREFIX) ? comma + 1 : NULL;
}

const char *hosted_tool(Arena *arena, const StepRecord *step) {
    if (!hosted_board(step))
        return NULL;
    const char *tool = step->optset + strlen(OPTSET_TOOL_PREFIX);
    return text_copy_range(arena, tool, strcspn(tool, ","));
}

const char *hosted_part(Arena *arena, const char *origin) {
    return text_copy_range(arena, origin, strcspn(origin, "="));
}

const char *hosted_file(const char *origin) {
    const char *equals = strchr(origin, '=');
    return equals ? equals + 1 : origin;
}

const char *hosted_name(Arena *arena, const Result *result) {
    const char *number = result->is_repeat ? strrchr(result->test, ' ') : NULL;
    return number ? text_copy_range(arena, result->test, (size_t)(number - result->test)) : result->test;
}

bool hosted_is_unresolved(const char *reason) {
    return reason && (text_starts_with(reason, "UNRESOLVED: ") || text_equal(reason, SUM_ERROR_REASON));
}

bool hosted_is_cut_short(const Result *result) {
    return result->verdict == VERDICT_ERROR && !hosted_is_unresolved(result->reason);
}

bool hosted_is_excused(const Result *result) {
    return result->notes && text_starts_with(result->notes, LISTED_NOTE);
}

const char *hosted_status(const Result *result) {
    static const char *const RARER[] = {"UNRESOLVED", "UNTESTED", "KFAIL", "KPASS"};
    const char *reason = result->reason ? result->reason : "";
    if (result->verdict == VERDICT_FLAKY ||
        (result->verdict == VERDICT_XPASS && text_starts_with(reason, LISTED_PASS)))
        return "PASS";
    for (size_t i = 0; i < COUNT_OF(RARER); i++)
        if (text_starts_with(reason, RARER[i]) && reason[strlen(RARER[i])] == ':')
            return RARER[i];
    if (hosted_is_excused(result))
        return result->verdict == VERDICT_PASS ? "XPASS" : hosted_is_unresolved(reason) ? "ERROR" : "FAIL";
    return verdict_name(result->verdict == VERDICT_TIMEOUT ? VERDICT_FAIL : result->verdict);
}
