# shellcheck shell=bash
# Passwords reach the tools that need them, and nothing that tcrun keeps or prints.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

SECRET=fern31lamp

# A wrapper that insists on its password, and is careless enough to print it.
# shellcheck disable=SC2016 # for the script
board() {
    tool board "[ \"\${1#*=}\" = $SECRET ] || exit 125" 'echo "logging in with ${1#*=}" >&2' shift 'exec "$@"'
}

# Gathers all that can be made from the last run in out/, and searches it, the database and the cache.
assert_nothing_leaks() {
    local format
    mkdir -p out
    cp "$OUTPUT" out/run.log
    { tcrun show -v last && tcrun show last --json && tcrun show last "$1" && tcrun show; } >out/show.log
    for format in lit junit sum lnt csv; do tcrun export --format $format --revision 1 -o out/$format; done
    tcrun report -o out/report >out/report.log
    assert_contains '***' out/show.log
    assert_equal "$(grep -rlF $SECRET out "${@:2}" || true)" ''
    query "SELECT writefile('log-' || id || '.zst', zstd) FROM logs" >/dev/null
    zstd -qdc log-*.zst >stored
    assert_contains 'logging in' stored
    assert_lacks $SECRET stored
}

test_a_password_on_the_command_line() {
    board
    program bad.c 'return 1;'
    run 1 quick --run-under "./board --password=$SECRET" --annotate -v
    assert_contains 'logging in with ***'
    assert_nothing_leaks bad.c .tcrun .cache

    run 2 tcrun triage bad.c
    assert_contains "the run's --run-under held a secret"
    run 1 tcrun triage bad.c --run-under "./board --password=$SECRET" -o out/triage --json
    assert_lacks $SECRET
    assert_equal "$(grep -rlF $SECRET out .tcrun .cache || true)" ''
}

test_a_password_in_the_configuration_and_the_environment() {
    board
    write tcrun.ini '[target x86-64]' "run-under = ./board BOARD_TOKEN=$SECRET" '[run]' 'keep-env = OTHER_SECRET'
    program bad.c 'fputs(getenv("OTHER_SECRET"), stderr); return 1;'
    OTHER_SECRET=moss77 run 1 quick --annotate
    assert_lacks moss77
    assert_nothing_leaks bad.c .tcrun .cache
    run 1 tcrun run --failed --cc gcc
}

test_the_selection_keeps_no_password() {
    write t/testsuite/toy.a/a.exp 'fail always'
    run 1 tcrun run dejagnu=t --tool toy --runtest-flags "BOARD_TOKEN=$SECRET"
    assert_equal "$(grep -rlF $SECRET .tcrun || true)" ''
    run 2 tcrun run --failed
    assert_contains "the run's --runtest-flags held a secret"
    run 1 tcrun run --failed --runtest-flags "BOARD_TOKEN=$SECRET"
}

test_cmake_keeps_no_password() {
    run 0 tcrun run llvm-testsuite=builtin --filter heapsort --cc gcc --run-under "env BOARD_TOKEN=$SECRET"
    assert_equal "$(grep -rlF $SECRET .tcrun .cache || true)" ''
}

test_the_cache_keeps_no_answer_that_repeats_a_flag() {
    program good.c ''
    run 0 quick --cflags "-DAPI_TOKEN=$SECRET"
    assert_equal "$(grep -rlF $SECRET .tcrun .cache || true)" ''
}

test_a_mistake_does_not_print_the_password() {
    program good.c ''
    run 2 quick --run-under "./absent --password=$SECRET" --annotate
    assert_lacks $SECRET
    write tcrun.ini '[run]' "run-under = ./board --password=$SECRET 'open"
    run 2 quick --annotate
    assert_contains 'tcrun.ini:2'
    assert_lacks $SECRET
}

test_a_password_that_an_earlier_release_stored_is_not_shown() {
    program good.c ''
    run 0 quick
    query "UPDATE runs SET command = 'tcrun run --run-under ''board --password=$SECRET''';
           UPDATE steps SET source = 'https://me:$SECRET@example.org/p.tar';
           UPDATE tools SET command = command || ' --token $SECRET'"
    run 0 tcrun show -v last --json
    assert_contains '--password=***'
    assert_lacks $SECRET
    tcrun report -o report >report.log
    assert_equal "$(grep -rlF $SECRET report || true)" ''
}

# Only the commands show that the word is a secret.
test_nor_is_one_that_its_reasons_errors_and_remarks_repeat() {
    program a.c ''
    run 0 quick
    program a.c 'return 3;'
    run 1 quick
    run 1 tcrun triage a.c
    write commands "board --password=$SECRET"
    zstd -q commands
    query "UPDATE logs SET zstd = readfile('commands.zst');
           UPDATE messages SET text = 'refused $SECRET' WHERE text = 'exited with status 3';
           UPDATE runs SET command = 'tcrun run --run-under ''board --password=$SECRET''';
           UPDATE steps SET error = 'no login with $SECRET' WHERE run_id = 2;
           UPDATE remarks SET text = 'blamed $SECRET'"
    local command
    for command in 'compare 1 2' 'compare 1 2 --json' 'show 2' 'show 2 --json' 'show 2 a.c' \
        'export 2 --format '{csv,junit,lit}; do
        # shellcheck disable=SC2086 # several words
        tcrun $command >shown 2>&1 || (($? <= 2))
        assert_contains 'refused ***' shown
        assert_lacks $SECRET shown
    done
    run 0 tcrun report -o report
    grep -rqF 'refused ***' report || fail "the reason is missing"
    grep -rqF 'blamed ***' report || fail "the remark is missing"
    assert_equal "$(grep -rlF $SECRET report || true)" ''
}
