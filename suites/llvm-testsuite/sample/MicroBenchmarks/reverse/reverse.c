#include "stopwatch.h"

#include <stdio.h>

static volatile char text[512] = "stressed";

static void reverse(int length) {
    for (int i = 0; i < length / 2; i++) {
        char first = text[i];
        text[i] = text[length - 1 - i];
        text[length - 1 - i] = first;
    }
}

static void reverse_word(void) {
    reverse(8);
}

static void reverse_all(void) {
    reverse(sizeof text);
}

const Benchmark BENCHMARKS[] = {{"reverse/8", "ns", reverse_word}, {"reverse/512", "us", reverse_all}, {0}};

int main(int count, char **words) {
    reverse_word();
    FILE *file = fopen("reversed.txt", "w");
    return !file || fputs((const char *)text, file) < 0 || fclose(file) || stopwatch_run(count, words);
}
