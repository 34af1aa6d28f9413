# shellcheck shell=bash
# What the other commands make of the results of the dejagnu suite.
# shellcheck disable=SC2016 # the dollars are Tcl's
source "$ROOT/tests/e2e/runner/common.bash"

# A testsuite for the tool "toy", whose test files are Tcl that gives results outright.
toy_suite() {
    write t/testsuite/config/default.exp '# Nothing to set up.'
    write t/testsuite/lib/toy.exp 'proc toy_version {} {}'
    local part
    for part in a b; do
        write "t/testsuite/toy.$part/$part.exp" 'foreach file [lsort [glob $srcdir/$subdir/*.t]] {' \
            '    if {[runtest_file_p $runtests $file]} { set name $subdir/[file tail $file]; source $file }' '}'
    done
    toy a/one 'pass "$name builds"'
    toy b/other 'pass "$name builds"'
}

# toy PART/NAME LINE...
toy() {
    write "t/testsuite/toy.$1.t" "${@:2}"
}

check() {
    tcrun run dejagnu=t --tool toy -j1 "$@"
}

rows() {
    outcomes "verdict || ' ' || test"
}

test_lines_name_checks_files_and_parts() {
    toy_suite
    toy a/one 'fail "$name  -O2  scan a/.*\[0\]"' 'fail "free name"' 'unresolved "$name dump"' 'pass "$name fixed"' \
        'pass "twice"' 'fail "twice"' 'fail "$name new"' 'fail "glob 7"'
    toy a/file 'pass "$name x"' 'fail "elsewhere y"' 'perror "odd" 0'
    toy a/mended 'pass "$name x"'
    toy a/skipped 'unsupported "$name"'
    toy b/other 'fail "$name x"' 'pass "$name y"'
    write known '"toy.a/one.t -O2 scan a/.\*\[0]"' '"free name" check-toy,board=unix' '"one.t dump"' \
        '"toy.a/one.t fixed"' twice '"glob *"' file.t mended.t skipped.t toy.b/b.exp '"only a run can know"' \
        '"toy.a/one.t new" board=unix/-m32' '"toy.a/one.t new" check-g++' 'toy.a/a*'
    run 1 check -x known
    assert_lacks 'matches no test'
    assert_equal "$(rows | grep -v ^XFAIL)" 'PASS toy.a/file.t x
XPASS toy.a/mended.t
PASS toy.a/mended.t x
XPASS toy.a/one.t fixed
FAIL toy.a/one.t new
UNSUPPORTED toy.a/skipped.t
PASS toy.b/other.t y
PASS twice'
    assert_equal "$(rows | grep -c ^XFAIL)" 8
}

test_a_manifest_excuses_only_the_status_that_it_names() {
    toy_suite
    toy a/one 'fail "$name  -O2  execution test"' 'unresolved "u 1"' 'unresolved "u 2"' 'fail "f"' \
        'setup_xfail *-*-*' 'pass "lucky"'
    write gcc.xfail 'FAIL: toy.a/one.t -O2 execution test' 'UNRESOLVED: u 1' 'FAIL: u 2' 'UNRESOLVED: f' 'XPASS: lucky'
    run 2 check -x gcc.xfail --exp a.exp
    assert_equal "$(rows)" $'FAIL f\nPASS lucky\nXFAIL toy.a/one.t  -O2  execution test\nXFAIL u 1\nERROR u 2'
}

test_no_list_excuses_a_test_that_was_cut_short() {
    toy_suite
    toy a/one 'pass "$name x"' 'error "a bug in the test"'
    toy b/other 'pass "$name x"' 'exec kill -9 [::tcrun::real_pid]'
    write known '*' '*.exp'
    run 2 check -x known
    assert_equal "$(rows | grep -c '^X')" 0
    rows >all
    assert_contains 'ERROR tcl error sourcing' all
    assert_contains 'ERROR toy.b/other.t' all
    run 2 check --filter 'one.t x'
    assert_contains 'ERROR: tcl error sourcing'
}

test_accept_makes_a_run_green_and_follows_its_fixes() {
    toy_suite
    toy a/one 'pass "twice"' 'fail "twice"' 'unresolved "$name scan a/*"' \
        '[expr {[string match *-Wl* [board_info target multilib_flags]] ? "fail" : "pass"}] "by board"'
    local boards=(--target-board 'unix unix/-Wl,-O1' --exp a.exp)
    run 2 check "${boards[@]}"
    run 0 tcrun accept -x known --reason why
    assert_equal "$(<known)" '"by board"  board=unix/-Wl%2C-O1,phase=verify  # why
"toy.a/one.t scan a/\*"  phase=verify  # why
twice  phase=verify  # why'
    toy a/one 'pass "twice"' 'fail "twice"' 'pass "$name scan a/*"' \
        '[expr {[string match *-Wl* [board_info target multilib_flags]] ? "fail" : "pass"}] "by board"'
    run 0 check "${boards[@]}" -x known
    assert_equal "$(rows | grep -c ^XPASS)" 2
    run 0 tcrun accept
    assert_contains '0 added, 1 removed'
    assert_lacks scan known
}

test_a_listed_pass_comes_from_a_fresh_run() {
    toy_suite
    write t/testsuite/toy.a/p.c 'int main(void) { return 0; }'
    toy a/one 'target_compile $srcdir/$subdir/p.c p.exe executable compiler=gcc' \
        '[lindex [remote_load target ./p.exe] 0] "free name"'
    run 0 check
    run 0 check
    assert_equal "$(outcomes 'verdict, reused')" $'PASS|1\nPASS|1'
    write known '"free name"'
    run 0 check -x known
    assert_equal "$(outcomes 'verdict, reused')" $'XPASS|0\nPASS|1'
}

test_failed_repeats_the_tests_boards_and_flags_of_the_last_run() {
    toy_suite
    toy a/one 'pass "$name x"' 'if {[board_info target multilib_flags] ne ""} {fail "free $WORD"}'
    toy a/two 'pass "$name x"'
    toy a/unchosen 'fail "$name x"'
    run 1 check --target-board 'unix{,-O1}' --exp 'a.exp=one.t two.t' --exp b.exp --runtest-flags WORD=name
    write t/testsuite/toy.b/b.exp "close [open $PWD/listed w]"
    local round
    for round in 1 2; do
        run 1 tcrun run --failed
        [[ ! -e listed ]] || fail 'an .exp without failures was read'
        assert_equal "$round $(outcomes 'test, optset')" \
            "$round "$'free name|check-toy,unix/-O1\ntoy.a/one.t x|check-toy,unix/-O1'
    done
    run 0 tcrun run --failed --list
    assert_equal "$(<"$STDOUT")" toy.a/one.t
    write t/testsuite/toy.a/a.exp 'fail "it is whole now"'
    run 1 tcrun run --failed
    assert_equal "$(rows)" 'FAIL it is whole now'
}

test_retries_filters_and_limits_apply_to_checks() {
    toy_suite
    toy a/one "if {[file exists $PWD/mark]} {pass shaky} else {fail shaky; close [open $PWD/mark w]}"
    toy a/two 'pass "$name x"' 'pass "$name y"'
    run 0 check --retries 1 --dir toy.a
    assert_equal "$(rows)" $'FLAKY shaky\nPASS toy.a/two.t x\nPASS toy.a/two.t y'
    run 0 check --filter 'two.t y'
    assert_equal "$(rows)" 'PASS toy.a/two.t y'
    toy a/one 'fail "$name x"'
    run 1 check --max-failures 1
    assert_contains 'stopped early by --max-failures 1'
}

test_shards_merge_though_their_checks_share_a_name() {
    toy_suite
    toy a/one 'fail "same"' 'pass "same"'
    toy b/other 'unsupported "same"' 'pass "$name x"'
    run 1 check --shard 1/2 --db 1.db --revision 7
    run 0 check --shard 2/2 --db 2.db --revision 7
    run 0 tcrun merge 2.db 1.db
    local expected=$'FAIL same\nPASS same #2\nUNSUPPORTED same #3\nPASS toy.b/other.t x'
    assert_equal "$(rows)" "$expected"
    toy a/one 'after 300' 'fail "same"' 'pass "same"'
    run 1 tcrun run dejagnu=t --tool toy -j2
    assert_equal "$(rows)" "$expected"
    run 0 tcrun prune --keep 1
    run 0 tcrun show last other.t
    assert_equal "$(cut -d'[' -f1 "$STDOUT" | sort)" $'PASS: toy.b/other.t x \nUNSUPPORTED: same #3 '
}

test_a_second_attempt_at_a_shard_replaces_only_its_own_checks() {
    toy_suite
    toy a/one 'fail "same"'
    toy a/two 'pass "same"'
    run 1 check --shard 1/2 --db cut.db --revision 7 --max-failures 1
    run 0 check --shard 2/2 --db 2.db --revision 7
    run 2 tcrun merge cut.db 2.db
    run 1 check --shard 1/2 --db 1.db --revision 7
    run 0 tcrun merge 1.db
    assert_equal "$(rows)" $'FAIL same\nPASS same #2\nPASS toy.b/other.t builds'
}

test_show_lists_a_file_and_tells_how_to_run_a_check() {
    toy_suite
    toy a/one 'pass "free $WORD"' 'verbose -log "what went wrong"' 'fail "$name scan a/b"' 'fail "$name scan c/d"'
    toy a/two 'pass "$name x"'
    run 1 check --runtest-flags WORD=name --target-board unix/-O1
    assert_contains '] one.t scan a/b, one.t scan c/d'
    run 0 tcrun show last one.t
    assert_equal "$(cut -d'[' -f1 "$STDOUT")" $'PASS: free name \nFAIL: toy.a/one.t scan a/b \nFAIL: toy.a/one.t scan c/d '
    run 0 tcrun show last a.exp --json
    assert_equal "$(jq -r '.results[].origin' "$STDOUT" | uniq -c | xargs)" '3 toy.a/a.exp=toy.a/one.t 1 toy.a/a.exp=toy.a/two.t'
    run 0 tcrun show last 'scan a/b'
    assert_contains 'what went wrong'
    assert_contains 'toy.a/one.t, in toy.a/a.exp'
    run 1 sh -c "$(grep '^ *tcrun run' "$STDOUT")"
    assert_equal "$(rows)" $'PASS free name\nFAIL toy.a/one.t scan a/b\nFAIL toy.a/one.t scan c/d'
}

test_a_check_that_vanishes_from_a_test_that_ran_is_lost() {
    toy_suite
    toy a/one 'pass "$name x"' 'pass "free name"'
    run 0 check
    toy a/one 'pass "$name x"'
    local choice
    for choice in --exp=a.exp --filter=one.t --shard=1/2; do
        run 0 check "$choice"
        run 1 tcrun compare 1 last --json
        assert_equal "$(jq -c '[.lost_coverage[].test], [.left_out[].test]' "$STDOUT")" \
            $'["free name"]\n["toy.b/other.t builds"]'
    done
}

test_a_nightly_has_a_step_for_each_board() {
    toy_suite
    write nightly.ini '[steps toy]' 'suite = dejagnu' 'arch = x86-64' 'tool = toy' 'target-board = unix{,-O1}' \
        'filter = ^toy.a/'
    toy a/one 'pass "$name x"' 'pass "$name scan a/b"' 'pass gone'
    run 0 tcrun bot dejagnu=t --nightly nightly.ini -j1
    toy a/one 'pass "$name x"' 'fail "$name scan a/b"'
    run 1 tcrun bot dejagnu=t --nightly nightly.ini -j1
    assert_equal "$(step_statuses | cut -d' ' -f3,4)" $'check-toy unix\ncheck-toy unix_-O1'
    assert_matches 'STEP_TEXT.*one.t scan a/b'
    assert_matches 'STEP_TEXT.*lost.*gone'
    assert_equal "$(rows | grep -c toy.b)" 0
}

test_an_export_has_the_lines_of_plain_runtest() {
    toy_suite
    toy a/one 'pass "twice"' 'fail "twice"' 'pass "test #2"' 'pass "a|b "' 'verbose -log "in the log"' 'unresolved u' \
        'untested n' 'unsupported "$name   -O0 "' 'setup_kfail 1 *-*-*' 'fail k' 'setup_xfail *-*-*' 'pass lucky' \
        'setup_xfail *-*-*' 'fail x' 'pass mended' 'perror odd 0'
    write known twice u mended odd other.t 'XPASS: lucky'
    run 0 check --target-board 'unix{,-O1}' -x known
    run 0 tcrun export --format sum -o ours/
    runtest --tool toy --srcdir t/testsuite --target_board 'unix{,-O1}' >/dev/null 2>&1 || true
    local lines='/^([A-Z]+: |Running|# of|\s+===)/!d; /^WARNING/d; s/\s\(PRMS.*//; s,t/testsuite/,,'
    assert_equal "$(sed -E "$lines" ours/toy.sum)" "$(sed -E "$lines" toy.sum)"
    assert_equal "$(grep -A1 -m1 'in the log' ours/toy.log)" $'in the log\nUNRESOLVED: u'

    run 2 check --target-board 'unix{,-O1}'
    run 0 tcrun import toy.sum
    run 0 tcrun import ours/toy.sum
    local other
    for other in 3 4; do
        run 0 tcrun compare "$other" 2 --json
        assert_equal "$(jq -c '[.added, .lost_coverage, .fixed, .removed, .still_failing | length]' "$STDOUT")" '[0,0,0,0,6]'
    done
    assert_equal "$(query 'SELECT DISTINCT suite, optset FROM outcomes WHERE run_id = 4 ORDER BY 2')" \
        $'dejagnu|check-toy,unix\ndejagnu|check-toy,unix/-O1'
}
