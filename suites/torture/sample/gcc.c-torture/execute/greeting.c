/* { dg-do run } */
/* { dg-output "sum \[0-9\]+(\n|\r\n)" } */
/* { dg-output {done\.} } */
#include <stdio.h>

int main(void) {
    int sum = 0;
    for (volatile int term = 1; term <= 10; term++)
        sum += term;
    printf("sum %d\ndone.\n", sum);
    return sum != 55;
}
