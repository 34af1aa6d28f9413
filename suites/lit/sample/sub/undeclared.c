// RUN: %cc -c %s -o %t.o
// XFAIL: *
int value(void) {
    return undeclared;
}
