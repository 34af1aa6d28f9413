# shellcheck shell=bash
# --samples, and the order in which tests start.
source "$HERE/common.bash"

# mark TEXT: C that appends a line to the file `marks`.
mark() {
    echo "{ FILE *f = fopen(\"$PWD/marks\", \"a\"); fputs(\"$1\", f); fputc(10, f); fclose(f); }"
}

test_samples_repeat_translation_and_run_with_nothing_else_running() {
    local name
    for name in a b c; do
        program $name.c "if (!fopen(\"new\", \"wx\")) abort(); $(mark '(run') usleep(20000); $(mark ')')"
    done
    tool translator "case \$* in *-[abc].bc) echo '(translate' >>$PWD/marks; sleep 0.02; echo ')' >>$PWD/marks; esac" \
        'exec tcrun-sz "$@"'
    run 0 tcrun run programs=p --arch x86-32 --opt O0f,O2b_sz --translator ./translator --samples 3 -j4
    assert_equal "$(paste -d '' - - <marks | sort | uniq -c | xargs)" '9 (run) 9 (translate)'
    assert_equal "$(outcomes 'DISTINCT verdict, translate_ms > 0, run_ms > 0')" 'PASS|1|1'
}

test_a_sample_that_fails_is_not_a_pass() {
    program status.c "if (!fopen(\"$PWD/one\", \"wx\")) return 3;"
    program output.c "puts(fopen(\"$PWD/two\", \"wx\") ? \"right\" : \"wrong\");"
    write p/output.c.expected right
    run 1 quick --samples 3
    assert_equal "$(outcomes 'verdict, phase, substr(reason, 1, 9)')" $'FAIL|verify|sample 2:\nFAIL|run|sample 2:'
}

test_the_longest_test_starts_first() {
    program a.c ''
    program b.c ''
    program c.c ''
    program slow.c 'extern long clock(void); while (clock() < 400000) {}'
    tool cc "echo \"\$*\" | grep -o 'p/[a-z]*\.c' >>$PWD/started" 'exec gcc "$@"'
    run 0 tcrun run programs=p --cc ./cc --opt O0 -j2
    assert_lacks slow <(head -n 2 started)
    rm started
    run 0 tcrun run programs=p --cc ./cc --opt O0 -j2
    assert_contains slow <(head -n 2 started)
}
