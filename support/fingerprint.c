#include "support/fingerprint.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

void fingerprint_bytes(Fingerprint *print, const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    uint64_t chain[] = {print->low, print->high, hash.low64, hash.high64};
    hash = XXH3_128bits(chain, sizeof chain);
    print->low = hash.low64;
    print->high = hash.high64;
}

void fingerprint_number(Fingerprint *print, uint64_t number) {
    fingerprint_bytes(print, &number, sizeof number);
}

void fingerprint_print(Fingerprint *print, const Fingerprint *other) {
    uint64_t halves[] = {other->low, other->high};
    fingerprint_bytes(print, halves, sizeof halves);
}

void fingerprint_text(Fingerprint *print, const char *text) {
    fingerprint_bytes(print, text, strlen(text));
}

void fingerprint_list(Fingerprint *print, const TextList *list) {
    fingerprint_bytes(print, &list->count, sizeof list->count);
    VECTOR_EACH (item, list)
        fingerprint_text(print, *item);
}

bool fingerprint_contents(Fingerprint *print, const char *path, Error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return error_set_system(error, "cannot read %s", path);
    char block[1 << 16];
    for (size_t size; (size = fread(block, 1, sizeof block, stream));)
        fingerprint_bytes(print, block, size);
    bool done = !ferror(stream) || error_set_system(error, "cannot read %s", path);
    fclose(stream);
    return done;
}

void fingerprint_file(Fingerprint *print, const char *path) {
    struct stat status = {0};
    if (stat(path, &status) != 0 && errno != ENOENT && errno != ENOTDIR)
        print->uncertain = true;
    // The time of change also moves when a tool restores the time of modification.
    int64_t state[] = {status.st_size, (int64_t)status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    fingerprint_text(print, path);
    fingerprint_bytes(print, state, sizeof state);
}

void fingerprint_directory(Fingerprint *print, const char *path, TreeReach reach) {
    Arena arena = {0};
    TextList files = {0};
    Error error;
    if (file_is_directory(path) && !tree_list(&arena, path, "", reach, &files, &error))
        print->uncertain = true;
    VECTOR_EACH (file, &files)
        fingerprint_file(print, path_join(&arena, path, *file));
    arena_release(&arena);
}

bool fingerprint_equal(const Fingerprint *a, const Fingerprint *b) {
    return a->low == b->low && a->high == b->high;
}

FingerprintName fingerprint_spell(const Fingerprint *print) {
    FingerprintName name = {""};
    for (unsigned i = 0; i < sizeof name.text - 1; i++)
        name.text[i] = "0123456789abcdef"[(i < 16 ? print->high : print->low) >> (60 - 4 * (i % 16)) & 15];
    return name;
}

const char *fingerprint_name(Arena *arena, const Fingerprint *print) {
    FingerprintName name = fingerprint_spell(print);
    return text_copy(arena, name.text);
}
