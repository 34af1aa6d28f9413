# shellcheck shell=bash
# Every operation on many types, against llc, bit for bit.
source "$HERE/translator.bash"

test_integers() { compare_operations integers; }
test_vectors() { compare_operations vectors; }
test_packed() { compare_operations packed; }
test_narrowed() { compare_operations narrowed; }
test_expressions() { compare_operations expressions; }
test_floats() { compare_operations floats; }
test_casts() { compare_operations casts; }
test_shuffles() { compare_operations shuffles; }

test_integers_on_x86_64() { use_target x8664 && compare_operations integers; }
test_vectors_on_x86_64() { use_target x8664 && compare_operations vectors; }
test_expressions_on_x86_64() { use_target x8664 pic && compare_operations expressions; }
test_casts_on_x86_64() { use_target x8664 && compare_operations casts; }

with_sse41() {
    use_target x8664 pic
    TRANSLATOR+=(-mattr=sse4.1) LLC+=(-mattr=+sse4.1)
}
test_packed_on_x86_64_with_sse41() { with_sse41 && compare_operations packed; }
test_floats_on_x86_64_with_sse41() { with_sse41 && compare_operations floats; }
test_shuffles_on_x86_64_with_sse41() { with_sse41 && compare_operations shuffles; }

test_half_fp128_and_wide_division() {
    use_target x8664
    LLC[0]=llc-19
    compare_operations libraries
}

test_half_and_wide_division_on_arm() {
    use_target arm32
    LLC[0]=llc-19
    LINK+=('-Wl,--defsym=__aeabi_d2h=__gnu_d2h_ieee') # llc calls it by a name that libgcc lacks
    compare_operations libraries
}

test_any_operand_may_be_undefined() {
    python3 "$HERE/undefined.py" >undefined.ll
    local target recipe
    for target in x8632 x8664 arm32; do
        use_target "$target"
        bitcode undefined.bc undefined.ll
        for recipe in "${RECIPES[@]}"; do
            object "$recipe" undefined
            execute printed "undefined.$recipe.o"
            assert_equal "$target $recipe: $(<printed)" "$target $recipe: 0 failed"
        done
    done
}
