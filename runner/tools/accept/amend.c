// A line goes when the run contradicts it. What it still excuses is written again in its place, more
// narrowly. Earlier runs never cause a change, but keep a line from spreading to where the test is known to
// pass.
#include "runner/tools/accept/amend.h"

#include "runner/tools/accept/cover.h"

#include <string.h>

typedef struct Amender {
    Arena *arena;
    const AmendRequest *request;
    Amendment amendment;
    Table warned; // by the line's place
} Amender;

static bool sighting_passed(const Sighting *sighting) {
    return sighting->verdict == VERDICT_PASS || sighting->verdict == VERDICT_XPASS;
}

static bool sighting_is_new_failure(const Sighting *sighting) {
    return sighting->current && (sighting->verdict == VERDICT_FAIL || sighting->verdict == VERDICT_TIMEOUT);
}

static bool sighting_failed(const Sighting *sighting) {
    return sighting->verdict == VERDICT_FAIL || sighting->verdict == VERDICT_TIMEOUT ||
           sighting->verdict == VERDICT_XFAIL;
}

static bool amend_line_fits(const KnownFailure *line, const Sighting *sighting) {
    return known_failures_fits(line, &sighting->configuration) &&
           known_failures_excuses_phase(line, sighting->phase);
}

static bool amend_is_listed(const SightedTest *test, const Sighting *sighting) {
    VECTOR_EACH (line, &test->lines)
        if (!(*line)->expired && amend_line_fits(*line, sighting))
            return true;
    return false;
}

// It is a line for the file of this check.
static bool amend_is_inherited(const SightedTest *test, const KnownFailure *line) {
    return test->is_check && !line->check;
}

// It has expired, or the test passes, or it excuses nothing since the failure has moved to another phase.
static bool amend_is_contradicted(const SightedTest *test, const KnownFailure *line) {
    bool moved = false, needed = false;
    VECTOR_EACH (sighting, &test->sightings) {
        if (!known_failures_fits(line, &sighting->configuration))
            continue;
        bool judged = sighting_passed(sighting) || sighting_failed(sighting);
        if (sighting->current && (line->expired ? judged : sighting_passed(sighting) && !line->flaky))
            return true;
        moved |= sighting_is_new_failure(sighting) && !amend_is_listed(test, sighting);
        needed |= sighting_failed(sighting) && amend_line_fits(line, sighting);
    }
    return moved && !needed && !line->flaky;
}

static void amend_remove_contradicted(Amender *amender, const SightedTest *test) {
    VECTOR_EACH (each, &test->lines) {
        KnownFailure *line = *each;
        if (amend_is_inherited(test, line) || !amend_is_contradicted(test, line))
            continue;
        if (!line->is_glob || amender->request->whole) {
            amender->amendment.edits[line->number].removed = true;
        } else if (!table_get(&amender->warned, line->place)) {
            table_put(amender->arena, &amender->warned, line->place, line);
            VECTOR_PUSH(
                amender->arena, &amender->amendment.warnings,
                text_format(
                    amender->arena,
                    "%s: '%s' no longer holds for %s, but stays: only a run of all tests can replace a glob",
                    line->place, line->name, test->name));
        }
    }
}

static const char *amend_reason(const SightedTest *test, const KnownFailure *line) {
    VECTOR_EACH (sighting, &test->sightings)
        if (sighting->current && sighting->reason && amend_line_fits(line, sighting))
            return sighting->reason;
    return "";
}

// A line that fits a front end only by Native Client's O0 or O3 gives way to lines that name it.
static AttributesList amend_find_sets(Arena *arena, const KnownFailure *model, const AttributesList *wanted,
                                      const AttributesList *avoided) {
    Attributes required = model->attributes;
    VECTOR_EACH (configuration, wanted)
        if (!attributes_fit(&required, configuration))
            required.values[ATTRIBUTE_FRONT] = NULL;
    return cover_find(arena, &required, wanted, avoided);
}

typedef bool SightingChoice(const SightedTest *test, const KnownFailure *model, const Sighting *sighting);

// Adds lines like `model` for the chosen sightings. An imported failure may have no phase.
static void amend_cover(Amender *amender, const SightedTest *test, KnownFailure model, SightingChoice *chosen,
                        LineEdit *edit) {
    for (Phase phase = PHASE_NONE; phase < PHASE_COUNT; phase++) {
        AttributesList wanted = {0}, avoided = {0};
        VECTOR_EACH (sighting, &test->sightings) {
            if (sighting_passed(sighting) || (sighting_failed(sighting) && sighting->phase != phase))
                VECTOR_PUSH(amender->arena, &avoided, sighting->configuration);
            else if (sighting->phase == phase && amend_line_fits(&model, sighting) &&
                     chosen(test, &model, sighting))
                VECTOR_PUSH(amender->arena, &wanted, sighting->configuration);
        }
        AttributesList sets = amend_find_sets(amender->arena, &model, &wanted, &avoided);
        VECTOR_EACH (set, &sets) {
            KnownFailure line = model;
            line.attributes = *set;
            line.phase = phase;
            line.reason = line.reason ? line.reason : amend_reason(test, &line);
            VECTOR_PUSH(amender->arena, &edit->added,
                        known_failures_write_line(amender->arena, &line, amender->request->vocabulary));
        }
    }
}

static bool amend_still_fails(const SightedTest *test, const KnownFailure *model, const Sighting *sighting) {
    (void)test;
    return sighting_failed(sighting) && !model->expired;
}

static bool amend_is_new(const SightedTest *test, const KnownFailure *model, const Sighting *sighting) {
    bool flaky = model->flaky && sighting->current && sighting->verdict == VERDICT_FLAKY;
    return (flaky || sighting_is_new_failure(sighting)) && !amend_is_listed(test, sighting);
}

static void amend_add_lines(Amender *amender, const SightedTest *test) {
    LineEdit *edits = amender->amendment.edits, *home = &edits[0];
    VECTOR_EACH (each, &test->lines) {
        KnownFailure model = **each;
        // A name that holds escapes would get them twice.
        if (model.is_glob || test->is_check || model.check || strchr(model.name, '\\'))
            model.name = test->name;
        if (!model.is_glob)
            home = &edits[model.number];
        if (edits[model.number].removed)
            amend_cover(amender, test, model, amend_still_fails, &edits[model.number]);
    }
    KnownFailure model = amender->request->model;
    model.name = test->name;
    amend_cover(amender, test, model, amend_is_new, home);
}

Amendment amend_list(Arena *arena, const AmendRequest *request, size_t line_count) {
    Amender amender = {arena, request, .amendment = {.edits = ARENA_ARRAY(arena, LineEdit, line_count + 1)}};
    VECTOR_EACH (test, &request->tests)
        amend_remove_contradicted(&amender, test);
    VECTOR_EACH (test, &request->tests)
        amend_add_lines(&amender, test);
    return amender.amendment;
}

// Takes a line off the text, with its line end; as file_read_lines divides them.
static const char *amend_take_line(Arena *arena, const char **text) {
    const char *start = *text, *end = start + strcspn(start, "\r\n");
    *text = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
    return text_copy_range(arena, start, (size_t)(*text - start));
}

static void amend_append(Arena *arena, TextList *pieces, const TextList *lines, const char *line_end) {
    VECTOR_EACH (line, lines) {
        bool unended = pieces->count && !strpbrk(VECTOR_LAST(pieces), "\r\n");
        VECTOR_PUSH(arena, pieces, text_format(arena, "%s%s%s", unended ? line_end : "", *line, line_end));
    }
}

const char *amend_text(Arena *arena, const char *text, const Amendment *amendment) {
    const char *mark = text_starts_with(text, "\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
    const char *line_end = strstr(text, "\r\n") ? "\r\n" : "\n";
    TextList pieces = {0};
    text += strlen(mark);
    for (const LineEdit *edit = amendment->edits + 1; *text; edit++) {
        const char *line = amend_take_line(arena, &text);
        if (!edit->removed)
            VECTOR_PUSH(arena, &pieces, line);
        amend_append(arena, &pieces, &edit->added, line_end);
    }
    amend_append(arena, &pieces, &amendment->edits[0].added, line_end);
    return text_format(arena, "%s%s", mark, text_join(arena, &pieces, ""));
}
