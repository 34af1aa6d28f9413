// From a study's samples to ratios of B over A, and which of them are real changes.
#ifndef RUNNER_TOOLS_AB_FIGURE_H
#define RUNNER_TOOLS_AB_FIGURE_H

#include "runner/tools/ab/estimate.h"
#include "runner/tools/ab/study.h"

typedef struct Figure {
    const StudyTest *test; // NULL for the geometric mean
    Metric metric;
    // Logarithms of ratios. The interval is the centre, give or take the other two.
    double centre;
    double radius; // for noise; infinite if the samples are too few
    double bias;   // for what may set equal toolchains apart, however many samples are taken
    double error;  // the standard error of a test's centre; 0 if it is not known
} Figure;

typedef VECTOR(Figure) FigureList;

typedef struct Mean {
    Figure figure;
    size_t tests[STANDING_COUNT];
    size_t unsampled; // of those that were to be
    // What figure_reach gives for half the sampled tests; 0 if there are none.
    double usual_reach;
} Mean;

typedef struct Findings {
    Arena *arena;       // that owns them
    VECTOR(Mean) means; // for each metric that any test has
    FigureList changes; // the real ones, by metric and then by size
} Findings;

// The risk that each test's interval may take, so that all a study's intervals together take one in twenty.
double figure_risk(const Study *study);

// Of a series that is sampled.
Figure figure_of_test(const Study *study, const StudyTest *test, Metric metric, double risk);

// Its interval leaves out "no change".
bool figure_is_real(const Figure *figure);
// More samples would tell little more.
bool figure_is_tight(const Figure *figure);
// The logarithm of a change that would nine times in ten have been found real.
double figure_reach(const Figure *figure);

// Whether it stands for any test, and has an interval.
bool mean_is_known(const Mean *mean);

Findings figure_findings(Arena *arena, const Study *study);

#endif
