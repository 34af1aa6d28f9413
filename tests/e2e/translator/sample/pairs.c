// Two threads work on one 128-bit atomic, one of them in the half that -DCALLEE builds.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

typedef unsigned __int128 Pair;
#define BOTH(number) ((Pair)(number) << 64 | (number))

extern _Atomic Pair counter;
void *count_there(void *);

// Returns NULL unless it saw halves that differ.
static void *count(void) {
    void *torn = NULL;
    for (int i = 0; i < 20000; i++) {
        Pair seen = i % 2 ? atomic_fetch_add(&counter, BOTH(1)) : atomic_load(&counter);
        while (i % 2 == 0 && !atomic_compare_exchange_weak(&counter, &seen, seen + BOTH(1)))
            continue;
        torn = seen == BOTH((unsigned long)seen) ? torn : &counter;
    }
    return torn;
}

#ifdef CALLEE
void *count_there(void *unused) { return count(); }
#else
_Atomic Pair counter;

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, count_there, NULL);
    void *here = count(), *there;
    pthread_join(thread, &there);
    Pair total = atomic_exchange(&counter, 5);
    counter = (Pair)7 << 64 | 1;
    printf("%d %d %s, %d %d\n", (int)(total >> 64), (int)total, here || there ? "torn" : "whole",
           (int)(counter >> 64), (int)counter);
}
#endif
