# shellcheck shell=bash
# shellcheck disable=SC2016 # hooks expand their own variables
# Tools that are forked from servers, and drivers whose commands are run directly.
source "$HERE/common.bash"

# way TEST: the phases that were timed warm in the last run.
way() {
    tcrun show last "$1" | grep -oE '[a-z]+ [0-9.]+ m?s \(warm\)' | cut -d' ' -f1 | sort -u | paste -sd' '
}

# same_programs OPTION...: builds p/ both ways, and compares the executables.
same_programs() {
    tool keep "cksum <\"\$1\" >>'$PWD/sums'" 'exec "$@"'
    run 0 tcrun run programs=p --no-cache --run-under ./keep --no-warm "$@"
    assert_equal "$(way 1.c)" ''
    sort sums >plain && rm sums
    run 0 tcrun run programs=p --no-cache --run-under ./keep "$@"
    assert_equal "$(sort sums)" "$(<plain)"
    rm sums
}

varied_programs() {
    program 1.c 'puts(__FILE__);'
    program 'a dir/two.dots.c' 'return strlen(__FILE__) < 4;'
    program "it's \$x.c" 'puts("the driver runs itself for this one");'
    write p/throws.cpp 'int main() { try { throw 1; } catch (int) { return 0; } return 1; }'
}

test_llvm_makes_the_same_programs_warm() {
    varied_programs
    same_programs --arch x86-32
    assert_equal "$(way 1.c)" 'compile link translate'
    run 0 tcrun show last 1.c
    assert_matches '/clang-14 .* -fuse-ld=lld '
    assert_lacks ld.lld
    assert_lacks -cc1
}

test_gcc_makes_the_same_programs_warm() {
    varied_programs
    same_programs --cc gcc
    assert_equal "$(way 1.c)" 'compile link'
}

test_a_gcc_that_was_moved_is_warm_too() {
    program 1.c ''
    mkdir -p moved/bin moved/lib
    cp "$(command -v gcc)" moved/bin/gcc
    ln -s /usr/lib/gcc moved/lib/gcc
    same_programs --cc moved/bin/gcc
    assert_equal "$(way 1.c)" 'compile link'
}

test_debug_information_names_the_real_files() {
    program 1.c ''
    tool check 'if grep -aq "/p/1\.c\|/p.1\.c" "$1"; then ! grep -aq "tcrun0mark\|/questions" "$1" || exit 9' \
        "touch '$PWD/seen'; fi" 'exec "$@"'
    run 0 tcrun run programs=p --cc clang-14 --cflags -g --run-under ./check
    [[ -e seen ]] || fail 'the program does not name its source'
    assert_equal "$(way 1.c)" 'compile link'
}

test_a_drivers_warning_is_not_lost() {
    program 1.c 'abort();'
    run 1 tcrun run programs=p --cc clang-14 --cflags -Wl,-O1
    run 0 tcrun show last 1.c
    assert_contains "-Wl,-O1: 'linker' input unused"
}

# stand_in HOOK...: an LLVM in llvm/ whose llc first runs the hook for each test, and fails if that does. The hook
# has $WAY (warm or plain), $TEST, $JOB and $SERVER (process ids), and $EDITION, from llc's shared library.
stand_in() {
    mkdir llvm
    ln -s "$(command -v clang-14)" llvm/clang
    ln -s "$(command -v llvm-link-14)" llvm/llvm-link
    tool hook 'WAY=$1 JOB=$2 SERVER=$3 EDITION=$4 TEST=${5#1-}; TEST=${TEST%.bc}' \
        'case $TEST in canary | --version) exit ;; esac' "TOP='$PWD'" 'echo "$TEST $WAY $EDITION" >>"$TOP/calls"' "$@"
    write llc.c <<END
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int edition(void), loaded;
__attribute__((constructor)) static void load(void) { loaded = getpid(); }
int main(int count, char **words) {
    char hook[4096];
    snprintf(hook, sizeof hook, "'$PWD/hook' %s %d %d %d %s", loaded == getpid() ? "plain" : "warm", getpid(), loaded,
             edition() + EDITION, words[count - 1]);
    return system(hook) ? 1 : execv("$(command -v llc-14)", words);
}
END
    build_library 1 llvm/libpart.so
    build_llc 10 llvm/llc
}

build_library() {
    gcc -shared -fPIC -x c -o "$2" - <<<"int edition(void) { return $1; }"
}

build_llc() {
    gcc llc.c -DEDITION="$1" -Lllvm -lpart -Wl,-rpath,"$PWD/llvm" -o "$2" "${@:3}"
}

STAND_IN=(tcrun run programs=p --llvm llvm --opt 'O0f,O0b' -j1 --no-cache)

programs() {
    local name
    for name; do write "p/$name.c" 'int main(void) { return 0; }'; done
}

calls() {
    paste -sd, calls
}

test_what_fails_warm_is_judged_plainly() {
    programs a b c d e f
    stand_in 'echo "said $WAY"' '[ $TEST != b ] && [ $WAY = plain ]'
    run 1 "${STAND_IN[@]}"
    assert_equal "$(outcomes verdict | paste -sd' ')" 'PASS FAIL PASS PASS PASS PASS'
    # After three failures that were the short cut's own, it is given up.
    assert_equal "$(calls | sed 's/ 11//g')" 'a warm,a plain,b warm,b plain,c warm,c plain,d warm,d plain,e plain,f plain'
    assert_equal "$(way a.c)" 'compile link'
    assert_equal "$(tcrun show last --json | jq -r '.results[] | select(.notes) | .test' | paste -sd' ')" 'a.c c.c d.c'
    run 0 tcrun show last b.c
    assert_contains 'said plain'
    assert_lacks 'said warm'
}

test_a_warm_job_has_the_surroundings_of_a_plain_one() {
    programs a
    stand_in '{ env | grep -v "^\(OLD\)\?PWD="; grep -v "^Max file locks" /proc/$JOB/limits; ls /proc/$JOB/fd
        grep "^SigCgt\|^Umask" /proc/$JOB/status; ls; readlink /proc/$JOB/fd/0
        [ "$(ps -o sid= -p $JOB)" -eq $JOB ] && echo leads; } >"$TOP/$WAY"' '[ $WAY = plain ]'
    run 0 "${STAND_IN[@]}" --file-limit 3M
    assert_contains leads warm
    assert_matches '^Max file size +3145728' warm
    assert_equal "$(<warm)" "$(<plain)"
}

test_limits_hold_for_warm_jobs() {
    programs hangs prints
    stand_in 'trap "" TERM' 'echo $$ >"$TOP/$TEST-$WAY"' '[ $TEST = hangs ] && exec sleep 1000' 'exec yes'
    run 1 "${STAND_IN[@]}" --filter prints --output-limit 1M --file-limit 20M
    assert_equal "$(outcomes 'phase, reason')" 'translate|llc exceeded the output limit of 1 MiB (--output-limit)'
    run 1 "${STAND_IN[@]}" --filter hangs --compile-timeout 3
    assert_equal "$(outcomes 'verdict, phase')" 'TIMEOUT|translate'
    local file
    for file in {hangs,prints}-{warm,plain}; do gone "$file"; done
}

test_a_warm_jobs_time_is_its_own() {
    programs a busy c
    gcc -x c -o spin - <<<$'#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC * 2 / 5); }'
    stand_in '[ $TEST != busy ] || "$TOP/spin"'
    run 0 "${STAND_IN[@]}"
    assert_equal "$(calls)" 'a warm 11,busy warm 11,c warm 11'
    assert_equal "$(outcomes 'translate_ms >= 400' | paste -sd' ')" '0 1 0'
}

test_a_server_may_die() {
    programs a b c d
    stand_in 'echo $SERVER >"$TOP/server-$TEST"' '[ $TEST != a ] || kill -KILL $SERVER'
    run 0 "${STAND_IN[@]}"
    assert_equal "$(calls)" 'a warm 11,b plain 11,c warm 11,d warm 11'
    assert_equal "$(<server-c)" "$(<server-d)"
    gone server-d
}

# By the same bytes, since others would stop the run.
test_a_tool_or_its_library_may_be_replaced() {
    programs a b c d e
    stand_in 'echo $SERVER >"$TOP/server-$TEST"' \
        'case $TEST in a) mv "$TOP/new" "$TOP/llvm/llc" ;; c) mv "$TOP/new.so" "$TOP/llvm/libpart.so" ;; esac'
    cp llvm/llc new
    cp llvm/libpart.so new.so
    run 0 "${STAND_IN[@]}"
    assert_equal "$(calls)" 'a warm 11,b warm 11,c warm 11,d plain 11,e warm 11'
    assert_equal "$(sort -u server-[abce] | wc -l)" 3
}

test_a_tool_that_cannot_be_warmed_runs_plainly() {
    programs a
    stand_in
    # A thread of a static constructor would be missing after a fork.
    write thread.c '#include <pthread.h>' '#include <unistd.h>' 'static void *idle(void *p) { pause(); return p; }' \
        '__attribute__((constructor)) static void start(void) { pthread_t t; pthread_create(&t, 0, idle, 0); }'
    build_llc 10 llvm/llc thread.c
    run 0 "${STAND_IN[@]}"
    build_llc 20 inner
    rm llvm/llc
    tool llvm/llc "exec '$PWD/inner' \"\$@\""
    run 0 "${STAND_IN[@]}"
    assert_equal "$(calls)" 'a plain 11,a plain 21'
}

test_nothing_warm_survives_kill_9() {
    programs a
    stand_in 'echo $SERVER >"$TOP/server"; echo $JOB >"$TOP/job"; echo $$ >"$TOP/child"' 'exec sleep 1000'
    "${STAND_IN[@]}" >"$STDOUT" &
    local runner=$! file
    eventually test -s child
    kill -KILL "$runner"
    for file in server job child; do eventually gone "$file"; done
    assert_equal "$(calls)" 'a warm 11'
    eventually scratch_is_empty
}

# Enough jobs for the servers to move their code, from a path that LD_PRELOAD could not hold.
test_a_long_run_stays_warm_when_installed() { # heavy
    make -s -C "$ROOT" -o all BUILD="$BUILD" install PREFIX="$PWD/odd: place"
    programs {10..79}
    run 0 'odd: place/bin/tcrun' run programs=p --opt O0f,O0b --no-cache -j1
    assert_equal "$(way 79.c)" 'compile link translate'
    assert_equal "$(outcomes 'DISTINCT verdict, text_bytes' | wc -l)" 1
}
