// RUN: %cc %s -o %t
// RUN: %t | grep -x 55
#include <stdio.h>

int main(void) {
    int sum = 0;
    for (int i = 1; i <= 10; i++)
        sum += i;
    printf("%d\n", sum);
}
