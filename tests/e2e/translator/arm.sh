# shellcheck shell=bash
# The ARM back end against llc, under qemu. Debian's ARM libraries are Thumb code, so every program here interworks.
source "$HERE/translator.bash"
use_target arm32

with_neon_and_divide() {
    CLANG+=(-mfpu=neon) LLC+=('-mattr=+neon,+hwdiv-arm') TRANSLATOR+=('-mattr=neon,hwdiv-arm')
}

test_integers() { compare_operations integers; }
test_floats() { compare_operations floats; }
test_casts_with_neon() { with_neon_and_divide && compare_operations casts; }
test_packed_with_neon() { with_neon_and_divide && compare_operations packed; }
test_narrowed_with_neon() { with_neon_and_divide && compare_operations narrowed; }
test_shuffles_with_neon() { with_neon_and_divide && compare_operations shuffles; }
test_shuffles_without_neon() { compare_operations shuffles; }

# llc 14 cannot select some unsigned comparisons of vectors with zero.
test_vectors_with_neon() {
    with_neon_and_divide
    LLC[0]=llc-19
    compare_operations vectors
}

test_any_operand_may_be_undefined_with_neon() {
    with_neon_and_divide
    python3 "$HERE/undefined.py" >undefined.ll
    bitcode undefined.bc undefined.ll
    object O2 undefined
    execute printed undefined.O2.o
    assert_equal "$(<printed)" '0 failed'
}

# compare_program SAMPLE [FLAG...]
compare_program() {
    bitcode sample.bc "$HERE/sample/$1" "${@:2}"
    same_as_llc sample
}

test_static_programs() {
    compare_program control.c -O3
    compare_program globals.c -O0
    compare_program far.c -O2
}

test_position_independent_programs() {
    use_target arm32 pic
    with_neon_and_divide
    compare_program control.c -O0
    compare_program globals.c -O3
    compare_program far.c -O2
    compare_program exceptions.cpp -O2 -std=gnu++14
}

test_backtraces_and_exceptions_pass_through_every_kind_of_frame() {
    compare_program frames.cpp -O2 -std=gnu++17
    assert_matches '^[1-9][0-9] 6 9 15 3.5 5.5$' O2.txt
}

test_random_control_flow() {
    "${CLANG[@]}" -O1 -c -o support.o "$HERE/sample/flow_support.cpp"
    local seed
    for seed in 1 2; do
        ((seed == 1)) || with_neon_and_divide
        python3 "$HERE/flow.py" "$seed" arm32 >flow.ll
        bitcode slots.bc flow.ll
        opt-14 -passes=mem2reg -o flow.bc slots.bc
        same_as_llc flow support.o
    done
}

# compare_signatures SEED COUNT
compare_signatures() {
    python3 "$HERE/signatures.py" "$@" >signatures.c
    bitcode caller.bc signatures.c -O1 -fno-strict-aliasing
    bitcode callee.bc signatures.c -O1 -fno-strict-aliasing -DCALLEE
    compare_mixtures
}

test_calls_to_and_from_llc() { compare_signatures 1 50; }
test_calls_to_and_from_llc_with_neon() { with_neon_and_divide && compare_signatures 2 50; }

test_a_small_byval_argument_that_llc_would_cut_short_is_refused() {
    module odd 'define void @f([7 x i8]* byval([7 x i8]) align 4 %bytes) { ret void }'
    run 1 "${TRANSLATOR[@]}" -o odd.o odd.bc
    assert_contains 'a byval argument of 7 bytes in registers'
}

test_floats_that_only_x86_has_are_refused() {
    local type
    for type in x86_fp80 fp128 '<2 x x86_fp80>'; do
        module wide "define void @f($type* %p) {" "%v = load $type, $type* %p" "%w = fadd $type %v, %v" \
            "store $type %w, $type* %p" 'ret void }'
        run 1 "${TRANSLATOR[@]}" -o wide.o wide.bc
        assert_contains ' on this target' "$STDERR"
    done
}

# disassemble [FLAG...] <<<C
disassemble() {
    cat >small.c
    bitcode small.bc small.c -O2
    run 0 "${TRANSLATOR[@]}" -O2 "$@" -o small.o small.bc
    llvm-objdump-14 -dr --no-show-raw-insn small.o >small.s
}

# qemu allows what a real processor would trap on, so only the code can show this.
test_an_unaligned_float_goes_through_core_registers() {
    disassemble <<<'struct __attribute__((packed)) Odd { char c; float f; double d; };
        void scale(struct Odd *odd) { odd->d *= odd->f, odd->f += 1; }'
    assert_contains vmul.f64 small.s
    assert_lacks vldr small.s
    assert_lacks vstr small.s
}

test_division_and_vectors_follow_the_attributes() {
    local source='typedef int V __attribute__((vector_size(16))); int f(V *v, int a, int b) { v[0] += v[1]; return a / b; }'
    disassemble <<<"$source"
    assert_contains __divsi3 small.s
    assert_lacks vadd small.s
    disassemble -mattr=neon,hwdiv-arm <<<"$source"
    assert_matches 'vadd.i32\s+q' small.s
    assert_contains sdiv small.s
}

test_other_conventions_for_floats_and_vectors_are_refused() {
    write vector.c 'typedef int V __attribute__((vector_size(16))); V same(V v) { return v; }'
    bitcode neon.bc vector.c -mfpu=neon
    run 1 "${TRANSLATOR[@]}" -o neon.o neon.bc
    assert_contains -mattr=neon "$STDERR"
    bitcode soft.bc vector.c -mfloat-abi=softfp
    run 1 "${TRANSLATOR[@]}" -o soft.o soft.bc
    assert_contains linux-gnueabi "$STDERR"
}
