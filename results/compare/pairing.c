// Each step of the later side takes the step that is most like it. The best match of all says what the user
// means to compare, and no pair may differ in a main field that the best one has in common.
#include "results/compare/pairing.h"

#include "results/hosted.h"

#include <string.h>

// The fields that two steps share, the most telling highest.
enum {
    PAIRING_TOOLCHAIN = 1 << 0,
    PAIRING_LABEL = 1 << 1, // or the whole name, if they have none
    PAIRING_FLAGS = 1 << 2,
    PAIRING_SANDBOX = 1 << 3,
    PAIRING_FILETYPE = 1 << 4,
    PAIRING_MATTR = 1 << 5,
    PAIRING_OPTSET = 1 << 6,
    PAIRING_ARCH = 1 << 7,
    PAIRING_SUITE = 1 << 8,
    PAIRING_ALL = (1 << 9) - 1,
    PAIRING_ALIKE = PAIRING_ALL - PAIRING_TOOLCHAIN - PAIRING_LABEL - PAIRING_FLAGS,
    PAIRING_MAIN = PAIRING_SUITE | PAIRING_ARCH | PAIRING_OPTSET,
};

// An import of runtest's own .sum has the tool for its suite, and the board for its opt set.
static bool pairing_is_sum_of(const StepRecord *imported, const StepRecord *hosted) {
    const char *board = hosted_board(hosted);
    if (!board || !text_equal(board, imported->optset))
        return false;
    const char *tool = hosted->optset + strlen(OPTSET_TOOL_PREFIX);
    return text_starts_with(tool, imported->suite) && tool + strlen(imported->suite) + 1 == board;
}

static unsigned pairing_score(const StepRecord *a, const StepRecord *b) {
    bool is_sum = pairing_is_sum_of(a, b) || pairing_is_sum_of(b, a);
    bool is_same = text_equal(a->toolchain, b->toolchain);
    return PAIRING_TOOLCHAIN * is_same + PAIRING_LABEL * (is_same || step_record_same_label(a, b)) +
           PAIRING_FLAGS * step_record_same_flags(a, b) + PAIRING_SANDBOX * (a->sandbox == b->sandbox) +
           PAIRING_FILETYPE * text_equal(a->filetype, b->filetype) +
           PAIRING_MATTR * text_equal(a->mattr, b->mattr) +
           PAIRING_OPTSET * (is_sum || text_equal(a->optset, b->optset)) +
           PAIRING_ARCH * text_equal(a->arch, b->arch) +
           PAIRING_SUITE * (is_sum || text_equal(a->suite, b->suite));
}

static unsigned pairing_best_score(const StepRecord *step, const StepRecordList *others) {
    unsigned best = 0;
    VECTOR_EACH (other, others)
        best = MAXIMUM(best, pairing_score(step, other));
    return best;
}

// NULL if none fits, or several fit equally. Of compilers that have all changed their names, the first
// follows the first.
static const StepRecord *pairing_choose(const Comparison *comparison, const StepRecord *after,
                                        unsigned required) {
    unsigned best = pairing_best_score(after, &comparison->before.steps), count = 0;
    const StepRecord *chosen = NULL, *in_place = NULL;
    VECTOR_EACH (before, &comparison->before.steps) {
        bool taken =
            best != PAIRING_ALL && pairing_best_score(before, &comparison->after.steps) == PAIRING_ALL;
        if (pairing_score(before, after) == best && !taken) {
            chosen = before;
            count++;
            if (after->has_rival && step_record_alike(before, after) &&
                step_record_rank(&comparison->before.steps, before) ==
                    step_record_rank(&comparison->after.steps, after))
                in_place = before;
        }
    }
    return (best & required) != required ? NULL : count == 1 ? chosen : in_place;
}

// A step that was imported, or could not be tried, says nothing about its tools.
static void pairing_compare_tools(Arena *arena, StepPair *pair) {
    if (!pair->before || !pair->before->tools.count || !pair->after->tools.count)
        return;
    VECTOR_EACH (after, &pair->after->tools) {
        const ToolRecord *before = step_record_tool(pair->before, after->role);
        if (!before || !text_equal(before->digest, after->digest) ||
            !text_equal(before->version, after->version) || !text_equal(before->command, after->command))
            VECTOR_PUSH(arena, &pair->tools, (ToolChange){before, after});
    }
    VECTOR_EACH (before, &pair->before->tools)
        if (!step_record_tool(pair->after, before->role))
            VECTOR_PUSH(arena, &pair->tools, (ToolChange){before, NULL});
}

bool pairing_match_steps(Arena *arena, Comparison *comparison) {
    unsigned best = 0;
    VECTOR_EACH (after, &comparison->after.steps) {
        unsigned score = pairing_best_score(after, &comparison->before.steps);
        best = MAXIMUM(best, score);
    }
    unsigned required = best >= PAIRING_ALIKE ? PAIRING_ALIKE : best & PAIRING_MAIN;
    VECTOR_EACH (after, &comparison->after.steps) {
        StepPair pair = {pairing_choose(comparison, after, required), .after = after};
        pairing_compare_tools(arena, &pair);
        VECTOR_PUSH(arena, &comparison->pairs, pair);
    }
    VECTOR_EACH (before, &comparison->before.steps) {
        bool paired = false;
        VECTOR_EACH (pair, &comparison->pairs)
            paired |= pair->before == before;
        if (!paired)
            VECTOR_PUSH(arena, &comparison->pairs, (StepPair){.before = before});
    }
    return best >= PAIRING_ALIKE || !comparison->before.steps.count || !comparison->after.steps.count;
}
