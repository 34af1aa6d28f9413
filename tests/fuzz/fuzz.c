#include "tests/fuzz/fuzz.h"

#include "support/command.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Bytes fuzz_copy(Arena *arena, const void *data, size_t size) {
    return (Bytes){memcpy(arena_allocate(arena, size + 1), data, size), size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // Not in the arena, where ASan would miss a read past the end.
    char *input = memory_resize(NULL, size + 1);
    *(char *)mempcpy(input, data, size) = '\0';
    Arena arena = {0};
    fuzz_one(&arena, (Bytes){input, size});
    arena_release(&arena);
    free(input);
    return 0;
}

const char *fuzz_write(Arena *arena, const char *name, Bytes contents) {
    const char *path = path_absolute(arena, name);
    Error error = {""};
    // A new file each time: replacing one makes some file systems wait for the disk.
    remove(path);
    fuzz_require(file_make_directories(path_directory(arena, path), &error) &&
                     file_write(path, contents.data, contents.size, &error),
                 error.message);
    return path;
}

Bytes fuzz_take_part(Arena *arena, Bytes *input) {
    const char *end = memchr(input->data, '\f', input->size);
    Bytes part = fuzz_copy(arena, input->data, end ? (size_t)(end - input->data) : input->size);
    size_t taken = part.size + (end != NULL);
    *input = (Bytes){input->data + taken, input->size - taken};
    return part;
}

void fuzz_require(bool holds, const char *property) {
    if (holds)
        return;
    fprintf(stderr, "does not hold: %s\n", property);
    abort();
}
