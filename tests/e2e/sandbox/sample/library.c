// Checks the parts of the sandbox's C library that are ours. It must pass with glibc too.
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <libintl.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define CHECK(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))
#define PRINTS(expected, ...) (snprintf(text, sizeof text, __VA_ARGS__), CHECK(strcmp(text, expected) == 0))

static char text[200];
static jmp_buf place;
static volatile double zero, one = 1;

__attribute__((constructor)) static void first(void) { puts("constructed"); }
__attribute__((destructor)) static void last(void) { puts("destroyed"); }
static void leaving(void) { puts("leaving"); }

__attribute__((noinline)) static void descend(int depth) {
    if (!depth)
        longjmp(place, 0);
    descend(depth - 1);
    puts("returned");
}

static void check_jumps(void) {
    switch (setjmp(place)) {
    case 0: descend(5); break;
    case 1: puts("jumped");
    }
}

static void check_files(void) {
    struct stat status;
    CHECK(mkdir("folder", 0700) == 0);
    FILE *file = fopen("folder/a", "w+");
    CHECK(fprintf(file, "12 %s", "words") == 8 && fseek(file, 1, SEEK_SET) == 0);
    int number;
    CHECK(fscanf(file, "%d %9s", &number, text) == 2 && number == 2 && strcmp(text, "words") == 0);
    CHECK(fclose(file) == 0 && rename("folder/a", "b") == 0 && stat("b", &status) == 0 && status.st_size == 8);
    CHECK(!fopen("folder/a", "r") && errno == ENOENT);
    CHECK(remove("b") == 0 && rmdir("folder") == 0 && access("b", F_OK) != 0);
}

static void check_process(void) {
    void *volatile block = aligned_alloc(4096, 1 << 24);
    CHECK(block && (uintptr_t)block % 4096 == 0 && !(block = malloc(SIZE_MAX / 2 + 1)));
    CHECK(strcmp(getenv("TZ"), "UTC") == 0 && time(NULL) > 1600000000 && clock() != (clock_t)-1);
    CHECK(strcmp(gettext("word"), "word") == 0);
    CHECK(rand() == 1804289383 && random() == 846930886);
    srand(4000000000u);
    for (int i = 0; i < 100; i++)
        rand();
    printf("%d\n", rand());
}

static void check_numbers(void) {
    volatile int64_t large = -0x123456789abcdef;
    CHECK(large / 1000003 == -81985283260 && large % 1000003 == -637115 && (int64_t)(double)large == large - 1);
    PRINTS("0.1000000000000000055511151231 1e+100 -inf", "%.28f %g %f", strtod("0.1", NULL), 1e100, -one / zero);
    if (LDBL_MANT_DIG == 64)
        PRINTS("0.3333333333333333333424 1.000e+4000", "%.22Lf %.3Le", (long double)one / 3, strtold("1e4000", NULL));
    errno = 0;
    double remainder = fmod(one, zero), quotient = zero / zero;
    CHECK(errno == EDOM && memcmp(&remainder, &quotient, sizeof quotient) == 0);
    CHECK(fma(0x1p27 + one, 0x1p27 - one, -0x1p54) == -1 && pow(2 * one, 0.5) == sqrt(2 * one));
    CHECK(fesetround(FE_UPWARD) == 0 && rint(one / 4) == 1 && fesetround(FE_TONEAREST) == 0);
}

static void check_complex_division(void) {
    volatile double complex ordinary = 3 + 4 * I, huge = DBL_MAX + DBL_MAX * I;
    volatile double complex dividend = 0x1p900, divisor = 0x1p100 + 0x1p-1000 * I;
    CHECK((-5 + 10 * I) / ordinary == 1 + 2 * I && huge / huge == 1);
    CHECK(dividend / divisor == 0x1p800 - 0x1p-300 * I);
    CHECK(isinf(creal(ordinary / (zero * I))) && ordinary / (double complex)INFINITY == 0);
}

int main(void) {
    atexit(leaving);
    check_jumps();
    check_files();
    check_process();
    check_numbers();
    check_complex_division();
    return 0;
}
