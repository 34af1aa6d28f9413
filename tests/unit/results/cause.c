// What is left of a reason, once all that belongs to one test has gone.
#include "results/cause.h"
#include "tests/unit/unit.h"

static const char *const MESSAGES[][2] = {
    {"dir/a.c:12:3: error: unknown type name 'foo_t'", "error: unknown type name '...'"},
    {"LLVM ERROR: Cannot select: t12: i64 = add t3, 0x55d0", "LLVM ERROR: Cannot select: N: i64 = add N, N"},
    {"line 7: expected \"1.5\", got \"it's 2\"", "line N: expected '...', got '...'"},
    {"undefined reference to `cbrt'", "undefined reference to '...'"},
    {"exited with status 3", "exited with status 3"},
    {"llc-14 cannot read 1-a.bc for x86-32", "llc-14 cannot read ... for x86-32"},
    {"cut off in 'the midd", "cut off in '...'"},
    {NULL, ""},
};

UNIT_TEST_ROWS(names_places_and_numbers_are_left_out, COUNT_OF(MESSAGES)) {
    ck_assert_str_eq(cause_message(unit_arena(), MESSAGES[row][0]), MESSAGES[row][1]);
}
