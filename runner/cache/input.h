// The files and directories outside the scratch directory that jobs depend on, absent ones included.
//
// A path is stamped when this run first meets it, before any job uses it. If the stamp is ever found to
// differ, the path is unusable for the rest of the run. So a state that is kept with a job's outputs is the
// state that the job saw.
#ifndef RUNNER_CACHE_INPUT_H
#define RUNNER_CACHE_INPUT_H

#include "runner/cache/storage.h"
#include "support/stamp.h"
#include "support/table.h"

#include <pthread.h>

// The cache's files hold these letters.
typedef enum InputKind {
    INPUT_PATH = 'p',    // opened, or only looked for
    INPUT_LISTING = 'l', // a directory whose names were read
    INPUT_PROGRAM = 'x',
} InputKind;

typedef struct Input {
    // These never change, so any thread may read them.
    const char *name; // the kind's letter, then the absolute path
    Stamp stamp;
    struct Input *loader; // of a program; may be NULL

    // The rest are the main thread's.
    const char *problem; // why nothing may rely on it, as words that follow its path; or NULL
    Fingerprint state;   // all that a job can learn from it, apart from times and inode numbers
    bool examined;       // `state` is set
    bool names_clock;    // it is text that has __DATE__ or the like
    unsigned checked;    // the generation in which the stamp last held
    unsigned mark;       // for whoever walks a list
} Input;

typedef VECTOR(Input *) InputList;

// Zero it, and set the lock and the storage. It owns its inputs.
typedef struct Inputs {
    pthread_mutex_t lock; // for the arena and the table
    Arena arena;
    Table by_name;
    Storage *storage;    // remembers the digests of large files; may be NULL
    unsigned generation; // raise it to have each stamp checked again
} Inputs;

// Any thread may call it.
Input *inputs_meet(Inputs *inputs, const char *name);
Input *inputs_meet_path(Inputs *inputs, InputKind kind, const char *path);

// Checks the stamp and sets the state. False if the input has a problem.
bool inputs_examine(Inputs *inputs, Input *input);

const char *input_path(const Input *input);

// XXH3-128 of a regular file's contents, if it still has this stamp. `storage` may be NULL.
bool input_digest(Storage *storage, const char *path, const Stamp *stamp, Fingerprint *digest,
                  bool *names_clock);

// Whether a compiler could take the time of day from this text.
bool input_text_names_clock(Bytes text);

#endif
