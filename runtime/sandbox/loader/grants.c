// A path is first resolved as text, following links only beneath a grant; elsewhere the file system is never
// asked. Then its directory is opened from the grant's descriptor, a component at a time and following no
// link, so that a change in between cannot lead outside. openat2 could do the second part, but qemu lacks it,
// and tcrun's cache keeps no job that uses it.
#include "runtime/sandbox/loader/grants.h"

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { GRANTS_LINK_LIMIT = 40, GRANTS_DIRECTORY = O_PATH | O_DIRECTORY | O_CLOEXEC };

// Adds one component to a path of PATH_MAX bytes. False if it does not fit.
static bool grants_step(char *path, const char *name, size_t length) {
    size_t used = strlen(path);
    if (length == 2 && memcmp(name, "..", 2) == 0) {
        *(used ? strrchr(path, '/') : path) = '\0';
    } else if (length > 1 || (length == 1 && *name != '.')) {
        if (length > NAME_MAX || used + length + 2 > PATH_MAX)
            return false;
        path[used] = '/';
        *(char *)mempcpy(path + used + 1, name, length) = '\0';
    }
    return true;
}

static const char *grants_simplify(Arena *arena, const char *path) {
    char simple[PATH_MAX] = "";
    TextList names = text_split(arena, path, '/');
    VECTOR_EACH (name, &names)
        grants_step(simple, *name, strlen(*name));
    return text_copy(arena, simple);
}

// Unlike realpath, this looks at none of the directories above, which tcrun's cache would take for inputs.
static bool grants_add(Arena *arena, Grants *grants, const char *path, bool is_writable, Error *error) {
    char real[PATH_MAX] = "";
    int descriptor = open(path, GRANTS_DIRECTORY);
    if (descriptor < 0)
        return error_set_system(error, "%s %s", is_writable ? "--dir" : "--read-dir", path);
    if (readlink(text_format(arena, "/proc/self/fd/%d", descriptor), real, sizeof real - 1) < 0)
        return error_set_system(error, "cannot find where %s is: /proc/self/fd", path);
    const char *start = *path == '/' || !grants->working_directory ? "" : grants->working_directory;
    const char *spelling = grants_simplify(arena, text_format(arena, "%s/%s", start, path));
    VECTOR_PUSH(arena, &grants->list,
                (Grant){grants_simplify(arena, real), spelling, descriptor, is_writable});
    return true;
}

bool grants_open(Arena *arena, const TextList *writable, const TextList *readable, Grants *grants,
                 Error *error) {
    char directory[PATH_MAX];
    *grants = (Grants){.working_directory =
                           getcwd(directory, sizeof directory) ? grants_simplify(arena, directory) : NULL};
    VECTOR_EACH (path, writable)
        if (!grants_add(arena, grants, *path, true, error))
            return false;
    VECTOR_EACH (path, readable)
        if (!grants_add(arena, grants, *path, false, error))
            return false;
    return true;
}

// Sets `rest` to the path from the grant's directory.
static const Grant *grants_find(const Grants *grants, const char *path, const char **rest) {
    VECTOR_EACH (grant, &grants->list) {
        size_t length = strlen(grant->path);
        if (strncmp(path, grant->path, length) == 0 && (!path[length] || path[length] == '/')) {
            *rest = path[length] ? path + length + 1 : ".";
            return grant;
        }
    }
    return NULL;
}

typedef struct GrantsWalk {
    const Grants *grants;
    char reached[PATH_MAX];
    char pending[PATH_MAX];
    const char *next; // in `pending`
    int link_count;
} GrantsWalk;

// Puts the target of the link that has been reached in front of what is pending.
static int grants_follow(GrantsWalk *walk, const Grant *grant, const char *rest) {
    char target[PATH_MAX];
    if (++walk->link_count > GRANTS_LINK_LIMIT)
        return ELOOP;
    ssize_t length = readlinkat(grant->descriptor, rest, target, sizeof target);
    size_t tail = strlen(walk->next) + 1;
    if (length <= 0)
        return length ? errno : ENOENT;
    if ((size_t)length + tail > sizeof walk->pending)
        return ENAMETOOLONG;
    memmove(walk->pending + length, walk->next, tail);
    walk->next = memcpy(walk->pending, target, (size_t)length);
    *(*target == '/' ? walk->reached : strrchr(walk->reached, '/')) = '\0';
    return 0;
}

// Looks at what the walk has reached.
static int grants_examine(GrantsWalk *walk, unsigned flags, GrantedPlace *place) {
    const char *rest;
    const Grant *grant = grants_find(walk->grants, walk->reached, &rest);
    VECTOR_EACH (spelt, &walk->grants->list)
        if (!grant && text_equal(walk->reached, spelt->spelling))
            grant =
                grants_find(walk->grants, memcpy(walk->reached, spelt->path, strlen(spelt->path) + 1), &rest);
    if (!grant)
        return 0;
    bool is_last = !walk->next[strspn(walk->next, "/")];
    place->exists = fstatat(grant->descriptor, rest, &place->status, AT_SYMLINK_NOFOLLOW) == 0;
    if (!place->exists)
        return errno == ENOENT && is_last ? 0 : errno;
    if (S_ISLNK(place->status.st_mode) && (!is_last || flags & GRANTS_FOLLOW))
        return grants_follow(walk, grant, rest);
    return *walk->next && !S_ISDIR(place->status.st_mode) ? ENOTDIR : 0;
}

static int grants_walk(GrantsWalk *walk, unsigned flags, GrantedPlace *place) {
    int problem = 0;
    while (!problem && *walk->next) {
        const char *name = walk->next + strspn(walk->next, "/");
        size_t length = strcspn(name, "/");
        walk->next = name + length;
        problem =
            grants_step(walk->reached, name, length) ? grants_examine(walk, flags, place) : ENAMETOOLONG;
    }
    return problem;
}

static int grants_open_directory(const Grant *grant, const char *rest, GrantedPlace *place) {
    place->directory = fcntl(grant->descriptor, F_DUPFD_CLOEXEC, 0);
    for (size_t length; place->directory >= 0; rest += length + 1) {
        length = strcspn(rest, "/");
        snprintf(place->name, sizeof place->name, "%.*s", (int)length, rest);
        if (!rest[length])
            return 0;
        int parent = place->directory;
        place->directory = openat(parent, place->name, GRANTS_DIRECTORY | O_NOFOLLOW);
        close(parent);
    }
    return errno;
}

int grants_resolve(const Grants *grants, const char *path, unsigned flags, GrantedPlace *place) {
    GrantsWalk walk = {grants, .next = walk.pending};
    if (!*path || (*path != '/' && !grants->working_directory))
        return ENOENT;
    snprintf(walk.reached, sizeof walk.reached, "%s", *path == '/' ? "" : grants->working_directory);
    if (snprintf(walk.pending, sizeof walk.pending, "%s", path) >= PATH_MAX)
        return ENAMETOOLONG;
    int problem = grants_walk(&walk, flags, place);
    if (problem)
        return problem;
    const char *rest;
    const Grant *grant = grants_find(grants, walk.reached, &rest);
    if (!grant || (flags & GRANTS_WRITE && !grant->is_writable))
        return EACCES;
    if ((problem = grants_open_directory(grant, rest, place)))
        return problem;
    // Even beneath a grant, /proc would open the loader's own memory.
    struct statfs system;
    if (fstatfs(place->directory, &system) == 0 && system.f_type != PROC_SUPER_MAGIC)
        return 0;
    close(place->directory);
    return EACCES;
}
