/* Selectors have to choose exactly one definition. */
/* { dg-additional-options "-DBYTES=4" { target { ilp32 && { ! *-*-mingw* } } } } */
/* { dg-additional-options "-DBYTES=8" { target lp64 } } */
/* { dg-additional-options "-DBYTES=2" { target avr-*-* } } */
int main(void) {
    return sizeof(void *) != BYTES;
}
