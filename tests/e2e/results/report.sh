# shellcheck shell=bash
# `tcrun report`. What the page shows is checked in a browser, by report_page.py.
source "$ROOT/tests/e2e/runner/common.bash"

browse() {
    python3 -B "$HERE/report_page.py" "$@"
}

listing() {
    (cd "$1" && find . -type f -exec cksum {} + | sort)
}

blocks() {
    grep -l '^receive({"width"' site/*/*.js
}

# assert_update_is_fresh [OPTION...]: the report in site/ changes, into what an empty directory would get.
assert_update_is_fresh() {
    local before
    before=$(listing site)
    rm -rf fresh
    run 0 "${REPORTER:-tcrun}" report -o site "$@"
    run 0 "${REPORTER:-tcrun}" report -o fresh "$@"
    assert_equal "$(listing site)" "$(listing fresh)"
    [[ $(listing site) != "$before" ]] || fail "the report did not change"
}

# import_nights FIRST LAST NAME [OPTION...]: each night, the test NAME fails.
import_nights() {
    local night
    for ((night = $1; night <= $2; night++)); do
        write gcc.sum 'Running target unix' "PASS: night-$night.c" "FAIL: $3" '=== gcc Summary ==='
        run 0 tcrun import gcc.sum --revision "$night" "${@:4}"
    done
}

test_report_needs_a_directory_and_runs() {
    run 2 tcrun report
    assert_contains "tcrun report -o report"
    run 2 tcrun report -o site
    [[ ! -e site ]] || fail "it made a directory with nothing to put there"
    program a.c ''
    run 0 quick
    write site 'a file'
    run 2 tcrun report -o site
    assert_contains "a file is in the way"
    write tcrun.ini '[run]' 'revision-url = javascript:alert(1)//{from}{to}'
    run 2 tcrun report -o other
    assert_contains "tcrun.ini:2: give an http or https URL"
    run 2 tcrun report -o other --revision-url https://example.org/
    assert_contains "with {from} and {to}"
}

test_report_replaces_only_its_own_files() {
    program a.c ''
    run 0 quick
    write site/index.html mine
    run 2 tcrun report -o site
    assert_contains "site/index.html is not a report of tcrun's"
    assert_equal "$(ls -A site) $(<site/index.html)" "index.html mine"

    mv site/index.html site/notes.html
    run 0 tcrun report -o site
    assert_contains "Wrote site/index.html: 1 run, 1 configuration"
    local before
    write site/tcrun-report-files/mine.js mine
    cp -R site/tcrun-report-files site/tcrun-report-older
    cp -R site/tcrun-report-files copy
    ln -s ../copy site/tcrun-report-link
    before=$(listing copy)
    run 0 tcrun report -o site
    assert_equal "$(ls -A site/tcrun-report-older) $(<site/tcrun-report-files/mine.js)" 'mine.js mine'
    assert_equal "$(<site/notes.html)" mine
    assert_equal "$(listing copy)" "$before"
    grep -rqF 'Permission is hereby granted' site/tcrun-report-files || fail "Chart.js lacks its licence"
}

test_failed_report_leaves_the_last_one() {
    program a.c ''
    run 0 quick
    run 0 tcrun report -o site
    program a.c 'for (int i = 0; i < 60000; i++) putchar(1); return 1;'
    run 1 quick
    local before
    before=$(listing site && ls site)
    run 2 bash -c 'ulimit -f 128 && exec tcrun report -o site'
    assert_contains "cannot write site/tcrun-report-"
    assert_equal "$(listing site && ls site)" "$before"
}

test_an_updated_report_equals_a_fresh_one() {
    mkdir site
    import_nights 1 9 old.c
    assert_update_is_fresh
    touch -d @0 site/*/*
    import_nights 10 10 old.c
    assert_update_is_fresh
    # Of the two blocks of runs, only the second was written again.
    assert_equal "$(blocks | xargs stat -c %Y | sort -n | sed 's/^[1-9].*/new/' | xargs)" '0 new'

    run 0 tcrun prune --keep 5
    assert_update_is_fresh
    find site -name '*.js' -size -3 | sort | sed -n '1~3p' | xargs rm
    find site -name '*.js' | sort | sed -n '1~3p' | xargs truncate -s 100
    assert_update_is_fresh

    import_nights 1 10 new.c --db other.db
    assert_update_is_fresh --db other.db
    assert_equal "$(grep -rl old.c site || true)" ''

    program a.c 'return 1;'
    program b.c 'return 2;'
    run 1 quick --shard 1/2 --revision 11 --db one.db
    run 1 quick --shard 2/2 --revision 11 --db two.db
    run 2 tcrun merge one.db
    assert_update_is_fresh
    run 0 tcrun merge two.db
    assert_update_is_fresh
    run 1 tcrun triage a.c
    assert_update_is_fresh

    # Another build of tcrun, and one without the chart library.
    local installed memo
    installed=$(dirname "$(realpath "$(command -v tcrun)")")/..
    mkdir -p other/bin other/share/tcrun
    ln -s "$installed"/share/tcrun/{suites,buildbot,runner,results,runtime} other/share/tcrun
    { cat "$installed/bin/tcrun" && echo; } >other/bin/tcrun
    chmod +x other/bin/tcrun
    memo=$(blocks | sed -n 1p)
    REPORTER=other/bin/tcrun assert_update_is_fresh
    assert_contains "install libjs-chart.js"
    [[ ! -e $memo ]] || fail "it kept what another tcrun made"
}

# night STATUS NUMBER [OPTION...]
night() {
    run "$1" quick --opt O2 --revision "r$2" --machine one "${@:3}"
}

# Ten nights, and then one test again.
record_nights() {
    program steady.c ''
    program breaks.c ''
    program relapses.c 'return 2;'
    program mended.c 'return 1;'
    program dropped.c ''
    program grows.c ''
    program "$1" ''
    night 1 1
    run 1 tcrun triage relapses.c --opt O0
    run 0 tcrun report -o single
    program relapses.c ''
    night 1 2
    night 1 3
    program breaks.c 'for (int i = 0; i < 20000; i++) printf("line %d\n", i); return 3;'
    night 1 4
    run 1 tcrun triage breaks.c --opt O0
    night 1 5
    run 1 tcrun triage breaks.c --opt O2
    night 2 6 --run-under false
    run 0 tcrun report -o broken
    night 1 7
    program relapses.c 'return 2;'
    night 1 8
    night 1 9
    program mended.c ''
    rm p/dropped.c
    program grows.c 'volatile int x = 0; for (int i = 0; i < 9; i++) x += i * x;'
    program "$1" 'fwrite("</script><script>alert(2)</script>\0\377\033[31mred\n", 1, 45, stdout); return 1;'
    night 1 '10"><b>'
    night 0 11 --filter '^[[:lower:]]teady\.c\>'
    write tcrun.ini '[run]' 'revision-url = https://example.org/compare/{from}...{to}'
    run 0 tcrun report -o site
}

record_odd_runs() {
    night 1 12 --machine '<i>two' --max-failures 1 -j1
    write p/math.c 'int main(void) {' '#ifdef __FAST_MATH__' 'return 1;' '#endif' '}'
    run 0 quick --revision r13 --machine one --filter 'math|gro'
    run 1 quick --revision r14 --machine one --filter 'math|gro' --cflags -ffast-math
    cp -R "$ROOT/suites/dejagnu/sample/testsuite" testsuite
    run 0 tcrun run dejagnu=testsuite --cc gcc --machine one --filter-out levels
    rm testsuite/gcc.dg/warns.c
    run 0 tcrun run dejagnu=testsuite --cc gcc --machine one --exp 'dg.exp=[!f]*'
    run 0 tcrun run programs=p --opt O0 --machine one --filter steady --cc a=gcc --cc b=gcc
    run 0 tcrun run programs=p --opt O0 --machine one --filter steady --cc c=gcc --cc d=gcc
    run 0 tcrun run programs=p --opt O0 --machine one --filter steady --cc d=gcc --cc a=gcc
    run 2 tcrun run programs=p --cc ./gone --machine one
    run 0 tcrun report -o odd
}

test_page_shows_real_runs() { # heavy
    local hostile='<img src=x onerror=alert(1)> "&#%41?.c'
    record_nights "$hostile"
    record_odd_runs
    browse real_runs "$hostile"
}

test_page_shows_imported_history() {
    python3 -B "$HERE/report_history.py"
    run 0 tcrun import night-*.json
    run 0 tcrun report -o site
    write gcc.sum 'Running target unix' 'PASS: gcc.dg/a.c' 'FAIL: gcc.dg/b.c' '=== gcc Summary ==='
    run 0 tcrun import --db untimed.db gcc.sum
    run 0 tcrun report --db untimed.db -o untimed
    browse imported_history
}
