// Sorts an input that the build generates.
#include <stdio.h>

void heap_sort(int *values, int count);

int main(void) {
    static int values[1000];
    int count = 0;
    while (count < 1000 && scanf("%d", &values[count]) == 1)
        count++;
    heap_sort(values, count);
    long weighted = 0;
    for (int i = 0; i < count; i++)
        weighted += (long)i * values[i];
    printf("%d values, weighted sum %ld\n", count, weighted);
    return 0;
}
