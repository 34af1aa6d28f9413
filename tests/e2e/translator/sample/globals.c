// Kinds of symbol, section and initializer.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

struct Node {
    struct Node *next;
    short weight;
};

struct Node nodes[2] = {{&nodes[1], 3}, {NULL, -4}};
struct __attribute__((packed)) { char tag; short *inside; long long number; } packed = {1, &nodes[1].weight, -5};
const long double extended[] = {1.0L / 3, -0x1p-16445L};
uintptr_t as_number = (uintptr_t)&nodes + 2;
unsigned _BitInt(100) odd = (unsigned _BitInt(100))-7;
short lanes __attribute__((vector_size(8))) = {1, -2, 3, -4};
_Alignas(4096) char page[1] = {1};
char zeros[100000];
int tentative __attribute__((common));

extern int absent __attribute__((weak));
extern int alias_of_number __attribute__((alias("number")));
int number = 6;
static int answer(void) { return 42; }
int weak_answer(void) __attribute__((weak, alias("answer")));

__attribute__((used, section("entries"))) static const int first_entry = 10, second_entry = 20;
extern const int __start_entries[], __stop_entries[];
__attribute__((section("elsewhere"), noinline)) int far_away(int value) { return value * number; }

__attribute__((constructor(1000))) static void second(void) { puts("second"); }
__attribute__((constructor)) static void third(void) { puts("third"); }
__attribute__((constructor(200))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

static _Thread_local int own = 7, own_zero;
static _Atomic long long shared;
static _Atomic signed char small = -3;

static void *count(void *step) {
    for (int i = 0; i < 20000; i++)
        shared += 1LL << 31, own += (intptr_t)step, own_zero++;
    return (void *)(intptr_t)(own + own_zero);
}

int main(void) {
    printf("%d %d %lld %La %La\n", nodes[0].next->weight, *packed.inside, packed.number, extended[zeros[5]], extended[page[0]]);
    printf("%d %llx %d %d\n", (int)(as_number - (uintptr_t)nodes), (unsigned long long)(odd >> 50), lanes[3], (int)((uintptr_t)page % 4096));
    number += ++tentative;
    printf("%d %d %d %d\n", &absent == NULL, *(volatile int *)&alias_of_number, weak_answer(), far_away(2));
    printf("%d %d\n", (int)(__stop_entries - __start_entries), __start_entries[0] + __start_entries[1]);
    pthread_t thread;
    void *other;
    pthread_create(&thread, NULL, count, (void *)2);
    void *mine = count((void *)1);
    pthread_join(thread, &other);
    printf("%d %d %lld\n", (int)(intptr_t)mine, (int)(intptr_t)other, (long long)shared);
    signed char expected = 5;
    int swapped = atomic_compare_exchange_strong(&small, &expected, 9);
    printf("%d %d %d ", swapped, expected, __c11_atomic_fetch_max(&small, 2, memory_order_relaxed));
    atomic_thread_fence(memory_order_seq_cst);
    printf("%d ", atomic_fetch_xor(&small, -1));
    printf("%d %d\n", atomic_exchange(&small, 1), __builtin_flt_rounds());
    return 0;
}
