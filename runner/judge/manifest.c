#include "runner/judge/manifest.h"

#include "results/formats/label.h"

#include <fnmatch.h>
#include <string.h>

static const struct {
    const char *status;
    Excuse excuse;
} STATUSES[] = {{"FAIL:", EXCUSE_FAILURE},
                {"XPASS:", EXCUSE_PASS},
                {"UNRESOLVED:", EXCUSE_UNRESOLVED},
                {"ERROR:", EXCUSE_UNRESOLVED}};

// What DejaGnu calls the stages of a test. The older torture driver ends them in a comma.
static const struct {
    const char *pattern;
    Phase first, last;
} STAGES[] = {
    {"compilation,", PHASE_COMPILE, PHASE_LINK},
    {"(test for excess errors)", PHASE_COMPILE, PHASE_LINK},
    {"?(compilation, )(internal compiler error*", PHASE_COMPILE, PHASE_LINK},
    {"execution@(,| test)", PHASE_RUN, PHASE_RUN},
    {"output pattern test*", PHASE_VERIFY, PHASE_VERIFY},
};

static bool manifest_matches(const char *pattern, const char *text) {
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static bool manifest_has_status(const char *text) {
    return manifest_matches("@(?(X|K)@(PASS|FAIL)|UNRESOLVED|UNSUPPORTED|UNTESTED|ERROR):*", text);
}

// The part from the status on; NULL if there is none.
static const char *manifest_result(const char *text) {
    const char *bar = text + strcspn(text, "|\"#");
    if (!manifest_has_status(text) && *bar == '|')
        text = bar + 1 + strspn(bar + 1, " \t");
    return manifest_has_status(text) ? text : NULL;
}

bool manifest_is_entry(const char *text) {
    return manifest_result(text) != NULL;
}

bool manifest_is_heading(const char *text) {
    return manifest_matches("=== * ===", text) || manifest_matches("Running * ...", text);
}

const char *manifest_squeeze(Arena *arena, const char *text) {
    char *squeezed = text_trim(arena, text), *end = squeezed;
    for (const char *next = squeezed; *next; next++)
        if (!strchr(" \t", *next))
            *end++ = *next;
        else if (end[-1] != ' ')
            *end++ = ' ';
    *end = '\0';
    return squeezed;
}

static bool manifest_read_attributes(Arena *arena, const char *text, const char **attributes, Error *error) {
    TextList words = text_split(arena, manifest_squeeze(arena, text_replace(arena, text, ",", " ")), ' ');
    VECTOR_EACH (word, &words) {
        const char *date = text_starts_with(*word, "expire=") ? strchr(*word, '=') + 1 : "";
        if (strlen(date) == strlen("YYYYMMDD"))
            *word = text_format(arena, "expires=%.4s-%.2s-%s", date, date + 4, date + 6);
        else if (**word && !text_equal(*word, "flaky"))
            return error_set(error, "unknown attribute '%s'; a manifest has flaky and expire=YYYYMMDD",
                             *word);
    }
    *attributes = text_join(arena, &words, ",");
    return true;
}

bool manifest_read_entry(Arena *arena, const char *text, KnownFailure *line, const char **attributes,
                         Error *error) {
    const char *result = manifest_result(text);
    size_t row = 0;
    while (result && row < COUNT_OF(STATUSES) && !text_starts_with(result, STATUSES[row].status))
        row++;
    if (!result || row == COUNT_OF(STATUSES))
        return error_set(error, "a manifest lists only FAIL:, XPASS:, UNRESOLVED: and ERROR: results");
    const char *name = manifest_squeeze(arena, result + strlen(STATUSES[row].status));
    if (!*name)
        return error_set(error, "%s needs the name of a test", STATUSES[row].status);
    line->name = known_failures_escape(arena, name);
    line->entry = text_format(arena, "%s %s", STATUSES[row].status, name);
    line->excuse = STATUSES[row].excuse;
    line->reason = "";
    return manifest_read_attributes(
        arena, text_copy_range(arena, text, result == text ? 0 : strcspn(text, "|")), attributes, error);
}

// Takes the options out of the description. They come first, or after a stage that ends in a comma.
static TextList manifest_take_options(Arena *arena, const char **description) {
    TextList words = text_split(arena, *description, ' '), options = {0}, rest = {0};
    VECTOR_EACH (word, &words) {
        bool leading = !rest.count || (rest.count == 1 && text_ends_with(rest.items[0], ","));
        VECTOR_PUSH(arena, leading && **word == '-' ? &options : &rest, *word);
    }
    *description = text_join(arena, &rest, " ");
    return options;
}

// The one-step set that the options stand for; NULL for any. Those that no set has give a name that fits
// none.
static const char *manifest_opt_set(Arena *arena, const TextList *options) {
    TextList telling = {0};
    VECTOR_EACH (option, options)
        if (!manifest_matches("-@(g|w|fomit-frame-pointer)", *option))
            VECTOR_PUSH(arena, &telling, *option);
    return telling.count ? text_join(arena, &telling, " ") + 1 : NULL;
}

// An export of several steps ends each name in its configuration.
static bool manifest_take_label(Arena *arena, const char **description, KnownFailure *line) {
    StepRecord step;
    const char *name = text_format(arena, " %s", text_replace(arena, *description, "\\[", "[")), *rest;
    if (!label_split(arena, name, &rest, &step))
        return false;
    line->attributes = attributes_of_step(arena, &step);
    *description =
        text_copy_range(arena, *description, *rest ? (size_t)(strrchr(*description, ' ') - *description) : 0);
    return true;
}

bool manifest_interpret(Arena *arena, const char *description, KnownFailure *line) {
    bool labelled = line->entry && manifest_take_label(arena, &description, line);
    TextList options = manifest_take_options(arena, &description);
    const char *set = manifest_opt_set(arena, &options), **front = &line->attributes.values[ATTRIBUTE_FRONT];
    if (set && *front && !text_equal(set, *front))
        return false;
    *front = set ? set : *front;
    line->check = description;
    for (size_t i = 0; i < COUNT_OF(STAGES); i++) {
        if (!manifest_matches(STAGES[i].pattern, description))
            continue;
        line->check = "";
        if (line->phase == PHASE_NONE) {
            line->phase = STAGES[i].first;
            line->last_phase = STAGES[i].last;
        }
    }
    return labelled || options.count || !*line->check;
}
