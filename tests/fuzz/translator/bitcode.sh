#!/usr/bin/env bash
# Writes seeds into the directory $1: the translator's samples as bitcode, for each target and from each LLVM.
set -euo pipefail
HERE=$(dirname "$0")/../../e2e/translator
# shellcheck source=../../e2e/translator/translator.bash
source "$HERE/translator.bash"
seeds=$1

# seed TARGET RELEASE SAMPLE...
seed() {
    local sample
    use_target "$1"
    CLANG[0]=clang-$2
    for sample in "${@:3}"; do
        bitcode "$seeds/$1-$2-$sample.bc" "$HERE/sample/$sample" -O2 -DCALLEE -fno-math-errno \
            -Wno-dynamic-exception-spec
    done
}

seed x8632 14 calls.c control.c exceptions.cpp fast_callee.ll fast_caller.ll globals.c indirect.ll
seed x8664 14 calls.c atomics.ll wide_floats.c widths.c
seed arm32 14 control.c exceptions.cpp operations.c
seed arm64 14 control.c exceptions.cpp
seed x8664 19 exceptions.cpp globals.c recent.c
seed arm32 19 globals.c recent.c
seed x8632 22 exceptions.cpp recent.c
printf '%s\n' "${HEADER[@]}" | cat - "$HERE/sample/latest.ll" |
    llvm-as-22 -use-constant-int-for-fixed-length-splat -o "$seeds/x8632-22-latest.bc"
