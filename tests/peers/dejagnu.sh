#!/usr/bin/env bash
# DejaGnu beside tcrun, over the default set of torture tests on x86-64 with gcc 12.
#
#   tests/peers/run dejagnu GCC_TREE WORK [reference|ours|compare]...
#
# LEVELS lists the optimisation levels (default: "O0 O2"). FILTER, an extended regular expression, narrows the
# tests.
set -euo pipefail
shopt -s inherit_errexit nullglob
source "$(dirname "$0")/agreement.bash"

read -ra levels <<<"${LEVELS:-O0 O2}"
filter=${FILTER:-.}

# The arguments by which runtest takes the default set. They come from the files, not from tcrun.
# select_tests DRIVER FILE...
select_tests() {
    local names
    names=$(printf '%s\n' "${@:2}" | grep -E -- "$filter" | sed "s|^|$testsuite/|" | paste -sd' ') || return 0
    # runtest tries every name on every file, which would count against it.
    [[ $filter != . || $1 == dg.exp ]] || names="$testsuite/${2%/*}/*"
    selection+=("$1=$names")
}

# One verdict for each file of a .sum: the worst of its lines.
read_summary() {
    awk -v level="$1" '
        BEGIN { split("UNSUPPORTED PASS XFAIL XPASS FAIL", names); for (i in names) rank[names[i]] = i + 0
                rank["UNTESTED"] = rank["UNSUPPORTED"]; rank["UNRESOLVED"] = rank["ERROR"] = rank["FAIL"] }
        { verdict = $1; sub(/:$/, "", verdict); name = $2; sub(/:$/, "", name) }
        $1 ~ /:$/ && verdict in rank && rank[verdict] > worst[name] { worst[name] = rank[verdict]; line[name] = $0 }
        END { for (name in worst)
                  print level "\t" name "\t" names[worst[name]] "\t" (worst[name] > rank["PASS"] ? line[name] : "") }
    ' "$2" | sort
}

# run_dejagnu LEVEL TOOL ARGUMENT...
run_dejagnu() {
    local level=$1 tool=$2
    ((${#selection[@]})) || return 0
    mkdir -p "$level-$tool/tmp"
    # tcrun runs a C++ test once, in the compiler's default standard.
    (cd "$level-$tool" &&
        printf '%s\n' "set tmpdir {$PWD/tmp}" "set srcdir {$testsuite}" "set TORTURE_OPTIONS {-$level}" \
            'set GCC_UNDER_TEST gcc-12' 'set GXX_UNDER_TEST g++-12' 'set target_triplet x86_64-pc-linux-gnu' \
            'set host_triplet x86_64-pc-linux-gnu' 'set build_triplet x86_64-pc-linux-gnu' >site.exp &&
        GXX_TESTSUITE_STDS=17 runtest --tool "$tool" "${@:3}" "${selection[@]}" \
            >runtest.log 2>&1 </dev/null) || true
    grep -qs '^# of ' "$level-$tool/$tool.sum" || refuse "runtest gave no results; see $PWD/$level-$tool"
    ! grep -qP "^PASS: \S+ (\w+,)? +-(?!$level)O" "$level-$tool/$tool.sum" ||
        refuse "runtest ran other levels than -$level; see $PWD/$level-$tool"
    read_summary "$level" "$level-$tool/$tool.sum"
}

reference() {
    need runtest dejagnu
    local testsuite=$source level selection execute ieee builtins exceptions
    [[ -d $testsuite/gcc.c-torture ]] || testsuite=$source/gcc/testsuite
    pushd "$testsuite" >/dev/null
    execute=(gcc.c-torture/execute/*.c)
    ieee=(gcc.c-torture/execute/ieee/*.c)
    builtins=(gcc.c-torture/execute/builtins/*.c)
    mapfile -t exceptions < <(grep -lE '\{\s+dg-do\s+run\b' g++.dg/eh/*.C /dev/null)
    popd >/dev/null
    for level in "${levels[@]}"; do
        selection=()
        select_tests execute.exp "${execute[@]}"
        select_tests ieee.exp "${ieee[@]}"
        select_tests builtins.exp "${builtins[@]}"
        run_dejagnu "$level" gcc
        selection=()
        select_tests dg.exp "${exceptions[@]}"
        # g++.dg has no levels of its own.
        run_dejagnu "$level" g++ --tool_opts "-$level"
    done
}

# One verdict for each file: the worst of its own and those of its checks.
ours() {
    run_tcrun "torture=$source" --cc gcc-12 --opt "$(IFS=, && echo "${levels[*]}")" --filter "$filter" |
        awk -F '\t' '
            BEGIN { split("UNSUPPORTED PASS XFAIL XPASS FAIL TIMEOUT ERROR", names, " ")
                    for (i in names) rank[names[i]] = i + 0 }
            { split($2, words, " "); file = $1 "\t" words[1] }
            rank[$3] > worst[file] { worst[file] = rank[$3]; line[file] = file "\t" $3 "\t" $4 }
            END { for (file in line) print line[file] }' | sort
}

agreement_main "$@"
