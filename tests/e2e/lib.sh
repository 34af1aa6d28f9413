# shellcheck shell=bash
# What every end-to-end test can use. A file tests/e2e/AREA/NAME.sh only defines functions; tests/run calls
# each one named test_* in its own shell, under `set -euo pipefail`, in a new empty directory that is also
# its HOME. The built programs are first on PATH. ROOT is the checkout, BUILD the build tree, and HERE the
# test file's folder. SHARED names a folder that all tests of this run may use at once, for a costly cache.
# Files named *.bash are not tests: source them to share code within an area.

fail() {
    local frame=1
    while [[ ${BASH_SOURCE[frame]} == "${BASH_SOURCE[0]}" ]]; do ((frame++)); done
    echo "${BASH_SOURCE[frame]#"$ROOT/"}:${BASH_LINENO[frame - 1]}: $*" >&2
    exit 1
}

# skip REASON: only for what the kernel refuses, or for packages that are too large for CI. It is always shown.
skip() {
    echo "$*" | tee "$SKIPPED"
    exit 0
}

# run STATUS COMMAND...: expects that exit status. Leaves the streams in the files $STDOUT and $STDERR, and
# both together in $OUTPUT.
run() {
    local expected=$1 actual=0
    shift
    "$@" >"$STDOUT" 2>"$STDERR" || actual=$?
    cat "$STDOUT" "$STDERR" >"$OUTPUT"
    [[ $actual == "$expected" ]] || fail "exit status $actual, not $expected: $*"$'\n'"$(tail -n 60 "$OUTPUT")"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "expected:"$'\n'"$2"$'\n'"but got:"$'\n'"$1"
}

# assert_contains TEXT [FILE]: a fixed string. FILE defaults to what the last `run` printed.
assert_contains() {
    grep -aqF -- "$1" "${2:-$OUTPUT}" || fail "'$1' is not in:"$'\n'"$(tail -n 60 "${2:-$OUTPUT}")"
}

# assert_matches PATTERN [FILE]: an extended regular expression.
assert_matches() {
    grep -aqE -- "$1" "${2:-$OUTPUT}" || fail "no line matches '$1' in:"$'\n'"$(tail -n 60 "${2:-$OUTPUT}")"
}

# assert_lacks TEXT [FILE]
assert_lacks() {
    [[ -r ${2:-$OUTPUT} ]] || fail "cannot read ${2:-$OUTPUT}"
    ! grep -aF -- "$1" "${2:-$OUTPUT}" || fail "'$1' should not be there"
}

# write FILE [LINE...]: creates the file and its folders, from the lines or else from standard input.
write() {
    mkdir -p -- "$(dirname -- "$1")"
    if (($# > 1)); then printf '%s\n' "${@:2}"; else cat; fi >"$1"
}

# query SQL: asks the default results database.
query() {
    sqlite3 .tcrun/results.db "$1"
}
