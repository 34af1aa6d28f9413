#include "suites/llvm-testsuite/release.h"

#include "support/fingerprint.h"
#include "support/tree.h"

#include <string.h>

enum { RELEASE_FILE_LIMIT = 1 << 20, RELEASE_HASH_DIGITS = 12 };

static const char *const DESCRIBED_DIRECTORIES[] = {"cmake", "SingleSource", "MultiSource"};

// To add a release, take the name that an export of it gets without an entry here.
static const struct {
    const char *tree, *release;
} RELEASES[] = {{"tree-bbccd1106e66", "release-14.x"}, {"tree-b77cb911e0a5", "release-22.x"}};

static const char *release_tree_name(Arena *arena, const char *root) {
    TextList files = {0};
    Fingerprint print = {0};
    Error ignored;
    VECTOR_PUSH(arena, &files, "CMakeLists.txt");
    for (size_t i = 0; i < COUNT_OF(DESCRIBED_DIRECTORIES); i++)
        tree_list(arena, root, DESCRIBED_DIRECTORIES[i], TREE_VISIBLE, &files, &ignored);
    VECTOR_EACH (file, &files) {
        if (!text_equal(path_name(*file), "CMakeLists.txt") && !text_ends_with(*file, ".cmake"))
            continue;
        fingerprint_text(&print, *file);
        fingerprint_contents(&print, path_join(arena, root, *file), &ignored);
    }
    return text_format(arena, "tree-%.*s", RELEASE_HASH_DIGITS, fingerprint_name(arena, &print));
}

static const char *release_branch(Arena *arena, const char *root) {
    static const char RELEASE[] = "ref: refs/heads/release/";
    TextList lines;
    if (!file_read_lines(arena, path_join(arena, root, ".git/HEAD"), RELEASE_FILE_LIMIT, &lines,
                         &(Error){0}) ||
        !lines.count)
        return NULL;
    if (text_starts_with(lines.items[0], RELEASE))
        return text_format(arena, "release-%s", lines.items[0] + strlen(RELEASE));
    return text_equal(lines.items[0], "ref: refs/heads/main") ? "main" : NULL;
}

const char *release_recognize(Arena *arena, const char *root) {
    const char *tree = release_tree_name(arena, root), *branch = release_branch(arena, root);
    for (size_t i = 0; i < COUNT_OF(RELEASES); i++)
        if (text_equal(RELEASES[i].tree, tree))
            return RELEASES[i].release;
    return branch ? branch : tree;
}

// The older one is known by the name of its main routine. Any other tree gets the stricter rule.
bool release_always_compares_numbers(Arena *arena, const char *root) {
    Bytes source;
    return file_read(arena, path_join(arena, root, "tools/fpcmp.c"), RELEASE_FILE_LIMIT, &source,
                     &(Error){0}) &&
           strstr(source.data, "diff_files_with_tolerance");
}
