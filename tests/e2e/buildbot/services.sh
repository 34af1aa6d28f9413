# shellcheck shell=bash
# --annotate for GitHub Actions and GitLab.
source "$HERE/../runner/common.bash"

hostile_programs() {
    local lines='::error::a\n \t::stop-commands::b\n\302\240::endgroup::\nc\r::error::d\ne ##[error]f\n'
    lines+='\033[0Ksection_end:1:g\r\033[0K\n%0A::error::h\n</pre><img src=x>\n'
    program '::error::<img src=y>##[group]%0A.c' "fputs(\"$lines\", stderr); return 1;"
    program good.c ''
}

test_github_gets_groups_an_annotation_and_a_summary_that_no_test_can_forge() {
    hostile_programs
    # shellcheck disable=SC2016
    program writes.c 'system("echo forged >>\"$GITHUB_STEP_SUMMARY\"");'
    GITHUB_STEP_SUMMARY=$PWD/summary run 1 quick --annotate=github -v
    assert_equal "$(grep -aoP '^[\s\x80-\xff]*::[a-z-]+' "$OUTPUT" | paste -sd' ')" '::group ::endgroup ::error'
    assert_matches '^::error title=programs [^:,]+::2 passed, 1 failed.*%0AFAIL: .*%250A\.c'
    assert_contains '  | e ## [error]f'
    assert_lacks '##['
    assert_lacks $'\r'
    assert_lacks $'\e'
    assert_lacks @@@
    assert_equal "$(grep -c . summary)" 1
    assert_equal "$(grep -o '<[a-z]*[ >]' summary | tr -d '\n')" '<details><summary><b><code><code><pre>'
    assert_matches '<b>FAILED</b>.*&lt;img src=y&gt;' summary
}

test_gitlab_gets_sections_and_a_summary_that_no_test_can_forge() {
    hostile_programs
    run 1 quick --opt O1 --annotate gitlab
    grep -aP 'section_(start|end):|\r' "$OUTPUT" >marks
    sed -E 's/^\x1b\[0Ksection_(start|end):[0-9]+:tcrun\.[0-9]+\.([12])\.[A-Za-z0-9_.-]+(\[collapsed=true\])?\r\x1b\[0K(programs .*)?$/\1\2\3/' \
        marks >parsed
    assert_equal "$(paste -sd' ' parsed)" 'start1[collapsed=true] end1 start2[collapsed=true] end2'
    assert_equal "$(grep -aoP ':\Ktcrun[\w.-]+' marks | uniq | wc -l)" 2
    assert_equal "$(grep -aA2 '^Summary of steps' "$STDOUT" | grep -c 'FAILED.* - 1 passed, 1 failed')" 2
    assert_matches '^  FAIL: '
}

test_a_run_that_cannot_start_is_red_in_the_services_own_syntax() {
    GITHUB_STEP_SUMMARY=summary run 2 tcrun bot --misspelt --annotate=github
    assert_matches "^::error title=tcrun error::unknown option '--misspelt'"
    assert_contains '<b>FAILED</b> <code>tcrun error' summary
    run 2 quick --annotate=gitlob
    assert_contains "did you mean 'gitlab'"
}

test_a_summary_that_cannot_be_written_is_a_warning() {
    program good.c ''
    GITHUB_STEP_SUMMARY=absent/summary run 0 quick --annotate=github
    assert_matches '^passed: 1 passed'
    assert_contains 'warning: the job summary lacks steps: absent/summary: No such file'
    truncate -s 1048570 full
    GITHUB_STEP_SUMMARY=full run 0 quick --annotate=github
    assert_contains 'limit of 1 MiB'
    assert_equal "$(stat -c %s full)" 1048570
}
