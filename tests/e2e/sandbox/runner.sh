# shellcheck shell=bash
# --sandbox in tcrun's commands, and the C library that it builds. The tests share that library.
source "$HERE/../runner/common.bash"

export TCRUN_CACHE_DIR=$SHARED/cache
SANDBOXED=(--arch x86-32 --opt O2b_sz --sandbox)

test_the_library_agrees_with_glibc_on_every_target_and_in_every_filetype() { # heavy
    mkdir p && cp "$HERE"/sample/library.c{,.expected} p
    run 0 tcrun run programs=p --arch x86-32,x86-64,arm --opt O0f,O2b_sz --sandbox=both --filetype obj,asm,iasm
    assert_equal "$(query 'SELECT sandbox, verdict, count(*) FROM outcomes GROUP BY 1, 2')" $'0|PASS|9\n1|PASS|9'
}

test_cxx_has_its_library_and_exceptions() { # heavy
    mkdir p && cp "$HERE"/sample/language.cpp{,.expected} p
    write p/lost.cpp 'namespace std { int missing(); }' 'int main() { return std::missing(); }'
    write p/threads.cpp '#include <thread>' 'std::thread worker;'
    run 1 tcrun run programs=p --arch x86-64 --opt O3f,O2b_sz --sandbox --libcxx /usr/share/emscripten/system/lib
    assert_equal "$(outcomes 'test, verdict, phase')" $'language.cpp|PASS|\nlost.cpp|FAIL|link\nthreads.cpp|UNSUPPORTED|'
    run 2 tcrun run programs=p "${SANDBOXED[@]}" --libcxx p
    assert_contains 'install emscripten'
}

test_only_the_documented_symbols_make_a_test_unsupported() { # heavy
    program forks.c 'fork();'
    program mixed.c 'extern int absent(void); fork(); absent();'
    program nice.c 'nice(1);'
    write p/header.c '#include <vector>'
    write p/header.cpp '#include <vector>'
    write p/new.cpp 'int *volatile kept;' 'int main() { kept = new int; }'
    write p/own.cpp 'namespace own { int missing(); }' 'int main() { return own::missing(); }'
    write p/plain.cpp 'void (*volatile call)() = [] {};' 'struct Last { ~Last() { __builtin_trap(); } };' \
        'extern "C" void exit(int);' 'int main() { Last last; call(); exit(0); }'
    # shellcheck disable=SC2016
    sed -n '/^## What is `UNSUPPORTED`/,/^## The/p' "$ROOT/docs/sandbox.md" | grep -E '^\| (Processes|Signals|Threads)' |
        grep -o '`[a-z_*]*`' | tr -d '`' | sed 's/\*/any/' >symbols
    (($(wc -l <symbols) > 20)) || fail 'the list is gone from docs/sandbox.md'
    write p/listed.c "$(sed 's/.*/extern char &;/' symbols)" "char *volatile all[] = {$(sed 's/.*/\&&,/' symbols)};" \
        'int main(void) { return !all[0]; }'
    run 1 tcrun run programs=p "${SANDBOXED[@]}" --cflags -fno-builtin
    assert_equal "$(outcomes 'test, verdict, phase')" "$(printf '%s\n' 'forks.c|UNSUPPORTED|' 'header.c|FAIL|compile' \
        'header.cpp|UNSUPPORTED|' 'listed.c|UNSUPPORTED|' 'mixed.c|FAIL|link' 'new.cpp|UNSUPPORTED|' 'nice.c|FAIL|link' \
        'own.cpp|FAIL|link' 'plain.cpp|PASS|')"
    outcomes 'test, reason' >reasons
    assert_contains 'forks.c|the sandbox lacks processes (fork)' reasons
    assert_matches '^mixed.c\|.*undefined symbol: absent$' reasons
}

test_programs_that_use_what_is_listed_compile_with_its_headers() { # heavy
    write p/c11.c '#include <threads.h>' 'static int work(void *unused) { return 0; }' \
        'int main(void) { thrd_t thread; mtx_t lock; return thrd_create(&thread, work, 0) + mtx_init(&lock, mtx_plain); }'
    write p/handler.c '#include <signal.h>' 'static void *volatile place;' \
        'static void handle(int number, siginfo_t *about, void *context) { place = about->si_addr; }' \
        'struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART};' \
        'int main(void) { return sigaction(SIGSEGV, &action, 0); }'
    write p/handler.cpp '#include <signal.h>' 'int main() { struct sigaction old; return sigaction(SIGINT, 0, &old); }'
    write p/strict.c '#define _ANSI_SOURCE' '#include <signal.h>' 'int main(void) { return raise(SIGINT); }'
    write p/listing.c '#include <dirent.h>' 'DIR *directory;'
    write p/network.c '#include <sys/socket.h>'
    write p/usage.cpp '#include <math.h>' '#include <sys/resource.h>' 'rusage infinity;' \
        'int main() { return getrusage(RUSAGE_SELF, &infinity); }'
    program good.c ''
    run 0 tcrun run programs=p "${SANDBOXED[@]}"
    assert_equal "$(outcomes 'test, reason')" "$(printf '%s\n' 'c11.c|the sandbox lacks threads (thrd_create)' 'good.c|' \
        'handler.c|the sandbox lacks signals (sigaction)' 'handler.cpp|the sandbox lacks signals (sigaction)' \
        'listing.c|the sandbox lacks directory listings (<dirent.h>)' 'network.c|the sandbox lacks sockets (<sys/socket.h>)' \
        'strict.c|the sandbox lacks signals (raise)' 'usage.cpp|')"
}

test_faults_and_refusals_are_failures_that_lists_can_tell_from_native_ones() {
    program wild.c '*(volatile int *)0x1234 = 1;'
    program native.c $'\n#ifndef __NEWLIB__\nreturn 1;\n#endif\n'
    program unmasked.c ''
    # shellcheck disable=SC2016
    tool careless 'case $* in *unmasked*) exec tcrun-sz "$@" -sandbox=0 ;; esac' 'exec tcrun-sz "$@"'
    local command=(tcrun run programs=p "${SANDBOXED[@]:0:4}" --sandbox=both --translator ./careless)
    run 1 "${command[@]}"
    assert_matches '^FAIL: wild.c .* sandbox\] run: fault in the sandbox: .*0x0*1234'
    assert_matches '^FAIL: unmasked.c .* sandbox\] inspect: the validator refused it: .*0x'
    run 0 tcrun accept -x list --reason known
    assert_equal "$(sed 's/ *#.*//' list | tr -s ' ')" \
        $'native.c unsandboxed,phase=run\nunmasked.c sandbox,phase=inspect\nwild.c phase=run'
}

test_cross_tests_compare_with_what_llc_gave_natively() {
    run 0 tcrun run crosstest --arch x86-64 --opt O2b_sz --sandbox --filter '^cast$'
    # shellcheck disable=SC2016
    write tampering '#!/usr/bin/env bash' '[[ ${*: -1} == joined.bc ]] || exec tcrun-sz "$@"' \
        'llvm-dis-14 <joined.bc | sed -E "/^define.*@tripled/,/^}/s/, 3$/, 5/" | llvm-as-14 | tcrun-sz "${@:1:$#-1}"'
    chmod +x tampering
    run 1 tcrun run crosstest "${SANDBOXED[@]}" --opt O0f --filter '^global$' --translator ./tampering
    assert_contains 'linked(0x00000003): from byte 0, llc has 0x0c and the translator 0x12'
}

test_a_library_that_cannot_be_built_costs_only_the_sandboxed_steps() {
    program good.c ''
    # shellcheck disable=SC2016
    tool weak 'case $* in *stdio.bc) echo "error: too hard" >&2; exit 1 ;; esac' 'exec tcrun-sz "$@"'
    run 2 tcrun run programs=p "${SANDBOXED[@]:0:4}" --sandbox=both --translator ./weak
    assert_contains 'stdio.bc gave status 1: too hard'
    assert_equal "$(outcomes 'sandbox, verdict')" '0|PASS'
    run 2 tcrun run programs=p "${SANDBOXED[@]}" --newlib absent.tar.xz
    assert_contains 'install newlib-source'
    TCRUN_NEWLIB=absent.tar.xz run 0 tcrun doctor --arch x86-32 --opt O2b
    assert_matches '^x86-32 +cannot find .*install newlib-source'
}

test_an_installed_tree_builds_and_runs_sandboxed_programs() { # heavy
    run 0 make -s -o all -C "$ROOT" BUILD="$BUILD" PREFIX="$PWD/prefix" install
    mv prefix 'moved tree'
    program hello.c 'printf("%zu\n", sizeof(void *)); return 3;'
    run 0 'moved tree/bin/tcrun' build p/hello.c -o hello --arch arm --opt O0b_sz --sandbox -v
    assert_lacks "$ROOT"
    run 3 'moved tree/bin/tcrun-sandbox' hello
    assert_equal "$(<"$STDOUT")" 4
    run 0 'moved tree/bin/tcrun' doctor --arch arm --opt O2b_sz --sandbox --json
    assert_equal "$(jq -c '[.configurations[] | .sandbox, .works], .sandboxes' "$STDOUT")" \
        $'[true,true]\n[{"arch":"arm","problem":null}]'
}

test_the_pass_rates_are_met_only_by_enough_passes() { # heavy
    ARCHS=x86-32 JOBS=1 TCRUN=$BUILD/bin/tcrun run 1 "$ROOT/tests/peers/run" pass-rates \
        "$ROOT"/suites/{torture,llvm-testsuite}/sample work
    assert_matches '^x86-32 +O0f,O2b_sz +iasm +([1-9][0-9]*) +\1 +100.0 +ok'
    assert_matches '^x86-32 +1 +1 +MISSED'
    assert_contains '6 of 7 lines are met'
}
