# shellcheck shell=bash
# Whole programs through both recipes, unoptimised and optimised, against llc.
source "$HERE/translator.bash"

compare_sample() {
    local level
    for level in -O0 -O3; do
        bitcode sample.bc "$HERE/sample/$1" "$level" "${@:2}"
        same_as_llc sample
    done
}

test_control_flow_and_register_pressure() { compare_sample control.c; }
test_globals_threads_and_atomics() { compare_sample globals.c; }
test_exceptions() { compare_sample exceptions.cpp -std=gnu++14; }
test_debug_information_is_skipped() { compare_sample globals.c -g; }

test_several_indirect_jumps() {
    bitcode sample.bc "$HERE/sample/indirect.ll"
    same_as_llc sample
    assert_equal "$(xargs <O2.txt)" '1 5 3 2 5 4'
}

# caller.bc and callee.bc work together in every mixture of back ends.
compare_mixtures() {
    local back_end
    for back_end in llc "${RECIPES[@]}"; do
        object "$back_end" caller
        object "$back_end" callee
    done
    execute expected caller.llc.o callee.llc.o
    for back_end in "${RECIPES[@]}"; do
        execute calling "caller.$back_end.o" callee.llc.o
        assert_equal "$(<calling)" "$(<expected)"
        execute called caller.llc.o "callee.$back_end.o"
        assert_equal "$(<called)" "$(<expected)"
    done
}

test_calls_to_and_from_llc() {
    local level
    for level in -O0 -O2; do
        bitcode caller.bc "$HERE/sample/calls.c" "$level"
        bitcode callee.bc "$HERE/sample/calls.c" "$level" -DCALLEE
        compare_mixtures
    done
}

test_fastcc_and_aggregate_results() {
    bitcode caller.bc "$HERE/sample/fast_caller.ll"
    bitcode callee.bc "$HERE/sample/fast_callee.ll"
    compare_mixtures
}

test_the_dead_side_of_a_constant_branch_is_not_linked() {
    module dead 'declare void @missing()' 'declare i32 @putchar(i32)' 'define i32 @main() {' \
        'br i1 false, label %dead, label %next' 'dead:' 'call void @missing()' 'br label %end' \
        'next:' 'switch i8 -2, label %dead [i8 1, label %dead i8 -2, label %end]' \
        'end:' '%letter = phi i32 [78, %dead], [89, %next]' 'call i32 @putchar(i32 %letter)' 'ret i32 0' '}'
    local recipe
    for recipe in "${RECIPES[@]}"; do
        object "$recipe" dead
        execute printed "dead.$recipe.o"
        assert_equal "$(<printed)" Y
    done
}

test_a_type_may_come_before_its_members() {
    module early '%whole = type { i16, %part* }' '%part = type { i8, [2 x %whole] }' \
        '@first = global %whole zeroinitializer' 'declare i32 @putchar(i32)' 'define i32 @main() {' \
        'call i32 @putchar(i32 ptrtoint (%part* getelementptr (%part, %part* null, i32 4) to i32))' 'ret i32 0' '}'
    same_as_llc early
    assert_equal "$(<O2.txt)" P
}

# NaN to uint64 is left out: llc's own answer depends on the code around it.
test_conversions_out_of_range_give_what_llc_gives() {
    write convert.c '#include <math.h>' '#include <stdio.h>' \
        'volatile double values[] = {NAN, INFINITY, -INFINITY, -1, 0x1p31, 0x1p32, 0x1p63, 0x1p64};' \
        '#define WIDE(x) (long long)(x), i ? (unsigned long long)(x) : 0' \
        '#define SHOW(T) printf("%x %x %llx %llx\n", (int)(T)values[i], (unsigned)(T)values[i], WIDE((T)values[i]))' \
        'int main(void) { for (int i = 0; i < 8; i++) SHOW(float), SHOW(double), SHOW(long double); }'
    bitcode convert.bc convert.c -O0
    same_as_llc convert
    assert_equal "$(head -n 1 O2.txt | cut -d ' ' -f 2)" 80000000
}

# Seeded, so each run checks the same programs. Some other seeds give programs that never end.
test_random_programs() {
    local seed
    for seed in 3 4 7 8 10 11; do
        csmith --seed "$seed" --max-funcs 6 -o random.c
        bitcode random.bc random.c "-O$((seed % 3))" -I/usr/include/csmith
        same_as_llc random
    done
}

test_random_control_flow() {
    "${CLANG[@]}" -O1 -c -o support.o "$HERE/sample/flow_support.cpp"
    local seed
    for seed in {1..8}; do
        python3 "$HERE/flow.py" "$seed" >flow.ll
        bitcode slots.bc flow.ll
        opt-14 -passes=mem2reg -o flow.bc slots.bc
        same_as_llc flow support.o
    done
}

# prints EXPECTED LEVEL LINE...: a C program prints that through llc and through both recipes.
prints() {
    write small.c '#include <stdio.h>' '#define APART __attribute__((noinline))' "${@:3}"
    bitcode small.bc small.c "$2"
    same_as_llc small
    assert_equal "$(<O2.txt)" "$1"
}

test_a_truth_value_from_a_phi_extends_to_one() {
    prints '1 1' -O0 'int narrow(int a, int b) { return (signed char)(a && b); }' 'int pass(short s) { return s; }' \
        'int main(int count, char **words) { printf("%d %d", narrow(count, count), pass(count && words)); }'
}

test_a_constant_division_on_an_edge_not_taken_does_not_trap() {
    prints 7 -O2 'extern int absent __attribute__((weak));' \
        'APART int choose(int which) { return which ? 100 / (int)&absent : 7; }' \
        'int main(int count) { printf("%d", choose(count - 1)); }'
}

test_constant_expressions_that_share_operands_stay_small() {
    prints 0 -O1 '#define MIX x ^= x >> 7; x += x << 3;' 'int global;' \
        'int main(void) { unsigned x = (unsigned)&global; MIX MIX MIX MIX MIX MIX MIX MIX printf("%d", x == 0); }'
    (($(stat -c %s small.O2.o) < 4000)) || fail "each use of an operand was built again"
}

test_blank_assembly_passes_a_value_through_a_named_register() {
    prints 5 -O0 'int main(void) { register int in asm("eax") = 5; int out; asm("" : "=a"(out) : "r"(in));' \
        'printf("%d", out); }'
}

test_o2_keeps_a_loop_in_registers_and_om1_does_not() {
    write sum.c 'int sum(const int *items, int count) {' 'int total = 0;' \
        'for (int i = 0; i < count; i++) total = total * 31 ^ items[i + 1];' 'return total; }'
    bitcode sum.bc sum.c -O1
    local recipe
    for recipe in "${RECIPES[@]}"; do
        object "$recipe" sum
        llvm-objdump-14 -d --no-show-raw-insn "sum.$recipe.o" >"$recipe.s"
    done
    assert_matches 'mov.*, [0-9]*\(%esp\)' Om1.s
    ! grep -E 'mov.*, [0-9]*\(%esp\)' O2.s || fail "O2 stores to the stack"
    # The address and the load are folded, and the comparison feeds the branch.
    assert_matches 'xorl.*\(%e..,%e..,4\)' O2.s
    assert_lacks set O2.s
}
