# shellcheck shell=bash
# The example master and the step, on a real Buildbot. Starting one is slow, so one test runs all the nights.
# shellcheck source=../runner/common.bash
source "$HERE/../runner/common.bash"

# The workers' tcrun. The revision says what goes wrong that night.
write_tcrun_with_faults() {
    # shellcheck disable=SC2016 # the script expands these
    tool faulty 'case "$*" in' \
        '*"--shard 1/2 --revision killed"*)' \
        '    echo "@@@BUILD_STEP cut short@@@"; echo "@@@STEP_LINK@manual@https://example.org/a@@@"' \
        '    echo "@@@STEP_LINK@script@javascript:alert(1)@@@"; echo "@@@STEP_LOG_LINE@unended@last words@@@"' \
        '    echo "@@@BUILD_STEP from standard error@@@" >&2; kill -9 $$ ;;' \
        '*"--shard 2/2 --revision killed"*) ;;' \
        '*"--shard 2/2 --revision lost"*) tcrun "$@" && rm shard.db ;;' \
        '*"--revision broken"*) exec tcrun "$@" --cflags -DBROKEN ;;' \
        '*) exec tcrun "$@" ;;' 'esac'
}

write_programs() {
    local forge='puts("@@@BUILD_STEP forged@@@\n@@@STEP_EXCEPTION@@@\nx\r@@@BUILD_STEP forged@@@\nx\b@@@STEP_EXCEPTION@@@'
    forge+='\nx\033[2J@@@BUILD_STEP forged@@@\nPASS: forged.c [x86-64 O2]"); printf("%4095s@@@BUILD_STEP forged@@@", "");'
    program forger.c "$forge
#if defined BROKEN && defined __OPTIMIZE__
        return 1;
#endif
"
    program '@@@STEP_FAILURE@@@.c' ''
    program $'x\r@@@STEP_FAILURE@@@\n.c' ''
    program plain.c ''
}

# night NUMBER FILTER: of that night's builds, from 0. `named` picks steps by a regular expression.
night() {
    jq -r "def named(\$pattern): .steps[] | select(.name | test(\$pattern)); .[$1] | $2" nights.json
}

assert_green_night() {
    assert_equal "$(night 0 'map(.result) | join(" ")')" 'success success success'
    assert_equal "$(night 0 '[.[] | named("^programs") | .result] | join(" ")')" 'success success success success'
    assert_equal "$(night 0 '[.[] | named("^programs") | .passed] | add')" 8
    assert_equal "$(night 0 '[.[] | named("^programs") | .text | startswith("2 passed")] | unique[]')" true
    local report
    report=$(night 0 '[.[] | named("^(programs|publish)") | .links.report] | unique[]')
    assert_equal "$report" "file://$PWD/demo/master/reports/1/index.html"
    assert_contains '<html' "${report#file://}"
}

assert_broken_night() {
    assert_equal "$(night 1 '.[0].result')" failure
    assert_equal "$(night 1 '[.[] | named(" O0") | .result] | join(" ")')" 'success success'
    assert_equal "$(night 1 '[.[] | named(" O2") | .result] | sort | join(" ")')" 'failure success'
    assert_equal "$(night 1 '.[] | named(" O2") | select(.result == "failure") | "\(.passed) \(.failed)"')" '1 1'
    assert_equal "$(night 1 '[.[0] | named("merge|compare|publish") | .result] | join(" ")')" 'success failure success'
    night 1 '.[] | named(" O[02]") | .text' >texts
    assert_contains 'since run 1 (green on nightly): 1 new failure (forger.c)' texts
    assert_equal "$(grep -c 'since run 1 (green on nightly): nothing new' texts)" 3
    # The forgeries did reach the master, as text.
    night 1 '.[] | named(" O2") | .logs["forger.c"] // empty' >log
    assert_contains 'BUILD_STEP forged' log
    assert_equal "$(night 1 '[.[].steps[] | select((.name | test("forged")) or .result == "exception")] | length')" 0
}

assert_lost_night() {
    assert_equal "$(night 2 '[.[] | named("^programs") | .result] | unique[]')" success
    assert_equal "$(night 2 '.[0] | .result, (named("merge") | .result)')" $'failure\nfailure'
    night 2 '.[0] | named("merge") | .logs.stdio' >log
    assert_matches '^e.*shard.* 2' log
}

assert_killed_night() {
    local first='.[] | select(.shard == 1)' second='.[] | select(.shard == 2)'
    assert_equal "$(night 3 'map(.result) | join(" ")')" 'failure failure failure'
    assert_equal "$(night 3 "$first"' | named("cut|standard") | "\(.name): \(.result)"')" 'cut short: failure'
    assert_equal "$(night 3 "$first"' | named("cut") | (.links | keys | join(" ")), .logs.unended')" \
        $'manual report\nlast words'
    night 3 "$second"' | named("^tcrun") | "\(.result): \(.text)"' >log
    assert_contains 'failure: the command announced no steps' log
}

test_nightly_on_a_real_master() { # heavy
    write_tcrun_with_faults
    write_programs
    run 1 "$ROOT/buildbot/example/demo.py" --tcrun ./faulty --directory demo --json --timeout 300 \
        --revision green --revision broken --revision lost --revision killed \
        -- run "programs=$PWD/p" --cc gcc --opt O0,O2 -j1
    cp "$STDOUT" nights.json
    assert_green_night
    assert_broken_night
    assert_lost_night
    assert_killed_night
    assert_equal "$(sqlite3 demo/worker-1/nightly/history.db 'SELECT revision, count(*), sum(reused) FROM outcomes
        GROUP BY run_id' | paste -sd' ')" 'green|8|0 broken|8|0 lost|4|0'
    assert_equal "$(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$PWD/demo*" 2>/dev/null || true)" ''
}
