#!/usr/bin/env bash
# What passes in the sandbox beside what passes outside it.
#
#   tests/peers/run pass-rates GCC TEST_SUITE WORK [OPTION...]
#
# Measures how much passes in the sandbox, in each filetype, and exits with 1 if that is too little:
#   - of the C torture tests that pass unsandboxed at O0f,O2b_sz or O3f,O2b_sz, 97% at the same;
#   - of the test-suite's C programs in the folders that the nightly runs sandboxed, 100 on x86-32 and on x86-64.
# The options go to `tcrun run`. See translator.bash for the variables.
set -euo pipefail
# shellcheck source=translator.bash
source "$(dirname "$0")/translator.bash"
(($# >= 3)) || refuse "usage: $check GCC TEST_SUITE WORK [OPTION...]"
readonly LEAST_PERCENT=97 LEAST_PROGRAMS=100
gcc=$(realpath "$1") test_suite=$(realpath "$2") options=("${@:4}")
folders=$(sed -n '/^\[steps test-suite-sandbox\]/,/^$/s/^filter = //p' "$root/buildbot/nightly.ini")
x86_archs=$(grep -o 'x86-[0-9]*' <<<"$archs" | paste -sd ,) || true
arch_count=$(wc -w <<<"${archs//,/ }")
sandboxed=(--sandbox --filetype 'obj,asm,iasm')
enter "$3"

table() {
    sqlite3 -header -column results.db "$1" | tee -a tables
}

# The tests that may differ outside the sandbox: those that missed in it, and those on a shipped list. The
# nightly holds the others to passing, so running them again would only double the cost.
list_doubtful_tests() {
    sqlite3 results.db "SELECT DISTINCT test FROM outcomes WHERE verdict <> 'PASS' OR
        test IN (SELECT test FROM outcomes GROUP BY 1 HAVING count(*) < $((6 * arch_count)))"
    grep -ho '^gcc\.c-torture/[^ ]*' "$root"/suites/torture/known-failures/*
}

measure_torture() {
    local run=(torture="$gcc" --arch "$archs" --opt 'O0f,O3f,O2b_sz' "${options[@]}") filters
    run_tcrun "${run[@]}" --filter '^gcc\.c-torture/' "${sandboxed[@]}"
    mapfile -t filters < <(list_doubtful_tests | sort -u | sed 's/.*/--filter=^&$/')
    run_tcrun "${run[@]}" "${filters[@]}" --sandbox=off --filetype obj
    # A test that has no sandboxed result in some filetype is a miss there.
    local pairs="WITH kinds(filetype) AS (VALUES ('obj'), ('asm'), ('iasm')),
        passes AS MATERIALIZED (SELECT * FROM outcomes WHERE sandbox AND verdict = 'PASS'),
        wanted AS (SELECT test, arch, optset FROM outcomes WHERE verdict = 'PASS'
            EXCEPT SELECT test, arch, optset FROM outcomes WHERE NOT sandbox AND verdict <> 'PASS'),
        pairs AS (SELECT test, arch, optset, kinds.filetype, passes.verdict IS NOT NULL AS passed
            FROM wanted JOIN kinds LEFT JOIN passes USING (test, arch, optset, filetype))"
    sqlite3 results.db "$pairs SELECT test, count(*) || ' configurations', group_concat(DISTINCT arch)
        FROM pairs WHERE NOT passed GROUP BY 1"
    table "$pairs SELECT arch, optset, filetype, count(*) AS unsandboxed, sum(passed) AS sandboxed,
            printf('%.1f', 100.0 * sum(passed) / count(*)) AS percent,
            iif(100 * sum(passed) >= $LEAST_PERCENT * count(*), 'ok', 'MISSED') AS result
        FROM pairs GROUP BY 1, 2, 3"
}

# A few C++ programs need no library, and pass. Only their commands tell them apart.
list_cxx_programs() {
    local name
    sqlite3 results.db "SELECT DISTINCT test FROM outcomes WHERE suite = 'llvm-testsuite'" | while read -r name; do
        "$tcrun" show last "$name" --config /dev/null --db results.db >shown
        if grep -qF 'clang++' shown; then echo "$name"; fi
    done
}

measure_test_suite() {
    run_tcrun llvm-testsuite="$test_suite" --arch "$x86_archs" --opt O3f,O2b_sz --filter "$folders" "${sandboxed[@]}" \
        "${options[@]}"
    list_cxx_programs >cxx
    local programs="WITH programs AS (SELECT arch, test, sum(verdict = 'PASS') = 3 AS passed, max(reason) AS reason
        FROM outcomes WHERE suite = 'llvm-testsuite' AND NOT instr(char(10) || readfile('cxx'), char(10) || test || char(10))
        GROUP BY 1, 2)"
    sqlite3 results.db "$programs SELECT test, arch, reason FROM programs WHERE NOT passed"
    table "$programs SELECT arch, count(*) AS \"C programs\", sum(passed) AS \"pass in all filetypes\",
        iif(sum(passed) >= $LEAST_PROGRAMS, 'ok', 'MISSED') AS result FROM programs GROUP BY 1"
}

rm -f tables
measure_torture
[[ -z $x86_archs ]] || measure_test_suite
# Two front ends and three filetypes for each architecture, and the test-suite's row for each x86.
wanted=$((6 * arch_count + $(wc -w <<<"${x86_archs//,/ }")))
met=$(grep -c ' ok *$' tables) || true
echo "$met of $wanted lines are met"
((met == wanted))
