// Comparing outputs whose numbers may differ a little, with the verdicts of the suite's fpcmp.
#ifndef SUITES_LLVM_TESTSUITE_NUMBERS_H
#define SUITES_LLVM_TESTSUITE_NUMBERS_H

#include "support/file.h"

typedef struct NumberRules {
    bool by_value;     // numbers, even inside words, compare by value, and spaces before them do not count
    bool trailing_dot; // a dot without digits after it still belongs to the number
    bool ignore_spaces;
    double absolute, relative; // tolerances; one that holds is enough
    bool relative_to_output;   // fpcmp divides by its second file, which some tests make the output
} NumberRules;

// NULL if the texts match; else one line that tells where they first differ. A NUL must follow each text.
const char *numbers_compare(Arena *arena, const NumberRules *rules, Bytes output, Bytes expected);

#endif
