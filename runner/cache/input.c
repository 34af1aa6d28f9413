// Stamps at first sight, and states on demand.
#include "runner/cache/input.h"

#include "runner/cache/packet.h"
#include "support/executable.h"
#include "support/visible.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    INPUT_BLOCK_BYTES = 64 << 10,
    INPUT_OVERLAP_BYTES = 16,          // between blocks, for a word that lies across two
    INPUT_REMEMBERED_BYTES = 32 << 10, // a smaller file is read as quickly as its remembered digest
};
static const char CHANGED[] = "changed during the run";

const char *input_path(const Input *input) {
    return input->name + 1;
}

static Input *inputs_find(Inputs *inputs, const char *name) {
    pthread_mutex_lock(&inputs->lock);
    Input *input = table_get(&inputs->by_name, name);
    pthread_mutex_unlock(&inputs->lock);
    return input;
}

// Of two threads that meet a path at once, the first to get here decides.
static Input *inputs_add(Inputs *inputs, const Input *value) {
    pthread_mutex_lock(&inputs->lock);
    Input *input = table_get(&inputs->by_name, value->name);
    if (!input) {
        input = arena_copy(&inputs->arena, value, sizeof *value);
        input->name = text_copy(&inputs->arena, value->name);
        table_put(&inputs->arena, &inputs->by_name, input->name, input);
    }
    pthread_mutex_unlock(&inputs->lock);
    return input;
}

static Input input_describe(const char *name) {
    Input input = {.name = name};
    if (!stamp_take_settled(input_path(&input), *name == INPUT_LISTING, &input.stamp))
        input.problem = "changed a moment ago";
    else if (!input.stamp.failure && !S_ISREG(input.stamp.mode) && !S_ISDIR(input.stamp.mode))
        input.problem = "is not a regular file";
    return input;
}

Input *inputs_meet(Inputs *inputs, const char *name) {
    Input *known = inputs_find(inputs, name);
    if (known)
        return known;
    Input input = input_describe(name);
    char loader[1 + PATH_MAX] = {INPUT_PATH};
    if (*name == INPUT_PROGRAM && S_ISREG(input.stamp.mode) && !executable_is_native(name + 1, loader + 1)) {
        input.problem = "is a script, or not a native program";
    } else if (*name == INPUT_PROGRAM && S_ISREG(input.stamp.mode) &&
               input.stamp.mode & (S_ISUID | S_ISGID)) {
        input.problem = "is setuid or setgid";
    } else if (loader[1]) {
        Input described = input_describe(loader);
        input.loader = inputs_add(inputs, &described);
    }
    return inputs_add(inputs, &input);
}

Input *inputs_meet_path(Inputs *inputs, InputKind kind, const char *path) {
    // A path that is cut short here is still too long for the kernel.
    char name[PATH_MAX + 2];
    name[0] = (char)kind;
    *(char *)mempcpy(name + 1, path, strnlen(path, PATH_MAX)) = '\0';
    return inputs_meet(inputs, name);
}

bool input_text_names_clock(Bytes text) {
    static const char *const MACROS[] = {"__DATE__", "__TIME__", "__TIMESTAMP__"};
    for (size_t i = 0; i < COUNT_OF(MACROS); i++)
        if (memmem(text.data, text.size, MACROS[i], strlen(MACROS[i])))
            return true;
    return false;
}

static bool input_hash_file(int descriptor, Fingerprint *digest, bool *names_clock) {
    char buffer[INPUT_OVERLAP_BYTES + INPUT_BLOCK_BYTES], *block = buffer + INPUT_OVERLAP_BYTES;
    memset(buffer, 0, INPUT_OVERLAP_BYTES);
    XXH3_state_t *state = XXH3_createState();
    ssize_t size = XXH3_128bits_reset(state) == XXH_OK ? read(descriptor, block, INPUT_BLOCK_BYTES) : -1;
    // A compiler has these names among its own strings.
    bool binary = size >= 4 && memcmp(block, "\177ELF", 4) == 0;
    *names_clock = false;
    for (; size > 0; size = read(descriptor, block, INPUT_BLOCK_BYTES)) {
        XXH3_128bits_update(state, block, (size_t)size);
        *names_clock |=
            !binary && input_text_names_clock((Bytes){buffer, INPUT_OVERLAP_BYTES + (size_t)size});
        memmove(buffer, buffer + size, INPUT_OVERLAP_BYTES);
    }
    XXH128_hash_t hash = size == 0 ? XXH3_128bits_digest(state) : (XXH128_hash_t){0};
    *digest = (Fingerprint){.low = hash.low64, .high = hash.high64};
    XXH3_freeState(state);
    return size == 0;
}

static bool input_read_digest(const char *path, const Stamp *stamp, Fingerprint *digest, bool *names_clock) {
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool hashed = input_hash_file(descriptor, digest, names_clock);
    close(descriptor);
    Stamp after = stamp_take(path, false);
    return hashed && stamp_equal(stamp, &after);
}

bool input_digest(Storage *storage, const char *path, const Stamp *stamp, Fingerprint *digest,
                  bool *names_clock) {
    if (!storage || stamp->size < INPUT_REMEMBERED_BYTES)
        return input_read_digest(path, stamp, digest, names_clock);
    Arena arena = {0};
    Fingerprint key = {0};
    fingerprint_text(&key, path);
    fingerprint_bytes(&key, stamp, sizeof *stamp);
    PacketReader reader = {0};
    bool known = storage_read(storage, &arena, &key, &reader.rest) == STORAGE_FOUND;
    if (known) {
        *digest = packet_take_print(&reader);
        *names_clock = packet_take_number(&reader);
    } else if (input_read_digest(path, stamp, digest, names_clock)) {
        Packet packet = {.arena = &arena};
        packet_put_print(&packet, digest);
        packet_put_number(&packet, *names_clock);
        storage_write(storage, &key, packet_contents(&packet));
        known = true;
    }
    arena_release(&arena);
    return known;
}

// In the directory's own order, which a job sees too.
static bool input_add_names(Input *input) {
    DIR *listing = opendir(input_path(input));
    if (!listing)
        return false;
    for (struct dirent *entry; (entry = readdir(listing));) {
        fingerprint_text(&input->state, entry->d_name);
        fingerprint_number(&input->state, entry->d_type);
    }
    closedir(listing);
    Stamp after = stamp_take(input_path(input), true);
    return stamp_equal(&input->stamp, &after);
}

static bool input_add_contents(Inputs *inputs, Input *input) {
    Fingerprint digest;
    if (!input_digest(inputs->storage, input_path(input), &input->stamp, &digest, &input->names_clock))
        return false;
    fingerprint_print(&input->state, &digest);
    return true;
}

// Where a program or a directory really is decides what is found beside it.
static bool input_add_place(Input *input) {
    char real[PATH_MAX];
    if (!realpath(input_path(input), real))
        return false;
    fingerprint_text(&input->state, real);
    return true;
}

static bool input_find_state(Inputs *inputs, Input *input) {
    const Stamp *stamp = &input->stamp;
    uint64_t facts[] = {stamp->link, stamp->failure, stamp->mode, stamp->owner, stamp->group};
    fingerprint_bytes(&input->state, facts, sizeof facts);
    if (stamp->failure)
        return true;
    if (S_ISDIR(stamp->mode))
        return input_add_place(input) && (*input->name != INPUT_LISTING || input_add_names(input));
    return (*input->name != INPUT_PROGRAM || input_add_place(input)) && input_add_contents(inputs, input);
}

bool inputs_examine(Inputs *inputs, Input *input) {
    if (input->problem || (input->examined && input->checked == inputs->generation))
        return !input->problem;
    Stamp now = stamp_take(input_path(input), *input->name == INPUT_LISTING);
    if (!stamp_equal(&input->stamp, &now))
        input->problem = CHANGED;
    else if (!input->examined && !input_find_state(inputs, input))
        input->problem = "cannot be read";
    input->examined = true;
    input->checked = inputs->generation;
    return !input->problem;
}
