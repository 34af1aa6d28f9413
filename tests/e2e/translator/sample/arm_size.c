// One function for each way in which the ARM back end shortens code, and for the cases where it must not.
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

int table[3000], total;

APART int sink(int a, int b) { return total = total * 3 + a - b; }
APART int six(int a, int b, int c, int d, int e, int f) { return sink(a + b + c, d * e * f); }
APART int peek(volatile int *place) { return sink(1, 2) + *place; }
APART double halve(int count, ...) { return sink(count, 0) / 2.0; }

APART int forward(int a, int b) { return sink(b, a); }
APART int either(int a) { return a & 1 ? sink(a, 1) : forward(2, a); }
APART int through(int (*callee)(int, int), int a) { return callee(printf("%d\n", a), a); }
APART int with_stack_arguments(int a) { return six(a, 1, 2, 3, 4, a); }
APART double other_result_place(int a) { return halve(a); }

APART int with_local(int a) {
    int local = a;
    return peek(&local);
}

// The result takes a register that would otherwise be popped.
APART long long wide_with_local(int a) {
    int locals[3] = {a, a + 1, a + 2};
    return peek(locals + 1) * 0x100000003LL + sink(a, a) * (long long)a;
}

APART void fill(void) { table[1] = table[3] = table[5] = table[8] = 7; }

// Offsets that no load reaches from one base, and an address that is itself stored.
APART void spread(void) {
    table[2999] = table[1020] + table[1030];
    ((int *volatile *)table)[10] = &table[12];
    ((volatile short *)table)[400] = ((volatile short *)table)[2];
    table[10] -= (int)table;
}

APART int across_calls(int rounds) {
    table[0] = sink(rounds, 0);
    for (int i = 0; i < rounds; i++)
        if (sink(i, table[1]) & 1)
            table[2] += sink(table[3], i);
    return table[2] + table[0];
}

APART double scaled(double x, double y) { return (x * 1.1 + y) - y * 2.3; }

APART int store_if(int *place, int a) {
    if (a == 3)
        *place = a;
    return a;
}

APART void count_down(int count) {
    do
        sink(1, 1);
    while (--count);
}

APART int fail_twice(int a) {
    if (sink(a, 0) == 12345)
        puts("first"), sink(8, 9), exit(3);
    if (sink(a, 1) == 54321)
        puts("second"), sink(8, 9), exit(3);
    return a;
}

// The flags that the first comparison sets must decide nothing after the second.
APART void chain(volatile int *a, volatile int *b) {
    if (*a != 0 && *b != 0 && *a < *b)
        *a = 9;
    else if (*b > 1)
        *b = 5;
}

APART void choose(int a, int b, int c) {
    table[4] = a < b ? c ^ 5 : a ^ 9;
    table[6] = a < b ? b : c;
}

APART float blend(float x) { return ((x + 0.1F) / 0.3F + 0.7F) / 0.9F; }

int main(void) {
    fill();
    spread();
    for (int i = 0; i < 9; i++) {
        int a = i / 3, b = i % 3, place = 0;
        chain(&a, &b);
        count_down(i + 1);
        choose(a, b, i);
        printf("%d %d %a\n", table[4], table[6], blend(i));
        printf("%d %d %d %d\n", a, b, either(i), through(forward, i));
        printf("%d %d %lld\n", with_stack_arguments(i), with_local(i), wide_with_local(i));
        printf("%a %a %d\n", other_result_place(i), scaled(i, 0.7), across_calls(i));
        printf("%d ", store_if(&place, i) + fail_twice(i));
        printf("%d %d %d %d\n", place, table[10], table[200], table[2999]);
    }
    return 0;
}
