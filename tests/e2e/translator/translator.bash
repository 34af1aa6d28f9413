# shellcheck shell=bash
# Building x86-32 programs with llc and with both recipes.

CLANG=(clang-14 --target=i686-linux-gnu -march=pentium4 -fno-pie)
RECIPES=(Om1 O2)

# bitcode OUTPUT SOURCE [FLAG...]
bitcode() {
    if [[ $2 == *.ll ]]; then
        llvm-as-14 -o "$1" "$2"
    else
        "${CLANG[@]}" -w -c -emit-llvm -o "$1" "${@:2}"
    fi
}

# object BACK_END NAME: turns NAME.bc into NAME.BACK_END.o. BACK_END is llc or a recipe.
object() {
    if [[ $1 == llc ]]; then
        llc-14 -O1 -mcpu=pentium4 -filetype=obj -o "$2.llc.o" "$2.bc"
    else
        run 0 tcrun-sz "-$1" -o "$2.$1.o" "$2.bc"
    fi
}

# execute OUTPUT OBJECT...: links and runs a program, which must succeed and print something.
execute() {
    "${CLANG[@]}" --driver-mode=g++ -no-pie -fuse-ld=lld -o program "${@:2}" "$BUILD/runtime/szrt_native_x8632.o"
    run 0 timeout 100 ./program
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

# module NAME LINE...: assembles NAME.bc for x86-32.
module() {
    write "$1.ll" 'target datalayout = "e-m:e-p:32:32-f64:32:64-f80:32-n8:16:32-S128"' \
        'target triple = "i686-unknown-linux-gnu"' "${@:2}"
    bitcode "$1.bc" "$1.ll"
}
