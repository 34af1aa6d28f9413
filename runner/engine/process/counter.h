// The kernel's count of what a program and its descendants do in user mode.
#ifndef RUNNER_ENGINE_PROCESS_COUNTER_H
#define RUNNER_ENGINE_PROCESS_COUNTER_H

#include <stdint.h>

// Virtual machines often lack the first, and have the second.
typedef enum CounterEvent { COUNTER_INSTRUCTIONS, COUNTER_PAGE_FAULTS } CounterEvent;

// Counts from the caller's next exec. One system call; -1 if the kernel or the processor cannot.
int counter_open(CounterEvent event);
// For a child, which opens one and hands it over. Neither blocks; the receiver owns it, and gets -1 for none.
void counter_send(int socket, CounterEvent event);
int counter_receive(int socket);
// 0 for -1, and for a counter that had to take turns with others: an estimate would not be repeatable.
int64_t counter_read(int descriptor);

#endif
