// What tells one toolchain from another.
#include "suites/common/compiler.h"
#include "tests/unit/suites/fixture.h"

static Fingerprint print_of(Fixture *fixture) {
    Fingerprint print = {0};
    Error error;
    ASSERT_SUCCEEDS(compiler_fingerprint(&fixture->context, &fixture->toolchain, &print, &error), error);
    return print;
}

UNIT_TEST(a_toolchain_is_the_same_until_a_header_changes) {
    unit_write("include/sys/header.h", "old");
    Fixture *fixture = fixture_new();
    fixture->verbose_output = text_format(unit_arena(), "search starts here:\n %s\n", unit_path("include"));
    Fingerprint first = print_of(fixture), same = print_of(fixture);
    ck_assert(!first.uncertain && fingerprint_equal(&first, &same));
    unit_write("include/sys/header.h", "newer");
    Fingerprint changed = print_of(fixture);
    ck_assert(!fingerprint_equal(&first, &changed));
}

UNIT_TEST(a_toolchain_that_tells_nothing_is_uncertain) {
    ck_assert(print_of(fixture_new()).uncertain);
}
