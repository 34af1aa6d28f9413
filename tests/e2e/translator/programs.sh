# shellcheck shell=bash
# Whole programs through both recipes, unoptimised and optimised, against llc.
source "$HERE/translator.bash"

# Each mode and relocation model gets one optimisation level, which keeps the cost down.
compare_sample() {
    local choice
    for choice in 'x8632 static -O0' 'x8632 pic -O3' 'x8664 static -O3' 'x8664 pic -O0'; do
        echo "$choice"
        # shellcheck disable=SC2086 # a target and a model
        use_target ${choice% *}
        bitcode sample.bc "$HERE/sample/$1" "${choice##* }" "${@:2}"
        same_as_llc sample
    done
}

test_control_flow_and_register_pressure() { compare_sample control.c; }
test_globals_threads_and_atomics() { compare_sample globals.c; }
test_exceptions() { compare_sample exceptions.cpp -std=gnu++14; }
test_mixed_widths_and_large_offsets() { compare_sample widths.c; }

test_debug_information_is_skipped() {
    bitcode sample.bc "$HERE/sample/globals.c" -O2 -g
    same_as_llc sample
}

test_atomic_floats_and_128_bits() {
    use_target x8664
    LLC[0]=llc-19 # 14 calls functions that no library has
    bitcode sample.bc "$HERE/sample/atomics.ll"
    same_as_llc sample -latomic
    assert_equal "$(<O2.txt)" '1.5 3.5 7.5 3 5 1 300 -9'
}

test_wide_integers_convert_to_and_from_every_float() {
    local target recipe
    for target in x8632 x8664; do
        use_target "$target"
        bitcode wide.bc "$HERE/sample/wide_floats.c" -O0
        for recipe in "${RECIPES[@]}"; do
            object "$recipe" wide
            execute printed "wide.$recipe.o"
            assert_equal "$(<printed)" $((8 * (101 + 72 + 61 + 12)))
        done
    done
}

# llc gets some of these wrong.
test_values_saved_before_setjmp_survive_later_rounds_of_a_loop() {
    local target recipe
    for target in x8632 x8664 arm32; do
        use_target "$target"
        # LLVM's other passes would themselves make the saved values again.
        bitcode plain.bc "$HERE/sample/resume.c" -O1 -Xclang -disable-llvm-passes
        opt-14 -passes=sroa -o resume.bc plain.bc
        for recipe in "${RECIPES[@]}"; do
            object "$recipe" resume
            execute printed "resume.$recipe.o"
            assert_equal "$(<printed)" '11 1 90 10 100'
        done
    done
}

test_canonical_floats() {
    write quiet.c 'int printf(const char *, ...); volatile union { float f; unsigned u; } x[] = {{-0.f}, {1.5f}, {.u = 0x7f800001}};' \
        'int main(void) { for (int i = 0; i < 3; i++) x[i].f = __builtin_canonicalizef(x[i].f), printf("%x ", x[i].u); }'
    local target
    for target in x8632 x8664 arm32; do
        use_target "$target"
        bitcode quiet.bc quiet.c -O1
        object O2 quiet
        execute printed quiet.O2.o
        assert_equal "$(xargs <printed)" '80000000 3fc00000 7fc00001'
    done
}

test_several_indirect_jumps() {
    bitcode sample.bc "$HERE/sample/indirect.ll"
    same_as_llc sample
    assert_equal "$(xargs <O2.txt)" '1 5 3 2 5 4'
}

compare_calls() {
    bitcode caller.bc "$HERE/sample/calls.c" "$1"
    bitcode callee.bc "$HERE/sample/calls.c" "$1" -DCALLEE
    compare_mixtures
}

test_calls_to_and_from_llc() {
    compare_calls -O0
    use_target x8632 pic
    compare_calls -O2
}

# compare_calls_with_gcc GCC_FLAG...
compare_calls_with_gcc() {
    # Without AVX, the two compilers return 256-bit vectors in different places.
    local side
    for side in caller:-UCALLEE callee:-DCALLEE; do
        gcc -w -Wno-psabi -O1 -fPIC -c -DNARROW_VECTORS "$@" "${side#*:}" -o "${side%:*}.gcc.o" "$HERE/sample/calls.c"
        bitcode "${side%:*}.bc" "$HERE/sample/calls.c" -O0 -DNARROW_VECTORS "${side#*:}"
        object O2 "${side%:*}"
    done
    execute expected caller.gcc.o callee.gcc.o
    execute calling caller.O2.o callee.gcc.o
    execute called caller.gcc.o callee.O2.o
    assert_equal "$(cat calling called)" "$(cat expected expected)"
}

test_calls_to_and_from_gcc_on_x86_32() {
    use_target x8632 pic
    compare_calls_with_gcc -m32 -msse2 -mfpmath=sse -isystem /usr/i686-linux-gnu/include
}

test_calls_to_and_from_llc_and_gcc_on_x86_64() {
    use_target x8664 pic
    compare_calls -O2
    compare_calls_with_gcc
}

compare_random_signatures() {
    use_target "$1"
    python3 "$HERE/signatures.py" 3 60 "$1" >signatures.c
    bitcode caller.bc signatures.c -O1 -fno-strict-aliasing
    bitcode callee.bc signatures.c -O1 -fno-strict-aliasing -DCALLEE
    compare_mixtures
}

test_random_signatures_on_x86_32() { compare_random_signatures x8632; }
test_random_signatures_on_x86_64() { compare_random_signatures x8664; }

test_calls_to_and_from_llc_19() {
    local target
    for target in x8632 x8664; do
        use_target "$target"
        CLANG[0]=clang-19 LLC[0]=llc-19
        bitcode caller.bc "$HERE/sample/newer_calls.c" -O1
        bitcode callee.bc "$HERE/sample/newer_calls.c" -O1 -DCALLEE
        CLANG[0]=clang-14
        compare_mixtures
    done
}

test_fastcc_and_aggregate_results() {
    local target
    for target in x8632 x8664; do
        use_target "$target"
        bitcode caller.bc "$HERE/sample/fast_caller.ll"
        bitcode callee.bc "$HERE/sample/fast_callee.ll"
        compare_mixtures
    done
}

test_a_shared_library_sees_the_programs_symbols() {
    write library.c 'int shared = 1; _Thread_local int own = 5; int replaced(void) { return 1; }' \
        'int sum(void) { return ++own + shared + replaced(); }'
    write main.c '#include <stdio.h>' 'extern int shared; extern _Thread_local int own; int sum(void);' \
        'int replaced(void) { return 300; }' 'int main(void) { shared = 20; own++; printf("%d", sum()); }'
    local target
    for target in x8632 x8664; do
        use_target "$target" pic
        bitcode library.bc library.c -O0
        object O2 library
        run 0 "${CLANG[@]}" -shared -fuse-ld=lld -o library.so library.O2.o
        use_target "$target"
        bitcode main.bc main.c -O1
        object O2 main
        execute printed main.O2.o "$PWD/library.so"
        assert_equal "$(<printed)" 327
    done
}

test_the_archive_gives_only_the_helpers_that_are_called() {
    write one.c 'volatile double value = 3e9;' 'int main(void) { return (unsigned long long)value != 3000000000; }'
    bitcode one.bc one.c -O1
    object O2 one
    run 0 "${CLANG[@]}" "${LINK[@]}" -fuse-ld=lld -o one one.O2.o "$BUILD/runtime/szrt_native_x8632.a"
    run 0 ./one
    run 0 llvm-nm-14 one
    assert_contains __Sz_fptoui_f64_i64
    assert_lacks __Sz_atomic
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
    use_target x8664
    bitcode convert.bc convert.c -O0
    same_as_llc convert
    assert_equal "$(head -n 2 O2.txt | cut -d ' ' -f 2 | xargs)" '0 0'
}

# Seeded, so each run checks the same programs. Some other seeds give programs that never end.
test_random_programs() {
    local seed
    for seed in 3 4 7 8 10 11; do
        use_target "x86$((32 << seed % 2))"
        csmith --seed "$seed" --max-funcs 6 -o random.c
        bitcode random.bc random.c "-O$((seed % 3))" -I/usr/include/csmith
        same_as_llc random
    done
}

test_random_control_flow() {
    local seed
    for seed in {1..10}; do
        ((seed != 6)) || use_target x8664
        ((seed % 5 != 1)) || "${CLANG[@]}" -O1 -c -o support.o "$HERE/sample/flow_support.cpp"
        python3 "$HERE/flow.py" "$seed" >flow.ll
        bitcode slots.bc flow.ll
        opt-14 -passes=mem2reg -o flow.bc slots.bc
        same_as_llc flow support.o
    done
}

# The ballast changes nothing that is printed, so llc is spared it.
test_random_control_flow_with_estimated_liveness() {
    local seed
    for seed in 11 12 13 14; do
        ((seed != 13)) || use_target x8664
        ((seed % 2 == 0)) || "${CLANG[@]}" -O1 -c -o support.o "$HERE/sample/flow_support.cpp"
        printf '%s\n' "${HEADER[@]}" >header.ll
        python3 "$HERE/flow.py" "$seed" | cat header.ll - | opt-14 -passes=mem2reg -o light.bc
        python3 "$HERE/flow.py" "$seed" ballast | cat header.ll - | opt-14 -passes=mem2reg -o heavy.bc
        object llc light
        execute expected light.llc.o support.o
        object O2 heavy
        execute actual heavy.O2.o support.o
        assert_equal "$(<actual)" "$(<expected)"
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

test_small_structs_of_floats_pass_in_code_built_for_avx() {
    use_target x8664
    write pair.c '#include <stdio.h>' 'struct Pair { float x, y; };' 'float second(struct Pair pair) { return pair.y; }' \
        'int main(void) { printf("%g", second((struct Pair){1, 2})); __builtin___clear_cache("a", "a"); }'
    bitcode pair.bc pair.c -O0 -mavx
    object O2 pair
    execute printed pair.O2.o
    assert_equal "$(<printed)" 2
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

test_misaligned_atomics_go_to_libatomic() {
    write packed.c 'int printf(const char *, ...);' \
        'struct __attribute__((packed, aligned(64))) { char gap[63]; long long wide; int word; } s;' \
        'int main(void) { int expected = 5; __atomic_store_n(&s.word, 5, 5); __atomic_fetch_add(&s.wide, -3, 5);' \
        '__atomic_compare_exchange_n(&s.word, &expected, 9, 0, 5, 5);' \
        'printf("%d %lld", __atomic_load_n(&s.word, 5), __atomic_load_n(&s.wide, 5)); }'
    local target
    for target in x8632 x8664 arm32; do
        use_target "$target"
        clang-19 "${CLANG[@]:1}" -w -O1 -c -emit-llvm packed.c # 14 calls libatomic itself
        object O2 packed
        run 0 llvm-nm-14 packed.O2.o
        assert_contains __atomic_load
        assert_lacks __Sz_atomic
        execute printed packed.O2.o -l:libatomic.a
        assert_equal "$(<printed)" '9 -3'
    done
}

test_inline_copies_and_fills_call_nothing() {
    write inline.c 'int printf(const char *, ...); unsigned char from[400], to[400]; volatile int byte = 0x182;' \
        'int main(void) { __builtin_memset_inline(from + 1, byte, 303); from[299] = 7;' \
        '__builtin_memcpy_inline(to + 2, from, 301); int sum = 0; for (int i = 0; i < 400; i++) sum += from[i] + to[i];' \
        'printf("%d %d %d %d", sum, to[2], to[301], to[302]); }'
    local target
    for target in x8632 x8664 arm32; do
        use_target "$target"
        clang-19 "${CLANG[@]:1}" -O0 -c -emit-llvm inline.c
        object O2 inline
        run 0 llvm-nm-14 inline.O2.o
        assert_lacks mem
        execute printed inline.O2.o
        assert_equal "$(<printed)" "$(((302 + 299) * 130 + 2 * 7)) 0 7 130"
    done
}

test_rounding_gives_an_integer_wider_than_long() {
    module round 'declare i64 @llvm.lround.i64.f64(double)' 'declare i32 @printf([5 x i8]*, ...)' \
        '@format = constant [5 x i8] c"%lld\00"' 'define i32 @main() {' \
        '%whole = call i64 @llvm.lround.i64.f64(double -5000000000.5)' \
        'call i32 ([5 x i8]*, ...) @printf([5 x i8]* @format, i64 %whole)' 'ret i32 0' '}'
    object O2 round
    execute printed round.O2.o
    assert_equal "$(<printed)" -5000000001
}
