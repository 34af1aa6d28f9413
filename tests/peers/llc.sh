#!/usr/bin/env bash
# The test-suite's programs through the translator and through llc.
#
#   tests/peers/run llc TEST_SUITE WORK [OPTION...]
#
# Every program that passes at O3f,O2b must pass at O3f,O2b_sz, or be a known failure. The options go to `tcrun run`.
# Exits with 1 otherwise, or if the translator passes none on some architecture. See translator.bash for the variables.
set -euo pipefail
# shellcheck source=translator.bash
source "$(dirname "$0")/translator.bash"
(($# >= 2)) || refuse "usage: $check TEST_SUITE WORK [OPTION...]"
test_suite=$1 known_failures=()
[[ ! -e $test_suite ]] || test_suite=$(realpath "$test_suite")
enter "$2"

run_tcrun "llvm-testsuite=$test_suite" --arch "$archs" --opt O3f,O2b,O2b_sz "${@:3}"
passes="verdict IN ('PASS', 'XPASS')"
compared="optset = 'O3f,O2b_sz' AND (test, arch) IN (SELECT test, arch FROM outcomes WHERE optset = 'O3f,O2b' AND $passes)"
sqlite3 -header -column results.db "SELECT arch, optset, count(*) AS programs, sum($passes) AS pass FROM outcomes GROUP BY 1, 2"
sqlite3 results.db "SELECT verdict, test, arch, phase, reason FROM outcomes WHERE $compared AND verdict = 'XFAIL'"
report 'fail only with ours' "$compared AND NOT $passes AND verdict <> 'XFAIL'" "$compared"
[[ -z $(sqlite3 results.db "SELECT arch FROM outcomes GROUP BY 1 HAVING NOT sum($compared AND $passes)") ]]
