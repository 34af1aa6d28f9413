# shellcheck shell=bash
# What the checks that set tcrun beside another runner share. Each defines `reference` and `ours`, which write
# lines of "LEVEL<tab>TEST<tab>VERDICT<tab>DETAIL" to standard output, and then calls `agreement_main`.
# One may also define `compare_more`, which fails if the two sides differ in another way.
#
# JOBS is the number of jobs at once (default: 1).
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"

jobs=${JOBS:-1}

# run_tcrun ARGUMENT...: one run from a cold cache, with no list to excuse anything.
run_tcrun() {
    local status=0
    [[ -x $tcrun ]] || refuse "$tcrun is missing: run make, or set TCRUN"
    "$tcrun" run "$@" --arch x86-64 -j "$jobs" --no-default-known-failures --config /dev/null \
        --cache-dir cache --db results.db >tcrun.log 2>&1 || status=$?
    [[ $(sqlite3 results.db 'SELECT status FROM run_summaries') == complete ]] ||
        refuse "tcrun stopped with status $status; see $PWD/tcrun.log"
    sqlite3 -tabs results.db "SELECT optset, test, verdict, coalesce(reason, '') FROM outcomes"
}

# measure SIDE: leaves SIDE.tsv and SIDE.seconds only if the side ran to its end.
measure() {
    local TIMEFORMAT='%3U %3S'
    rm -rf "${work:?}/$1" "$work/$1.tsv" "$work/$1.seconds"
    mkdir "$work/$1"
    { time (cd "$work/$1" && "$1" >verdicts 2>&3); } 3>&2 2>"$work/$1/seconds"
    mv "$work/$1/seconds" "$work/$1.seconds"
    mv "$work/$1/verdicts" "$work/$1.tsv"
}

compare() {
    local side status=0
    for side in reference ours; do
        [[ -s $work/$side.tsv ]] || refuse "there are no verdicts in $work/$side.tsv: run the step '$side'"
        awk -v side="$side" '{ printf "%s: %.0f s of CPU time\n", side, $1 + $2 }' "$work/$side.seconds"
    done
    awk -f "$(dirname "${BASH_SOURCE[0]}")/agreement.awk" "$work/reference.tsv" "$work/ours.tsv" || status=$?
    [[ $(type -t compare_more) != function ]] || compare_more || status=$?
    return "$status"
}

# agreement_main SOURCE WORK [STEP...]
agreement_main() {
    (($# >= 2)) || refuse "usage: $check SOURCE WORK [reference|ours|compare]..."
    [[ -d $1 ]] || refuse "$1 is not a directory"
    need sqlite3 sqlite3
    source=$(realpath "$1")
    work=$(realpath -m "$2")
    [[ $work/ != "$source"/* ]] || refuse "WORK must lie outside $source"
    shift 2
    (($#)) || set -- reference ours compare
    mkdir -p "$work"
    local step
    for step; do
        case $step in
        reference | ours) measure "$step" ;;
        compare) compare ;;
        *) refuse "unknown step '$step'; the steps are reference, ours and compare" ;;
        esac
    done
}
