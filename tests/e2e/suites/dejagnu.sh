# shellcheck shell=bash disable=SC2016
# The dejagnu suite's workers, on copies of our sample and through the real runtest.

copy_sample() {
    cp -R "$ROOT/suites/dejagnu/sample/testsuite" testsuite
}

dejagnu() {
    run "$1" tcrun run dejagnu=testsuite --cc "${CC_UNDER_TEST:-gcc}" -j2 "${@:2}"
}

# last_run CONDITION: "VERDICT: NAME" for the results of the last run that meet it.
last_run() {
    query "SELECT verdict || ': ' || test FROM outcomes WHERE run_id = (SELECT max(run_id) FROM outcomes) AND $1 ORDER BY test"
}

# The test files that the last `run -v` had to interpret.
interpreted() {
    sed -n 's/^cache miss: \([^ ]*\) (.*/\1/p' "$OUTPUT" | sort -u | xargs
}

# plant FLAG [LEVEL]: a new cc1, which also passes the flag if it is given that level.
plant() {
    write cc1.c <<'END'
#include <string.h>
#include <unistd.h>
int main(int count, char **words) {
    char *more[count + 2];
    int fits = !*LEVEL;
    for (int i = 0; i < count; i++)
        fits |= strcmp(more[i] = words[i], LEVEL) == 0;
    more[count] = fits ? FLAG : NULL;
    more[count + 1] = NULL;
    execv(more[0] = REAL, more);
    return 1;
}
END
    mkdir -p compiler
    gcc cc1.c -o compiler/cc1 "-DREAL=\"$(gcc -print-prog-name=cc1)\"" "-DFLAG=\"$1\"" "-DLEVEL=\"${2:-}\""
    CC_UNDER_TEST="gcc -B$PWD/compiler/"
}

test_the_names_and_verdicts_are_those_of_runtest() {
    copy_sample
    write testsuite/gcc.dg/fails.c '/* { dg-do run } */' 'int main(void) { return 1; }'
    write testsuite/gcc.dg/known.c '/* { dg-do run { xfail *-*-* } } */' 'int main(void) { __builtin_abort(); }'
    write testsuite/gcc.dg/elsewhere.c '/* { dg-do compile { target vax-*-* } } */'
    mkdir plain
    (cd plain && run 1 runtest --tool gcc --srcdir ../testsuite GCC_UNDER_TEST=gcc)
    dejagnu 1
    assert_equal "$(last_run 1 | sort)" "$(grep -E '^(X?PASS|X?FAIL|UNSUPPORTED): ' plain/gcc.sum | sort)"
    assert_equal "$(query 'SELECT status, planned, recorded FROM run_summaries')" 'complete|20|20'
}

test_a_planted_bug_turns_exactly_its_checks_red_from_a_warm_cache() {
    copy_sample
    plant -DHARMLESS
    dejagnu 0
    dejagnu 0
    assert_equal "$(last_run 'NOT reused')" ''
    plant '-Dwhile=if' -O2
    dejagnu 1
    assert_equal "$(last_run "verdict != 'PASS'")" 'FAIL: gcc.levels/gcd.c -O2 execution test'
    plant -w
    dejagnu 1
    assert_equal "$(last_run "verdict != 'PASS'")" 'FAIL: gcc.dg/warns.c spare (test for warnings, line 4)'
    plant -O0 -O2
    dejagnu 1
    assert_equal "$(last_run "verdict != 'PASS'")" 'FAIL: gcc.dg/folds.c scan-assembler 42'
}

test_a_program_with_the_same_bytes_does_not_run_again() {
    copy_sample
    plant -DONE
    dejagnu 0 --cflags -g
    plant -DOTHER
    dejagnu 0 --cflags -g
    assert_equal "$(last_run "compile_ms IS NOT NULL AND reused AND test LIKE 'gcc.%'")" ''
    assert_equal "$(query 'SELECT count(*), sum(reused) FROM outcomes WHERE run_id = 2 AND run_ms IS NOT NULL')" '3|3'
}

test_a_file_is_interpreted_again_only_when_something_that_it_used_changes() {
    copy_sample
    write testsuite/gcc.dg/value.h '#define VALUE 0'
    write testsuite/gcc.dg/value.c '/* { dg-do run } */' '#include "value.h"' 'int main(void) { return VALUE; }'
    dejagnu 0
    dejagnu 0 -v
    assert_equal "$(interpreted)" ''
    cp testsuite/gcc.dg/folds.c testsuite/gcc.dg/new.c
    echo '/* more */' >>testsuite/gcc.dg/warns.c
    write testsuite/gcc.dg/value.h '#define VALUE 1'
    dejagnu 1 -v
    assert_equal "$(interpreted)" 'gcc.dg/new.c gcc.dg/value.c gcc.dg/warns.c'
    dejagnu 1 -v
    assert_equal "$(interpreted)" 'gcc.dg/value.c'
    sed -i 's/? "pass" : "fail"/? "fail" : "pass"/' testsuite/lib/gcc.exp
    dejagnu 1 --filter folds
    assert_contains 'FAIL: gcc.dg/folds.c scan-assembler 42'
}

test_what_an_exp_reads_between_its_tests_counts_for_each() {
    copy_sample
    write testsuite/gcc.data/data.exp 'dg-init' 'set file [open $srcdir/$subdir/flags.txt]' 'gets $file flags' \
        'set flags [concat $flags [lmap header [glob -nocomplain $srcdir/$subdir/*.h] {list -include$header}]]' \
        'dg-runtest [lsort [glob $srcdir/$subdir/*.c]] "" $flags'
    write testsuite/gcc.data/flags.txt -DSIZE=1
    write testsuite/gcc.data/a.c 'int a[SIZE];'
    write testsuite/gcc.data/b.c 'int b[SIZE];'
    dejagnu 0 --exp data.exp -j1
    write testsuite/gcc.data/flags.txt -DSIZE=-1
    dejagnu 1 --exp data.exp -j1
    assert_contains '2 failed'
    write testsuite/gcc.data/flags.txt -DSIZE=1
    dejagnu 0 --exp data.exp -j1
    write testsuite/gcc.data/new.h '#error new'
    dejagnu 1 --exp data.exp -j1
    assert_contains '2 failed'
}

test_what_we_cannot_follow_is_never_reused() {
    copy_sample
    echo yes >answer
    write testsuite/gcc.pipe/pipe.exp "[expr {[exec cat $PWD/answer | cat] ? {pass} : {fail}}] piped"
    write testsuite/gcc.exec/exec.exp "[expr {[exec cat $PWD/answer] ? {pass} : {fail}}] simple"
    write testsuite/gcc.dg/clock.c '/* { dg-do run } */' '#include <time.h>' 'int main(void) { return !time(0); }'
    local options=(--exp pipe.exp --exp exec.exp --exp 'dg.exp=clock.c' -v)
    dejagnu 0 "${options[@]}"
    dejagnu 0 "${options[@]}"
    assert_equal "$(interpreted)" 'gcc.dg/clock.c gcc.pipe/pipe.exp'
    echo no >answer
    dejagnu 1 "${options[@]}"
    assert_equal "$(last_run "verdict != 'PASS'")" $'FAIL: piped\nFAIL: simple'
}

test_what_tcl_reads_by_other_ways_counts_too() {
    copy_sample
    local exp=testsuite/gcc.ways each='foreach path [lsort [glob $srcdir/$subdir/*.a]]' options=(--dir gcc.ways -j1)
    local offer='if {[runtest_file_p $runtests $path]}'
    write $exp/ahead.exp "$each {set is_good [gets [open \$path]]; $offer {judge \$is_good \"ahead [file tail \$path]\"}}"
    write $exp/between.exp "$each {set is_good [exec cat \$path.flag]; $offer {judge \$is_good \"between [file tail \$path]\"}}"
    write $exp/input.exp 'judge [exec cat < $srcdir/$subdir/input] input'
    write $exp/tails.exp 'set names [glob -nocomplain -tails -directory $srcdir/$subdir *.h]' \
        "set path \$srcdir/\$subdir/1.a; $offer {judge [expr {\$names eq {}}] tails}"
    write $exp/braces.exp 'judge [expr {[glob -nocomplain $srcdir/$subdir/{,*/}*.i] eq {}}] braces'
    write $exp/time.exp 'judge [file mtime $srcdir/$subdir/1.a.flag] time'
    echo 'proc judge {is_good name} {if {$is_good} {pass $name} else {fail $name}}' >>testsuite/lib/gcc.exp
    mkdir $exp/inner
    echo 1 | tee $exp/{1.a,2.a,1.a.flag,2.a.flag} >$exp/input
    dejagnu 0 "${options[@]}"
    echo 0 >$exp/2.a.flag
    dejagnu 1 "${options[@]}"
    assert_equal "$(last_run "verdict != 'PASS'")" 'FAIL: between 2.a'
    echo 0 | tee $exp/2.a >$exp/input
    touch $exp/new.h $exp/inner/new.i
    touch -d @0 $exp/1.a.flag
    dejagnu 1 "${options[@]}"
    assert_equal "$(last_run "verdict = 'FAIL'" | cut -c7- | xargs)" 'ahead 2.a between 2.a braces input tails time'
}

test_an_expected_failure_stays_with_its_own_file() {
    copy_sample
    write testsuite/gcc.known/known.exp 'foreach {name setup} {a setup_xfail b list c {setup_kfail 1} d list} {' \
        '    {*}$setup *-*-*' '    if {[runtest_file_p $runtests $srcdir/$subdir/$name.c]} {fail $name}' '}'
    dejagnu 1 --exp known.exp --filter '[bd]\.c'
    assert_equal "$(last_run 1 | xargs)" 'FAIL: b FAIL: d'
    dejagnu 1 --exp known.exp
    assert_equal "$(last_run 1 | xargs)" 'XFAIL: a FAIL: b XFAIL: c FAIL: d'
}

test_commands_print_what_they_would_under_runtest() {
    copy_sample
    write testsuite/gcc.bytes/bytes.exp 'set format {a\000b\rc\n}' \
        'pass "exec [binary encode hex [exec printf $format]]"' \
        'pass "terminal [binary encode hex [lindex [local_exec [list printf $format] {} {} 10] 1]]"' \
        'pass "pipe [binary encode hex [lindex [local_exec [list printf $format] /dev/null {} 10] 1]]"'
    mkdir plain
    (cd plain && run 0 runtest --tool gcc --srcdir ../testsuite bytes.exp)
    dejagnu 0 --exp bytes.exp
    assert_equal "$(last_run 1)" "$(grep '^PASS: ' plain/gcc.sum | sort)"
}

# An .exp that runs each of its files as Tcl, at two places.
write_scripts() {
    write testsuite/gcc.tcl/scripts.exp 'foreach round {1 2} {' \
        '    foreach script [lsort [glob $srcdir/$subdir/*.t]] {' \
        '        if {[runtest_file_p $runtests $script]} { source $script }' '    }' '}'
}

test_a_tcl_error_or_a_dead_worker_names_its_test_and_the_rest_goes_on() {
    copy_sample
    write_scripts
    write testsuite/gcc.tcl/a.t 'pass "a $round"'
    write testsuite/gcc.tcl/b.t 'if {$round == 1} {error broken}' 'pass "b $round"'
    write testsuite/gcc.tcl/c.t 'pass "c $round"' 'exec true' 'if {$round == 2} {exit 0}'
    write testsuite/gcc.tcl/d.t 'if {$round == 1} {after 60000}' 'pass "d $round"'
    write testsuite/gcc.tcl/e.t 'pass "e $round"'
    dejagnu 2 --exp scripts.exp --compile-timeout 3
    assert_equal "$(last_run "verdict = 'PASS'" | cut -c7- | xargs)" 'a 1 a 2 b 2 c 1 c 2 d 2 e 1 e 2'
    assert_matches '^ERROR: tcl error sourcing gcc.tcl/scripts.exp.* the rest of gcc.tcl/b.t did not run'
    assert_matches '^ERROR: gcc.tcl/c.t .*the worker died; the rest of gcc.tcl/c.t did not run'
    assert_matches '^ERROR: gcc.tcl/d.t .*the worker was silent for 3 s'
}

test_an_exp_that_stops_before_a_listed_file_is_an_error() {
    copy_sample
    write testsuite/gcc.stop/stop.exp 'foreach name {a b} {' \
        '    if {[info exists env(STOP)]} return' \
        '    if {[runtest_file_p $runtests $srcdir/$subdir/$name.c]} { pass $name; set env(STOP) 1 }' '}'
    dejagnu 2 --exp stop.exp -j1
    assert_matches '^ERROR: gcc.stop/b.c .*did not run: gcc.stop/stop.exp stopped before it came to it'
}

test_a_result_between_tests_is_not_kept_with_a_stranger() {
    copy_sample
    write testsuite/gcc.late/early.exp 'foreach name {a b} {' \
        '    if {[runtest_file_p $runtests $srcdir/$subdir/$name.c]} { pass $name; set has_run 1 }' '}' \
        'if {[info exists has_run]} {error late}'
    write testsuite/gcc.late/other.exp 'if {[runtest_file_p $runtests $srcdir/$subdir/c.c]} {pass c}'
    dejagnu 2 --exp early.exp=a.c --exp other.exp -j1
    dejagnu 0 --exp other.exp -j1
}

test_a_killed_runner_keeps_no_test_whose_exp_has_not_ended() {
    copy_sample
    write testsuite/gcc.late/late.exp 'foreach name {a b c d} {' \
        '    if {[runtest_file_p $runtests $srcdir/$subdir/$name.c]} { pass $name; set ran($name) 1 }' '}' \
        "if {[array size ran] > 1} {close [open $PWD/at-end w]; after 600000}" \
        'if {[info exists ran(a)]} {array unset ran; fail late}'
    tcrun run dejagnu=testsuite --cc gcc --exp late.exp -j1 &
    while [[ ! -e at-end ]] && kill -0 $!; do sleep 0.1; done
    kill -KILL $!
    dejagnu 1 --exp late.exp=a.c -j1
    assert_equal "$(last_run 1 | xargs)" 'PASS: a FAIL: late'
}

test_the_end_of_an_exp_judges_the_tests_before_it_every_time() {
    copy_sample
    local ending jobs
    for ending in 'error late' 'fail late'; do
        write testsuite/gcc.late/late.exp 'foreach name {a b c d} {' \
            '    if {[runtest_file_p $runtests $srcdir/$subdir/$name.c]} { pass $name; set ran($name) 1 }' '}' \
            "if {[array unset ran \[b-d\]; array size ran]} {array unset ran; $ending}"
        for jobs in 1 2; do
            if [[ $ending == error* ]]; then
                dejagnu 2 --exp 'late.exp=[a-c].c' -j$jobs
                assert_matches '^ERROR: tcl error sourcing gcc.late/late.exp.* the rest of gcc.late/late.exp did not run'
            else
                dejagnu 1 --exp late.exp -j$jobs
                assert_equal "$(last_run 1 | xargs)" 'PASS: a PASS: b PASS: c PASS: d FAIL: late'
            fi
        done
    done
}

test_repeated_names_stay_apart_and_paths_make_no_new_ones() {
    copy_sample
    write_scripts
    write testsuite/gcc.tcl/a.t 'if {$round == 1} {pass same; fail same; pass "$script in $tmpdir/x[pid].o"}'
    write testsuite/gcc.tcl/b.t 'if {$round == 2} {pass other; pass other}'
    write testsuite/gcc.tcl/c.t 'if {$round == 2} {pass other}'
    dejagnu 1 --exp scripts.exp -j1
    assert_equal "$(last_run 1)" 'PASS: gcc.tcl/a.t in xPID.o
PASS: other
PASS: other #2
PASS: other #3
PASS: same
FAIL: same #2'
    assert_equal "$(query 'SELECT status, planned FROM run_summaries')" 'complete|6'
}

test_files_that_a_test_offers_in_its_turn_are_not_lost() {
    copy_sample
    write_scripts
    write testsuite/gcc.tcl/a.t 'foreach part {x.c y.c} { if {[runtest_file_p $runtests $part]} {pass "$part $round"} }'
    write testsuite/gcc.tcl/b.t 'pass "b $round"'
    dejagnu 0 --exp scripts.exp
    assert_equal "$(last_run 1 | cut -c7- | xargs)" 'b 1 b 2 x.c 1 x.c 2 y.c 1 y.c 2'
}

test_files_that_an_exp_puts_aside_for_later_are_not_lost() {
    copy_sample
    local collect=('set chosen {}' 'foreach path [lsort [glob $srcdir/$subdir/*.c]] {'
        '    if {[runtest_file_p $runtests $path]} {lappend chosen $path}' '}')
    write testsuite/gcc.later/plain.exp "${collect[@]}" 'foreach path $chosen {pass [file tail $path]}'
    write testsuite/gcc.later/again.exp "${collect[@]}" 'dg-init' 'dg-runtest $chosen "" ""'
    echo 'int i;' | tee testsuite/gcc.later/{a,b}.c >testsuite/gcc.later/c.c
    dejagnu 0 --dir gcc.later --filter-out 'c\.c'
    assert_equal "$(last_run 1 | cut -d' ' -f2 | xargs)" 'a.c b.c gcc.later/a.c gcc.later/b.c'
    dejagnu 0 --dir gcc.later
    assert_equal "$(last_run 1 | cut -d' ' -f2 | xargs)" 'a.c b.c c.c gcc.later/a.c gcc.later/b.c gcc.later/c.c'
}

test_a_program_that_hangs_times_out_with_its_children() {
    copy_sample
    write testsuite/gcc.dg/hangs.c '/* { dg-do run } */' '#include <stdio.h>' '#include <unistd.h>' \
        "int main(void) { if (!fork()) { FILE *f = fopen(\"$PWD/child\", \"w\"); fprintf(f, \"%d\", getpid()); fclose(f); } pause(); }"
    dejagnu 1 --exp 'dg.exp=hangs.c' --timeout 0.5
    assert_equal "$(last_run "verdict != 'PASS'")" 'TIMEOUT: gcc.dg/hangs.c execution test'
    [[ ! -e /proc/$(<child) ]] || fail "the program's child is still there"
}

test_the_commands_of_a_check_reproduce_it() {
    copy_sample
    sed -i 's/a != 21/a != 21 + (__OPTIMIZE__ + 0 == 1)/; s/^volatile/#ifndef __OPTIMIZE__\n#define __OPTIMIZE__ 0\n#endif\n&/' \
        testsuite/gcc.levels/gcd.c
    dejagnu 1 --exp levels.exp
    assert_matches '^FAIL: gcc.levels/gcd.c -O2 execution test .* run: killed by SIGABRT'
    run 0 tcrun show last 'gcc.levels/gcd.c -O2 execution test' --json
    jq -r '.. | .commands? // empty' "$STDOUT" >script
    assert_lacks -O0 script
    mkdir empty && cd empty && run 134 sh ../script
}

test_each_variation_of_a_board_is_a_step() {
    copy_sample
    write testsuite/gcc.dg/flag.c '#ifdef BAD' '#error bad' '#endif'
    dejagnu 1 --exp 'dg.exp=flag.c' --target-board 'unix{-DBAD,-DGOOD}'
    assert_equal "$(query 'SELECT optset, verdict FROM outcomes ORDER BY 1')" \
        $'check-gcc,unix/-DBAD|FAIL\ncheck-gcc,unix/-DGOOD|PASS'
}

# write_board SIMULATOR: a board of the user's, as for a simulator.
write_board() {
    write site.exp "lappend boards_dir $PWD/boards"
    write boards/mine.exp 'load_generic_config sim' 'process_multilib_options ""' "set_board_info sim $1"
    export DEJAGNU=site.exp
}

test_a_users_board_runs_the_programs_every_time() {
    copy_sample
    write simulator '#!/bin/sh' "echo \"\$1\" >>$PWD/runs" 'exec "$@"'
    chmod +x simulator
    write_board "$PWD/simulator"
    dejagnu 0 --exp 'dg.exp=sums.c' --target-board mine
    dejagnu 0 --exp 'dg.exp=sums.c' --target-board mine
    assert_equal "$(grep -c sums runs)" 2
}

test_a_board_that_passes_everything_is_refused() {
    copy_sample
    write_board /bin/true
    dejagnu 2 --target-board mine
    assert_contains 'cannot trust the board mine: it passes a program that aborts'
}

test_mistakes_in_the_options_are_named() {
    copy_sample
    dejagnu 2 --exp level.exp
    assert_contains levels.exp
    dejagnu 2 --exp 'dg.exp=absent*'
    assert_contains 'nothing to run'
    dejagnu 2 --target-board 'unix{-m32'
    assert_contains "cannot read 'unix{-m32'"
    dejagnu 2 --target-board unix/-mabsent
    assert_contains 'cannot build a trivial program on the board unix/-mabsent'
    dejagnu 2 --runtest-flags '--outdir x'
    assert_contains '--runtest-flags cannot take --outdir'
    dejagnu 2 --opt O2
    assert_contains '--opt would not be used'
    dejagnu 2 --samples 2
    assert_contains '--samples cannot time'
    run 2 tcrun run programs=builtin --exp dg.exp
    assert_contains '--exp would not be used'
}

test_a_keyword_finds_the_files_of_its_probe_by_the_process_id() {
    copy_sample
    write testsuite/gcc.probe/probe.exp 'proc check_compile {} { close [open probe[pid].dump w] }' \
        'proc check_effective_target_dump {} { check_compile; file exists probe[pid].dump }' \
        '[expr {[check_effective_target_dump] ? "pass" : "fail"}] dump'
    dejagnu 0 --exp probe.exp
}
