# shellcheck shell=bash
# tcrun-sz's command line, and what it refuses.
source "$HERE/translator.bash"

# refused MESSAGE ARGUMENT...: exit 1, that message, and no file left behind.
refused() {
    echo "expecting: $1"
    run 1 tcrun-sz -o out.o "${@:2}"
    assert_contains "$1" "$STDERR"
    ! compgen -G 'out.o*' || fail "a refusal left a file"
}

refused_c() {
    write refused.c "$2"
    bitcode refused.bc refused.c "${@:3}"
    refused "$1" -O2 refused.bc
}

test_what_it_cannot_translate_is_refused_by_name() {
    refused_c "the intrinsic llvm.x86.rdpmc, in function 'f'" 'void f(void) { __builtin_ia32_rdpmc(0); }'
    refused_c "address space 256, in function 'f'" 'int f(int __seg_gs *p) { return *p; }'
    refused_c "calling convention 70, in function 'f'" '__attribute__((thiscall)) void f(int a) {}'
    refused_c "a local variable of more than" 'void f(void) { char huge[2000000000]; }'
    refused_c "reads the stack or frame pointer" 'void f(void) { register int p asm("esp"); asm("" : "=r"(p)); }'
    refused_c "the attribute data-section=mine, in variable 'x'" $'#pragma clang section data="mine"\nint x = 1;'
    refused_c "the attribute implicit-section-name" $'#pragma clang section text="mine"\nvoid f(void) {}'
    refused_c "NumRegisterParameters=2 (-mregparm)" 'void f(void) {}' -mregparm=2 -g
    refused_c "override-stack-alignment=4 (-mstack-alignment)" 'void f(void) {}' -mstack-alignment=4
    refused_c "passing a <3 x double>" 'typedef double V __attribute__((ext_vector_type(3))); void f(V v) {}'
    local flag
    for flag in -mavx -mno-sse2; do
        refused_c "with AVX or without SSE2" 'typedef int V __attribute__((vector_size(32))); void f(V v) {}' "$flag"
    done
    module mask 'define { i8, <4 x i1> } @f() { ret { i8, <4 x i1> } zeroinitializer }'
    refused 'passing a <4 x i1>' mask.bc
    module product '@x = external global i32' '@y = global i32 mul (i32 ptrtoint (i32* @x to i32), i32 3)'
    refused "a constant 'mul' that the linker cannot compute, in variable 'y'" product.bc
}

test_hardening_is_refused_rather_than_left_out() {
    local choice
    for choice in -mretpoline:+retpoline -fxray-instrument:xray-instruction-threshold \
        -mstack-protector-guard=global:stack-protector-guard -fsanitize=kcfi:kcfi -fzero-call-used-regs=all:zero-call-used-regs; do
        use_target x8664
        CLANG[0]=clang-19
        refused_c "${choice#*:}" 'void f(void) {}' "${choice%:*}"
    done
    module hardened 'define void @f() speculative_load_hardening { ret void }'
    refused 'the attribute speculative_load_hardening' hardened.bc
}

test_floats_are_not_passed_without_their_registers() {
    local choice
    for choice in x8632:-mno-x87 x8664:-mno-sse arm32:-mfpu=none; do
        use_target "${choice%:*}"
        refused_c 'passing a double in code built without' 'void f(double a) {}' "${choice#*:}"
        write plain.c 'int f(int a) { return a; }'
        bitcode plain.bc plain.c "${choice#*:}"
        object O2 plain
    done
}

test_bitcode_for_another_target_is_refused() {
    write other.c 'int x;'
    clang-14 --target=x86_64-linux-gnu -c -emit-llvm other.c
    refused "bitcode for 'x86_64-unknown-linux-gnu' on the target x8632" -target=x8632 other.bc
    clang-14 --target=riscv64-linux-gnu -c -emit-llvm other.c
    refused "the triple 'riscv64-unknown-linux-gnu'; the targets are x8632, x8664" other.bc
}

test_bad_files_and_options_are_named() {
    module good 'define void @f() { ret void }'
    refused 'cannot read missing.bc' missing.bc
    refused 'this is not a bitcode file' good.ll
    head -c 600 good.bc >short.bc
    refused 'invalid bitcode: the file ends too early' short.bc
    refused "unknown option '-O3'" -O3 good.bc
    refused '-target=mips' -target=mips good.bc
    refused '-filetype=exe; it is obj, asm or iasm' -filetype=exe good.bc
    refused '-mattr=avx' -mattr=avx good.bc
    refused 'two inputs' good.bc good.bc
    refused '-target takes a value' good.bc -target
    run 1 tcrun-sz -o nowhere/out.o good.bc
    assert_contains 'cannot write nowhere/out.o'
}

test_options_have_subzeros_spellings_and_output_is_repeatable() {
    bitcode control.bc "$HERE/sample/control.c" -O2
    run 0 tcrun-sz -target=x8632 -O2 -filetype=obj -o first.o control.bc
    run 0 tcrun-sz control.bc --target x86-32 --O2 --mattr=sse2 -relocation-model=static -o=second.o
    tcrun-sz -O2 <control.bc >third.o
    cmp first.o second.o
    cmp first.o third.o
    run 0 tcrun-sz -o default.o control.bc
    run 0 tcrun-sz -O-1 -o quick.o control.bc
    cmp default.o quick.o
    ! cmp -s default.o first.o || fail "both recipes gave the same object"
    run 0 tcrun-sz -help
    assert_contains 'Example:'
}

test_objects_suit_the_gnu_linker_and_need_no_executable_stack() {
    bitcode globals.bc "$HERE/sample/globals.c" -O2
    object O2 globals
    execute with_lld globals.O2.o
    run 0 "${CLANG[@]}" -no-pie -fuse-ld=/usr/bin/ld.bfd -Wl,--fatal-warnings -o gnu globals.O2.o \
        "$BUILD/runtime/szrt_native_x8632.o"
    assert_equal "$(./gnu)" "$(<with_lld)"
    run 0 llvm-readelf-14 -l gnu
    assert_matches 'GNU_STACK.* RW  '
}

test_the_output_and_the_first_error_are_the_same_for_any_number_of_threads() {
    bitcode many.bc "$ROOT/suites/crosstest/sample/bits.c" -O1
    local threads type
    for type in obj asm; do
        run 0 tcrun-sz -O2 "-filetype=$type" -verbose=all -log=alone.log -o alone many.bc
        for threads in 1 2 7; do
            run 0 tcrun-sz -O2 "-filetype=$type" -verbose=all -log=shared.log "-threads=$threads" -o shared many.bc
            cmp alone shared
            cmp alone.log shared.log
        done
    done
    seq 200 | sed 's/.*/void f&(void) { if (& >= 150) __builtin_ia32_rdpmc(0); }/' >late.c
    bitcode late.bc late.c
    refused "in function 'f150'" -threads=8 late.bc
    refused '-threads=many is not a number from 0 to 256' -threads=many late.bc
}

# clang's names for the same declarations inside the namespace are the right answers.
test_a_prefix_is_a_namespace_in_cxx() {
    write names.inc <<'END'
struct S_A0_ { int get(S_A0_ &, const S_A0_ *) const; S_A0_(S_A0_ *); };
int S_A0_::get(S_A0_ &, const S_A0_ *) const { return 0; }
S_A0_::S_A0_(S_A0_ *) {}
bool operator<(const Outer &, const Outer &) { return 0; }
static int local(int (*)[10], int (*)[10]) { return 0; }
auto *keep = local;
template <class T, int n, Colour c> T pick(T *, T *, Outer **) { return {}; }
template Outer pick<Outer, 12, RED>(Outer *, Outer *, Outer **);
void vectors(Lanes, Lanes *, Lanes) {}
namespace inner { int value; void twice(Outer *, Outer *) {} }
END
    local type types='' common=('struct Outer {}; enum Colour { BLUE, RED = 11 };'
        'typedef int Lanes __attribute__((vector_size(16)));' 'extern "C" int puts(const char *);')
    for type in T{1..40}; do common+=("struct $type;") types+="$type *, $type *, "; done
    echo "void long_list($types int) { puts(\"\"); }" >>names.inc
    write plain.cpp "${common[@]}" '#include "names.inc"'
    write nested.cpp "${common[@]}" 'namespace Sub {' '#include "names.inc"' '}'
    bitcode plain.bc plain.cpp
    bitcode nested.bc nested.cpp
    run 0 tcrun-sz -prefix=Sub -o plain.o plain.bc
    run 0 tcrun-sz -o nested.o nested.bc
    assert_equal "$(llvm-nm-14 -j plain.o | grep -v 'str$\|keep')" "$(llvm-nm-14 -j nested.o | grep -v 'str$\|keep')"
    refused '-prefix=1x is not a C identifier' -prefix=1x plain.bc
}

test_externalize_and_translate_only_change_what_is_defined() {
    write parts.c 'static int count; int puts(const char *);' 'static int step(void) { return ++count; }' \
        'int run(void) { return step() + puts(0); }'
    bitcode parts.bc parts.c
    symbols() {
        tcrun-sz "$@" -o parts.o parts.bc
        llvm-nm-14 -P parts.o | cut -d ' ' -f 1,2 | paste -sd ,
    }
    assert_equal "$(symbols -externalize=0 -sandbox=0)" 'count b,puts U,run T,step t'
    assert_equal "$(symbols -externalize --prefix=P_)" 'P_count B,P_run T,P_step T,puts U'
    assert_equal "$(symbols -externalize -translate-only=run)" 'count B,puts U,run T,step U'
    echo 'int go(void) __attribute__((alias("run"))); int pace(void) __attribute__((alias("step")));' >>parts.c
    bitcode parts.bc parts.c
    assert_equal "$(symbols -externalize -translate-only=run | tr , '\n' | grep ' T')" $'go T\nrun T'
    refused '-translate-only=walk; the module defines no such function' -translate-only=walk parts.bc
    refused 'unsupported: -exit-success' -exit-success parts.bc
}

test_the_log_shows_passes_counts_and_times() {
    module two 'define i32 @f(i32 %a) { %b = mul i32 %a, %a ret i32 %b }' 'define void @g() { ret void }'
    run 0 tcrun-sz -O2 -verbose=source,regalloc -verbose-focus=f -szstats -timing -o two.o two.bc
    assert_contains '%2 = i32 mul %1 %1' "$STDERR"
    assert_equal "$(grep '^===' "$STDERR")" $'=== f: as read\n=== f: allocated'
    assert_matches 'IMUL.*:r[0-9]'
    assert_matches '^ +3 source instructions$'
    assert_matches '^ +[0-9.]+ ms +[0-9.]+%  allocate$'
    refused "did you mean 'regalloc'" -verbose=regaloc two.bc
    refused 'cannot write /dev/full' -verbose=all -log=/dev/full two.bc
}
