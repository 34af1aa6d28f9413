# shellcheck shell=bash
# Every operation on many types, against llc, bit for bit.
source "$HERE/translator.bash"

compare_group() {
    python3 "$HERE/operations.py" "$1" >group.ll
    bitcode group.bc group.ll
    "${CLANG[@]}" -O2 -c -o driver.o "$HERE/sample/operations.c"
    same_as_llc group driver.o

    # Any operand may be undefined. The results then mean nothing, but there must still be code.
    local letter word recipe
    for letter in a:undef b:poison c:undef; do
        word=${letter#*:} letter=${letter%:*}
        sed -E "/^%$letter = /!s/%$letter(,|\\)| to |\$)/$word\\1/g" group.ll >undefined.ll
        cmp -s group.ll undefined.ll && [[ $letter == a ]] && fail "no operand was replaced"
        bitcode undefined.bc undefined.ll
        for recipe in "${RECIPES[@]}"; do object "$recipe" undefined; done
    done
}

test_integers() { compare_group integers; }
test_vectors() { compare_group vectors; }
test_floats() { compare_group floats; }
test_casts() { compare_group casts; }
test_shuffles() { compare_group shuffles; }
