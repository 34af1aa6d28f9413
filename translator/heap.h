// Tunes the C library's heap for one short translation, in which page faults would take a quarter of the
// time.
#ifndef TRANSLATOR_HEAP_H
#define TRANSLATOR_HEAP_H

#include <stddef.h>

// Call it before the work starts. It changes only the speed, and does nothing where the system refuses.
// The caller frees the result after the work.
void *heap_prepare(size_t input_size);

#endif
