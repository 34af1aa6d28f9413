// Wrong code from a back end: bisects hybrids of its object and one that passes. The rest, which is the data
// and the functions that nothing seems to call, counts as one more suspect, and is searched only if it is
// needed.
#include "runner/tools/triage/stages.h"

typedef VECTOR(size_t) PieceList;

typedef struct FunctionSearch {
    Triage *triage;
    Hybrid hybrid;
    const char *directory;
    PieceList code, rest;
    bool *chosen;      // by piece
    bool in_rest;      // the suspects are the rest, and the choice of code stands
    bool same_symptom; // any other failure counts as a pass
    Outcome last, last_failure;
} FunctionSearch;

static Answer functions_try_choice(FunctionSearch *search, const char *label) {
    Triage *triage = search->triage;
    Experiment experiment;
    Error error;
    if (!experiment_splice(&triage->experiments, &triage->bad, &search->hybrid, search->chosen,
                           search->directory, &experiment, &error)) {
        search->last.result =
            (Result){.verdict = VERDICT_ERROR, .reason = text_copy(triage->arena, error.message)};
        return ANSWER_NONE;
    }
    // The link needs the translator's runtime, whichever side that is.
    if (!experiment.configuration->platform.runtime)
        experiment.configuration = triage->good.experiment.configuration;
    Answer answer = triage_ask(triage, label, experiment, &search->last);
    if (answer == ANSWER_FAILS && search->same_symptom && !triage_same_symptom(triage, &search->last))
        return ANSWER_PASSES;
    if (answer == ANSWER_FAILS)
        search->last_failure = search->last;
    return answer;
}

// Returns how many are chosen.
static size_t functions_choose(FunctionSearch *search, const bool *suspects) {
    const PieceList *pieces = search->in_rest ? &search->rest : &search->code;
    size_t count = 0;
    for (size_t i = 0; i < pieces->count; i++)
        count += search->chosen[pieces->items[i]] = suspects[i];
    for (size_t i = 0; !search->in_rest && i < search->rest.count; i++)
        search->chosen[search->rest.items[i]] = suspects[pieces->count];
    return count;
}

// Such as "4 of 7 functions", or the name of a lone suspect.
static const char *functions_describe_choice(const FunctionSearch *search, const bool *suspects,
                                             size_t count) {
    const PieceList *pieces = search->in_rest ? &search->rest : &search->code;
    const char *text = text_format(search->triage->arena, "%zu of %zu %s", count, pieces->count,
                                   search->in_rest ? "other symbols" : "functions");
    for (size_t i = 0; count == 1 && i < pieces->count; i++)
        if (suspects[i])
            text = search->hybrid.pieces.items[pieces->items[i]].names.items[0];
    if (search->in_rest || !suspects[pieces->count])
        return text;
    return count ? text_format(search->triage->arena, "%s, data and unused functions", text)
                 : "data and unused functions";
}

static Answer functions_ask(void *self, const bool *suspects) {
    FunctionSearch *search = self;
    size_t count = functions_choose(search, suspects);
    return functions_try_choice(search, text_format(search->triage->arena, "%s from %s",
                                                    functions_describe_choice(search, suspects, count),
                                                    search->triage->request->configuration->back->name));
}

// After BISECT_FOUND, `chosen` holds the culprits.
static BisectEnd functions_bisect(FunctionSearch *search, size_t limit) {
    Arena *arena = search->triage->arena;
    bool *culprits = ARENA_ARRAY(arena, bool, search->hybrid.pieces.count + 1);
    BisectEnd end =
        bisect_culprits(arena, (Bisection){search->code.count + 1, limit, search, functions_ask}, culprits);
    functions_choose(search, culprits);
    if (end != BISECT_FOUND || !culprits[search->code.count] || !search->rest.count)
        return end;
    search->in_rest = true;
    end = bisect_culprits(arena, (Bisection){search->rest.count, limit, search, functions_ask}, culprits);
    functions_choose(search, culprits);
    search->in_rest = false;
    return end;
}

static void functions_invert(FunctionSearch *search) {
    for (size_t i = 0; i < search->hybrid.pieces.count; i++)
        search->chosen[i] = !search->chosen[i];
}

// Looks for a lone culprit that gives the original failure. The choice stands unless one is found.
static BisectEnd functions_seek_symptom(FunctionSearch *search) {
    bool *first =
        arena_copy(search->triage->arena, search->chosen, search->hybrid.pieces.count * sizeof *first);
    search->same_symptom = true;
    BisectEnd end = functions_bisect(search, 1);
    search->same_symptom = false;
    search->chosen = end == BISECT_FOUND ? search->chosen : first;
    return end;
}

// Culprits may be one fault among several, or a place where the two back ends merely disagree. The very same
// wrong output speaks for them, but crashes are much alike. So otherwise they stand if all else is sound, and
// failing that yield to one that gives the original failure.
static bool functions_confirm(FunctionSearch *search) {
    Triage *triage = search->triage;
    bool is_same = triage_same_symptom(triage, &search->last_failure);
    if (is_same && triage->bad.result.phase == PHASE_VERIFY)
        return true;
    functions_invert(search);
    Answer others = functions_try_choice(search, "all but the culprit");
    functions_invert(search);
    if (others != ANSWER_FAILS)
        return others == ANSWER_PASSES;
    BisectEnd end = is_same ? BISECT_TOO_MANY : functions_seek_symptom(search);
    if (end == BISECT_FOUND) {
        triage_note(triage, "other functions make the test fail too, in other ways");
    } else if (end != BISECT_UNANSWERED) {
        triage->finding->is_inferred = true;
        triage_note(triage, "the program also fails without the culprit: there are other faults, or the two "
                            "back ends disagree about a call to it or from it");
    }
    return end != BISECT_UNANSWERED;
}

// Returns the number of pieces.
static size_t functions_name(FunctionSearch *search, Culprits *culprits) {
    size_t count = 0;
    for (size_t i = 0; i < search->hybrid.pieces.count; i++) {
        const Piece *piece = &search->hybrid.pieces.items[i];
        if (!search->chosen[i] || piece->fixed[SIDE_TRUSTED] || piece->fixed[SIDE_SUSPECT])
            continue;
        count++;
        if (piece->functions.count)
            text_list_append(search->triage->arena, &culprits->functions, &piece->functions);
        else
            text_list_append(search->triage->arena, &culprits->variables, &piece->names);
        if (piece->functions.count > 1)
            triage_note(search->triage,
                        "%s cannot be parted in a hybrid, so perhaps only one of them is wrong",
                        text_join(search->triage->arena, &piece->functions, ", "));
    }
    return count;
}

// A hybrid of the passing object and that one function, as `text` translates it.
static bool functions_splice_text(Triage *triage, const Configuration *text, const char *function,
                                  Experiment *experiment) {
    Arena *arena = triage->arena;
    const Configuration *only = variant_with_flag(arena, variant_split(arena, text),
                                                  text_format(arena, "-translate-only=%s", function));
    Outcome part = experiment_try_until(
        &triage->experiments,
        (Experiment){triage->request->test, only, .supplied = experiment_front_stages(&triage->bad)},
        TEST_GOAL_COMPILE);
    Hybrid hybrid;
    Error ignored;
    if (!outcome_passed(&part) ||
        !experiment_pair(&triage->experiments, &triage->good, &part, &hybrid, &ignored))
        return false;
    bool *chosen = ARENA_ARRAY(arena, bool, hybrid.pieces.count);
    // Without the function, the hybrid would pass and prove nothing.
    bool has_function = false;
    for (size_t i = 0; i < hybrid.pieces.count; i++) {
        chosen[i] = text_list_contains(&hybrid.pieces.items[i].functions, function);
        has_function |= chosen[i] && hybrid_side_of(&hybrid, chosen, i) == SIDE_SUSPECT;
    }
    return has_function &&
           experiment_splice(&triage->experiments, &triage->bad, &hybrid, chosen,
                             experiment_directory(&triage->experiments), experiment, &ignored);
}

// A fault of the encoder or the ELF writer goes away when the assembler does their work.
static void functions_check_text(Triage *triage) {
    const Configuration *configuration = triage->request->configuration;
    const Culprits *culprits = &triage->finding->culprits;
    if (!configuration_uses(configuration, OPT_TRANSLATOR) || configuration->assembler.count)
        return;
    const Configuration *text =
        variant_resolve(triage->context, configuration, (Variant){.filetype = "asm"}, true, &(Error){""});
    Experiment experiment;
    if (text && culprits->functions.count == 1 && !culprits->variables.count &&
        functions_splice_text(triage, text, culprits->functions.items[0], &experiment))
        neighbours_check_filetype(
            triage, text_format(triage->arena, "%s, for the culprit alone", text->label), experiment);
    else if (text)
        neighbours_check_filetype(
            triage, text->label,
            (Experiment){triage->request->test, text, .supplied = experiment_front_stages(&triage->bad)});
}

static void functions_list_suspects(FunctionSearch *search) {
    Arena *arena = search->triage->arena;
    const bool *used = hybrid_find_used(arena, &search->hybrid);
    for (size_t i = 0; i < search->hybrid.pieces.count; i++) {
        const Piece *piece = &search->hybrid.pieces.items[i];
        if (piece->fixed[SIDE_TRUSTED] || piece->fixed[SIDE_SUSPECT])
            continue;
        if (piece->functions.count && used[i])
            VECTOR_PUSH(arena, &search->code, i);
        else
            VECTOR_PUSH(arena, &search->rest, i);
        search->triage->finding->candidates += piece->functions.count;
        VECTOR_EACH (function, &piece->functions)
            table_put(arena, &search->triage->functions, *function, search->triage);
    }
    search->chosen = ARENA_ARRAY(arena, bool, search->hybrid.pieces.count);
}

static void functions_search(FunctionSearch *search) {
    Triage *triage = search->triage;
    functions_list_suspects(search);
    BisectEnd end = functions_bisect(search, BISECT_CULPRIT_LIMIT);
    if (end != BISECT_FOUND || !functions_confirm(search)) {
        triage_explain(triage, end, "functions", &search->last);
        return;
    }
    if (functions_name(search, &triage->finding->culprits) > 1)
        triage_note(triage, "the failure needs all the culprits together");
    VECTOR_PUSH(triage->arena, &triage->exhibits[SIDE_TRUSTED], VECTOR_LAST(&triage->good.stages.objects));
    VECTOR_PUSH(triage->arena, &triage->exhibits[SIDE_SUSPECT], VECTOR_LAST(&triage->bad.stages.objects));
}

void functions_narrow(Triage *triage) {
    FunctionSearch search = {triage, .directory = experiment_directory(&triage->experiments)};
    const char *platform = step_record_platform(triage->request->step);
    Error error;
    if (!triage->is_split)
        triage_give_up(triage,
                       "the failure goes away when each function has a section of its own, as hybrids need");
    else if (triage->good.stages.module != triage->bad.stages.module)
        triage_give_up(triage, "no back end passes in the %s; triage the test without --%s", platform,
                       platform);
    else if (!experiment_pair(&triage->experiments, &triage->good, &triage->bad, &search.hybrid, &error))
        triage_give_up(triage, "%s", error.message);
    else
        functions_search(&search);
    if (triage->is_split && triage->finding->layer == LAYER_BACK_END)
        functions_check_text(triage);
}
