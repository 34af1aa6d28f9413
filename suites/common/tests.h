// What all suites need to build a list of tests.
#ifndef SUITES_COMMON_TESTS_H
#define SUITES_COMMON_TESTS_H

#include "suites/suite.h"
#include "support/fetch/cache_folder.h"

// False if the file is neither C nor C++, by its extension.
bool tests_language_of(const char *path, TestLanguage *language);

// Whether the flag is a -std= for this language, or -ansi.
bool tests_chooses_standard(const char *flag, TestLanguage language);
// Without a -std= for the other language, which clang would refuse.
TextList tests_flags_for(Arena *arena, const TextList *flags, TestLanguage language);

// Whether a check that is made looks at this.
bool tests_examines(const Test *test, TestSubject subject);

// A test that lists no runs has one, without arguments.
const TestRun *tests_run_at(const Test *test, size_t index);

// NULL unless the test is hosted.
const SuiteRequest *tests_request(const Test *test);

// NULL unless the test is hosted, and stands for its checks alone.
const char *tests_origin(const Test *test);

TextList tests_variables(const Test *test);

// That of the driver which links it.
TestLanguage tests_link_language(const Test *test);
// Whether any part of the test or of its libraries takes the driver of this language.
bool tests_use_language(const Test *test, TestLanguage language);

bool tests_selected(const SuiteContext *context, const char *name);
FolderCache tests_folders(const SuiteContext *context);

// Gives a test a state other than READY, with the reason. The first one stands. Returns false.
bool tests_set_aside(Arena *arena, Test *test, TestState state, const char *format, ...) PRINTF_LIKE(4);

// Sets the test aside if the toolchain cannot compile one of its languages.
void tests_require_compilers(Arena *arena, Test *test, const SuiteToolchain *toolchain);

// Adds a note, unless the test has it already.
void tests_note(Arena *arena, Test *test, const char *format, ...) PRINTF_LIKE(3);

// Sorts by name. Of tests that share a name, as overlapping directories give, one is kept.
void tests_sort(TestList *tests);

// The user's --dir values in plain form, or else `defaults`, which ends with NULL. Each names a directory
// inside `root`; "" is the root itself. A default that does not exist is left out.
bool tests_directories(const SuiteContext *context, const char *root, const char *const *defaults,
                       TextList *directories, Error *error);

// A --dir value without "." or empty components. Refuses one that leads out of the suite.
bool tests_plain_directory(Arena *arena, const char *given, const char **plain, Error *error);

// The path from a directory in plain form back to the top: "../.." for a/b, and "." for NULL.
const char *tests_way_up(Arena *arena, const char *directory);

bool tests_exited_cleanly(const TestOutcome *outcome);

#endif
