# shellcheck shell=bash
# The job cache: what is reused, and above all what is not.
source "$HERE/common.bash"

JOBS_DIRECTORY=.cache/tcrun/jobs

# The phases that the last verbose run could not take from the cache.
misses() {
    sed -n 's/^cache miss: [^(]*([^)]*, \([a-z]*\)): .*/\1/p' "$OUTPUT" | xargs
}

# CACHE_SEED chooses other changes, and CACHE_CHANGES=all tries each in every configuration.
test_no_change_to_an_input_leaves_a_stale_pass() { # heavy
    python3 "$HERE/stale.py" "${CACHE_SEED:-1}" "${CACHE_CHANGES:-some}"
}

test_only_passes_are_reused() {
    program pass.c 'puts("printed");'
    program fail.c 'return 1;'
    program listed.c 'puts("listed");'
    run 1 quick
    assert_equal "$(outcomes 'sum(reused)')" 0
    write known 'listed.c flaky'
    run 1 quick -v -x known
    assert_equal "$(outcomes 'test, verdict, reused')" $'fail.c|FAIL|0\nlisted.c|PASS|0\npass.c|PASS|1'
    assert_equal "$(misses)" 'run run'
    run 0 tcrun show last pass.c
    assert_contains printed
    run 1 quick --no-cache
    assert_equal "$(outcomes 'sum(reused)')" 0
    run 1 quick --samples 1 -v
    assert_equal "$(outcomes 'sum(reused)') $(misses)" '0 '
}

test_a_rebuilt_translator_with_the_same_output_stops_there() {
    program a.c 'puts("a");'
    cp "$BUILD/bin/tcrun-sz" translator
    local command=(tcrun run programs=p --arch x86-32 --opt 'O0f,O2b_sz' --translator ./translator -v)
    run 0 "${command[@]}"
    echo rebuilt >>translator
    run 0 "${command[@]}"
    assert_equal "$(misses) $(outcomes reused)" 'translate 1'
    assert_contains "$PWD/translator is new or has changed"
    # A script is never trusted, but what follows it depends on its output alone.
    tool translator 'exec tcrun-sz "$@"'
    for _ in 1 2; do
        run 0 "${command[@]}"
        assert_equal "$(misses) $(outcomes reused)" 'translate 1'
        assert_contains 'translator is a script'
    done
}

test_back_ends_with_equal_objects_link_and_run_once() {
    program a.c 'puts("a");'
    write tcrun.ini '[opt twin]' 'tool = llc' 'flags = -O2 -stats=false'
    run 0 tcrun run programs=p --opt O3f,O2b,twin -v -j2
    assert_equal "$(misses | xargs -n1 | sort | xargs)" 'compile link run translate translate'
    assert_equal "$(outcomes 'verdict, reused, run_ms IS NOT NULL')" $'PASS|0|1\nPASS|0|1'
}

test_what_cannot_be_followed_is_not_reused() {
    program date.c 'puts(__DATE__ __TIME__);'
    program random.c 'fopen("/dev/urandom", "r");'
    program socket.c 'extern int socket(int, int, int); socket(1, 1, 0);'
    program writes.c "fopen(\"$PWD/outside\", \"w\");"
    program own.c 'fputs("x", fopen("inside", "w"));'
    run 0 quick
    run 0 quick -v
    assert_matches 'date.c .*compile.*date.c names the date or the time'
    assert_matches 'random.c .*run.*uses /dev/urandom'
    assert_matches 'socket.c .*run.*system call socket'
    assert_matches "writes.c .*run.*writes to $PWD/outside"
    assert_lacks 'cache miss: own.c'
    for _ in 1 2; do run 0 quick -v --filter own --run-under env --cflags -save-temps; done
    assert_matches 'compile.*not among its inputs and outputs'
    assert_matches 'run.*run wrapper'
    assert_equal "$(outcomes reused)" 0
}

test_the_emulator_and_its_sysroot_are_inputs() {
    program a.c ''
    cp "$(command -v qemu-arm)" qemu-arm
    mkdir -p sysroot/lib && cp /usr/arm-linux-gnueabihf/lib/{ld-linux-armhf.so.3,libc.so.6,libm.so.6} sysroot/lib
    local command=(tcrun run programs=p --arch arm --opt 'O0f,O0b' --run-under "./qemu-arm -L $PWD/sysroot" -v) file
    for _ in 1 2; do run 0 "${command[@]}"; done
    assert_equal "$(outcomes reused)" 1
    for file in qemu-arm sysroot/lib/ld-linux-armhf.so.3 sysroot/lib/libc.so.6; do
        echo changed >>$file
        run 0 "${command[@]}"
        assert_equal "$(misses) $(outcomes reused)" 'run 0'
        assert_contains "$file is new or has changed"
    done
}

test_the_libraries_of_a_warm_tool_are_inputs() {
    program a.c ''
    mkdir libraries
    export LD_LIBRARY_PATH=$PWD/libraries
    run 0 tcrun run programs=p --opt O0f,O0b
    cp "$(gcc -print-file-name=libz.so.1)" libraries
    run 0 tcrun run programs=p --opt O0f,O0b -v
    assert_equal "$(misses)" 'compile translate link'
    assert_contains 'libraries/libz.so.1 is new'
}

test_a_file_that_changes_while_it_is_used_is_not_trusted() {
    echo 0 >data
    program a.c "int read = fgetc(fopen(\"$PWD/data\", \"r\"));
        while (access(\"$PWD/data\", X_OK)) { fclose(fopen(\"started\", \"w\")); usleep(10000); }
        return read != '0';"
    "${QUICK[@]}" >first &
    eventually compgen -G "$TMPDIR/*/*/*/started"
    echo 1 >data
    chmod +x data
    wait $!
    run 1 quick
}

test_how_a_test_is_judged_is_an_input() {
    local test=gcc/gcc.c-torture/execute/a.c command=(tcrun run torture=gcc --cc gcc --opt O0 --dir gcc.c-torture/execute)
    write $test 'int puts(const char *); int main(void) { puts("one"); return 0; }' '/* { dg-output "one" } */'
    for _ in 1 2; do run 0 "${command[@]}"; done
    assert_equal "$(outcomes reused)" $'1\n1'
    sed -i 's/dg-output "one"/dg-output "two"/' $test
    run 1 "${command[@]}" -v
    assert_equal "$(misses)" 'compile run'
}

test_the_test_suite_depends_on_its_data_and_references() {
    cp -rL "$ROOT/suites/llvm-testsuite/sample" suite
    local command=(tcrun run llvm-testsuite=suite --cc gcc --opt O0 --filter tally) file
    for _ in 1 2; do run 0 "${command[@]}"; done
    assert_equal "$(outcomes reused)" 1
    for file in suite/MultiSource/Applications/tally/{text.txt,tally.reference_output}; do
        cp "$file" saved
        echo more words >>"$file"
        run 1 "${command[@]}"
        cp saved "$file"
    done
}

test_a_damaged_record_is_a_miss() {
    program a.c 'puts("a");'
    write p/a.c.expected a
    run 0 quick
    local file
    for file in "$JOBS_DIRECTORY"/*; do
        if (($(stat -c %s "$file") % 2)); then truncate -s -1 "$file"; else
            printf 'damage' | dd of="$file" bs=1 seek=12 conv=notrunc status=none
        fi
    done
    run 0 quick -v
    assert_equal "$(misses) $(outcomes reused)" 'compile link run 0'
    assert_contains 'its record is damaged'
    run 0 quick
    assert_equal "$(outcomes reused)" 1
}

test_runners_share_a_cache_and_one_may_be_killed() {
    local number victim others=()
    for number in {1..6}; do program "$number.c" "return $number == 6;"; done
    "${QUICK[@]}" -v >victim &
    victim=$!
    for number in 1 2; do
        run 1 quick --db "$number.db" &
        others+=($!)
    done
    eventually grep -q PASS victim
    kill -9 $victim || true
    for number in "${others[@]}"; do wait "$number"; done
    # The victim may have taken a record with it, which it was replacing.
    for _ in 1 2; do run 1 quick; done
    assert_equal "$(outcomes 'verdict, reused' | uniq -c | xargs)" '5 PASS|1 1 FAIL|0'
}

test_the_cache_keeps_to_its_size() {
    local number
    for number in {1..8}; do program "$number.c" "puts(\"$number\");"; done
    run 0 quick --cache-size 200K
    (($(cat "$JOBS_DIRECTORY"/* | wc -c) <= 200 * 1024)) || fail "$(du -s "$JOBS_DIRECTORY")"
    run 0 quick --cache-size 200K
    (($(outcomes 'sum(reused)') < 8)) || fail 'nothing had to go'
}

test_a_cache_that_cannot_be_opened_is_done_without() {
    program a.c ''
    touch file
    run 0 quick --cache-dir file/cache
    assert_contains 'working without the cache'
}

# own_llc LINE...: an LLVM in llvm/ whose llc fails if its library, made of these lines, says so.
own_llc() {
    mkdir llvm
    ln -s "$(command -v clang-14)" llvm/clang
    ln -s "$(command -v llvm-link-14)" llvm/llvm-link
    own_library llvm/libpart.so "$@"
    gcc -x c -o llvm/llc - -Lllvm -lpart -Wl,-rpath,"$PWD/llvm" <<END
#include <string.h>
#include <unistd.h>
int fails(const char *);
int main(int count, char **words) {
    return fails(words[count - 1]) ? 1 : execv("$(command -v llc-14)", words);
}
END
}

# own_library FILE LINE...
own_library() {
    printf '%s\n' '#include <'{stdio,string,unistd}'.h>' "${@:2}" | gcc -shared -fPIC -x c -o "$1" -
}

OWN_LLC=(tcrun run programs=p --llvm llvm --opt 'O0f,O0b' -j1 -v)

test_a_tool_that_is_replaced_during_a_run_gets_no_credit_for_its_successor() {
    program a.c ''
    program d.c 'puts("d");'
    own_llc 'int fails(const char *input) { return !strcmp(input, "1-d.bc"); }'
    rm llvm/clang
    tool llvm/clang "case \$* in */d.c*) [ ! -e '$PWD/new.so' ] || mv '$PWD/new.so' '$PWD/llvm/libpart.so' ;; esac" \
        'exec clang-14 "$@"'
    cp llvm/libpart.so old.so
    own_library new.so 'int fails(const char *input) { return 0; }'
    run 2 "${OWN_LLC[@]}"
    assert_contains 'changed during the run'
    mv old.so llvm/libpart.so
    run 1 "${OWN_LLC[@]}" --filter d.c
}

test_what_a_warm_tool_reads_before_main_is_an_input() {
    program a.c ''
    own_llc "static int broken; __attribute__((constructor)) static void load(void) { broken = !access(\"$PWD/switch\", 0); }" \
        'int fails(const char *input) { return broken && !strcmp(input, "1-a.bc"); }'
    for _ in 1 2; do run 0 "${OWN_LLC[@]}"; done
    assert_equal "$(misses)" ''
    touch switch
    run 1 "${OWN_LLC[@]}"
}

# The first job makes the paths familiar, so the second is not stopped where warm.so can write them down.
test_what_a_warm_tool_notes_itself_is_an_input() {
    program a.c ''
    program b.c ''
    local way ways=(access stat lstat readlink open fopen forked overflowed moved)
    own_llc '#include <'{fcntl,sys/resource,sys/stat,sys/wait}'.h>' "#define AT(name) \"$PWD/\" name" '
        static long waits(void) { struct rusage usage; getrusage(RUSAGE_SELF, &usage); return usage.ru_nvcsw; }
        int fails(const char *input) {
            char text[4096];
            struct stat status;
            if (strcmp(input, "1-a.bc") && strcmp(input, "1-b.bc")) return 0;
            long before = waits();
            for (int i = 0; i < 100; i++) access(AT("access"), F_OK);
            printf("stopped %s\n", waits() - before < 50 ? "seldom" : "often");
            fflush(stdout);
            stat(AT("stat"), &status), lstat(AT("lstat"), &status), readlink(AT("readlink"), text, 1);
            open(AT("open"), O_RDONLY), fopen(AT("fopen"), "r");
            if (!fork()) _exit(access(AT("forked"), F_OK));
            wait(0);
            for (int i = 0; input[2] == 98 && i < 20000; i++) access("in", F_OK);
            access(AT("overflowed"), F_OK);
            return !getcwd(text, sizeof text) || chdir(AT("")) || (access("moved", F_OK), chdir(text));
        }'
    run 0 "${OWN_LLC[@]}"
    run 0 tcrun show last b.c
    assert_contains 'stopped seldom'
    run 0 "${OWN_LLC[@]}"
    assert_equal "$(misses)" ''
    for way in "${ways[@]}"; do
        touch "$way"
        run 0 "${OWN_LLC[@]}"
        assert_matches "a.c .*translate.*/$way is new"
        assert_matches "b.c .*translate.*/$way is new"
    done
}

test_a_warm_tool_cannot_slip_out_of_the_watch() {
    local name
    for name in a familiar climbs detaches removes renames; do program $name.c ''; done
    own_llc '#include <'{fcntl,sys/wait}'.h>' "#define OUTSIDE \"$PWD/outside\"" '
        int fails(const char *input) {
            access(OUTSIDE, F_OK);
            if (strstr(input, "familiar")) open(OUTSIDE, O_WRONLY);
            if (strstr(input, "climbs")) access("../../outside", F_OK);
            if (strstr(input, "removes")) unlink(OUTSIDE);
            if (strstr(input, "renames")) rename("absent", OUTSIDE);
            if (strstr(input, "detaches") && !fork()) setsid(), fopen(OUTSIDE, "r"), _exit(0);
            wait(0);
            return 0;
        }'
    for _ in 1 2; do run 0 "${OWN_LLC[@]}"; done
    assert_lacks 'cache miss: a.c'
    assert_matches 'climbs.c .*translate.*reaches out of its directory'
    assert_matches 'detaches.c .*translate.*left the session'
    for name in familiar removes renames; do assert_matches "$name.c .*translate.*writes to $PWD/outside"; done
}

test_a_tools_own_open_is_not_passed_over() {
    program a.c ''
    own_llc 'int open(const char *path, int flags) { return 42; }' \
        'int fails(const char *input) { return open(input, 0) == 42 && !strcmp(input, "1-a.bc"); }'
    run 1 "${OWN_LLC[@]}"
    assert_equal "$(outcomes 'verdict, phase')" 'FAIL|translate'
}

test_a_directory_serves_again_only_if_it_was_left_alone() {
    local name place='puts(getcwd(0, 0));' places=()
    program 1.c "$place"
    program 2.c "$place puts(\"2\"); if (!fork()) _exit(setsid()); extern int wait(int *); wait(0);"
    program 3.c "$place fopen(\"left\", \"w\");"
    program 4.c "$place extern int open(const char *, int), fchmod(int, int); fchmod(open(\".\", 0), 0700);"
    program 5.c "$place puts(\"5\");"
    program 6.c "$place return !access(\"../1-5.o\", F_OK);"
    program 7.c "$place extern int open(const char *, int), fchmod(int, int); fchmod(open(\"..\", 0), 0700);"
    program 8.c "$place extern int setxattr(); setxattr(\".\", \"user.left\", \"x\", 1L, 0);"
    program 9.c "$place puts(\"9\");"
    run 0 quick -j1
    for name in {1..9}; do places+=("$(tcrun show last "$name.c" | grep -o '/[0-9][0-9]*/O0$')"); done
    assert_equal "$(printf '%s\n' "${places[@]}" | uniq -c | awk '{ print $1 }' | xargs)" '2 1 1 2 1 1 1'
    scratch_is_empty
}

test_no_warm_takes_no_warm_work() {
    program a.c ''
    run 0 quick
    run 0 quick -v --no-warm
    assert_equal "$(misses)" 'compile link'
    assert_contains 'done warm'
    run 0 quick -v --no-warm
    assert_equal "$(misses)" ''
}

test_a_wrapper_with_a_drivers_name_is_not_passed_over() {
    program a.c 'return BROKEN;'
    mkdir bin
    gcc -x c -o bin/gcc - <<END
#include <string.h>
#include <unistd.h>
int main(int count, char **words) {
    char *command[256] = {"$(command -v gcc)", "-DBROKEN=0"};
    for (int i = 1; i < count; i++)
        if (strstr(command[i + 1] = words[i], "/a.c")) command[1] = "-DBROKEN=1";
    return execv(command[0], command);
}
END
    run 1 tcrun run programs=p --cc bin/gcc --opt O0
    assert_equal "$(outcomes 'verdict, phase')" 'FAIL|run'
}

test_a_pass_goes_once_the_same_program_is_seen_to_fail() {
    program a.c "extern int getpriority(int, int); return getpriority(0, 0) != $(nice);"
    (($(nice) < 19)) || skip 'the priority cannot be lowered'
    run 0 quick
    write known 'a.c flaky'
    run 0 nice "${QUICK[@]}" -x known
    run 1 nice "${QUICK[@]}"
}

test_a_timer_does_not_change_a_watched_tests_verdict() {
    write p/a.c <<'END'
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>
static volatile int ticks;
static void tick(int number) { if (++ticks == 1000) signal(number, SIG_IGN); }
int main(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, 0);
    while (ticks < 1000)
        if (access(".", F_OK)) return 1;
    return 0;
}
END
    # This one gives the watch a reason to stop following it first.
    sed 's|^    sigaction|access("/proc/uptime", F_OK); &|' p/a.c >p/b.c
    sed 's|return 0|return 3|' p/a.c >p/c.c
    # This one passes only by the watch.
    sed 's|return 0|return 4|; s|return 1|return 0|' p/a.c >p/d.c
    run 1 tcrun run programs=p --opt O0f,O0b --arch x86-32,x86-64
    assert_equal "$(outcomes 'DISTINCT test, verdict, reason')" \
        $'a.c|PASS|\nb.c|PASS|\nc.c|FAIL|exited with status 3\nd.c|FAIL|exited with status 4'
    run 0 tcrun show last a.c
    assert_matches 'ran again unwatched.*exited with status 1'
}

# The second has calls cut short by the watch, but the kernel restarts them.
test_a_flaky_test_that_handles_signals_does_not_pass_for_it() {
    local fails_once="return !fopen(\"$PWD/NAME\", \"r\") && fopen(\"$PWD/NAME\", \"w\");"
    program a.c "void ignore(int number) {} signal(SIGUSR1, ignore); raise(SIGUSR1); ${fails_once//NAME/a}"
    program b.c "static volatile int ticks; void tick(int number) { if (++ticks == 300) signal(number, SIG_IGN); }
        signal(SIGALRM, tick); ualarm(300, 300); while (ticks < 300) access(\".\", F_OK); ${fails_once//NAME/b}"
    run 1 quick
    assert_equal "$(outcomes verdict | xargs)" 'FAIL FAIL'
    rm a b
    run 0 quick --retries 1
    assert_equal "$(outcomes verdict | xargs)" 'FLAKY FLAKY'
}
