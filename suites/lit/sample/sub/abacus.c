// REQUIRES: abacus
// RUN: %cc -mabacus -c %s -o %t.o
int beads;
