# shellcheck shell=bash
# Tools that crash or refuse: triage, --reduce, failures by cause, and git bisect.
# shellcheck disable=SC2016 # the stand-in tools expand these
# shellcheck source=tests/e2e/runner/triage.bash
source "$HERE/triage.bash"

test_a_refusal_is_narrowed_and_reduced() {
    write p/odd.c 'int plain(int x) { return x * 101; }' 'void odd(void) { __builtin_ia32_rdpmc(1); }' \
        'int main(int n, char **v) { return plain(n) - 101; }'
    run 1 tcrun run programs=p --opt O2b_sz
    run 0 tcrun triage odd.c --reduce --json -o bug
    assert_finding '.layer, .phase, .functions, .reduced' '"back end" "translate" ["odd"] "bug/reduced.ll"'
    assert_contains rdpmc bug/reduced.ll
    assert_lacks 101 bug/reduced.ll
    run 1 bug/reproduce.sh
    assert_contains 'FAIL: it does not build'
}

# C-Vise is optional, so a stand-in deletes the lines that the check can do without.
test_a_compiler_crash_is_reduced_if_there_is_a_reducer() {
    mkdir bin
    ln -s /usr/bin/* bin/
    rm -f bin/cvise
    export PATH=$BUILD/bin:$PWD/bin
    tool crashing 'case "$*" in *-E*) ;; *-c*) for word; do' \
        '    if grep -qs poison -- "$word"; then echo "internal compiler error: in fold, at x.c:12" >&2; exit 4; fi' \
        'done; esac' 'exec gcc "$@"'
    write p/ice.c 'int harmless;' 'int poison;' 'int main(void) { return 0; }'
    run 1 tcrun run programs=p --cc ./crashing --opt O2
    run 0 tcrun triage ice.c --reduce
    assert_contains "the front end is at fault: file $PWD/p/ice.c"
    assert_contains 'could not reduce: C-Vise is not installed'
    tool bin/cvise 'case $TMPDIR in /*) ;; *) exit 1;; esac' 'shift $(($# - 2))' \
        'for line in $(seq "$(wc -l <"$2")" -1 1); do' \
        '    sed -i.before "${line}d" "$2"; "$1" || mv "$2.before" "$2"' 'done'
    run 0 tcrun triage ice.c --reduce -o bug
    assert_equal "$(cat bug/reduced.i)" 'int poison;'
    run 1 bug/reproduce.sh
    assert_contains 'internal compiler error'
}

test_failures_are_grouped_by_cause() {
    local number
    tool crashing 'case "$*" in */t[0-9].c*)' \
        "    echo \"\$(basename \"\$(echo \"\$*\" | grep -o 't[0-9].c')\"):\$\$:1: error: cannot fold 'v\$\$' at 0x\$\$\" >&2; exit 1;; esac" \
        'exec gcc "$@"'
    for number in 1 2 3 4; do program "t$number.c" ''; done
    program alone.c 'return 3;'
    local line="failures in compile: .*cannot fold '...' at N"
    run 1 tcrun run programs=p --cc ./crashing --opt O0,O1 --annotate
    assert_matches "^@@@STEP_LOG_LINE@causes@4 $line"
    run 0 tcrun show last
    assert_contains '2 causes of 10 failures:'
    assert_matches "^  8 $line \[2 configurations\] t1.c, t2.c, t3.c and 1 more"
    assert_lacks 'FAIL: t1.c'
    assert_contains 'FAIL: alone.c'
    run 0 tcrun show last -v
    assert_contains 'FAIL: t1.c'
    run 0 tcrun show last --json
    assert_finding '.causes[] | [.phase, .count]' '["compile",8] ["run",2]'
}

# commit_compiler LINE: a revision of the compiler ./mycc.
commit_compiler() {
    tool mycc "$1"
    git add mycc
    git -c user.name=test -c user.email=test@example.org commit -q --allow-empty -m "$2"
}

test_git_bisect_skips_revisions_that_cannot_be_tested() {
    program good.c ''
    program broken.c 'return BUG;'
    git init -q
    commit_compiler 'exec gcc -DBUG=0 "$@"' first
    commit_compiler 'exit 1' 'does not work'
    commit_compiler 'exit 1' 'still does not work'
    commit_compiler 'exec gcc -DBUG=0 "$@"' mended
    commit_compiler 'exec gcc -DBUG=1 "$@"' guilty
    run 1 tcrun run programs=p --cc ./mycc --opt O0
    git bisect start HEAD HEAD~4
    run 0 git bisect run tcrun run --failed --bisect --cc ./mycc
    assert_equal "$(git log -1 --format=%s refs/bisect/bad)" guilty
    assert_contains 'git bisect skip' .git/BISECT_LOG
    assert_equal "$(query 'SELECT count(*) FROM run_summaries')" 1
    run 125 tcrun run programs=p --filter absent --bisect
    run 125 tcrun run --bisect --misspelt
}
