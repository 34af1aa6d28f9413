# shellcheck shell=bash
# Building programs with llc and with both recipes.

RECIPES=(Om1 O2)

# use_target x8632|x8664|arm32|arm64 [static|pic]: what the other functions build for. Callers may then add to the arrays.
use_target() {
    TARGET=$1 EMULATOR=()
    local model=${2:-static} triple
    case $1 in
    x8632)
        triple=i686-unknown-linux-gnu CLANG=(-march=pentium4 -msse2) LLC=(-mcpu=pentium4)
        LAYOUT=e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128
        ;;
    x8664)
        triple=x86_64-unknown-linux-gnu CLANG=(-march=x86-64) LLC=(-mcpu=x86-64)
        LAYOUT=e-m:e-i64:64-f80:128-n8:16:32:64-S128
        ;;
    arm32)
        triple=armv7-unknown-linux-gnueabihf CLANG=(-marm -mfpu=vfpv3-d16) LLC=(-float-abi=hard)
        LAYOUT=e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64
        EMULATOR=(qemu-arm -L /usr/arm-linux-gnueabihf)
        ;;
    arm64)
        triple=aarch64-unknown-linux-gnu CLANG=(-march=armv8-a) LLC=()
        LAYOUT=e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128
        EMULATOR=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
        ;;
    *) fail "no target $1" ;;
    esac
    HEADER=("target datalayout = \"$LAYOUT\"" "target triple = \"$triple\"")
    CLANG=(clang-14 "--target=${triple/-unknown/}" "${CLANG[@]}" -fno-pie) LINK=(-no-pie)
    [[ $model == static ]] || CLANG+=(-fPIC) LINK=(-pie)
    LLC=(llc-14 -O1 "${LLC[@]}" "-relocation-model=$model") TRANSLATOR=(tcrun-sz "-relocation-model=$model")
}
use_target x8632

# bitcode OUTPUT SOURCE [FLAG...]. A .ll file that names no triple is for the current target.
bitcode() {
    if [[ $2 != *.ll ]]; then
        "${CLANG[@]}" -w -c -emit-llvm -o "$1" "${@:2}"
    elif grep -q '^target triple' "$2"; then
        llvm-as-14 -o "$1" "$2"
    else
        printf '%s\n' "${HEADER[@]}" | cat - "$2" | llvm-as-14 -o "$1"
    fi
}

# object BACK_END NAME: turns NAME.bc into NAME.BACK_END.o. BACK_END is llc or a recipe.
object() {
    if [[ $1 == llc ]]; then
        "${LLC[@]}" -filetype=obj -o "$2.llc.o" "$2.bc"
    else
        run 0 "${TRANSLATOR[@]}" "-$1" -o "$2.$1.o" "$2.bc"
    fi
}

# execute OUTPUT OBJECT...: links and runs a program, which must succeed and print something.
execute() {
    "${CLANG[@]}" --driver-mode=g++ "${LINK[@]}" -fuse-ld=lld -o program "${@:2}" \
        "$BUILD/runtime/szrt_native_$TARGET.o"
    run 0 timeout 100 "${EMULATOR[@]}" ./program
    [[ -s $STDOUT ]] || fail "the program printed nothing"
    cp "$STDOUT" "$1"
}

# same_as_llc NAME [OBJECT...]: NAME.bc prints the same through each recipe as through llc.
same_as_llc() {
    local back_end
    for back_end in llc "${RECIPES[@]}"; do
        object "$back_end" "$1"
        execute "$back_end.txt" "$1.$back_end.o" "${@:2}"
        diff llc.txt "$back_end.txt" >differences || fail "$back_end differs from llc:"$'\n'"$(head -n 40 differences)"
    done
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

# module NAME LINE...: assembles NAME.bc.
module() {
    write "$1.ll" "${HEADER[@]}" "${@:2}"
    bitcode "$1.bc" "$1.ll"
}

# compare_operations GROUP: every operation of a group of operations.py, against llc, bit for bit.
compare_operations() {
    python3 "$ROOT/tests/e2e/translator/operations.py" "$TARGET" "$@" >group.ll
    bitcode group.bc group.ll
    "${CLANG[@]}" -O2 -c -o driver.o "$ROOT/tests/e2e/translator/sample/operations.c"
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

# code_of FUNCTION: its instructions in sample.s, into FUNCTION.s.
code_of() {
    sed -n "/^$1:/,/^[a-z_]*:/{/^\t[a-z{]/p}" sample.s >"$1.s"
    [[ -s $1.s ]] || fail "no code for $1"
}

# count FUNCTION PATTERN NUMBER
count() {
    code_of "$1"
    [[ $(grep -cP "^\t($2)" "$1.s") == "$3" ]] || fail "$1 lacks exactly $3 of $2:"$'\n'"$(<"$1.s")"
}

declare -A ASSEMBLERS=([x8632]=i686-linux-gnu-as [x8664]=x86_64-linux-gnu-as [arm32]=arm-linux-gnueabihf-as
    [arm64]=aarch64-linux-gnu-as)

# agree NAME FLAG...: assembling either text of NAME.bc gives its object.
agree() {
    local type
    run 0 "${TRANSLATOR[@]}" "${@:2}" -o obj.o "$1.bc"
    for type in asm iasm; do
        run 0 "${TRANSLATOR[@]}" "${@:2}" "-filetype=$type" -o "$type.s" "$1.bc"
        run 0 "${ASSEMBLERS[$TARGET]}" --fatal-warnings -o "$type.o" "$type.s"
    done
    run 0 "$ROOT/tests/e2e/translator/same_object.py" obj.o asm.o iasm.o
}
