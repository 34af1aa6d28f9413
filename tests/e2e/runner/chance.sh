# shellcheck shell=bash
# A pass that may be luck is never reused, and no other is reused for ever.
source "$HERE/common.bash"

# probe NAME BODY: the test p/NAME.c, which passes whatever BODY finds. It imports only what BODY calls.
probe() {
    write "p/$1.c" '#define _GNU_SOURCE' '#include <'{fcntl,pthread,signal,stdio,stdlib,time,unistd}'.h>' \
        '#include <sys/'{auxv,ioctl,random,resource,stat,syscall,time,times,wait,xattr}'.h>' \
        'void *idle(void *unused) { return unused; }' 'long space[64];' 'void *volatile kept;' \
        "int main(void) { void *at = space; $2; return 0; }"
}

reused_tests() {
    outcomes 'test, reused' | sed -n 's/\.c*|1$//p' | xargs
}

twice() {
    run 0 "$@"
    run 0 "$@" -v
}

test_clocks_random_bytes_and_threads_are_found_among_the_imports() {
    probe plain 'kept = malloc(1); qsort(at, 64, 8, (int (*)())idle); puts("plain")'
    probe time 'time(0)'
    probe vdso 'clock_gettime(CLOCK_MONOTONIC, at)'
    probe usage 'getrusage(RUSAGE_SELF, at)'
    probe timer 'alarm(1000)'
    probe like_malloc 'getrandom(at, sizeof(long), GRND_NONBLOCK)'
    probe arc4 'arc4random()'
    probe vector 'getauxval(AT_RANDOM)'
    probe seed 'srand(getpid())'
    probe thread 'pthread_create(at, 0, idle, 0)'
    probe process 'if (fork()) wait(0)'
    twice quick
    assert_equal "$(reused_tests)" plain
    assert_matches 'vdso.c .*run.*can read a clock, by clock_gettime'
    assert_matches 'thread.c .*run.*can start a thread, by pthread_create'
    assert_lacks ', compile)'
}

test_so_they_are_in_32_bit_static_and_emulated_programs() {
    probe plain 'kept = malloc(1); puts("plain")'
    probe vdso 'clock_gettime(CLOCK_MONOTONIC, at)'
    probe raw 'syscall(SYS_getrandom, at, sizeof(long), GRND_NONBLOCK)'
    local flags
    for flags in '-D_TIME_BITS=64 -D_FILE_OFFSET_BITS=64' '-static -s'; do
        twice tcrun run programs=p --arch x86-32,arm --cc clang --opt O0 --cflags "$flags"
        assert_equal "$(reused_tests)" 'plain plain'
    done
}

# The sandbox's own tests have its C library in this cache.
test_so_they_are_in_the_sandbox() { # heavy
    program plain.c 'printf("%d", rand());'
    write p/timed.c '#include <time.h>' 'int main(void) { return !time(0); }'
    twice tcrun run programs=p --arch x86-32 --opt O0f,O2b_sz --sandbox --cache-dir "$SHARED/cache"
    assert_equal "$(reused_tests)" plain
    assert_matches 'timed.c .*run.*can read a clock, by time'
}

test_so_they_are_in_the_libraries_that_a_program_uses() {
    echo 'long time(long *); void inner(void) { time(0); }' | gcc -fPIC -xc -c -o inner.o -
    gcc -shared inner.o -o libinner.so
    ar rc libinner.a inner.o
    echo 'void inner(void); void outer(void) { inner(); }' | gcc -fPIC -shared -xc - -o libouter.so \
        -L. -linner -Wl,-rpath,"$PWD"
    probe shared 'void outer(void); outer()'
    twice quick --ldflags "-L$PWD -louter -Wl,-rpath,$PWD"
    assert_matches 'run.*libinner.so can read a clock'
    rm p/*
    probe static 'void inner(void); inner()'
    twice quick --ldflags "-static -L$PWD -linner"
    assert_matches 'run.*static, and we cannot tell what -linner adds'
    rm p/*
    write p/plain.cpp '#include <cstdio>' 'int main() { try { throw 1; } catch (int) { puts("caught"); } }'
    write p/clock.cpp '#include <bits/chrono.h>' 'int main() { std::chrono::steady_clock::now(); }'
    twice quick
    assert_equal "$(outcomes 'test, reused' | xargs)" 'clock.cpp|0 plain.cpp|1'
}

test_so_they_are_among_the_instructions() {
    probe counter '__builtin_ia32_rdtsc()'
    probe dice 'if (space[0]) __asm__("rdrand %eax")'
    # The bytes of rdtsc, as a constant and then across two instructions.
    probe plain '*(volatile int *)at = 0x310f; __asm__("jne 1f; xor %%eax, %%eax; .fill 13, 1, 0x90; 1:" ::: "eax")'
    twice tcrun run programs=p --arch x86-32,x86-64 --cc clang --opt O0
    assert_equal "$(reused_tests)" 'plain plain'
    assert_matches 'counter.c .*instruction that reads a clock'
    assert_matches 'dice.c .*instruction that reads random bytes'
}

test_what_no_import_shows_is_found_by_the_watch() {
    probe plain 'syscall(SYS_fstat, 1, at)'
    probe clock 'syscall(SYS_times, at)'
    probe byte 'syscall(SYS_getrandom, at, 1, 0)'
    probe process 'if (syscall(SYS_fork)) wait(0)'
    probe vector 'open("/proc/self/auxv", O_RDONLY)'
    probe program 'syscall(SYS_execve, "/bin/true", (char *[]){"true", 0}, at)'
    twice tcrun run programs=p --arch x86-32,x86-64 --cc clang --opt O0
    assert_equal "$(reused_tests)" 'plain plain'
    assert_matches 'clock.c .*system call times differs'
    assert_matches 'program.c .*executes /bin/true'
}

test_a_call_that_is_not_known_to_be_harmless_is_not_reused() {
    touch file other
    local open="open(\"$PWD/file\", O_RDONLY)"
    probe plain "int file = $open; fstat(file, at); fcntl(file, F_GETFL); isatty(file)"
    probe attribute "fgetxattr($open, \"user.state\", at, 8)"
    probe tree "syscall(SYS_open_tree, AT_FDCWD, \"$PWD/file\", 0)"
    probe flags "ioctl($open, _IOR('f', 1, long), at)"
    probe lock "fcntl($open, F_GETLK, at)"
    probe mode "fchmod(open(\"$PWD/other\", O_RDONLY), 0644)"
    probe future 'syscall(1000)'
    probe x32 'syscall(0x40000000 | SYS_close, 99)'
    twice tcrun run programs=p --arch x86-32,x86-64 --cc clang --opt O0
    assert_equal "$(reused_tests)" 'plain plain'
    assert_matches 'attribute.c .*system call fgetxattr'
    assert_matches 'tree.c .*system call number 428, which is not known to be harmless'
}

test_a_file_is_an_input_however_it_is_named() {
    mkdir listed
    probe fstatat "return !fstatat(AT_FDCWD, \"$PWD/listed/new\", at, AT_EMPTY_PATH)"
    probe statx "return !statx(open(\"$PWD\", O_PATH), \"listed/new\", AT_EMPTY_PATH, STATX_SIZE, at)"
    probe readdir "int names = 0, listing = open(\"$PWD/listed\", O_RDONLY);
        while (syscall(SYS_readdir, listing, at, 1) > 0) names++;
        return names != 2"
    local command=(tcrun run programs=p --arch x86-32 --cc clang --opt O0)
    twice "${command[@]}"
    assert_equal "$(reused_tests)" 'fstatat readdir statx'
    touch listed/new
    run 1 "${command[@]}"
    assert_equal "$(outcomes verdict | xargs)" 'FAIL FAIL FAIL'
}

# A file's time is no input, so this changes a verdict unseen.
probe_file_time() {
    touch -d @1 switch
    probe "$1" "stat(\"$PWD/switch\", at); return ((struct stat *)at)->st_mtime != 1"
}

test_a_program_that_has_given_two_verdicts_is_never_reused() {
    probe_file_time a
    local way
    for way in --no-cache --samples=1 first; do
        rm -rf .cache/tcrun/jobs
        if [[ $way != first ]]; then twice quick; fi
        touch -d @2 switch
        run 1 quick "${way/first/-v}"
        touch -d @1 switch
        twice quick
        assert_equal "$(outcomes reused)" 0
        assert_contains 'both passed and failed with the same bytes'
    done
    echo 'another input' >switch
    touch -d @1 switch
    twice quick
    assert_equal "$(outcomes reused)" 0
}

test_a_failure_that_an_input_explains_is_forgiven() {
    probe a "return access(\"$PWD/needed\", F_OK)"
    run 1 quick --retries 1
    touch needed
    twice quick
    assert_equal "$(outcomes reused)" 1
}

test_a_pass_is_reused_for_a_period_and_no_longer() {
    probe_file_time a
    run 0 quick
    touch -d @2 switch
    for _ in {1..31}; do run 0 quick; done
    run 1 quick -v
    assert_equal "$(outcomes 'verdict, phase')" 'FAIL|run'
    assert_lacks ', link)'
}

test_the_nightly_reuses_builds_and_runs_every_program() {
    probe a 'puts("a")'
    write nightly.ini '[steps twins]' 'suite = programs' 'arch = x86-64' 'opt = O3f,O2b,twin'
    write tcrun.ini '[opt twin]' 'tool = llc' 'flags = -O2 -stats=false'
    twice tcrun bot programs=p --nightly nightly.ini
    assert_equal "$(grep -o 'cache miss.*' "$OUTPUT" | sed 's/.*, //' | xargs)" \
        'run): the nightly runs every program run): the nightly runs every program'
    assert_equal "$(outcomes 'reused, run_ms > 0' | xargs)" '0|1 0|1'
    run 0 tcrun show last a.c
    assert_matches 'link [0-9.]+ ms \([a-z, ]*reused[a-z, ]*\), run [0-9.]+ ms,'
}
