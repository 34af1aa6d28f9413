# shellcheck shell=bash
# Small programs and stand-in tools for the runner's tests.

# program NAME BODY: writes the test p/NAME, with BODY inside main.
program() {
    write "p/$1" '#include <signal.h>' '#include <stdio.h>' '#include <stdlib.h>' '#include <string.h>' \
        '#include <unistd.h>' "int main(void) { $2 return 0; }"
}

# tool FILE LINE...: an executable shell script.
tool() {
    write "$1" '#!/bin/sh' "${@:2}"
    chmod +x "$1"
}

# The quickest real configuration, for tests that are not about the matrix.
QUICK=(tcrun run programs=p --cc gcc --opt O0)
quick() {
    "${QUICK[@]}" "$@"
}

# outcomes COLUMNS: of the newest run, by test and configuration.
outcomes() {
    query "SELECT $1 FROM outcomes WHERE run_id = (SELECT max(run_id) FROM run_summaries)
           ORDER BY test, arch, optset"
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
    local tries
    for ((tries = 0; tries < 2400; tries++)); do
        "$@" && return
        sleep 0.05
    done
    fail "never happened: $*"
}

# gone PID_FILE: the process has ended, though perhaps nobody has reaped it.
gone() {
    [[ -s $1 ]] || fail "$1 was not written"
    ! grep -qs '^State:\s*[^Z[:space:]]' "/proc/$(<"$1")/status"
}

# note_pid FILE: C that writes the process's id there.
note_pid() {
    echo "{ FILE *f = fopen(\"$PWD/$1\", \"w\"); fprintf(f, \"%d\", (int)getpid()); fclose(f); }"
}

scratch_is_empty() {
    [[ -z $(ls -A "$TMPDIR") ]]
}

steps() {
    sed -n 's/^@@@BUILD_STEP \(.*\)@@@$/\1/p' "$STDOUT"
}

# The steps that were given a status, as NAME: STATUS.
step_statuses() {
    awk '/^@@@BUILD_STEP / { name = substr($0, 15, length($0) - 17) }
         /^@@@STEP_(FAILURE|WARNINGS)@@@$/ { print name ": " substr($0, 9, length($0) - 11) }' "$STDOUT"
}
