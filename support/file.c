#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool file_too_large(const char *path, size_t limit, Error *error) {
    return error_set(error, "%s is larger than the limit of %zu bytes", path, limit);
}

static bool file_read_descriptor(Arena *arena, int descriptor, const char *path, size_t limit,
                                 Bytes *contents, Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return error_set_system(error, "cannot read %s", path);
    if (S_ISREG(status.st_mode) && (size_t)status.st_size > limit)
        return file_too_large(path, limit, error);
    // Room for the NUL, and for the read that finds the end.
    VECTOR(char) data = {.capacity = (size_t)status.st_size + 2};
    data.items = arena_allocate_uninitialized(arena, data.capacity);
    for (;;) {
        VECTOR_RESERVE(arena, &data, data.count + 2);
        ssize_t size = read(descriptor, data.items + data.count, data.capacity - data.count - 1);
        if (size == 0)
            break;
        if (size < 0 && errno != EINTR)
            return error_set_system(error, "cannot read %s", path);
        data.count += size < 0 ? 0 : (size_t)size;
        if (data.count > limit)
            return file_too_large(path, limit, error);
    }
    data.items[data.count] = '\0';
    *contents = (Bytes){data.items, data.count};
    return true;
}

bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_set_system(error, "cannot read %s", path);
    bool done = file_read_descriptor(arena, descriptor, path, limit, contents, error);
    close(descriptor);
    return done;
}

bool file_read_lines(Arena *arena, const char *path, size_t limit, TextList *lines, Error *error) {
    Bytes contents = {"", 0};
    if (!file_read(arena, path, limit, &contents, error))
        return false;
    if (strlen(contents.data) != contents.size)
        return error_set(error, "%s holds NUL bytes; save it as UTF-8 text", path);
    *lines = (TextList){0};
    const char *line = contents.data + (text_starts_with(contents.data, "\xef\xbb\xbf") ? 3 : 0);
    while (*line) {
        size_t length = strcspn(line, "\r\n");
        VECTOR_PUSH(arena, lines, text_trim(arena, text_copy_range(arena, line, length)));
        line += length;
        line += text_starts_with(line, "\r\n") ? 2 : *line != '\0';
    }
    return true;
}

typedef bool FileProducer(void *self, FILE *stream, Error *error);

// Errors speak of `path`, not of the `place` where it is being made.
static bool file_write_in_place(const char *place, const char *path, FileProducer *produce, void *self,
                                Error *error) {
    FILE *stream = fopen(place, "we");
    if (!stream)
        return error_set_system(error, "cannot write %s", path);
    bool is_produced = produce(self, stream, error), is_whole = !ferror(stream);
    is_whole &= fclose(stream) == 0;
    return is_produced && (is_whole || error_set_system(error, "cannot write %s", path));
}

bool file_write_stream(const char *path, FileProducer *produce, void *self, Error *error) {
    // Renaming over a device, a pipe or a link would replace it instead of writing to it.
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return file_write_in_place(path, path, produce, self, error);
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%s.%ld.tmp", path, (long)getpid()) >= (int)sizeof temporary)
        return error_set(error, "cannot write %s: the path is too long", path);
    if (file_write_in_place(temporary, path, produce, self, error) &&
        (rename(temporary, path) == 0 || error_set_system(error, "cannot write %s", path)))
        return true;
    unlink(temporary);
    return false;
}

static bool file_produce_bytes(void *self, FILE *stream, Error *error) {
    (void)error;
    const Bytes *contents = self;
    setvbuf(stream, NULL, _IONBF, 0);
    if (contents->size)
        fwrite(contents->data, 1, contents->size, stream);
    return true;
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
    return file_write_stream(path, file_produce_bytes, &(Bytes){data, size}, error);
}

FILE *file_open_scratch(Error *error) {
    const char *directory = getenv("TMPDIR");
    directory = directory && *directory ? directory : "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/tcrun-XXXXXX", directory);
    int descriptor = mkostemp(path, O_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (!stream)
        error_set_system(error, "cannot make a file in %s", directory);
    if (descriptor >= 0)
        unlink(path);
    if (descriptor >= 0 && !stream)
        close(descriptor);
    return stream;
}

static bool file_copy_contents(int input, int output) {
    if (ioctl(output, FICLONE, input) == 0)
        return true;
    for (ssize_t size; (size = sendfile(output, input, NULL, INT_MAX));)
        if (size < 0 && errno != EINTR)
            return false;
    return true;
}

bool file_copy(const char *from, const char *to, Error *error) {
    int input = open(from, O_RDONLY | O_CLOEXEC);
    if (input < 0)
        return error_set_system(error, "cannot read %s", from);
    int output = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, access(from, X_OK) == 0 ? 0777 : 0666);
    bool done = output >= 0 && file_copy_contents(input, output);
    done = (output >= 0 && close(output) == 0 && done) ||
           error_set_system(error, "cannot copy %s to %s", from, to);
    close(input);
    return done;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_make_directories(const char *path, Error *error) {
    if (mkdir(path, 0777) == 0)
        return true;
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix)
        return error_set(error, "cannot create %s: the path is too long", path);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return error_set_system(error, "cannot create %s", prefix);
    }
    return file_is_directory(path) || error_set(error, "cannot create %s: a file is in the way", path);
}

char *path_join(Arena *arena, const char *directory, const char *name) {
    if (name[0] == '/' || directory[0] == '\0')
        return text_copy(arena, name);
    size_t length = strlen(directory), size = strlen(name) + 1;
    char *path = arena_allocate_uninitialized(arena, length + 1 + size),
         *end = mempcpy(path, directory, length);
    if (end[-1] != '/')
        *end++ = '/';
    memcpy(end, name, size);
    return path;
}

char *path_directory(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return text_copy(arena, ".");
    return text_copy_range(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
