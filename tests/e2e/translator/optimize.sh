# shellcheck shell=bash
# What makes O2's code fast: that each transformation happens, and that sample/optimized.c still computes the same.
source "$HERE/translator.bash"

# listing TARGET [FLAG...]: O2's code for the sample, into sample.s.
listing() {
    use_target "$1"
    bitcode sample.bc "$HERE/sample/optimized.c" -O2 "${@:2}"
    run 0 "${TRANSLATOR[@]}" -O2 -filetype=asm -o sample.s sample.bc
}

# loop_of FUNCTION: leaves in sample.s only the last loop of that function.
loop_of() {
    code_of "$1"
    local top
    top=$(sed -n "/^$1:/,/^[a-z_]*:/p" sample.s | awk '/:$/ { seen[$1] } /^\tj/ && ($2 ":") in seen { top = $2 } END { print top }')
    [[ $top ]] || fail "$1 has no loop"
    { echo "$1:" && sed -n "/^$top:/,/^\tj[a-z]* $top\$/p" sample.s; } >loop.s
    mv loop.s sample.s
}

test_each_transformation_happens() {
    local target
    for target in x8632 x8664; do
        listing "$target"
        count neighbours 'imul' 1
        count backwards 'neg' 1
        count backwards 'sub' 0
        count odd_and_even 'or' 0
        count may_carry 'or' 1
        count digits 'idiv' 1
        count both 'set' 0
        count either 'set' 0
        count root 'sqrtsd' 1
        count root 'call sqrt' 1
        count subtractions 'xor' 0
        count nested_total 'movss %xmm\d, \d*\(%rsp\)' 0
        count from_wide 'call' 0
        count to_word 'call' 0
        count lesser 'minsd' 1
        count or_zero 'j|ucomi' 0
        count count_down 'test|cmp' 0
        count aligned 'mulps \(' 1
        count shift_all 'pslld %xmm' 1
        count divide_all 'pmulhw' 1
        count multiply_all 'pmuludq' 3
        count row_sum 'imul' 1
        loop_of row_sum
        count row_sum 'imul' 0
        listing "$target"
        loop_of shifted_sum
        count shifted_sum 'add|inc|lea' 1
    done
}

test_vectors_stay_in_their_registers() {
    local target function
    for target in x8632 x8664; do
        listing "$target"
        count average 'pavgb' 1
        count mix 'pmullw' 4
        count scale 'pmulhw' 1
        count scale 'pmullw|pmuludq' 0
        count brighter 'pmaxub' 1
        for function in rotate_all shift_each compare_all to_floats; do
            count "$function" 'mov[dq] %xmm' 0
        done
    done
}

test_narrowing_does_not_multiply_shared_work() {
    local i squares=()
    for i in {1..8}; do squares+=("%v$i = mul <8 x i32> %v$((i - 1)), %v$((i - 1))"); done
    use_target x8664
    module sample 'define <8 x i16> @squares(<8 x i16> %a) {' '%v0 = zext <8 x i16> %a to <8 x i32>' "${squares[@]}" \
        '%r = trunc <8 x i32> %v8 to <8 x i16>' 'ret <8 x i16> %r }'
    run 0 "${TRANSLATOR[@]}" -Om1 -filetype=asm -o sample.s sample.bc
    (($(grep -c pmul sample.s) <= 32)) || fail "$(grep -c pmul sample.s) multiplications for eight squares"
}

test_short_library_calls_and_long_doubles_stay_inline() {
    local target
    for target in x8632 x8664; do
        listing "$target"
        count same_7 'call' 0
        count order_7 'call' 0
        count fifth_power 'call' 0
        count fifth_power 'mulsd' 3
        count extended 'fstp' 1
    done
}

test_each_round_takes_few_jumps() {
    local target
    for target in x8632 x8664; do
        listing "$target"
        count threaded 'jmp \*' 4
        code_of switched
        grep -A2 -P '^\t(\{disp32\} )?ja ' switched.s | grep -q 'jmp \*' || fail "the range check does not fall into the table"
        code_of overlaps
        [[ $(grep -m1 -P '^\t(jmp|cmpl .0)' overlaps.s) == *jmp* ]] || fail "the loop starts with its header"
    done
}

test_x86_32_spares_registers_and_bytes() {
    listing x8632
    count pushes 'pushl .300' 1
    count substitute 'mov.*, \d*\(%esp\)' 0
    count copy_point 'movsd' 6
    count carried 'inc' 0
    loop_of dot
    count dot 'lea|movl' 0
}

test_library_calls_stay_without_builtins() {
    listing x8664 -fno-builtin
    count root 'sqrtsd' 0
    count root 'call sqrt' 1
    count order_7 '.*(call|jmp) memcmp' 1
}

test_the_results_are_right() {
    local choice line
    for choice in 'x8632 static' 'x8632 pic' 'x8664 static' 'arm32 static'; do
        # shellcheck disable=SC2086 # a target and a model
        use_target $choice
        bitcode sample.bc "$HERE/sample/optimized.c" -O2
        same_as_llc sample -lm
        for line in 'addresses 914 434 50 -9' 'integers 0 -4 -7 15 100000000' 'order 25 10 ' 'copy 1 3' \
            'loops 73 15' 'signs 4 -1' 'steps -4' 'extended 1.75 -7.59375' 'comparisons 0 0 1' \
            'interpreters 54 63 -69 01' 'conversions 0x1.000002p+63 0x1p+63 4000000000' \
            'root nan 1' \
            'root 3.5 0' 'root nan 0' 'choice 12 0 3' 'choice 21 -0 3' 'choice 43 6.25 0' 'choice 34 nan 0' \
            'vectors 16 -16 -4681 4681 -1 600000009 25'; do
            assert_contains "$line" O2.txt
        done
    done
}
