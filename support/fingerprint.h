// A 128-bit summary of everything that a remembered result depends on.
#ifndef SUPPORT_FINGERPRINT_H
#define SUPPORT_FINGERPRINT_H

#include "support/tree.h"

#include <stdint.h>

// Start from a zeroed value. `uncertain` is set when an input could not be examined: the fingerprint then
// cannot vouch that nothing changed.
typedef struct Fingerprint {
    uint64_t low, high;
    bool uncertain;
} Fingerprint;

void fingerprint_bytes(Fingerprint *print, const void *data, size_t size);
void fingerprint_number(Fingerprint *print, uint64_t number);
void fingerprint_print(Fingerprint *print, const Fingerprint *other);
void fingerprint_text(Fingerprint *print, const char *text);
void fingerprint_list(Fingerprint *print, const TextList *list);
bool fingerprint_contents(Fingerprint *print, const char *path, Error *error);

// These go by names, sizes and times of change, without reading the files. Absence counts as a state.
void fingerprint_file(Fingerprint *print, const char *path);
void fingerprint_directory(Fingerprint *print, const char *path, TreeReach reach);

bool fingerprint_equal(const Fingerprint *a, const Fingerprint *b);

// 32 hexadecimal digits.
typedef struct FingerprintName {
    char text[33];
} FingerprintName;

FingerprintName fingerprint_spell(const Fingerprint *print);
const char *fingerprint_name(Arena *arena, const Fingerprint *print);

#endif
