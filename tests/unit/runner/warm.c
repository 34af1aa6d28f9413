// Drivers' answers to -###, and the kernel's counters.
#include "runner/engine/process/counter.h"
#include "runner/engine/warm/driver_jobs.h"
#include "support/command.h"
#include "tests/unit/unit.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static TextList words(Arena *arena, const char *text) {
    return text_split(arena, text, ' ');
}

static bool make(Arena *arena, const char *flags, const char *input, const char *output, Pattern *pattern) {
    TextList command = words(arena, text_format(arena, "/cc %s %s -o %s", flags, input, output));
    TextList inputs = words(arena, input), outputs = words(arena, output);
    return pattern_make(arena, &command, &inputs, &outputs, "/work", pattern);
}

static const char *pattern_key(Arena *arena, const char *flags, const char *input, const char *output) {
    Pattern pattern;
    return make(arena, flags, input, output, &pattern) ? command_quote(arena, &pattern.command) : NULL;
}

UNIT_TEST(commands_share_a_pattern_only_if_the_driver_treats_them_alike) {
    Arena arena = {0};
    const char *key = pattern_key(&arena, "-O2", "/s/a.c", "a.o");
    ck_assert_str_eq(key, pattern_key(&arena, "-O2", "/t/u/b.1.c", "b.1.o"));
    ck_assert_str_ne(key, pattern_key(&arena, "-O2", "/s/a.c", "b.o"));
    ck_assert_ptr_null(pattern_key(&arena, "-O2", "/s/a.c", "a.out"));
    ck_assert_str_ne(key, pattern_key(&arena, "-O2", "/s/a.C", "a.o"));
    ck_assert_str_ne(key, pattern_key(&arena, "-O1", "/s/a.c", "a.o"));
    ck_assert_str_ne(key, pattern_key(&arena, "-O2", "s/a.c", "a.o"));
    ck_assert_ptr_null(pattern_key(&arena, "@flags", "/s/a.c", "a.o"));
    ck_assert_ptr_null(pattern_key(&arena, "-flto=auto", "/s/a.c", "a.o"));
    ck_assert_ptr_null(pattern_key(&arena, "-O2", "/s/a.c", "$a.o"));
    arena_release(&arena);
}

UNIT_TEST(one_answer_gives_each_job_its_own_names) {
    static const char ANSWER[] =
        "Using built-in specs.\nOPTIONS='-o' 'tcrun0mark4x.o'\n"
        " /cc1 \"-DA=\\\"b c\\\"\" /query/tcrun0mark3x/tcrun0mark2x.c -name tcrun0mark2x.c -in=/query/tcrun0mark0x"
        " -o /query/tcrun0mark1x/t.s\n"
        "OPTIONS=later\n /as /query/tcrun0mark1x/t.s -o tcrun0mark4x.o\n";
    Arena arena = {0};
    DriverJobs jobs;
    Pattern pattern;
    TextList temporaries = {0};
    ck_assert(driver_jobs_parse(&arena, ANSWER, &(TextList){0}, "/query", &jobs));
    ck_assert(make(&arena, "-c", "/s/a.c", "1-a.o", &pattern));
    Script script = driver_jobs_apply(&arena, &jobs, &pattern, &temporaries);
    ck_assert_uint_eq(script.steps.count, 2);
    const ScriptStep *steps = script.steps.items;
    ck_assert_str_eq(text_join(&arena, &steps[0].command, "|"),
                     "/cc1|-DA=\"b c\"|/s/a.c|-name|a.c|-in=/work|-o|1-a.o.t.s");
    ck_assert_str_eq(text_join(&arena, &steps[0].variables, "|"), "OPTIONS='-o' '1-a.o'");
    ck_assert_str_eq(text_join(&arena, &steps[1].command, "|"), "/as|1-a.o.t.s|-o|1-a.o");
    ck_assert_str_eq(text_join(&arena, &steps[1].variables, "|"), "OPTIONS=later");
    ck_assert_str_eq(temporaries.items[0], "1-a.o.t.s");
    arena_release(&arena);
}

UNIT_TEST(a_moved_gcc_tells_its_programs_where_it_is) {
    Arena arena = {0};
    DriverJobs jobs;
    ck_assert(driver_jobs_parse(&arena, "Target: arm\n /cc1 -iprefix /arm/bin/../lib/gcc/arm/12/\n /as\n",
                                &(TextList){0}, "/query", &jobs));
    ck_assert_uint_eq(jobs.script.steps.count, 2);
    VECTOR_EACH (step, &jobs.script.steps)
        ck_assert_str_eq(text_join(&arena, &step->variables, "|"), "GCC_EXEC_PREFIX=/arm/bin/../lib/gcc/");
    arena_release(&arena);
}

static const char *const UNFOLLOWED[] = {
    "",
    "clang: warning: argument unused during compilation: '-x'\n /ld\n",
    " /cc1 -o - |\n /as\n",
    " /cc1 \"open\n",
    " nowhere-on-the-path\n",
    " relative/cc1\n",
    " /cc1 -I/query/else\n",
    " /cc1 -iprefix /moved\n",
    "Target: arm\n /cc1 -iprefix /moved/arm/12/more/\n",
};

UNIT_TEST_ROWS(an_answer_in_doubt_is_not_followed, COUNT_OF(UNFOLLOWED)) {
    Arena arena = {0};
    DriverJobs jobs;
    TextList environment = words(&arena, "PATH=/usr/bin");
    ck_assert(!driver_jobs_parse(&arena, UNFOLLOWED[row], &environment, "/query", &jobs));
    arena_release(&arena);
}

// Where the kernel refuses, the count must be unknown.
UNIT_TEST(a_counter_passes_to_the_parent_and_counts_the_program) {
    int ends[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    bool allowed = counter_open(COUNTER_PAGE_FAULTS) >= 0;
    pid_t child = fork();
    if (child == 0) {
        counter_send(ends[1], COUNTER_PAGE_FAULTS);
        execl("/bin/true", "true", NULL);
        _exit(1);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    ck_assert_int_eq(counter_read(counter_receive(ends[0])) > 10, allowed);
}
