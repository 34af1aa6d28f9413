/* { dg-do compile } */
int lost(void) {
    return nowhere->field; /* { dg-error "undeclared" "nowhere" } */
}
