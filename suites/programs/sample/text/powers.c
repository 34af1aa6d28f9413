// Prints powers of seven past 32 bits. powers.c.expected holds the right output.
#include <stdio.h>

int main(void) {
    volatile unsigned long long power = 1;
    for (int exponent = 1; exponent <= 20; exponent++) {
        power *= 7;
        if (exponent % 5 == 0)
            printf("7^%d = %llu\n", exponent, power);
    }
    return 0;
}
