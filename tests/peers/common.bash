# shellcheck shell=bash
# What all the checks share. TCRUN names the program (default: the one in build/).

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck disable=SC2034 # for the checks
tcrun=$(realpath -m "${TCRUN:-$root/build/bin/tcrun}")
check="tests/peers/run $(basename "$0" .sh)"

refuse() {
    echo "$check: $*" >&2
    exit 2
}

# need PROGRAM PACKAGE
need() {
    command -v "$1" >/dev/null || refuse "$1 is missing: run 'apt-get install $2'"
}
