// The configuration file on top of the built-in one.
#include "runner/cli/config/config.h"
#include "tests/unit/unit.h"

#include <unistd.h>

static bool load(const char *text, Catalog *catalog, Settings *settings, Error *error) {
    ASSERT_SUCCEEDS(file_make_directories("share", error), *error);
    ck_assert_int_eq(symlink(unit_project_path("."), "share/tcrun"), 0);
    unit_write("site/tcrun.ini", text);
    *settings = (Settings){0};
    return settings_assign_defaults(unit_arena(), settings, error) &&
           config_load(unit_arena(), unit_path("."), "site/tcrun.ini", catalog, settings, error);
}

static const char *joined(const TextList *words) {
    return text_join(unit_arena(), words, "|");
}

static const char *const SPELLINGS[] = {
    "[run]\ndb = r.db\ncflags = -DA='x y'\ncflags = -g\nmemory-limit = 2G\n[target arm]\nllc-flags = -a -b\n",
    "\xef\xbb\xbf[run] \r\n\r\n\tdb\t=\tr.db \r\n  cflags=-DA=\"x y\" -g\r\n# note\r\nmemory-limit = 2048 MiB\r\n"
    "[ target  arm ]\r\n  llc-flags = -a  -b ; why",
    "[run] # why\ndb = \"r.db\" # it's here\ncflags = '-DA=x y'\ncflags = -g\t#\twhy\nmemory-limit = '2G' #\n"
    "[target arm]\nllc-flags = -a -b # why",
};

UNIT_TEST_ROWS(a_file_overrides_single_keys_however_it_was_saved, COUNT_OF(SPELLINGS)) {
    Catalog config;
    Settings settings;
    Error error;
    ASSERT_SUCCEEDS(load(SPELLINGS[row], &config, &settings, &error), error);
    ck_assert_str_eq(settings.database, "site/r.db");
    ck_assert_str_eq(joined(&settings.tools.cflags), "-DA=x y|-g");
    ck_assert_uint_eq(settings.limits.tool.memory_bytes, (size_t)2 << 30);
    const Target *arm = catalog_target(unit_arena(), &config, "arm", "test", &error);
    ck_assert_str_eq(joined(&arm->llc_flags), "-a|-b");
    ck_assert_str_eq(arm->triple, "arm-linux-gnueabihf");
}

static const char *const FILTERS[][2] = {
    {"a|b # why", "a|b"},
    {"\"a|b\"", "a|b"},
    {"'a\\.c|b' # it's slow", "a\\.c|b"},
    {"\"a #2|b # c\"", "a #2|b # c"},
    {"it's|b # why", "it's|b"},
    {"c#|b", "c#|b"},
};

UNIT_TEST_ROWS(a_pattern_loses_only_its_comment_and_its_quotes, COUNT_OF(FILTERS)) {
    Settings settings;
    Error error;
    ASSERT_SUCCEEDS(load(text_format(unit_arena(), "[run]\nfilter-out = %s", FILTERS[row][0]), &(Catalog){0},
                         &settings, &error),
                    error);
    ck_assert_str_eq(joined(&settings.plan.selection.excluding_filters), FILTERS[row][1]);
}

UNIT_TEST(a_hash_inside_a_value_stays) {
    Settings settings;
    Error error;
    ASSERT_SUCCEEDS(
        load("[run]\nmachine = lab #3\ncflags = -DA=\"x # y\" \\# -DB=#\nrun-under = \"my board\"",
             &(Catalog){0}, &settings, &error),
        error);
    ck_assert_str_eq(settings.machine, "lab #3");
    ck_assert_str_eq(joined(&settings.tools.cflags), "-DA=x # y|#|-DB=#");
    ck_assert_str_eq(joined(&settings.tools.run_under), "my board");
}

UNIT_TEST(a_long_line_is_read_whole) {
    Catalog config;
    Settings settings;
    Error error;
    ASSERT_SUCCEEDS(
        load(text_format(unit_arena(), "[run]\ncflags = -a%7000s\n", "-z"), &config, &settings, &error),
        error);
    ck_assert_str_eq(joined(&settings.tools.cflags), "-a|-z");
}

UNIT_TEST(a_line_past_the_limit_is_refused) {
    Error error;
    ck_assert(!load(text_format(unit_arena(), "[run]\ncflags = %9000s\n", "-z"), &(Catalog){0},
                    &(Settings){0}, &error));
    ASSERT_CONTAINS(error.message, "tcrun.ini:2: the line is longer than 8000 bytes");
}

static const char *const MISTAKES[][2] = {
    {"[run]\n\ntimout = 3", "tcrun.ini:3: unknown key 'timout'; did you mean 'timeout'?"},
    {"[targte a]\ntriple = t", "unknown section 'targte'; did you mean 'target'?"},
    {"[target]\ntriple = t", "as [target NAME]"},
    {"[opt ../x]\ntool = cc", "as [opt NAME]"},
    {"arch = arm", "needs a [section] heading"},
    {"[run]\njust words\nbad = 1", "tcrun.ini:2: expected"},
    {"[run]\ndb = a\ndb = b", "tcrun.ini:3: 'db' is already set at site/tcrun.ini:2"},
    {"[run]\narch = arm,,x86-32", "tcrun.ini:2: the list 'arm,,x86-32' has an empty item"},
    {"[run]\nfilter-out = a|b #why", "tcrun.ini:2: filter-out = a|b #why seems to hold a comment"},
    {"[run]\nfilter-out = a|b\302\240#\302\240why", "seems to hold a comment"},
    {"[run]\nfilter-out = a|b; why", "seems to hold a comment"},
    {"[run]\nfilter-out = a|b // why", "seems to hold a comment"},
    {"[run]\nfilter-out = \"a\"|\"b\"", "a stray quote"},
    {"[run]\nfilter-out = \"a|b", "a stray quote"},
    {"[run]\nfilter-out = “a|b”", "a stray quote"},
    {"[run]\nretries = -1", "not a whole number"},
    {"[run]\ntimeout = nan", "not a number above 0"},
    {"[run]\noutput-limit = 3X", "not a size"},
    {"[run]\ncheck-excludes = maybe", "neither yes nor no"},
    {"[run]\ncflags = 'open", "quote is not closed"},
    {"[target new]\ntriple = t", "[target new] needs a value for 'elf-machine'"},
    {"[target new]\nlike = new", "tcrun.ini:2: unknown architecture 'new'"},
    {"[opt Ox]\ntool = lcc", "did you mean 'llc'?"},
    {"[suite tortur]\nsource = x", "did you mean 'torture'?"},
};

UNIT_TEST_ROWS(mistakes_are_refused_with_their_place, COUNT_OF(MISTAKES)) {
    Error error;
    ck_assert(!load(MISTAKES[row][0], &(Catalog){0}, &(Settings){0}, &error));
    ASSERT_CONTAINS(error.message, MISTAKES[row][1]);
}
