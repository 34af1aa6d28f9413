// The change detector beside LNT's rule, on the same simulated histories. Usage: simulate [SERIES [SEED]].
// Exits 1 if the detector finds under 95% of the steps, or raises more than one false alarm in 100 series.
#include "bench/history/noise.h"
#include "results/trend/window.h"

#include <stdio.h>

enum {
    SIMULATE_RUNS = 100,
    SIMULATE_RUNS_AFTER_STEP = 5,
    SIMULATE_EARLIEST_STEP = 20,
    SIMULATE_LNT_WINDOW = 10
};

// Marks the runs at which a rule sees a change in a history of microseconds.
typedef void Rule(const int64_t *times, size_t count, bool *marks);

static void simulate_tcrun(const int64_t *times, size_t count, bool *marks) {
    Arena arena = {0};
    Window window = {0};
    ChangeList changes = {0};
    for (uint32_t i = 0; i < count; i++)
        window_add(&window, &arena, METRIC_RUN, (WindowEntry){times[i], log((double)times[i]), .position = i},
                   &changes);
    window_find_changes(&window, &arena, METRIC_RUN, &changes);
    VECTOR_EACH (change, &changes)
        marks[change->position] = true;
    arena_release(&arena);
}

// With one sample a run, LNT sets it against the nearest value among the earlier runs in its window, and
// reports a difference of at least 1% and at least 0.01 s.
static void simulate_lnt(const int64_t *times, size_t count, size_t window, bool *marks) {
    for (size_t i = 1; i < count; i++) {
        int64_t nearest = times[i - 1];
        for (size_t back = 2; back <= window && back <= i; back++)
            if (llabs(times[i - back] - times[i]) < llabs(nearest - times[i]))
                nearest = times[i - back];
        int64_t difference = llabs(times[i] - nearest);
        marks[i] = difference * 100 >= nearest && difference >= 10000;
    }
}

static void simulate_lnt_tracked(const int64_t *times, size_t count, bool *marks) {
    simulate_lnt(times, count, SIMULATE_LNT_WINDOW, marks);
}

static void simulate_lnt_previous(const int64_t *times, size_t count, bool *marks) {
    simulate_lnt(times, count, 1, marks);
}

// The percentage of steps that are placed within one run, from a history that ends five runs into the step.
static double simulate_steps(Rule *rule, Noise noise, size_t series, double microseconds, double factor) {
    size_t found = 0, choices = SIMULATE_RUNS - SIMULATE_RUNS_AFTER_STEP - SIMULATE_EARLIEST_STEP + 1;
    for (size_t each = 0; each < series; each++) {
        int64_t times[SIMULATE_RUNS];
        bool marks[SIMULATE_RUNS] = {0};
        size_t step = SIMULATE_EARLIEST_STEP + (size_t)(noise_uniform(&noise) * (double)choices);
        for (size_t i = 0; i < step + SIMULATE_RUNS_AFTER_STEP; i++)
            times[i] = noise_sample(&noise, i < step ? microseconds : microseconds * factor);
        rule(times, step + SIMULATE_RUNS_AFTER_STEP, marks);
        found += marks[step - 1] || marks[step] || marks[step + 1];
    }
    return 100.0 * (double)found / (double)series;
}

// Alarms for each 100 flat series. When `nightly`, the rule is asked after every run, and every run that it
// ever marks counts, even if it later thinks better of it.
static double simulate_flat(Rule *rule, Noise noise, size_t series, double microseconds, bool nightly) {
    size_t alarms = 0;
    for (size_t each = 0; each < series; each++) {
        int64_t times[SIMULATE_RUNS];
        bool marks[SIMULATE_RUNS] = {0};
        for (size_t i = 0; i < SIMULATE_RUNS; i++)
            times[i] = noise_sample(&noise, microseconds);
        for (size_t count = nightly ? 2 : SIMULATE_RUNS; count <= SIMULATE_RUNS; count++)
            rule(times, count, marks);
        for (size_t i = 0; i < SIMULATE_RUNS; i++)
            alarms += marks[i];
    }
    return 100.0 * (double)alarms / (double)series;
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        Rule *rule;
    } RULES[] = {{"tcrun", simulate_tcrun},
                 {"LNT, ten runs back", simulate_lnt_tracked},
                 {"LNT, previous run", simulate_lnt_previous}};
    static const double LENGTHS[] = {4e3, 4e6};
    size_t series = count > 1 ? strtoul(arguments[1], NULL, 10) : 10000;
    unsigned seed = count > 2 ? (unsigned)strtoul(arguments[2], NULL, 10) : 1;
    if (!series) {
        fputs("usage: simulate [SERIES [SEED]]\n", stderr);
        return 2;
    }
    bool met = true;
    puts("| Rule | Test | +5% found | -5% found | False alarms in 100 series | The same, asked nightly |\n"
         "|---|---|---|---|---|---|");
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        for (unsigned j = 0; j < COUNT_OF(LENGTHS); j++) {
            Rule *rule = RULES[i].rule;
            Noise noise = noise_from_seed(2 * seed + j);
            double up = simulate_steps(rule, noise, series, LENGTHS[j], 1.05);
            double down = simulate_steps(rule, noise, series, LENGTHS[j], 0.95);
            double alarms = simulate_flat(rule, noise, series, LENGTHS[j], false);
            printf("| %s | %g ms | %.1f%% | %.1f%% | %.2f | %.2f |\n", RULES[i].name, LENGTHS[j] / 1000, up,
                   down, alarms, simulate_flat(rule, noise, series, LENGTHS[j], true));
            met &= rule != simulate_tcrun || (up >= 95 && down >= 95 && alarms <= 1);
        }
    return !met;
}
