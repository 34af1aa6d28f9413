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
    refused_c "unsupported: inline assembly with instructions ('rdtsc'), in function 'f'" 'void f(void) { asm("rdtsc"); }'
    refused_c "unsupported: module-level inline assembly" 'asm(".globl x");'
    refused_c "callbr (asm goto), in function 'f'" 'void f(void) { asm goto("" :::: out); out:; }'
    refused_c "the intrinsic llvm.x86.sse2.pause, in function 'f'" 'void f(void) { __builtin_ia32_pause(); }'
    refused_c "address space 256, in function 'f'" 'int f(int __seg_gs *p) { return *p; }'
    refused_c "the attribute sspreq, in function 'f'" 'void f(void) {}' -fstack-protector-all
    refused_c "calling convention 70, in function 'f'" '__attribute__((thiscall)) void f(int a) {}'
    refused_c "the ifunc 'f'" 'void *r(void) { return 0; } void f(void) __attribute__((ifunc("r")));'
    refused_c "a local variable of more than" 'void f(void) { char huge[2000000000]; }'
    refused_c "reads the stack or frame pointer" 'void f(void) { register int p asm("esp"); asm("" : "=r"(p)); }'
    refused_c "attributes on the variable 'x'" $'#pragma clang section data="mine"\nint x = 1;'
    refused_c "the attribute implicit-section-name" $'#pragma clang section text="mine"\nvoid f(void) {}'
    refused_c "a module built with -mregparm=2" 'void f(void) {}' -mregparm=2 -g
    refused_c "a module built with -mstack-alignment=4" 'void f(void) {}' -mstack-alignment=4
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
