// The annotation writer.
#include "buildbot/annotation.h"
#include "support/visible.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

static AnnotationWriter writer_open(void) {
    return annotation_writer("buildbot", fopen("annotations", "w"));
}

static const char *writer_close(AnnotationWriter *writer) {
    ck_assert(annotation_finish(writer, &(Error){""}));
    fclose(writer->stream);
    return unit_read("annotations");
}

UNIT_TEST(writes_a_step_whose_status_only_worsens) {
    AnnotationWriter writer = writer_open();
    annotation_begin_step(&writer, "torture_tests arm O0f O2b");
    annotation_log(&writer, "a/b.c", bytes_of_text("call @f\n\nend"));
    annotation_step_text(&writer, "1 failed");
    annotation_raise_status(&writer, ANNOTATION_FAILURE);
    annotation_raise_status(&writer, ANNOTATION_WARNINGS);
    annotation_begin_step(&writer, "next");
    annotation_raise_status(&writer, ANNOTATION_WARNINGS);
    ck_assert_str_eq(writer_close(&writer), "@@@BUILD_STEP torture_tests arm O0f O2b@@@\n"
                                            "@@@STEP_LOG_LINE@a_b.c@call \\x40f@@@\n"
                                            "@@@STEP_LOG_LINE@a_b.c@ @@@\n"
                                            "@@@STEP_LOG_LINE@a_b.c@end@@@\n"
                                            "@@@STEP_LOG_END@a_b.c@@@\n"
                                            "@@@STEP_TEXT@1 failed@@@\n"
                                            "@@@STEP_FAILURE@@@\n"
                                            "@@@STEP_CLOSED@@@\n"
                                            "@@@BUILD_STEP next@@@\n"
                                            "@@@STEP_WARNINGS@@@\n"
                                            "@@@STEP_CLOSED@@@\n");
}

UNIT_TEST(long_step_names_stay_unique_within_fifty_characters) {
    AnnotationWriter writer = writer_open();
    annotation_begin_step(&writer, "12345678901234567890123456789012345678901234567890 one");
    annotation_begin_step(&writer, "12345678901234567890123456789012345678901234567890 two");
    ck_assert_str_eq(writer_close(&writer),
                     "@@@BUILD_STEP 12345678901234567890123456789012345678901234567890@@@\n"
                     "@@@STEP_CLOSED@@@\n"
                     "@@@BUILD_STEP 123456789012345678901234567890123456789012345678-2@@@\n"
                     "@@@STEP_CLOSED@@@\n");
}

static Bytes hostile_text(unsigned *seed) {
    static const char ALPHABET[] = "@@@@@@ \n\r\b\033[2Ju\xc2\x85\xe2\x80\xa8\xff";
    size_t size = (size_t)rand_r(seed) % (rand_r(seed) % 10 ? 30 : 6000);
    char *text = arena_allocate(unit_arena(), size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = ALPHABET[(size_t)rand_r(seed) % sizeof ALPHABET];
    return (Bytes){text, size};
}

static size_t count_of(const char *text, char wanted) {
    return text_split(unit_arena(), text, wanted).count - 1;
}

UNIT_TEST(random_text_is_inert_as_a_line_and_as_a_field) {
    unsigned seed = 1;
    AnnotationWriter writer = writer_open();
    for (int round = 0; round < 300; round++) {
        Bytes text = hostile_text(&seed);
        const char *line = annotation_inert_line(unit_arena(), text);
        ck_assert(!strstr(line, "@@@") && !strpbrk(line, "\n\r\b\033\xff") && !strstr(line, "\xc2\x85"));
        annotation_step_text(&writer, text.data);
    }
    TextList lines = text_split(unit_arena(), text_trim(unit_arena(), writer_close(&writer)), '\n');
    ck_assert_uint_eq(lines.count, 300);
    VECTOR_EACH (line, &lines)
        ck_assert(count_of(*line, '@') == 7 && strlen(*line) < 2000 && !strpbrk(*line, "\r\b\033\xff"));
}

UNIT_TEST(the_commands_of_every_service_are_broken_and_other_text_is_kept) {
    static const char *const CASES[][2] = {{"::error::x", ": :error::x"},
                                           {" \t\xc2\xa0\xe3\x80\x80::a::", " \t\xc2\xa0\xe3\x80\x80: :a::"},
                                           {"x\r::error::x", "x\\x0d::error::x"},
                                           {"a ###[error]##[b]", "a ### [error]## [b]"},
                                           {"section_end:1:a\r\033[0K", "section_end :1:a\\x0d\\x1b[0K"},
                                           {"::f(); a[1] ## b", "::f(); a[1] ## b"},
                                           {"std::a::b", "std::a::b"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        ck_assert_str_eq(annotation_inert_line(unit_arena(), bytes_of_text(CASES[i][0])), CASES[i][1]);
}

UNIT_TEST(github_gets_escaped_data_properties_and_html) {
    setenv("GITHUB_STEP_SUMMARY", "summary", 1);
    AnnotationWriter writer = annotation_writer("github", fopen("annotations", "w"));
    annotation_begin_step(&writer, "a,file=b::%0A<i>");
    annotation_log(&writer, "##[x]", bytes_of_text("::endgroup::"));
    annotation_unexpected(&writer, bytes_of_text("</pre>&lt;\n\n# [a](b)"));
    annotation_step_text(&writer, "100%\r");
    annotation_raise_status(&writer, ANNOTATION_WARNINGS);
    ck_assert_str_eq(writer_close(&writer),
                     "::group::a,file=b::%250A<i>\n  log ___x_\n  | : :endgroup::\n::endgroup::\n"
                     "::warning title=a%2Cfile=b%3A%3A%250A<i>::100%25\\x0d%0A</pre>&lt;%0A%0A# [a](b)\n");
    ck_assert_str_eq(
        unit_read("summary"),
        "\n<details><summary><b>warnings</b> <code>a,file=b::%0A&lt;i&gt;</code> <code>100%\\x0d</code>"
        "</summary><pre>&lt;/pre&gt;&amp;lt;&#10;&#10;# [a](b)</pre></details>\n\n");
    unsetenv("GITHUB_STEP_SUMMARY");
}

static size_t lines_starting(const char *text, const char *start, size_t longest) {
    TextList lines = text_split(unit_arena(), text, '\n');
    size_t count = 0;
    VECTOR_EACH (line, &lines)
        count += text_starts_with(*line, start) && strlen(*line) <= longest;
    return count;
}

UNIT_TEST(a_very_red_run_stays_within_githubs_limits) {
    setenv("GITHUB_STEP_SUMMARY", "summary", 1);
    TextList lines = {0};
    for (int i = 0; i < 40; i++)
        VECTOR_PUSH(unit_arena(), &lines, text_format(unit_arena(), "%0900d", i));
    Bytes text = bytes_of_text(text_join(unit_arena(), &lines, "\n"));
    AnnotationWriter writer = annotation_writer("github", fopen("annotations", "w"));
    for (int step = 0; step < 80; step++) {
        annotation_begin_step(&writer, "step");
        annotation_log(&writer, "log", text);
        annotation_unexpected(&writer, text);
        annotation_raise_status(&writer, ANNOTATION_FAILURE);
    }
    const char *log = writer_close(&writer), *summary = unit_read("summary");
    ck_assert_uint_eq(lines_starting(log, "::error ", 4096), 8);
    ck_assert_uint_eq(lines_starting(log, "FAILED", 4096), 72);
    ck_assert_uint_eq(lines_starting(log, "::notice title=tcrun::80 steps failed", 4096), 1);
    ck_assert_uint_eq(lines_starting(log, "  [further logs are left out", 4096), 1);
    ck_assert(strstr(log, "%0Aand 38 more") && strlen(log) < 2200000);
    ck_assert_uint_eq(lines_starting(summary, "<", SIZE_MAX), 80);
    ck_assert_uint_le(strlen(summary), 1 << 20);
    unsetenv("GITHUB_STEP_SUMMARY");
}
