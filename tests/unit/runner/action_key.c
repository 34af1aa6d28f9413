// What does, and what does not, change a task's key.
#include "runner/engine/action_key.h"
#include "support/visible.h"
#include "tests/unit/unit.h"

typedef struct Subject {
    const char *directory, *command, *input, *contents, *variable, *criterion, *stem;
    double seconds;
    JobKind kind;
} Subject;

static const Subject TOOL = {"/scratch/1", "/bin/tool a.o -o out", "a.o", "bytes", "TZ=UTC", .seconds = 1};
static const Subject PROGRAM = {"/scratch/1", "./program 1", "O2b/program", "bytes",
                                "TZ=UTC",     "exit 0",      "O2b",         .seconds = 1};

static ActionKey key_of(Subject subject) {
    Arena *arena = unit_arena();
    Graph graph = {.directory = subject.directory};
    const char *input = path_join(arena, subject.directory, subject.input);
    Task task = {.job = {text_split(arena, subject.command, ' '), text_list_of(arena, subject.variable),
                         subject.directory, .limits.seconds = subject.seconds, .kind = subject.kind}};
    TestProgram program = {input, .criteria = text_list_of(arena, subject.criterion)};
    if (subject.stem) {
        task.job.directory = task.job.own_directory = path_join(arena, subject.directory, subject.stem);
        task.program = &program;
        task.inputs = text_list_of(arena, input);
    } else {
        task.job.inputs = text_list_of(arena, subject.input);
        task.job.outputs = text_list_of(arena, "out");
    }
    graph_supply(&graph, input, bytes_of_text(subject.contents), false);
    ActionKey key;
    ck_assert(action_key_make(goal_add(graph_add_goal(&graph, NULL), &task), (Fingerprint){0}, &key));
    arena_release(&graph.arena);
    return key;
}

static bool same_key(Subject a, Subject b) {
    ActionKey keys[] = {key_of(a), key_of(b)};
    return fingerprint_equal(&keys[0].key, &keys[1].key);
}

#define CHANGED(subject, field, value) \
    ({ \
        Subject changed = subject; \
        changed.field = value; \
        changed; \
    })

UNIT_TEST_ROWS(all_that_a_job_is_given_is_in_its_key_and_the_scratch_directory_is_not, 2) {
    Subject subject = row ? PROGRAM : TOOL;
    ck_assert(same_key(subject, CHANGED(subject, directory, "/other/27")));
    ck_assert(
        !same_key(subject, CHANGED(subject, command, text_format(unit_arena(), "%s -g", subject.command))));
    ck_assert(!same_key(subject, CHANGED(subject, contents, "Bytes")));
    ck_assert(!same_key(subject, CHANGED(subject, variable, "TZ=CET")));
    ck_assert(!same_key(subject, CHANGED(subject, seconds, 2)));
}

UNIT_TEST(equal_programs_share_a_key_unless_they_are_judged_differently) {
    Subject other = CHANGED(PROGRAM, stem, "O0b");
    other.input = "O0b/program";
    ck_assert(same_key(PROGRAM, other));
    ck_assert(!same_key(PROGRAM, CHANGED(PROGRAM, criterion, "exit 1")));
}

UNIT_TEST(only_a_link_may_ignore_the_names_of_its_inputs) {
    Subject first = TOOL, second = CHANGED(TOOL, command, "/bin/tool b.o -o out");
    second.input = "b.o";
    ck_assert(!same_key(first, second));
    first.kind = second.kind = JOB_LINK;
    ActionKey keys[] = {key_of(first), key_of(second)};
    ck_assert(fingerprint_equal(&keys[0].key, &keys[1].key));
    ck_assert(!fingerprint_equal(&keys[0].named, &keys[1].named));
    Job job = {.inputs = text_list_of(unit_arena(), "b.o"), .kind = JOB_LINK};
    ck_assert(action_key_is_named_in(&job, bytes_of_text("warning: b.o: executable stack")));
    ck_assert(!action_key_is_named_in(&job, bytes_of_text("nothing")));
}
