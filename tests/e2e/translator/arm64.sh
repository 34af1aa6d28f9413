# shellcheck shell=bash
# The AArch64 back end against llc, under qemu.
source "$HERE/translator.bash"
use_target arm64

test_integers() { compare_operations integers; }
test_floats() { compare_operations floats; }
test_casts() { compare_operations casts; }
test_vectors() { compare_operations vectors; }
test_packed() { compare_operations packed; }
test_shuffles() { compare_operations shuffles; }
test_half_fp128_and_wide_division() { LLC[0]=llc-19 && compare_operations libraries; }

# compare_program SAMPLE [FLAG...]
compare_program() {
    bitcode sample.bc "$HERE/sample/$1" "${@:2}"
    same_as_llc sample
}

test_programs() {
    compare_program control.c -O3
    compare_program globals.c -O0 -mno-outline-atomics
    compare_program far.c -O2
    compare_program frames.cpp -O2 -std=gnu++17
    use_target arm64 pic
    compare_program globals.c -O3
    compare_program exceptions.cpp -O2 -std=gnu++14
}

test_random_control_flow() {
    "${CLANG[@]}" -O1 -c -o support.o "$HERE/sample/flow_support.cpp"
    python3 "$HERE/flow.py" 1 arm64 >flow.ll
    bitcode slots.bc flow.ll
    opt-14 -passes=mem2reg -o flow.bc slots.bc
    same_as_llc flow support.o
}

test_calls_to_and_from_llc() {
    CLANG[0]=clang-22 LLC[0]=llc-22
    python3 "$HERE/signatures.py" 1 60 arm64 >signatures.c
    bitcode caller.bc signatures.c -O1 -fno-strict-aliasing
    bitcode callee.bc signatures.c -O1 -fno-strict-aliasing -DCALLEE
    compare_mixtures
}

# The first branch must pass 32 KiB and the second 1 MiB.
test_branches_go_further_than_their_instructions_reach() {
    local stores='store volatile i32 305419896, i32* %p'
    {
        printf '%s\n' "${HEADER[@]}" 'declare i32 @putchar(i32)' 'define void @f(i32 %n, i32* %p) {' \
            '%bit = and i32 %n, 4' '%odd = icmp ne i32 %bit, 0' 'br i1 %odd, label %middle, label %near' 'near:'
        seq 9000 | sed "c $stores"
        printf '%s\n' 'call i32 @putchar(i32 97)' 'br label %middle' 'middle:' '%small = icmp ult i32 %n, 9' \
            'br i1 %small, label %end, label %far' 'far:'
        seq 270000 | sed "c $stores"
        printf '%s\n' 'call i32 @putchar(i32 98)' 'br label %end' 'end:' 'call i32 @putchar(i32 46)' 'ret void }' \
            'define i32 @main() { %p = alloca i32' 'call void @f(i32 0, i32* %p)' 'call void @f(i32 4, i32* %p)' \
            'call void @f(i32 12, i32* %p)' 'call void @f(i32 16, i32* %p)' 'ret i32 0 }'
    } | llvm-as-14 -o far.bc
    object O2 far
    execute printed far.O2.o
    assert_equal "$(<printed)" a..b.ab.
}

# A lock on our side would lose the updates of llc's code, which takes none.
test_atomics_of_two_words_work_beside_those_of_llc() {
    bitcode caller.bc "$HERE/sample/pairs.c" -O1 -mno-outline-atomics
    bitcode callee.bc "$HERE/sample/pairs.c" -O1 -mno-outline-atomics -DCALLEE
    compare_mixtures
    assert_equal "$(<expected)" '40000 40000 whole, 7 1'
}

test_the_features_of_newer_processors_are_taken() {
    local flag
    write sample.c 'int next(int x) { return x + 1; }'
    for flag in -mcpu={generic,neoverse-v2,apple-m4,olympus} -march=armv9.7-a; do
        clang-22 --target=aarch64-linux-gnu "$flag" -c -emit-llvm sample.c
        object O2 sample
    done
}
