// Asks UBSan and ASan whether the test has undefined behaviour. Many real programs have some that does no
// harm, so it takes the blame only where the culprits are, or where there are none.
#include "runner/tools/triage/stages.h"

#include "support/tree.h"
#include "support/visible.h"

#include <string.h>

enum { SANITIZE_LOG_LIMIT = 4 << 20, SANITIZE_LINE_LIMIT = 300 };

// Reports go to files, where the test's own redirections cannot lose them.
static Outcome sanitize_run(Triage *triage, const Configuration *configuration, const char *directory) {
    static const char SANITIZERS[] = "-fsanitize=address,undefined";
    Arena *arena = triage->arena;
    Test test = *triage_test_with_flags(triage, triage->request->test, SIZE_MAX, "-O0", "-g", SANITIZERS,
                                        "-fsanitize-recover=address", NULL);
    test.link_flags = text_list_of(arena, SANITIZERS);
    text_list_append(arena, &test.link_flags, &triage->request->test->link_flags);
    const char *options = text_format(arena, "log_path='%s/report':demangle=0", directory);
    TextList for_run = {0};
    text_list_add(arena, &for_run,
                  text_format(arena,
                              "ASAN_OPTIONS=%s:detect_leaks=0:halt_on_error=0:allocator_may_return_null=1",
                              options),
                  text_format(arena, "UBSAN_OPTIONS=%s:print_stacktrace=1", options), NULL);
    return experiment_try(&triage->experiments, (Experiment){&test, configuration, .variables = for_run});
}

static const char *sanitize_read_reports(Arena *arena, const char *directory) {
    TextList names = {0}, reports = {0};
    Error ignored;
    Bytes report;
    tree_list(arena, directory, "", TREE_TOP, &names, &ignored);
    VECTOR_EACH (name, &names)
        if (file_read(arena, path_join(arena, directory, *name), SANITIZE_LOG_LIMIT, &report, &ignored))
            VECTOR_PUSH(arena, &reports, report.data);
    return text_join(arena, &reports, "");
}

// Unoptimised and instrumented code needs far more stack, so an overflow proves nothing.
static const char *sanitize_first_complaint(Arena *arena, const char *log) {
    TextList lines = text_split(arena, log, '\n');
    VECTOR_EACH (line, &lines) {
        const char *complaint =
            strstr(*line, "runtime error: ") ? *line : strstr(*line, "SUMMARY: AddressSanitizer: ");
        if (complaint && !strstr(complaint, "stack-overflow"))
            return visible_shorten(arena, visible_text(arena, bytes_of_text(complaint), ""),
                                   SANITIZE_LINE_LIMIT);
    }
    return NULL;
}

// An optimiser names its copies of a function NAME.SUFFIX.
static bool sanitize_is_culprit(const Culprits *culprits, const char *name) {
    VECTOR_EACH (function, &culprits->functions)
        if (strcspn(*function, ".") == strlen(name) && text_starts_with(*function, name))
            return true;
    return false;
}

// A frame reads "    #1 0x4011 in NAME PLACE". A complaint belongs to the innermost function that has code of
// its own in the failing build. Where that is not known, any caller may have inlined it.
static bool sanitize_traces_to_culprit(const Triage *triage, bool by_address_only) {
    static const char IN[] = " in ";
    TextList lines = text_split(triage->arena, triage->sanitizer_log, '\n');
    bool placed = false, by_address = false;
    VECTOR_EACH (line, &lines) {
        const char *frame = *line + strspn(*line, " "), *name = strstr(frame, IN);
        if (*frame != '#')
            by_address =
                strstr(frame, "ERROR: AddressSanitizer") || (by_address && !strstr(frame, "runtime error: "));
        if (*frame != '#' || !name || (by_address_only && !by_address))
            continue;
        name += strlen(IN);
        name = text_copy_range(triage->arena, name, strcspn(name, " "));
        placed &= !text_starts_with(frame, "#0 ");
        if (!placed && sanitize_is_culprit(&triage->finding->culprits, name))
            return true;
        placed |= table_get(&triage->functions, name) != NULL;
    }
    return false;
}

static bool sanitize_implicates(const Triage *triage) {
    const Culprits *culprits = &triage->finding->culprits;
    if (culprits->functions.count)
        return sanitize_traces_to_culprit(triage, false);
    VECTOR_EACH (file, &culprits->files)
        if (strstr(triage->sanitizer_log, *file))
            return true;
    return !culprits->files.count && !culprits->variables.count;
}

static void sanitize_conclude(Triage *triage) {
    Finding *finding = triage->finding;
    if (finding->layer == LAYER_EMULATOR || (triage->has_good && finding->obstacle) ||
        !sanitize_implicates(triage)) {
        triage_note(triage, "the test has undefined behaviour, but nothing links that to the failure");
        return;
    }
    finding->is_inferred = true;
    // Back ends lay out memory in their own ways, but seldom differ over an overflow or a cast.
    if (triage->functions.count && !sanitize_traces_to_culprit(triage, true)) {
        triage_note(
            triage,
            "the test has undefined behaviour in the culprit; rule that out first, with sanitizers.log");
        return;
    }
    finding->layer = LAYER_TEST;
    finding->obstacle = NULL;
}

void sanitize_check(Triage *triage) {
    const Configuration *tested = triage->request->configuration;
    const Target *host = tested->target->native ? tested->target : triage_host(triage);
    Variant change = {host ? host->name : NULL, "O0", .cc = triage_llvm_tool(triage, "clang"),
                      .on_host = true};
    Error error = {"there is no clang for this machine"};
    if (tested->needs_reference)
        return;
    const Configuration *configuration =
        host && change.cc ? variant_resolve(triage->context, tested, change, true, &error) : NULL;
    if (!configuration) {
        triage->finding->sanitizers = text_format(triage->arena, "not tried: %s", error.message);
        return;
    }
    const char *directory = experiment_directory(&triage->experiments);
    Outcome outcome = sanitize_run(triage, configuration, directory);
    const char *log = sanitize_read_reports(triage->arena, directory),
               *complaint = sanitize_first_complaint(triage->arena, log);
    const char *verdict = finding_describe_result(triage->arena, &outcome.result);
    triage_progress(triage, "UBSan and ASan on %s: %s", host->name, complaint ? complaint : verdict);
    if (complaint) {
        triage->finding->undefined_behaviour = complaint;
        triage->sanitizer_log = log;
        sanitize_conclude(triage);
    } else if (outcome_passed(&outcome) ||
               (outcome_ran_wrongly(&outcome) && outcome.result.verdict != VERDICT_TIMEOUT)) {
        triage->finding->sanitizers =
            text_format(triage->arena, "UBSan and ASan found nothing on %s", host->name);
    } else {
        triage->finding->sanitizers = text_format(triage->arena, "no answer on %s: %s", host->name, verdict);
    }
}
