#!/usr/bin/env bash
# CMake, Ninja and lit beside tcrun, over llvm-test-suite on x86-64: verdicts, and the names and units of metrics.
#
#   tests/peers/run cmake CHECKOUT WORK [reference|ours|compare]...
#
# It builds and runs the code in CHECKOUT, at the small problem size, and fetches nothing. These variables steer it:
#
#   DIRS                top-level directories (default: SingleSource MultiSource)
#   FILTER              an extended regular expression that narrows the tests
#   LLVM                the version of clang and lit (default: 14)
#   LEVEL               the optimisation level (default: O1)
#   CACHE               in place of LEVEL, a file of cmake/caches, such as O0
#   BENCHMARK_MIN_TIME  how long each micro-benchmark runs, such as 1x or 0.01s
set -euo pipefail
shopt -s inherit_errexit
source "$(dirname "$0")/agreement.bash"

here=$(realpath "$(dirname "$0")")
llvm=${LLVM:-14}
lit=/usr/lib/llvm-$llvm/build/utils/lit/lit.py
[[ -f $lit ]] || lit=/usr/lib/llvm-$llvm/bin/lit
read -ra directories <<<"${DIRS:-SingleSource MultiSource}"
cache=${CACHE:-}
level=${LEVEL:-O1}
[[ -z $cache ]] || level=cmake
filter=${FILTER:-.}

configure() {
    # The code generation of tcrun's x86-64 target.
    local flags='-march=x86-64 -fno-pie -DSMALL_PROBLEM_SIZE' language options=()
    if [[ -n $cache ]]; then
        options=(-C "suite/cmake/caches/$cache.cmake")
    else
        for language in C CXX Fortran; do options+=("-DCMAKE_${language}_FLAGS_RELEASE=-$level -DNDEBUG"); done
    fi
    [[ " ${directories[*]} " != *' Fortran '* ]] || options+=(-DCMAKE_Fortran_COMPILER=gfortran -DCMAKE_Fortran_FLAGS=-fno-pie
        "-DTEST_SUITE_FORTRAN_ISO_C_HEADER_DIR=$(gfortran -print-file-name=include)")
    cmake -GNinja -Wno-dev -S suite -B build -DTEST_SUITE_SUBDIRS="$(IFS=';' && echo "${directories[*]}")" "${options[@]}" \
        -DCMAKE_C_COMPILER="clang-$llvm" -DCMAKE_CXX_COMPILER="clang++-$llvm" -DTEST_SUITE_LLVM_SIZE="$(command -v "llvm-size-$llvm")" \
        -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_EXE_LINKER_FLAGS=-no-pie \
        -DCMAKE_C_STANDARD_LIBRARIES=-fuse-ld=lld -DCMAKE_CXX_STANDARD_LIBRARIES=-fuse-ld=lld \
        -DSMALL_PROBLEM_SIZE=ON -DX86CPU_ARCH=unknown
    # lit passes on few variables.
    [[ -z ${BENCHMARK_MIN_TIME:-} || ! -d build/MicroBenchmarks ]] ||
        echo "config.environment['BENCHMARK_MIN_TIME'] = '$BENCHMARK_MIN_TIME'" >>build/MicroBenchmarks/lit.local.cfg
}

reference() {
    need cmake cmake
    need ninja ninja-build
    need jq jq
    need "llvm-size-$llvm" "llvm-$llvm"
    [[ -f $lit ]] || refuse "lit is missing: run 'apt-get install llvm-$llvm-tools'"
    # The build links to the data files, so its tests could write into the checkout.
    mkdir suite
    find "$source" -mindepth 1 -maxdepth 1 ! -name .git ! -name ABI-Testsuite -exec cp -R --reflink=auto -t suite {} +
    configure >cmake.log 2>&1 || refuse "CMake failed; see $PWD/cmake.log"
    local tests helpers=(tools/all litsupport/all)
    mapfile -t tests < <(cd build && find "${directories[@]}" -name '*.test' -not -path '*/gcc-c-torture/*' |
        sed 's/\.test$//' | grep -E -- "$filter" | sort)
    ((${#tests[@]})) || refuse "no test matches '$filter'"
    [[ ! -d build/Fortran/gfortran ]] || helpers+=(Fortran/gfortran/dummy)
    # A program that does not build, like one that does not pass, is a verdict of lit's.
    ninja -C build -j "$jobs" -k 0 "${helpers[@]}" "${tests[@]}" >ninja.log 2>&1 || true
    (cd build && python3 "$lit" -j "$jobs" -v -o ../lit.json "${tests[@]/%/.test}") >lit.log 2>&1 || true
    [[ -s lit.json ]] || refuse "lit gave no results; see $PWD/lit.log"
    jq -r -L "$here" --arg level "$level" 'include "metrics"; .tests[] | [$level, test_name] +
        if .code == "NOEXE" or .code == "UNRESOLVED" then ["FAIL", .code] else [.code, ""] end | @tsv' lit.json
}

ours() {
    local options=(--opt "$level" "${directories[@]/#/--dir=}")
    [[ -z $cache ]] || options+=(-C "$cache" -DSMALL_PROBLEM_SIZE=ON)
    run_tcrun "llvm-testsuite=$source" --cc "clang-$llvm" "${options[@]}" --keep-env BENCHMARK_MIN_TIME \
        --filter "$filter" --filter-out /gcc-c-torture/
    "$tcrun" export --config /dev/null --db results.db --format lit -o lit.json >>tcrun.log 2>&1
}

compare_more() {
    jq -rn -L "$here" 'include "metrics"; report(input; input)' "$work"/{reference,ours}/lit.json
}

agreement_main "$@"
