# shellcheck shell=bash disable=SC2016
# tcrun ab. Changes are planted so large that a few samples settle them; bench/run ab has the small ones.
source "$HERE/common.bash"

# spin MILLISECONDS: C that uses so much CPU time.
spin() {
    echo "{ extern long clock(void); while (clock() < ($1) * 1000L) {} }"
}

# mark FILE: C that adds a line to the file.
mark() {
    echo "{ FILE *f = fopen(\"$PWD/$1\", \"a\"); fputc(10, f); fclose(f); }"
}

# helper NAME BODY: a program that does that, and then runs its arguments.
helper() {
    write "$1.c" '#include <stdlib.h>' '#include <string.h>' '#include <unistd.h>' \
        "int main(int count, char **words) { $2 execvp(words[1], words + 1); return 127; }"
    tcc "$1.c" -o "$1"
}

json() {
    jq -r "$1" "$STDOUT" | xargs
}

ab() {
    run "$1" tcrun ab --cpu-time --budget 60 "${@:2}"
}

test_a_slower_compiler_is_found_and_stored_and_only_other_code_is_timed() {
    program same.c "$(mark same) $(spin 4)"
    program data.c "static volatile int milliseconds = WORK; $(spin milliseconds)"
    helper heavy "$(spin 15)"
    local side
    for side in a b; do
        tool "cc-$side" "case \$* in *' -c '*same.c*) echo $side\$CCACHE_DISABLE >>$PWD/compiles; esac" \
            "exec $([[ $side == a ]] || echo "$PWD/heavy") tcc \"\$@\""
    done
    ab 0 programs=p --a '--cc ./cc-a --cflags -DWORK=3 --revision old' \
        --b '--cc ./cc-b --cflags -DWORK=12 --revision new' --json
    assert_equal "$(json '.changes[] | select(.low > 1.2 and .low < .ratio and .ratio < .high and (.metric | test("^(compile|run)"))) |
        .metric + ":" + .test' | tr ' ' '\n' | sort | xargs)" 'compile_ms:data.c compile_ms:same.c run_ms:data.c'
    assert_equal "$(json '.means[] | select(.metric == "run_ms") | .same, .measured, .real, .measure')" '1 1 true CPU time'
    assert_equal "$(json '.means[] | select(.metric == "text_bytes") | .ratio, .real')" '1 false'
    assert_equal "$(json '.out_of_budget, .runs.a, .runs.b')" 'false 1 2'
    (($(wc -l <same) <= 2)) || fail 'the same code was timed'
    assert_equal "$(query 'SELECT revision, status, recorded FROM run_summaries')" $'old|complete|2\nnew|complete|2'
    run 0 tcrun show 2 same.c --json
    local samples
    samples=$(json '.results[0].samples.compile_ms | length')
    ((samples > 3 && $(grep -c b1 compiles) > samples)) || fail "$samples samples, of $(grep -c b compiles) compiles"
    run 0 tcrun compare 1 2
    assert_matches 'data.c .* run time'
}

test_a_verdict_that_differs_decides_the_status_and_stays_text_in_markdown() {
    program 'a|`b` @you.c' 'if (BAD) abort();'
    program both.c 'abort();'
    ab 1 programs=p --cc tcc --a '--cflags -DBAD=0' --b "--cflags '-DBAD=1 -DX=<b>'" --markdown
    assert_contains '**VERDICTS DIFFER in 1 of 2 results (1 failing on both sides). Measurements: none.**' "$STDOUT"
    assert_contains '| `` a\|`b` @you.c `` | PASS | FAIL | ` killed by SIGABRT ` |' "$STDOUT"
    assert_contains "| \` --cflags '-DBAD=1 -DX=<b>' \` |" "$STDOUT"
    assert_lacks 'Side A' "$STDOUT"
    ab 1 programs=p --cc tcc --b '--cflags -DBAD=0' --json
    assert_equal "$(json '.verdicts[] | .a, .b')" 'FAIL PASS'
}

test_a_sample_that_fails_is_a_verdict() {
    program late.c "$(spin 3) if (getenv(\"B\") && !fopen(\"$PWD/once\", \"wx\")) return 3;"
    ab 1 programs=p --cc tcc --b '--run-under "env B=1"'
    assert_matches '^late.c +PASS +FAIL +sample 1: '
    assert_equal "$(query 'SELECT verdict FROM outcomes ORDER BY run_id' | xargs)" 'PASS FAIL'
}

test_a_test_that_is_flaky_on_one_side_is_a_verdict() {
    program once.c "if (B && fopen(\"$PWD/once\", \"wx\")) return 3;"
    ab 1 programs=p --cc tcc --retries 1 --a '--cflags -DB=0' --b '--cflags -DB=1'
    assert_matches '^once.c +PASS +FLAKY +.*status 3'
}

test_nothing_measured_is_never_green() {
    program bad.c 'abort();'
    program good.c "$(spin 3)"
    ab 2 programs=p --cc tcc --b '--cflags -DB' --filter bad
    assert_contains 'ERROR: no test passes on both sides'
    ab 2 programs=p --cc tcc --b '--cflags -DB' --filter good --budget 0.001 --json
    assert_contains 'raise --budget' "$STDERR"
    assert_equal "$(json '.means[] | select(.metric == "compile_ms") | .ratio, .low, .real')" 'null null false'
}

test_the_same_code_with_another_library_is_timed_and_the_same_commands_are_not() {
    local side
    for side in 3 9; do
        write "lib$side/work.c" "void work(void) $(spin $side)"
        gcc -shared "lib$side/work.c" -o "lib$side/libwork.so"
    done
    program user.c 'extern void work(void); work();'
    local flags="-L$PWD/lib3 -lwork -Wl,-rpath=$PWD/lib"
    ab 0 programs=p --cc tcc --a "--ldflags '${flags}3'" --b "--ldflags '${flags}9'"
    assert_matches '^compile time +same +exact +the same +- +1 the same$'
    assert_matches '^user.c +run time +[0-9.]+x '
}

test_peak_memory_is_the_compilers_even_if_the_runner_is_larger() {
    write p/a.c 'int main(void) { return 0; }'
    helper big 'if (getenv("MIB")) memset(malloc(atol(getenv("MIB")) << 20), 1, atol(getenv("MIB")) << 20);'
    tool cc-a "case \$* in *' -c '*/a.c*) export MIB=8; esac" "exec $PWD/big tcc \"\$@\""
    sed s/MIB=8/MIB=48/ cc-a >cc-b
    chmod +x cc-b
    ab 0 programs=p --a '--cc ./cc-a' --b '--cc ./cc-b' --json
    assert_equal "$(json '.changes[] | select(.metric == "peak_memory_bytes") | .ratio > 4')" true
    assert_equal "$(query 'SELECT peak_memory_bytes / (4 << 20) FROM outcomes ORDER BY run_id' | xargs)" '2 12'
}

test_two_lit_directories_give_verdicts_and_times() {
    local side
    for side in 5 40; do
        write "t$side/lit.cfg" 'import lit.formats' "config.name = 'ours'" "config.suffixes = ['.test']" \
            'config.test_format = lit.formats.ShTest()'
        helper "work$side" "$(spin $side)"
        write "t$side/slow.test" "RUN: $PWD/work$side true"
        write "t$side/breaks.test" "RUN: test $side = 5"
    done
    ab 1 --a lit=t5 --b lit=t40
    assert_matches '^ours :: breaks.test +PASS +FAIL'
    assert_matches '^ours :: slow.test +run time '
    assert_contains 'peak memory is not measured'
}

test_a_dejagnu_file_is_timed_whole() {
    helper heavy 'for (int i = 2; i < count; i++) if (strstr(words[i], "folds.c")) '"$(spin 50)"
    tool gcc-b "exec $PWD/heavy gcc \"\$@\""
    ab 0 dejagnu=builtin --exp dg.exp=folds.c --a '--cc gcc' --b '--cc ./gcc-b' --json
    assert_equal "$(json '.changes[] | .metric, .test, .low > 1.2')" 'compile_ms gcc.dg/dg.exp=gcc.dg/folds.c true'
}

test_sides_that_cannot_be_compared_are_refused() {
    program a.c ''
    ab 2 programs=p
    assert_contains 'say how the sides differ'
    ab 2 programs=p --cc tcc --b '--opt O0,O2'
    assert_contains 'A has 1 and B has 2'
    ab 2 programs=p --b '--filter a'
    assert_contains '--b: --filter is for both sides'
    ab 2 programs=p --b '--cc no-such-cc' --a '--cc tcc'
    assert_matches '--b: .*no-such-cc'
    ab 2 programs=p --b --sandbox --samples 3
    assert_contains "'tcrun ab' does not take --samples"
    [[ ! -e .tcrun/results.db ]] || fail 'a refusal made a database'
}
