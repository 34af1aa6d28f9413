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
test_atomics_and_thread_local_variables_on_x86_64() { threads_agree x8664; }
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

test_a_required_tail_call_that_would_stay_a_call_is_refused() {
    module forward 'declare void @g(i32, ...)' \
        'define void @f(i32 %a, ...) { musttail call void (i32, ...) @g(i32 %a, ...) ret void }'
    run 1 tcrun-sz -o forward.o forward.bc
    assert_contains 'a musttail call with these arguments'
}
