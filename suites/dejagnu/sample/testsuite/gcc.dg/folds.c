/* { dg-do compile } */
/* { dg-options "-O2" } */
static int twice(int n) {
    return 2 * n;
}

int folded(void) {
    return twice(21);
}
/* { dg-final { scan-assembler "42" } } */
