#!/usr/bin/env bash
# Writes seeds into the directory $1: the translator's samples as bitcode.
set -euo pipefail
HERE=$(dirname "$0")/../../e2e/translator
# shellcheck source=../../e2e/translator/translator.bash
source "$HERE/translator.bash"
for sample in "$HERE"/sample/*; do
    bitcode "$1/${sample##*/}.bc" "$sample" -O2 -DCALLEE "-std=$([[ $sample == *.cpp ]] && echo gnu++14 || echo gnu11)"
done
