# shellcheck shell=bash
# tcrun compare, and the same news in a bot's steps.
source "$ROOT/tests/e2e/runner/common.bash"

# listed KEY: the tests in that list of the last JSON.
listed() {
    jq -r "[.$1[].test] | join(\" \")" "$STDOUT"
}

test_compare_names_new_failures_fixes_and_lost_coverage() {
    program breaks.c ''
    program mends.c 'return 1;'
    program vanishes.c ''
    program stays.c 'return 1;'
    run 1 quick --revision r1
    run 2 tcrun compare
    assert_contains 'there is no run before run 1'
    program breaks.c 'return 3;'
    program mends.c ''
    rm p/vanishes.c
    run 1 quick --revision r2 --machine m --annotate
    assert_matches '^@@@STEP_TEXT@since run 1 \(r1 on .*\): 1 new failure \(breaks.c\), 1 lost \(vanishes.c\), 1 fixed \(mends.c\)@@@$'
    run 1 tcrun compare
    assert_matches '^  breaks.c \[programs .* O0 gcc-[0-9]+\] PASS -> FAIL in run: exited with status 3$'
    assert_contains 'REGRESSED: 3 results compared, 1 new failure, 1 lost, 1 fixed, 1 still failing'
    run 1 tcrun compare 1 --json
    assert_equal "$(listed new_failures) $(listed lost_coverage) $(listed fixed)" 'breaks.c vanishes.c mends.c'
    run 1 quick --revision r3 --machine m --annotate
    assert_contains 'since run 2 (r2 on m): nothing new'
    run 0 tcrun compare
    assert_lacks stays.c
    run 0 tcrun trend
    assert_matches 'breaks.c .* FAIL since r2 \(run 2\), 2 runs'
}

test_a_filter_excuses_only_the_tests_that_it_leaves_out() {
    program a1.c ''
    program a2.c ''
    program b.c ''
    run 0 quick
    run 0 quick --filter '^a'
    run 0 tcrun compare --json
    assert_equal "$(listed left_out)|$(listed lost_coverage)" 'b.c|'
    rm p/a2.c p/b.c
    run 0 quick --filter '^a'
    run 1 tcrun compare 1 3 --json
    assert_equal "$(listed left_out)|$(listed lost_coverage)" 'b.c|a2.c'
    run 0 quick
    run 1 tcrun compare --json
    assert_equal "$(jq .before.run_id "$STDOUT") $(listed lost_coverage)" '1 a2.c b.c'
}

test_compare_says_which_tool_differs() {
    program a.c ''
    tool board 'exec "$@"'
    run 0 quick --run-under ./board
    tool board '# a new release' 'exec "$@"'
    run 0 quick --run-under ./board
    run 0 tcrun compare
    assert_matches '^  .*board, digest [0-9a-f]+ -> [0-9a-f]+'
    assert_lacks 'compiler:'
}

test_compare_sets_two_configurations_of_a_run_side_by_side() {
    program a.c 'for (volatile int i = 0; i < 9; i++) { int n = i * 2; n += n; }'
    write p/b.c 'int main(void) {' '#ifdef __OPTIMIZE__' 'return 1;' '#endif' '}'
    run 1 quick --opt O2
    run 1 tcrun compare last:O0 last:O2 --json
    assert_equal "$(listed new_failures)" b.c
    local sizes="SELECT text_bytes FROM outcomes WHERE test = 'a.c' AND optset ="
    assert_equal "$(jq '.means.text_bytes.ratio * 1e4 | round' "$STDOUT")" \
        "$(query "SELECT CAST(round(1e4 * ($sizes 'O2') / ($sizes 'O0')) AS INTEGER)")"
    run 0 tcrun compare last:O2 last:O0
    assert_contains 'Fixed (1)'
    run 2 tcrun compare last:O0 last:O9
    assert_contains "unknown attribute 'O9'"
}

test_a_run_that_was_cut_short_is_a_regression() {
    program a.c 'return 1;'
    for name in b c d e f g h; do program "$name.c" 'return 1;'; done
    run 1 quick
    run 1 quick --max-failures 1 -j 1
    run 1 tcrun compare
    assert_contains 'tests have no result'
}

test_a_slowdown_shows_after_a_night_from_the_cache() {
    program slows.c ''
    program steady.c ''
    run 0 quick
    run 0 quick
    assert_equal "$(outcomes reused)" $'1\n1'
    run 0 tcrun compare --json
    assert_equal "$(jq .means.run_ms "$STDOUT")" null
    run 0 tcrun trend
    assert_contains '2 of the newest run times came from the cache'
    write p/slows.c '#include <time.h>' 'int main(void) { while (clock() < CLOCKS_PER_SEC / 5) {} }'
    run 0 quick
    run 1 tcrun compare --json
    assert_equal "$(jq -c '[(.worse[] | select(.regression) | .test, .metric), .means.run_ms.count]' "$STDOUT")" \
        '["slows.c","run_ms",1]'
}

test_a_narrow_run_between_two_nights_hides_nothing() {
    program a.c ''
    write p/b.c 'int main(void) {' '#ifndef __OPTIMIZE__' 'return 1;' '#endif' '}'
    run 1 quick --opt O2
    run 1 quick
    rm p/b.c
    run 0 quick --opt O2
    run 1 tcrun compare --json
    assert_equal "$(jq .before.run_id "$STDOUT") $(listed lost_coverage)" '1 b.c'
}

test_a_step_that_could_not_be_tried_counts_though_it_has_no_counterpart() {
    program a.c ''
    run 0 quick
    # shellcheck disable=SC2016 # the script expands these
    tool picky 'case "$*" in *-O3*) exit 1 ;; esac' 'exec gcc "$@"'
    run 2 tcrun run programs=p --cc ./picky --opt O1,O3
    query "UPDATE configurations SET arch = 'other' WHERE optset = 'O3'"
    run 1 tcrun compare
}

test_a_compiler_that_looks_the_same_can_slow_down_at_another_revision() {
    program a.c ''
    for revision in 1 1 2; do run 0 quick --no-cache --revision "$revision"; done
    # Strips in which the first test has these times.
    query "INSERT INTO strips SELECT -column1, 0, CAST(x'81' || column1 AS BLOB) FROM (VALUES (1000), (100000), (900000));
           UPDATE sheets SET compile_us = IIF(run_id = 1, -100000, -900000), link_us = -1000"
    run 0 tcrun compare 1 2
    run 1 tcrun compare 1 3
    assert_contains 'compile time 100.0 ms -> 900.0 ms'
}

baseline() {
    jq .before.run_id "$STDOUT"
}

test_the_baseline_is_the_latest_run_of_the_same_tests() {
    write other/good.c 'int main(void) { return 0; }'
    program good.c ''
    program bad.c 'return 1;'
    write unrelated/else.c 'int main(void) { return 0; }'
    run 0 tcrun run programs=unrelated --cc clang-14 --opt O0
    run 0 tcrun run programs=other --cc clang-14 --opt O0
    run 2 tcrun compare
    assert_contains 'there is no run before run 2 with the same tests'
    run 1 quick
    run 1 tcrun run programs=p --cc clang-14 --opt O0
    run 0 tcrun compare --json
    assert_equal "$(baseline) $(listed still_failing)" '3 bad.c'
    run 1 quick
    run 0 tcrun compare --json
    assert_equal "$(baseline)" 3
    mv p/good.c p/renamed.c
    rm p/bad.c
    run 0 quick
    run 1 tcrun compare --json
    assert_equal "$(baseline) $(listed lost_coverage)" '5 good.c'
}

test_a_pass_in_a_partial_run_makes_the_next_failure_new() {
    program relapses.c 'return 1;'
    program steady.c ''
    run 1 quick
    program relapses.c ''
    run 0 quick --filter relapses
    program relapses.c 'return 1;'
    run 1 quick --annotate
    assert_contains '1 new failure (relapses.c)'
    run 1 tcrun compare
    assert_contains 'PASS in run 2 -> FAIL'
    run 0 tcrun compare 1 3
    query "UPDATE runs SET machine = 'host' || id; UPDATE steps SET source = 'checkout' || run_id"
    run 1 tcrun compare
    query "UPDATE runs SET machine = 'host1' WHERE id = 3"
    run 0 tcrun compare
}

# night REVISION TOOL RESULT...: imports a .sum file; with "cut" for a result, one that ends there.
night() {
    local ending=("=== $2 Summary ===") revision=()
    [[ ${*: -1} != cut ]] || ending=()
    [[ -n ${WITHOUT_REVISIONS:-} ]] || revision=(--revision "$1")
    write "$2.sum" "Test run by builder on Mon Mar  $1 02:00:00 2026" 'Native configuration is x86_64-pc-linux-gnu' \
        "=== $2 tests ===" 'Running target unix' "${@:3}" "${ending[@]}"
    run 0 tcrun import "$2.sum" "${revision[@]}"
}

test_every_file_of_the_last_revision_is_compared() {
    night 1 gcc 'PASS: a.c' 'PASS: b.c'
    night 1 g++ 'PASS: a.C'
    run 2 tcrun compare
    night 2 gcc 'FAIL: a.c' 'PASS: b.c'
    night 2 gfortran 'FAIL: a.f'
    night 2 g++ 'PASS: a.C'
    run 1 tcrun compare --json
    assert_equal "$(listed new_failures)|$(jq -c '[.steps[] | [.before_run_id, .after_run_id]]' "$STDOUT")" \
        'a.c a.f|[[2,5],[1,3],[null,4]]'
    night 3 gcc 'FAIL: a.c' 'PASS: b.c'
    night 3 gfortran 'FAIL: a.f'
    run 1 tcrun compare --json
    assert_equal "$(listed new_failures)|$(listed lost_coverage)" '|a.C'
    night 3 g++ 'PASS: a.C'
    run 0 tcrun compare
    assert_contains '4 results compared'
    night 4 gcc 'FAIL: a.c' 'PASS: b.c' cut
    night 4 gfortran 'FAIL: a.f'
    night 4 g++ 'PASS: a.C'
    run 1 tcrun compare
}

test_without_revisions_a_night_has_one_file_of_each_kind() {
    local WITHOUT_REVISIONS=1
    night 1 gcc 'PASS: a.c'
    night 1 g++ 'PASS: a.C'
    night 2 gcc 'FAIL: a.c'
    night 2 g++ 'PASS: a.C'
    run 1 tcrun compare --json
    assert_equal "$(listed new_failures)" a.c
    night 3 gcc 'FAIL: a.c'
    night 3 g++ 'PASS: a.C'
    run 0 tcrun compare
}

test_flags_make_a_configuration_of_their_own() {
    write p/math.c 'int main(void) {' '#ifdef __FAST_MATH__' 'volatile int status = 1; return status;' '#endif' '}'
    run 0 quick
    run 1 quick --cflags -ffast-math --annotate
    assert_contains '1 new failure (math.c); changed: cflags'
    assert_matches '^programs .* gcc-[0-9]+ cflags=-ffast-math '
    run 1 tcrun compare
    assert_matches '^  math.c \[.* cflags=-ffast-math\] PASS -> FAIL'
    run 0 quick
    run 0 tcrun compare --json
    assert_equal "$(baseline)" 1
    run 0 tcrun merge .tcrun/results.db --db merged.db
    run 0 tcrun trend --json --db merged.db
    assert_equal "$(jq -c '.changes, (.failures[] | .cflags, .last_pass_run_id)' "$STDOUT")" $'[]\n"-ffast-math"\n3'
    run 0 tcrun trend
    assert_matches 'last passed at run 3 .* without flags$'
}
