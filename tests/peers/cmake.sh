#!/usr/bin/env bash
# CMake, Ninja and lit beside tcrun, over SingleSource and MultiSource on x86-64 with clang 14.
#
#   tests/peers/run cmake CHECKOUT WORK [reference|ours|compare]...
#
# It builds and runs the code in CHECKOUT, and fetches nothing. LEVEL is the optimisation level (default: O1).
# FILTER, an extended regular expression, narrows the tests.
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "$0")/agreement.bash"

readonly LIT=/usr/lib/llvm-14/build/utils/lit/lit.py
level=${LEVEL:-O1}
filter=${FILTER:-.}

configure() {
    # The code generation of tcrun's x86-64 target, and the small problem size.
    local flags="-$level -march=x86-64 -fno-pie -DSMALL_PROBLEM_SIZE"
    cmake -GNinja -Wno-dev -S suite -B build -DTEST_SUITE_SUBDIRS='SingleSource;MultiSource' \
        -DCMAKE_C_COMPILER=clang-14 -DCMAKE_CXX_COMPILER=clang++-14 -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_EXE_LINKER_FLAGS='-no-pie -fuse-ld=lld' \
        -DCMAKE_C_FLAGS_RELEASE=-DNDEBUG -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DSMALL_PROBLEM_SIZE=ON \
        -DX86CPU_ARCH=unknown -DTEST_SUITE_COLLECT_CODE_SIZE=OFF -DTEST_SUITE_COLLECT_COMPILE_TIME=OFF
}

reference() {
    need cmake cmake
    need ninja ninja-build
    need jq jq
    [[ -f $LIT ]] || refuse "lit is missing: run 'apt-get install llvm-14-tools'"
    # The build links to the data files, so its tests could write into the checkout.
    cp -R --reflink=auto "$source" suite
    configure >cmake.log 2>&1 || refuse "CMake failed; see $PWD/cmake.log"
    local tests
    mapfile -t tests < <(cd build && find SingleSource MultiSource -name '*.test' -not -path '*/gcc-c-torture/*' |
        sed 's/\.test$//' | grep -E -- "$filter" | sort)
    ((${#tests[@]})) || refuse "no test matches '$filter'"
    # A program that does not build, like one that does not pass, is a verdict of lit's.
    ninja -C build -j "$jobs" -k 0 tools/all "${tests[@]}" >ninja.log 2>&1 || true
    (cd build && python3 "$LIT" -j "$jobs" -v -o ../lit.json "${tests[@]/%/.test}") >lit.log 2>&1 || true
    [[ -s lit.json ]] || refuse "lit gave no results; see $PWD/lit.log"
    jq -r --arg level "$level" '.tests[] | [$level, (.name | sub("^.* :: "; "") | sub("\\.test$"; ""))] +
        if .code == "NOEXE" or .code == "UNRESOLVED" then ["FAIL", .code] else [.code, ""] end | @tsv' lit.json
}

ours() {
    run_tcrun "llvm-testsuite=$source" --cc clang-14 --opt "$level" --filter "$filter"
}

agreement_main "$@"
