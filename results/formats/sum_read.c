// Reads DejaGnu's .sum, and ours.
#include "results/formats/label.h"
#include "results/formats/reader.h"
#include "results/formats/sum_words.h"
#include "results/formats/timestamp.h"
#include "support/sum_name.h"
#include "support/visible.h"

#include <stdlib.h>
#include <string.h>

enum { SUM_PLACE_SIZE = sizeof ":18446744073709551615" };

// One tool's part of a file runs from "=== gcc tests ===" to "=== gcc Summary ===".
typedef struct SumReader {
    Reader *reader;
    Arena scratch;            // for the line in hand
    StepRecord configuration; // the tool is the suite, the target the arch, and the board the opt set
    ReaderStep *step;         // NULL until the configuration has a result
    const char *label;        // of the step, in a file of ours
    const char *warning;      // on the line before
    size_t first_step;        // of this part
    size_t counts[COUNT_OF(STATUSES)];
    bool open, summing; // before, and within, the part's last summary
    bool had_tcl_error, in_recap;
} SumReader;

// What follows the prefix, without spaces before it; NULL if the line does not start so.
static const char *sum_after(const char *line, const char *prefix) {
    size_t length = strlen(prefix);
    return strncasecmp(line, prefix, length) == 0 ? line + length + strspn(line + length, " \t") : NULL;
}

static void sum_mark_incomplete(SumReader *sum, const char *why) {
    StepRecordList *steps = &sum->reader->file->imported.steps;
    for (size_t i = sum->first_step; i < steps->count; i++)
        steps->items[i].error = why;
}

static void sum_end_part(SumReader *sum) {
    if (sum->open)
        sum_mark_incomplete(sum, "the file ends before its summary: DejaGnu did not finish");
    sum->first_step = sum->reader->file->imported.steps.count;
    memset(sum->counts, 0, sizeof sum->counts);
    sum->open = sum->summing = false;
}

static bool sum_add(SumReader *sum, size_t row, const char *name) {
    Reader *reader = sum->reader;
    if (!sum->step && !(sum->step = reader_step(reader, &sum->configuration)))
        return false;
    // As a run names its checks, so that the two compare.
    name = visible_text(&sum->scratch, bytes_of_text(name), "\t");
    Result result = {*name ? name : "(no name)", .verdict = STATUSES[row].verdict};
    if (!sum->label)
        result.test = sum_name_stable(&sum->scratch, result.test, row == SUM_ERROR);
    StepRecord own;
    const char *bare;
    if (sum->label && label_split(&sum->scratch, name, &bare, &own) &&
        text_equal(label_of_step(&sum->scratch, &own), sum->label))
        result.test = bare;
    for (Verdict verdict = 0; sum->warning && verdict < VERDICT_COUNT; verdict++)
        if (WRITTEN[verdict].row == row && WRITTEN[verdict].warning &&
            strstr(sum->warning, WRITTEN[verdict].warning))
            result.verdict = verdict;
    if (result.verdict != VERDICT_PASS)
        result.reason = result.verdict != STATUSES[row].verdict
                            ? WRITTEN[result.verdict].warning
                            : text_format(reader->arena, "the .sum file reports %s", STATUSES[row].status);
    sum->first_step = MINIMUM(sum->first_step, sum->step->index);
    sum->counts[row]++;
    sum->open = true;
    sum->warning = NULL;
    reader_add_verdict(reader, sum->step, result.test, result.verdict, result.reason);
    return true;
}

static void sum_read_banner(SumReader *sum, const char *banner) {
    Arena *arena = sum->reader->arena;
    if (text_ends_with(banner, " tests ===")) {
        sum_end_part(sum);
        sum->configuration.suite = text_copy_range(arena, banner, strcspn(banner, " "));
        sum->step = NULL;
        sum->label = NULL;
    }
    // That of one board reads "Summary for unix ===".
    sum->summing = text_ends_with(banner, " Summary ===");
    sum->open &= !sum->summing;
}

// Catches a file that has lost lines, such as the mail of test_summary, which has no passes.
static void sum_check_count(SumReader *sum, const char *line) {
    for (size_t row = 0; row < COUNT_OF(STATUSES); row++) {
        const char *count = sum_after(line, STATUSES[row].counted_as);
        if (count && row != SUM_ERROR && strtoull(count, NULL, 10) > sum->counts[row])
            sum_mark_incomplete(
                sum, text_format(sum->reader->arena, "the summary counts %llu %s, but the file has %zu",
                                 strtoull(count, NULL, 10), STATUSES[row].counted_as, sum->counts[row]));
    }
}

// As in "/usr/bin/gcc  version 12.2.0".
static void sum_read_version(SumReader *sum, const char *line, const char *version) {
    Arena *arena = sum->reader->arena;
    StepRecordList *steps = &sum->reader->file->imported.steps;
    ToolRecord tool = {"compiler", text_trim(arena, text_copy_range(arena, line, (size_t)(version - line))),
                       version + 1, ""};
    for (size_t i = sum->first_step; i < steps->count; i++)
        if (!steps->items[i].tools.count)
            VECTOR_PUSH(arena, &steps->items[i].tools, tool);
}

// An old DejaGnu writes the date in the user's language, which is no reason to refuse its results.
static void sum_read_date(Reader *reader, const char *date) {
    time_t started;
    if (timestamp_parse(date, &started))
        reader->run->started = timestamp_text(reader->arena, started);
    else
        reader_ignore(reader, text_format(reader->arena, "the unreadable date '%.100s'", date));
}

static bool sum_read_heading(SumReader *sum, const char *line) {
    Reader *reader = sum->reader;
    const char *rest;
    if ((rest = sum_after(line, "Test run by ")) && strstr(rest, " on ") && !reader->run->started)
        sum_read_date(reader, strstr(rest, " on ") + strlen(" on "));
    if ((rest = sum_after(line, STEP))) {
        sum->label = rest;
        sum->step = NULL;
        return label_read(reader->arena, rest, &sum->configuration) ||
               reader_fail(reader, "'%.200s' is not a configuration as tcrun writes them", rest);
    }
    if ((rest = sum_after(line, "Native configuration is ")) || (rest = sum_after(line, "Target is "))) {
        sum->configuration.arch = rest;
        sum->step = NULL;
    } else if ((rest = sum_after(line, "Running target "))) {
        sum->configuration.optset = rest;
        sum->step = NULL;
    } else if ((rest = sum_after(line, MACHINE))) {
        reader->run->machine = rest;
    } else if ((rest = sum_after(line, REVISION))) {
        reader->run->revision = rest;
    } else if (text_equal(line, STRICT)) {
        reader->run->check_excludes = true;
    } else if ((rest = sum_after(line, "WARNING:"))) {
        sum->warning = rest;
    } else if ((rest = sum_after(line, "=== "))) {
        sum_read_banner(sum, rest);
    } else if (sum->summing && (rest = sum_after(line, "# of "))) {
        sum_check_count(sum, rest);
    } else if (sum->summing && (rest = strstr(line, " version "))) {
        sum_read_version(sum, line, rest);
    }
    return true;
}

// After its summary, DejaGnu repeats each Tcl error between two rules. dg-extract-results keeps only the
// lines that begin with "ERROR:", and moves them, so those are also known by their looks.
static bool sum_is_recap(SumReader *sum, const char *line) {
    sum->had_tcl_error |= text_starts_with(line, "ERROR: tcl error sourcing ");
    if (sum->in_recap && !text_starts_with(line, "=== ") && !sum_after(line, "Test run by ")) {
        sum->in_recap = !text_starts_with(line, "----------") || line[strspn(line, "-")];
        return true;
    }
    bool opens = sum->had_tcl_error && text_starts_with(line, "ERROR: ----------");
    sum->in_recap = opens && sum->summing;
    return opens || (sum->had_tcl_error &&
                     (text_starts_with(line, "ERROR: in testcase ") || text_starts_with(line, "ERROR:  ")));
}

static bool sum_read_line(SumReader *sum, const char *line) {
    if (sum_is_recap(sum, line))
        return true;
    size_t length = strcspn(line, ":");
    for (size_t row = 0; line[length] && row < COUNT_OF(STATUSES); row++)
        if (strlen(STATUSES[row].status) == length && text_starts_with(line, STATUSES[row].status))
            return sum_add(sum, row, line + length + 1 + strspn(line + length + 1, " \t"));
    return sum_read_heading(sum, text_copy(sum->reader->arena, line));
}

bool sum_read(Reader *reader, const char *text) {
    SumReader sum = {reader, .configuration = label_unknown_step("dejagnu")};
    // GCC has names with a carriage return in them.
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    char *place = arena_allocate(reader->arena, SUM_PLACE_SIZE);
    reader->place = place;
    bool is_read = true;
    for (size_t number = 1; is_read && *text; number++) {
        size_t length = strcspn(text, line_end);
        snprintf(place, SUM_PLACE_SIZE, ":%zu", number);
        is_read = sum_read_line(&sum, text_trim(&sum.scratch, text_copy_range(&sum.scratch, text, length)));
        arena_reset(&sum.scratch);
        text += length;
        text += *text != '\0';
    }
    arena_release(&sum.scratch);
    sum_end_part(&sum);
    return is_read;
}
