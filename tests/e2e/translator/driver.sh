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
    refused 'unsupported: -flto' -flto=thin f.c
    refused 'unsupported: -femulated-tls' -femulated-tls f.c
    refused "unsupported: the target 'riscv64" --target=riscv64-linux-gnu f.c
    refused 'no such file' absent.c
    refused "error: expected" -Df=1 f.c
    TCRUN_OPT=O2b refused 'must be O0b_sz or O2b_sz' f.c
    run 1 tcrun-cc -flto -shared -o f.so -lm
    assert_contains 'unsupported: -flto' "$STDERR"
}
