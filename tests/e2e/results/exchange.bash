# shellcheck shell=bash
# A run with every verdict, made without a compiler.

# Debian's, which sees Debian's modules.
python() {
    /usr/bin/python3 "$@"
}

# lit_test NAME CODE [MEMBERS]
lit_test() {
    echo "{\"name\": \"test-suite :: $1.test\", \"code\": \"$2\"${3:+, $3}}"
}

# lit_file FILE TEST...
lit_file() {
    write "$1" "{\"tests\": [$(IFS=,; echo "${*:2}")]}"
}

record_every_verdict() {
    local metrics='"metrics": {"compile_time": 0.25, "translate_time": 0.5, "exec_time": 0.004, "size..text": 120,
        "hash": "00000000000000ab"}'
    lit_file every.json "$(lit_test pass PASS "$metrics")" \
        "$(lit_test fail FAIL "$metrics"', "phase": "run", "reason": "killed", "output": "last words"')" \
        "$(lit_test xfail XFAIL '"phase": "translate"')" "$(lit_test xpass XPASS)" "$(lit_test flaky FLAKYPASS)" \
        "$(lit_test timeout TIMEOUT)" "$(lit_test unsupported UNSUPPORTED)" "$(lit_test error UNRESOLVED)"
    run 0 tcrun import every.json --revision 41 --machine 'lab 1' --as arch=arm --as optset=O3f,O2b \
        --as toolchain=clang-14.0
}

# verdicts RUN: as NAME=VERDICT, on one line.
verdicts() {
    query "SELECT test || '=' || verdict FROM outcomes WHERE run_id = $1 ORDER BY test, optset" | paste -sd' '
}
