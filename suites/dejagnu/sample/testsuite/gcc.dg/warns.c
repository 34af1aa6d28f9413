/* { dg-do compile } */
/* { dg-options "-Wunused-variable" } */
void idle(void) {
    int spare; /* { dg-warning "unused variable" "spare" } */
}
