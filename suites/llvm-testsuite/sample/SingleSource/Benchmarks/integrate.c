// Integrates a quarter circle. The reference holds pi itself, so only the tolerance lets this pass.
#include <math.h>
#include <stdio.h>

#ifdef SMALL_PROBLEM_SIZE
enum { STEPS = 10000 };
#else
enum { STEPS = 1000000 };
#endif

int main(void) {
    double area = 0;
    for (int step = 0; step < STEPS; step++) {
        double x = (step + 0.5) / STEPS;
        area += sqrt(1 - x * x) / STEPS;
    }
    printf("%s: pi=%.12f\n", STEPS > 10000 ? "fine" : "coarse", 4 * area);
    return 0;
}
