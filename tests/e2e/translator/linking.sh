# shellcheck shell=bash
# What reaches across threads and libraries: atomics, thread-local variables, required tail calls and ifuncs.
source "$HERE/translator.bash"

threads_agree() {
    use_target "$1" pic
    bitcode library.bc "$HERE/sample/threads.c" -O1 "${@:2}"
    bitcode main.bc "$HERE/sample/threads.c" -O1 -DPROGRAM
    local back_end
    for back_end in llc "${RECIPES[@]}"; do
        object "$back_end" library
        object "$back_end" main
        run 0 "${CLANG[@]}" -shared -fuse-ld=lld -o library.so "library.$back_end.o" "$BUILD/runtime/szrt_native_$1.a"
        execute "$back_end.txt" "main.$back_end.o" -rdynamic
        assert_equal "$(<"$back_end.txt")" "$(<llc.txt)"
    done
    agree library -O2
}

test_atomics_and_thread_local_variables_on_x86_32() { threads_agree x8632; }
test_atomics_and_thread_local_variables_on_x86_64() { threads_agree x8664 -mcx16; }
test_atomics_and_thread_local_variables_on_arm() { threads_agree arm32; }
test_atomics_and_thread_local_variables_on_arm64() { threads_agree arm64 -mno-outline-atomics; }

test_required_tail_calls_and_ifuncs() {
    local choice
    for choice in x8632:pic x8664:static arm32:pic arm64:static; do
        use_target "${choice%:*}" "${choice#*:}"
        LLC[0]=llc-22
        clang-22 "${CLANG[@]:1}" -w -c -emit-llvm -fstack-protector -o sample.bc "$HERE/sample/jumps.c"
        same_as_llc sample
        agree sample -O2
    done
}

test_a_required_tail_call_may_exchange_its_copied_arguments() {
    use_target x8664
    module swap '@format = constant [6 x i8] c"%d %d\00"' 'declare i32 @printf(i8*, ...)' '%T = type [9 x i32]' \
        'define void @swap(%T* byval(%T) %a, %T* byval(%T) %b, i32 %n) { %z = icmp eq i32 %n, 0' \
        'br i1 %z, label %end, label %on' 'on: %m = sub i32 %n, 1' \
        'musttail call void @swap(%T* byval(%T) %b, %T* byval(%T) %a, i32 %m) ret void' \
        'end: %x = load %T, %T* %a %y = load %T, %T* %b %p = extractvalue %T %x, 8 %q = extractvalue %T %y, 0' \
        'call i32 (i8*, ...) @printf(i8* bitcast ([6 x i8]* @format to i8*), i32 %p, i32 %q) ret void }'
    write main.c 'typedef struct { int v[9]; } T;' 'void swap(T, T, int);' \
        'int main(void) { swap((T){{1, [8] = 2}}, (T){{3, [8] = 4}}, 1000001); }'
    "${CLANG[@]}" -c main.c
    local recipe
    for recipe in "${RECIPES[@]}"; do
        object "$recipe" swap
        execute printed "swap.$recipe.o" main.o
        assert_equal "$(<printed)" '4 1'
    done
}

test_a_required_tail_call_that_would_stay_a_call_is_refused() {
    module forward 'declare void @g(i32, ...)' \
        'define void @f(i32 %a, ...) { musttail call void (i32, ...) @g(i32 %a, ...) ret void }'
    run 1 tcrun-sz -o forward.o forward.bc
    assert_contains 'a musttail call with these arguments'
}
