// A library, and with -DPROGRAM a program that loads it late and works it from several threads.
#define _GNU_SOURCE
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
enum { THREADS = 4, ROUNDS = 100000, STRIDE = 10000 };

#ifndef PROGRAM
// Far more than the C library keeps in reserve.
_Thread_local int general[40000] = {1};
static _Thread_local long local = 2;
extern __attribute__((tls_model("initial-exec"))) _Thread_local short initial;

static _Atomic unsigned char byte;
static _Atomic short half;
static _Atomic unsigned word, bits;
static _Atomic long long wide;
static atomic_flag lock;
static atomic_long ticket, serving;
static long locked;
static atomic_int arrivals;

// A thread would otherwise be done before the next one starts.
static void meet(int number) {
    for (arrivals++; arrivals < THREADS * number;)
        sched_yield();
}

long work(int number) {
    for (int i = 0; i < ROUNDS; i++) {
        if (i % STRIDE == 0)
            meet(1 + i / STRIDE);
        byte += 3, half -= 1, wide += 1LL << 31, bits ^= i * 2654435761U * number;
        for (unsigned seen = word; !atomic_compare_exchange_weak(&word, &seen, seen + 7);)
            continue;
        while (atomic_flag_test_and_set(&lock))
            sched_yield();
        locked += number;
        atomic_flag_clear_explicit(&lock, memory_order_release);
        general[i % STRIDE] += number, local += general[i % STRIDE], initial ^= i;
    }
    atomic_thread_fence(memory_order_seq_cst);
    serving = atomic_exchange(&ticket, 5) & 0;
    return local + initial;
}

void report(void) {
    printf("%d %d %u %u %lld %ld %ld %ld\n", byte, half, word, bits, wide, locked, ticket + serving, local);
}
#else
#include <dlfcn.h>
#include <pthread.h>

static long (*work)(int);
static _Thread_local long own = 10;
_Thread_local short initial = 3;

// A busy machine would keep all threads on one processor, where they cannot race.
static void spread(int number) {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    number %= CPU_COUNT(&set);
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, &set) && number--)
            CPU_CLR(processor, &set);
    sched_setaffinity(0, sizeof set, &set);
}

static void *run(void *number) {
    spread((int)(long)number);
    own += (long)number;
    return (void *)(work((int)(long)number) + own);
}

int main(void) {
    void *library = dlopen("./library.so", RTLD_NOW);
    if (!library)
        return puts(dlerror()), 1;
    work = (long (*)(int))dlsym(library, "work");
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, run, (void *)(i + 1));
    for (int i = 0; i < THREADS; i++) {
        void *result;
        pthread_join(threads[i], &result);
        printf("%ld ", (long)result);
    }
    ((void (*)(void))dlsym(library, "report"))();
}
#endif
