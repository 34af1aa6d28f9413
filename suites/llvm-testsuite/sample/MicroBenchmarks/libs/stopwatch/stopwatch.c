#include "stopwatch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int stopwatch_run(int count, char **words) {
    if (count != 2 || strcmp(words[1], "--benchmark_format=json") || !getenv("STOPWATCH_ROUNDS"))
        return 1;
    int rounds = atoi(getenv("STOPWATCH_ROUNDS"));
    printf("{\"benchmarks\": [");
    for (const Benchmark *each = BENCHMARKS; each->name; each++) {
        clock_t start = clock();
        for (int i = 0; i < rounds; i++)
            each->function();
        double seconds = (double)(clock() - start + 1) / CLOCKS_PER_SEC / rounds;
        printf("%s\n{\"name\": \"%s\", \"iterations\": %d, \"cpu_time\": %e, \"time_unit\": \"%s\"}",
               each == BENCHMARKS ? "" : ",", each->name, rounds, seconds * (*each->unit == 'n' ? 1e9 : 1e6),
               each->unit);
    }
    puts("]}");
    return 0;
}
