/* An optimiser folds this comparison unless the flag reaches it. The unknown flag must not take it along. */
/* { dg-options "-fno-such-option -fwrapv" } */
void abort(void);

volatile int largest = __INT_MAX__;

int main(void) {
    int value = largest;
    if (value + 1 > value)
        abort();
    return 0;
}
