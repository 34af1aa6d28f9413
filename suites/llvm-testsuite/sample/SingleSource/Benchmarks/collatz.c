// Prints more than is worth keeping, so the reference is a digest.
#include <stdio.h>

int main(void) {
    for (int start = 1; start <= 2000; start++) {
        int steps = 0;
        for (unsigned long long value = start; value != 1; steps++)
            value = value % 2 ? 3 * value + 1 : value / 2;
        printf("%d %d\n", start, steps);
    }
    return 0;
}
