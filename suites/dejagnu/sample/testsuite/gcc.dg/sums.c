/* { dg-do run } */
/* { dg-output "sum 55" } */
#include <stdio.h>

int main(void) {
    int sum = 0;
    for (int i = 1; i <= 10; i++)
        sum += i;
    printf("sum %d\n", sum);
    return 0;
}
