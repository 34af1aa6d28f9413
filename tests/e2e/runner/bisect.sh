# shellcheck shell=bash
# tcrun bisect, with a stand-in compiler that only copies a ready program, which keeps the many tries cheap.
# shellcheck disable=SC2016 # for stand-in tools and build commands
# shellcheck source=tests/e2e/runner/triage.bash
source "$HERE/triage.bash"

# compiler FILE BODY: a compiler whose every program has BODY inside main.
compiler() {
    local ready
    ready=$PWD/ready-$(cksum <<<"$2" | tr -d ' ')
    [[ -e $ready ]] || gcc -no-pie -include stdio.h -x c - -o "$ready" <<<"int main(void) { $2; }"
    tool "$1" 'case $* in *--version* | *-dump* | *-print* | *" -E"* | *"-###"*) exec gcc "$@" ;; esac' \
        'while [ $# -gt 1 ] && [ "$1" != -o ]; do shift; done' "exec cp '$ready' \"\$2\""
}

# commits BODY...: the repository r, with a commit for each, tagged v1, v2 and so on. "broken" does not build.
commits() {
    local body number=0
    git init -q r
    git -C r config user.name t
    git -C r config user.email t@example.org
    for body; do
        if [[ $body == broken ]]; then rm r/cc.in; else compiler r/cc.in "$body"; fi
        git -C r add -A
        git -C r commit -q --allow-empty -m "change $((++number))"
        git -C r tag "v$number"
    done
}

# record STATUS REVISION BODY: a run in which p/t.c does as BODY does in C.
record() {
    program t.c "$3"
    run "$1" quick --revision "$2"
}

commit_of() {
    echo "\"$(git -C r rev-parse "$1")\""
}

test_the_first_bad_commit_is_found_and_its_builds_are_kept() {
    commits '' '' '' broken '' 'return 3' 'return 3' 'return 3' ''
    record 0 v1 ''
    record 0 v8 '' # as a flaky test might
    record 1 v8 'return 3;'
    echo edited >>r/cc.in
    local before cache="$PWD/a 'b' \"c\" \$(touch ran);d"
    before=$(find r -type f -exec cksum {} + | sort)
    local bisect=(tcrun bisect t.c --repo r --cache-dir "$cache" --cc '{}/cc' --json
        --build "cp {}/cc.in \"{}/x\" && mv '{}/x' cc")
    run 0 "${bisect[@]}"
    assert_finding '.first_bad, .skipped, .failure_rate, .confidence > 0.999' "$(commit_of v6) [$(commit_of v4)] 1 true"
    assert_finding .builds "$(grep -c 'building ' "$STDERR")"
    assert_contains '8 revisions, from'
    assert_matches 'First bad revision: [0-9a-f]{12} change 6$'
    assert_contains 'skipped: it does not build; see '
    run 0 "${bisect[@]}"
    assert_finding '.first_bad, .builds' "$(commit_of v6) 0"
    assert_equal "$(find r -type f -exec cksum {} + | sort)" "$before"
    assert_equal "$(find . -name ran)" ''
}

test_skips_and_other_failures_leave_candidates() {
    commits '' broken 'return 4' 'return 3'
    record 1 v4 'return 3;'
    local bisect=(tcrun bisect t.c --repo r --build 'cp cc.in cc' --cc '{}/cc')
    run 1 "${bisect[@]}" --good v1 --json
    assert_finding '.first_bad, .candidates' "null [$(commit_of v2),$(commit_of v3),$(commit_of v4)]"
    assert_contains 'Skipped revisions leave 3 candidates'
    run 2 "${bisect[@]}" --good v1 --bad v3
    assert_contains 'does not show the failure (skipped: another result'
    run 2 "${bisect[@]}" --good v2
    assert_contains 'does not pass (skipped: it does not build'
    run 2 "${bisect[@]}"
    assert_contains 'history has no revision at which the test passed'
    run 2 "${bisect[@]}" --good v4 --bad v1
    assert_contains 'is not an ancestor'
    run 2 "${bisect[@]}" --good='--all'
    assert_contains "r has no commit '--all'"
}

test_a_merge_is_named_for_its_branch() {
    commits '' 'return 3' 'return 3'
    git -C r tag merged "$(git -C r commit-tree -p v1 -p v3 -m join 'v3^{tree}')"
    record 1 merged 'return 3;'
    run 0 tcrun bisect t.c --repo r --good v1 --build 'cp cc.in cc' --cc '{}/cc' --json
    assert_finding '.first_bad, .builds' "$(commit_of merged) 2"
    assert_contains ' join (a merge, whose branch was not searched)'
}

test_an_interrupted_search_goes_on() {
    commits '' '' 'return 3'
    record 1 v3 'return 3;'
    local bisect=(tcrun bisect t.c --repo r --good v1 --cc '{}/cc' --json --build
        "if git describe --tags | grep -x v2 && mkdir '$PWD/waiting'; then sleep 100; fi; cp cc.in cc")
    "${bisect[@]}" &
    eventually test -d waiting
    kill $!
    run 143 wait $!
    run 0 "${bisect[@]}"
    assert_finding '.first_bad, .builds' "$(commit_of v3) 1"
}

test_a_flaky_test_is_repeated_over_folders_in_version_order() {
    local flaky="FILE *f = fopen(\"$PWD/runs\", \"a\"); fputc(0, f); return ftell(f) % 3 ? 0 : 3"
    compiler 't/v8/cc' ''
    compiler 't/v9 $(x)/cc' "$flaky"
    compiler 't/v10/cc' "$flaky"
    record 1 unknown 'return 3;'
    run 0 tcrun bisect t.c --toolchains t --cc '{}/cc' --json
    assert_finding '.first_bad, .builds, (.failure_rate * 100 | floor)' '"v9 $(x)" 0 33'
    run 2 tcrun bisect t.c --toolchains t --cc '{}/cc' --good 'v9 $(x)'
    assert_contains 'does not pass (bad: failed 1 of'
}

test_what_cannot_be_searched_is_refused() {
    record 0 v1 ''
    run 2 tcrun bisect t.c --toolchains t --cc '{}/cc'
    assert_contains 'cannot follow a step in a metric'
    run 2 tcrun bisect t.c --toolchains t --cc gcc
    assert_contains 'no tool comes from the revision'
    run 2 tcrun bisect t.c --repo r --cc '{}/cc'
    assert_contains 'give either --repo DIR and --build CMD, or --toolchains DIR'
}
