// Times functions, and reports as Google's benchmark library does.
typedef struct Benchmark {
    const char *name, *unit; // "ns" or "us"
    void (*function)(void);
} Benchmark;

// The program defines it, and ends it with an entry without a name.
extern const Benchmark BENCHMARKS[];

int stopwatch_run(int count, char **words);
