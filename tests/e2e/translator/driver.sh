# shellcheck shell=bash
# tcrun-cc and tcrun-c++.
# shellcheck disable=SC2016 # a file has a dollar in its name
export TCRUN_CLANG=clang-14

test_a_project_builds_with_its_own_rules() {
    mkdir tmp
    export TMPDIR=$PWD/tmp
    write count.c '_Thread_local int count;' 'int next(void) { return count += STEP; }'
    write 'odd $name.s' '.data' '.globl seven' 'seven: .long 7' '.section .note.GNU-stack'
    write main.cc '#include <stdio.h>' 'extern "C" { int next(); extern int seven; }' \
        'int main() { try { next(); throw next(); } catch (int n) { printf("%d", n * seven); } }'
    ln -s "$(command -v tcrun-cc)" cc
    run 0 ./cc -O2 -g -fPIC -DSTEP=3 -MD -ffunction-sections -c count.c
    assert_contains 'count.o: count.c' count.d
    run 0 readelf -SW -p .debug_info count.o
    assert_contains tcrun-sz "$STDOUT"
    assert_contains .text.next "$STDOUT"
    run 0 tcrun-cc -shared -o libcount.so count.o
    run 0 tcrun-c++ main.cc 'odd $name.s' -L. -lcount "-Wl,-rpath,$PWD"
    assert_equal "$(./a.out)" 42
    assert_equal "$(ls tmp)" ''
}

test_the_level_and_the_target_reach_the_translator() {
    write f.c 'volatile unsigned long long n = 91, d = 7;' 'int f(int a) { return a * 5; }' \
        'int main(void) { return n / d; }'
    clang-14 -O1 -c -emit-llvm f.c
    assert_equal "$(tcrun-cc -O1 -S -o - f.c)" "$(tcrun-sz -O2 -relocation-model=pic -filetype=asm f.bc)"
    assert_equal "$(TCRUN_OPT=O0b_sz tcrun-cc -O1 -S -o - f.c)" "$(tcrun-sz -relocation-model=pic -filetype=asm f.bc)"
    run 0 tcrun-cc --target=arm-linux-gnueabihf -mfpu=neon -o f f.c
    run 13 qemu-arm -L /usr/arm-linux-gnueabihf f
    assert_equal "$(tcrun-cc -E -P -x c - <<<__clang_major__)" 14
    assert_equal "$(tcrun-cc -dumpmachine)" "$(clang-14 -dumpmachine)"
}

# refused MESSAGE ARGUMENT...
refused() {
    run 1 tcrun-cc -c -o f.o "${@:2}"
    assert_contains "$1" "$STDERR"
    [[ ! -e f.o ]] || fail 'an object was left behind'
}

test_nothing_falls_back_to_llvm() {
    write f.c 'void f(void) {}'
    touch f.o
    refused "unsupported: the attribute" -pg -mfentry f.c
    refused 'unsupported: -femulated-tls' -femulated-tls f.c
    refused "unsupported: the target 'riscv64" --target=riscv64-linux-gnu f.c
    refused 'no such file' absent.c
    refused "error: expected" -Df=1 f.c
    TCRUN_OPT=O2b refused 'must be O0b_sz or O2b_sz' f.c
    run 0 tcrun-cc -g -flto -shared -o f.so f.c
    assert_contains 'warning: -flto is ignored' "$STDERR"
    run 0 readelf -p .debug_info f.so
    assert_contains tcrun-sz "$STDOUT"
}

test_odd_commands_work_as_with_clang() {
    write bad.c 'int x = ;'
    write 'go"od.c' 'int main(void) { return X; }'
    run 1 tcrun-cc -c bad.c 'go"od.c' -DX=$'3\n'
    seq -f -L/%0200g 11000 >arguments
    run 0 tcrun-cc @arguments 'go"od.o'
    run 3 ./a.out
    ln -s "$(command -v tcrun-cc)" clang
    TCRUN_CLANG='' PATH=$PWD:$PATH run 0 timeout 20 clang -dumpversion
}

# made_by PROGRAM: the back ends of step and next, by the producer of their debug information.
made_by() {
    local name
    for name in step next; do
        [[ $(llvm-dwarfdump-14 "--lookup=0x$(nm "$1" | awk "/ [tT] $name\$/ { print \$1; exit }")" "$1") == *tcrun-sz* ]] &&
            echo -n 'sz ' || echo -n 'llc '
    done
}

test_the_environment_chooses_the_functions_of_a_hybrid() {
    write a.c 'static int count = 1;' 'static _Thread_local int calls;' \
        '__attribute__((noinline)) static int step(void) { return count += ++calls; }' \
        '__attribute__((constructor)) static void start(void) { count *= 3; }' \
        'int next(void) { count += 10; calls++; return step(); }'
    write b.c 'static volatile int count = 20;' 'int next(void);' '__attribute__((naked)) void odd(void) { __asm__("ret"); }' \
        'int main(void) { odd(); next(); return next() + count; }'
    TCRUN_INCLUDE='step main' run 0 tcrun-cc -g -O1 -fPIC a.c b.c
    run 49 ./a.out
    assert_equal "$(made_by a.out)" 'sz llc '
    TCRUN_EXCLUDE='st.p odd' run 0 tcrun-cc -g -O1 a.c b.c
    run 49 ./a.out
    assert_equal "$(made_by a.out)" 'llc sz '
    TCRUN_EXCLUDE=main refused "'odd' is chosen, but the translator refuses it" b.c
    assert_contains 'the attribute naked' "$STDERR"
    TCRUN_INCLUDE='(' refused 'regular expression' a.c
    TCRUN_INCLUDE=step refused 'only be an object file' -S a.c
}
