# shellcheck shell=bash
# What the checks of the translator share.
#
# The translator is the tcrun-sz beside TCRUN. ARCHS lists the architectures (default: all three), and JOBS is the
# number of jobs at once (default: one for each processor).
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

# shellcheck disable=SC2034 # for the checks
archs=${ARCHS:-x86-32,x86-64,arm,arm64}
jobs=${JOBS:-$(nproc)}
known_failures=(--no-default-known-failures)

# enter WORK: makes it the current directory, without the results of an earlier run.
enter() {
    [[ -x $tcrun ]] || refuse "$tcrun is missing: run make, or set TCRUN"
    mkdir -p "$1"
    cd "$1" || exit 2
    rm -f results.db results.db-*
}

# run_tcrun ARGUMENT...: one whole run, whatever its verdicts. By default no list excuses anything.
run_tcrun() {
    "$tcrun" run "$@" -j "$jobs" "${known_failures[@]}" --config /dev/null --db results.db >tcrun.log 2>&1 || true
    [[ $(sqlite3 results.db 'SELECT status FROM run_summaries ORDER BY run_id DESC LIMIT 1' 2>&1) == complete ]] ||
        refuse "tcrun did not finish; see $PWD/tcrun.log"
}

# report WHAT CONDITION AMONG: counts by configuration the outcomes AMONG which meet the CONDITION, and lists them.
# Fails if there are any, or if there is nothing to count.
report() {
    sqlite3 -header -column results.db "SELECT arch, optset, mattr, count(*) AS compared, sum($2) AS \"$1\"
        FROM outcomes WHERE $3 GROUP BY 1, 2, 3"
    sqlite3 results.db "SELECT test, arch, optset, mattr, reason FROM outcomes WHERE $2"
    [[ $(sqlite3 results.db "SELECT sum($2) FROM outcomes WHERE $3") == 0 ]]
}
