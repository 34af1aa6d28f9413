// What the file system says of a path without its being read. While a stamp stays the same, so do the
// contents.
#ifndef SUPPORT_STAMP_H
#define SUPPORT_STAMP_H

#include <stdbool.h>
#include <stdint.h>

// Without padding, so that it can be compared and hashed whole. Links are followed.
typedef struct Stamp {
    uint64_t link;    // a hash of the target's name, if the path itself is a link
    uint64_t failure; // the errno, if nothing is there
    uint64_t mode, owner, group;
    uint64_t device, inode, size;
    int64_t changed; // nanoseconds
} Stamp;

// A directory's size and time count only if it is `listed`, since any new file in it changes them.
Stamp stamp_take(const char *path, bool listed);

// The same, at a moment when any further change is sure to alter the stamp: a file's time has the granularity
// of a clock tick, so this may wait for one. False if the file keeps changing, or the wait would be long.
bool stamp_take_settled(const char *path, bool listed, Stamp *stamp);

bool stamp_equal(const Stamp *a, const Stamp *b);

// The time of day, as `changed` counts it.
int64_t stamp_now(void);

#endif
