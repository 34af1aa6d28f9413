// A server must be the very tool that a fresh start would give.
#include "runner/engine/warm/preload/preload.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

// These runtimes report at exit, or keep state that a fork behind the C library's back would break.
static const char *const INSTRUMENTATION[] = {"__asan_init",           "__lsan_init",   "__msan_init",
                                              "__tsan_init",           "__hwasan_init", "__gcov_master",
                                              "__llvm_profile_runtime"};

static int image_add(struct dl_phdr_info *object, size_t size, void *self) {
    (void)size;
    Image *image = self;
    if (image->count == COUNT_OF(image->files))
        return 1;
    // The runner checks the program itself. The vDSO has no file, and our own is named by a descriptor.
    if (!strchr(object->dlpi_name, '/') ||
        strncmp(object->dlpi_name, "/proc/self/", strlen("/proc/self/")) == 0)
        return 0;
    struct ImageFile *file = &image->files[image->count++];
    file->path = object->dlpi_name;
    return stat(file->path, &file->status) != 0;
}

// Only the calling thread survives a fork. The directory has a link for each thread, and two more.
static bool image_has_one_thread(void) {
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3;
}

bool image_survey(Image *image) {
    for (size_t i = 0; i < COUNT_OF(INSTRUMENTATION); i++)
        if (dlsym(RTLD_DEFAULT, INSTRUMENTATION[i]))
            return false;
    return image_has_one_thread() && hooks_hide_nothing() && dl_iterate_phdr(image_add, image) == 0;
}

bool image_is_current(const Image *image) {
    for (const struct ImageFile *file = image->files; file < image->files + image->count; file++) {
        struct stat now;
        if (stat(file->path, &now) != 0 || !warm_same_file(&now, &file->status))
            return false;
    }
    return true;
}

bool image_suits_path(const Image *image, const char *directories) {
    for (size_t length; *directories; directories += length + (directories[length] == ':')) {
        length = strcspn(directories, ":");
        for (const struct ImageFile *file = image->files; file < image->files + image->count; file++) {
            char path[PATH_MAX];
            struct stat found;
            snprintf(path, sizeof path, "%.*s%s", length ? (int)length : 1, length ? directories : ".",
                     strrchr(file->path, '/'));
            if (stat(path, &found) == 0 && !warm_same_file(&found, &file->status))
                return false;
        }
    }
    return true;
}
