// Finding a suite's root and version in directories and archives.
#include "support/tree.h"
#include "tests/unit/suites/fixture.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Entries are separated by spaces: NAME=CONTENTS for a file, NAME>TARGET for a link.
static void write_archive(const char *entries) {
    struct archive *writer = archive_write_new();
    archive_write_set_format_ustar(writer);
    ck_assert_int_eq(archive_write_open_filename(writer, "suite.tar"), ARCHIVE_OK);
    TextList list = text_split(unit_arena(), entries, ' ');
    VECTOR_EACH (item, &list) {
        const char *separator = strpbrk(*item, "=>"), *value = separator + 1;
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, text_copy_range(unit_arena(), *item, (size_t)(separator - *item)));
        archive_entry_set_filetype(entry, *separator == '=' ? AE_IFREG : AE_IFLNK);
        archive_entry_set_symlink(entry, *separator == '=' ? NULL : value);
        archive_entry_set_size(entry, (la_int64_t)strlen(value));
        ck_assert_int_eq(archive_write_header(writer, entry), ARCHIVE_OK);
        archive_write_data(writer, value, strlen(value));
        archive_entry_free(entry);
    }
    archive_write_free(writer);
}

static SuiteSource open_source(Fixture *fixture, const char *suite, const char *source) {
    SuiteSource opened;
    Error error;
    ASSERT_SUCCEEDS(suite_find(suite)->open(&fixture->context, source, &opened, &error), error);
    return opened;
}

static const char *refusal_of(Fixture *fixture, const char *suite, const char *source) {
    SuiteSource opened;
    Error error;
    ck_assert(!suite_find(suite)->open(&fixture->context, source, &opened, &error));
    return text_copy(unit_arena(), error.message);
}

UNIT_TEST(only_the_needed_part_is_unpacked_and_only_once) {
    write_archive("g/gcc/BASE-VER=9.1.0 g/gcc/tree.cc=x g/gcc/testsuite/gcc.c-torture/execute/t.c=x");
    Fixture *fixture = fixture_new();
    SuiteSource opened = open_source(fixture, "torture", "suite.tar");
    ck_assert_str_eq(opened.version, "gcc-9.1.0");
    ck_assert(!file_exists(path_join(unit_arena(), opened.root, "../tree.cc")));
    ck_assert_str_eq(open_source(fixture, "torture", "suite.tar").root, opened.root);
    ck_assert_int_eq(fixture->notices, 1);
}

UNIT_TEST(a_damaged_copy_is_unpacked_again) {
    write_archive("top/a.c=x top/sub/b.c>../a.c");
    Fixture *fixture = fixture_new();
    ck_assert_int_eq(
        unlink(fixture_discover(fixture, "programs", "suite.tar").items[0].sources.items[0].path), 0);
    TestList tests = fixture_discover(fixture, "programs", "suite.tar");
    ck_assert_uint_eq(tests.count, 2);
    ck_assert_str_eq(tests.items[1].name, "sub/b.c");
    ck_assert_str_eq(unit_read(tests.items[1].sources.items[0].path), "x");
}

UNIT_TEST(an_interrupted_or_truncated_archive_leaves_nothing_to_reuse) {
    write_archive("a.c=x b.c=y");
    Fixture *fixture = fixture_new();
    fixture->interrupted = true;
    ASSERT_CONTAINS(refusal_of(fixture, "programs", "suite.tar"), "interrupted");
    fixture->interrupted = false;
    ck_assert_uint_eq(fixture_discover(fixture, "programs", "suite.tar").count, 2);
    ck_assert_int_eq(truncate("suite.tar", 1300), 0);
    for (int attempt = 0; attempt < 2; attempt++)
        ASSERT_CONTAINS(refusal_of(fixture, "programs", "suite.tar"), "cannot unpack");
}

static const char *const DAMAGES[][2] = {
    {"head -c 1024 suite.tar", "cut short"},
    {"head -c 2048 suite.tar | xz", "cut short"},
    {"head -c 1024 suite.tar; head -c 1024 /dev/zero; tail -c 2048 suite.tar", "data after its last"},
    {"gzip <suite.tar | head -c -8; printf 12345678", "gzip's checksum"},
    {"head -c 1024 suite.tar | gzip | head -c -8; printf 12345678; tail -c +1025 suite.tar | gzip",
     "gzip's checksum"},
    {"{ cat suite.tar; head -c 999999 /dev/zero; } | xz | head -c -4", "get a new copy"},
    {"LC_ALL=C sed 's/\\x80\\x01/\\x80\\xc1/' suite.zip", "has data but is no file"},
    {"head -c -30 suite.zip", "a whole tar or zip"},
    {"sed '0,/b[.]c/s//b.x/' suite.zip", "differ from its directory"},
};

static void write_through(const char *filter) {
    write_archive("a.c=x b.c=y");
    const char *zip = "import zipfile\nwith zipfile.ZipFile(\"suite.zip\", \"w\") as z:\n"
                      "  for name in \"a.c\", \"b.c\": z.writestr(zipfile.ZipInfo(name), \"x\")";
    // NOLINTNEXTLINE(cert-env33-c)
    ck_assert_int_eq(system(text_format(unit_arena(), "python3 -c '%s' && { %s; } >copy", zip, filter)), 0);
}

UNIT_TEST_ROWS(a_damaged_archive_is_refused, COUNT_OF(DAMAGES)) {
    write_through(DAMAGES[row][0]);
    ASSERT_CONTAINS(refusal_of(fixture_new(), "programs", "copy"), DAMAGES[row][1]);
}

static const char *const WHOLE[] = {"gzip <suite.tar; head -c 99 /dev/zero", "xz <suite.tar", "cat suite.zip",
                                    "head -c 1024 suite.tar | gzip; tail -c +1025 suite.tar | gzip"};

UNIT_TEST_ROWS(a_whole_archive_is_taken, COUNT_OF(WHOLE)) {
    write_through(WHOLE[row]);
    ck_assert_uint_eq(fixture_discover(fixture_new(), "programs", "copy").count, 2);
}

static const char *const ESCAPES[] = {"../escaped=x", "%s/escaped=x", "out>%s out/escaped=x",
                                      "a/out>../.. a/out/escaped=x", "a/here>.. a/here/escaped=x"};

UNIT_TEST_ROWS(an_entry_cannot_lead_outside, COUNT_OF(ESCAPES)) {
    write_archive(text_format(unit_arena(), ESCAPES[row], unit_path(".")));
    ASSERT_CONTAINS(refusal_of(fixture_new(), "programs", "suite.tar"), "cannot unpack");
    TextList files = {0};
    Error error;
    ASSERT_SUCCEEDS(tree_list(unit_arena(), ".", "", TREE_ALL, &files, &error), error);
    ck_assert_ptr_null(strstr(fixture_words(&files), "escaped"));
}

UNIT_TEST(a_copy_unused_for_weeks_makes_room) {
    Fixture *fixture = fixture_new();
    const char *roots[3];
    for (int i = 0; i < 3; i++) {
        write_archive(text_format(unit_arena(), "a.c=%d", i));
        roots[i] = open_source(fixture, "programs", "suite.tar").root;
        const char *lock = text_format(unit_arena(), "%s.lock", path_directory(unit_arena(), roots[0]));
        ck_assert_int_eq(utimensat(AT_FDCWD, lock, (struct timespec[2]){{0}}, 0), 0);
    }
    ck_assert(!file_exists(roots[0]));
    ck_assert(file_exists(roots[1]));
}

UNIT_TEST(shipped_lists_go_by_the_version) {
    unit_write("tests/gcc.c-torture/x", "");
    unit_write("tests/ChangeLog", "2022\n\t* GCC 12.2.0 released.\n\t* GCC 12.1.0 released.\n");
    const char *exact = unit_write("data/torture/known-failures/gcc-12.2.0.txt", "");
    const char *series = unit_write("data/torture/known-failures/gcc-12.txt", "");
    unit_write("data/torture/known-failures/gcc-1.txt", "");
    Fixture *fixture = fixture_new();
    SuiteSource opened = open_source(fixture, "torture", "tests");
    ck_assert_str_eq(fixture_words(&opened.known_failures),
                     text_format(unit_arena(), "%s %s", exact, series));
    VECTOR_PUSH(unit_arena(), &fixture->context.options, "version=gcc-13.1.0");
    ck_assert_uint_eq(open_source(fixture, "torture", "tests").known_failures.count, 0);
}

UNIT_TEST(a_test_suite_is_known_by_its_branch_or_its_cmake_files) {
    unit_write("suite/SingleSource/CMakeLists.txt", "a");
    Fixture *fixture = fixture_new();
    const char *first = open_source(fixture, "llvm-testsuite", "suite").version;
    unit_write("suite/SingleSource/new.c", "");
    ck_assert_str_eq(open_source(fixture, "llvm-testsuite", "suite").version, first);
    unit_write("suite/SingleSource/CMakeLists.txt", "b");
    ck_assert_str_ne(open_source(fixture, "llvm-testsuite", "suite").version, first);
    unit_write("suite/.git/HEAD", "ref: refs/heads/release/15.x\n");
    ck_assert_str_eq(open_source(fixture, "llvm-testsuite", "suite").version, "release-15.x");
}

UNIT_TEST(a_wrong_source_or_setting_is_explained) {
    Fixture *fixture = fixture_new();
    ASSERT_CONTAINS(refusal_of(fixture, "torture", "."), "it has no gcc.c-torture");
    ASSERT_CONTAINS(refusal_of(fixture, "torture", "absent"), "No such file");
    ASSERT_CONTAINS(refusal_of(fixture, "programs", unit_write("a.c", "int x;")), "neither a directory nor");
    ASSERT_CONTAINS(refusal_of(fixture, "llvm-testsuite", NULL), "llvm-testsuite=DIR");
    VECTOR_PUSH(unit_arena(), &fixture->context.options, "sise=small");
    ASSERT_CONTAINS(refusal_of(fixture, "llvm-testsuite", "."), "did you mean 'size'");
}
