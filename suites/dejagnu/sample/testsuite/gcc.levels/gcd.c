/* { dg-do run } */
#include <stdlib.h>

volatile int first = 1071, second = 462;

int main(void) {
    int a = first, b = second;
    while (b) {
        int rest = a % b;
        a = b, b = rest;
    }
    if (a != 21)
        abort();
    return 0;
}
