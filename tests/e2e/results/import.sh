# shellcheck shell=bash
# Other tools' files.
# shellcheck source=exchange.bash
source "$HERE/exchange.bash"

# sum_file FILE DAY LINE...
sum_file() {
    write "$1" "Test run by bot on Mon Jan $2 02:00:00 2024" 'Native configuration is x86_64-pc-linux-gnu' '' \
        $'\t\t=== gcc tests ===' '' 'Running target unix' 'Running /src/dg.exp ...' "${@:3}" '' \
        $'\t\t=== gcc Summary ===' '' "/build/xgcc  version 14.0.$2"
}

# lnt_file FILE REVISION TESTS
lnt_file() {
    write "$1" "{\"format_version\": \"2\", \"machine\": {\"name\": \"m\"}, \"tests\": [$3],
        \"run\": {\"llvm_project_revision\": \"$2\", \"start_time\": \"2024-03-01T01:30:00.25+02:00\"}}"
}

test_sum_statuses_duplicates_and_boards() {
    sum_file gcc.sum 8 'PASS: a' 'FAIL: a' 'PASS: a #2' 'KFAIL: k' 'UNRESOLVED: u' 'UNTESTED: n' \
        'WARNING: t program timed out.' 'FAIL: t' 'FAIL: v' 'ERROR: tcl error' $'\t\t=== gcc Summary for unix ===' \
        $'# of expected passes\t\t2' 'Running target unix/-m32' 'XPASS: a'
    run 0 tcrun import gcc.sum
    assert_equal "$(verdicts 1)" \
        'a=PASS a=XPASS a #2=FAIL a #2 #2=PASS k=XFAIL n=UNSUPPORTED t=TIMEOUT tcl error=ERROR u=ERROR v=FAIL'
    assert_equal "$(query 'SELECT DISTINCT suite, arch, optset FROM outcomes ORDER BY optset')" \
        $'gcc|x86_64-pc-linux-gnu|unix\ngcc|x86_64-pc-linux-gnu|unix/-m32'
    assert_equal "$(query 'SELECT started, status FROM run_summaries')" '2024-01-08T02:00:00Z|complete'
    run 2 tcrun import gcc.sum --as optset=O2
    assert_contains 'would mix'
}

test_a_sum_that_lacks_results_is_incomplete() {
    sum_file whole.sum 1 'PASS: a' 'PASS: b'
    head -n 8 whole.sum >cut.sum
    sum_file mail.sum 2 'FAIL: b'
    printf '# of expected passes\t\t900\n' >>mail.sum
    run 0 tcrun import cut.sum mail.sum
    assert_contains 'DejaGnu did not finish'
    assert_contains 'the summary counts 900 expected passes, but the file has 0'
    assert_equal "$(query 'SELECT status FROM run_summaries')" $'incomplete\nincomplete'
}

# tcl_error PROCESS_ID, and recap PROCESS_ID
tcl_error() {
    printf '%s\n' 'ERROR: tcl error sourcing x.exp.' "ERROR: tcl error code CHILDKILLED $1 SIGSEGV" 'ERROR: child killed'
}

recap() {
    printf '%s\n' 'ERROR: --------------------' 'ERROR: in testcase x.exp' 'ERROR:  child killed' \
        "ERROR:  tcl error code CHILDKILLED $1 SIGSEGV" 'ERROR:  tcl error info:'
}

test_a_sum_has_the_same_names_every_night() {
    sum_file 1.sum 1 "$(tcl_error 11)" 'FAIL: a (b)' 'PASS: process 1' 'FAIL: c'
    sum_file 2.sum 2 "$(tcl_error 22)" $'KFAIL: a (b)\t(PRMS: gdb/7)' 'PASS: process 1' 'XFAIL: c (PRMS 5) (BUG 6)'
    { recap 22 && printf '%s\n' 'FAIL: quoted by the error' '--------------------'; } >>2.sum
    sum_file 3.sum 3 "$(recap 33 | sed '1i ERROR: tcl error sourcing x.exp.')" 'PASS: a'
    run 0 tcrun import ./*.sum
    local errors='tcl error code CHILDKILLED N SIGSEGV=ERROR tcl error sourcing x.exp.=ERROR'
    assert_equal "$(verdicts 1)" "a (b)=FAIL c=FAIL child killed=ERROR process 1=PASS $errors"
    assert_equal "$(verdicts 2)" "a (b)=XFAIL c=XFAIL child killed=ERROR process 1=PASS $errors"
    assert_equal "$(verdicts 3)" 'a=PASS tcl error sourcing x.exp.=ERROR'
    assert_equal "$(query 'SELECT DISTINCT status FROM run_summaries')" complete
}

test_a_date_in_another_language_gives_way_to_that_of_the_file() {
    sum_file gcc.sum 1 'PASS: a'
    sed -i '1s/ on .*/ on lun. 01 janv. 2024/' gcc.sum
    touch -d 2024-01-01T05:00:00Z gcc.sum
    run 0 tcrun import gcc.sum
    assert_contains "left out the unreadable date 'lun. 01 janv. 2024'"
    assert_equal "$(query 'SELECT started FROM run_summaries')" 2024-01-01T05:00:00Z
}

test_importing_twice_is_harmless() {
    sum_file gcc.sum 1 'PASS: a  -O2 ' 'FAIL: b'
    { printf '\xef\xbb\xbf' && sed 's/$/ \r/' gcc.sum; } >windows.sum
    run 0 tcrun import windows.sum windows.sum
    run 0 tcrun import gcc.sum --json
    assert_equal "$(jq -c '.files[] | [.run_id, .added, .format]' "$STDOUT")" '[1,false,"sum"]'
    assert_equal "$(verdicts 1)" 'a  -O2=PASS b=FAIL'
    run 0 tcrun import gcc.sum --machine other
    assert_equal "$(query 'SELECT machine FROM run_summaries')" $'imported\nother'
}

test_a_carriage_return_within_a_name_is_part_of_it() {
    sum_file gcc.sum 1 $'PASS: a [\r] one' $'FAIL: a [\r] two'
    run 0 tcrun import gcc.sum
    assert_equal "$(verdicts 1)" 'a [\x0d] one=PASS a [\x0d] two=FAIL'
}

# refuse FILE MESSAGE
refuse() {
    run 2 tcrun import good.sum "$1"
    assert_contains "$1$2"
    [[ ! -e .tcrun ]] || fail "$1 changed something"
}

test_a_bad_file_changes_nothing() {
    sum_file good.sum 1 'PASS: a'
    write bad '{"tests": [' '{"name": '
    refuse bad ':3: this is not valid JSON'
    write bad 'Dear diary'
    refuse bad ': there are no results here'
    gzip <good.sum >bad
    refuse bad ': the file holds NUL bytes'
    write bad '{"machine": {"name": "m"}, "run": {"start_time": "01/02/2024"}, "tests": [{"name": "a"}]}'
    refuse bad ": cannot read the time '01/02/2024'"
    lit_file bad "$(lit_test a PASS '"metrics": {"exec_time": "fast"}')"
    refuse bad ": test 'test-suite :: a.test': exec_time must be a number"
    lit_file bad '{"name": "a"}'
    refuse bad ': test 1: it needs'
    lnt_file bad 1 '{"name": "a", "execution_time": [1, -1]}'
    refuse bad ": test 'a': execution_time must be"
    lnt_file bad 1 '{"name": "a", "wall_status": 1}'
    refuse bad ": test 'a': wall_status is not a status"
    python -c 'print("{\"tests\": " + "[" * 100000)' >bad
    refuse bad ':1: this is not valid JSON'
    truncate -s 1G bad
    refuse bad ' is larger than the limit'
    refuse absent ': No such file'
    run 2 tcrun import good.sum --as arc=arm
    assert_contains "did you mean 'arch'"
}

test_lit_codes() {
    lit_file lit.json "$(lit_test a NOEXE)" "$(lit_test b EXCLUDED)" "$(lit_test c SKIPPED)" "$(lit_test d NOVEL)" \
        "$(lit_test e PASS '"metrics": {"exec_time": 0.0213, "size": 9, "size..text": 5, "score": 1}')" \
        "$(lit_test f PASS '"metrics": {"size": 7}')"
    touch -d 2023-05-06T07:08:09Z lit.json
    run 0 tcrun import lit.json
    assert_contains 'left out score'
    assert_equal "$(query "SELECT other_metrics FROM outcomes WHERE test = 'e'")" '{"size":9,"size..text":5}'
    assert_equal "$(verdicts 1)" 'a=FAIL d=ERROR e=PASS f=PASS'
    assert_equal "$(query 'SELECT group_concat(text_bytes) FROM outcomes')" 5,7
    assert_equal "$(query "SELECT suite, run_ms FROM outcomes WHERE test = 'e'")" 'llvm-testsuite|21.3'
    assert_equal "$(query 'SELECT started, status FROM run_summaries')" '2023-05-06T07:08:09Z|incomplete'
}

test_lit_metrics_that_are_no_seconds_and_unchanged_programs() {
    lit_file lit.json "$(lit_test a PASS '"metrics": {"exec_time": NaN, "link_time": -Infinity, "compile_time": 2}')" \
        "$(lit_test 'b \" NaN' NOCHANGE)" \
        '{"name": "test-suite :: m.test:BM/8", "code": "PASS", "metrics": {"exec_time": 4e9}}'
    run 0 tcrun import lit.json
    assert_contains 'left out exec_time where it is not finite'
    assert_contains 'the times of micro-benchmarks'
    assert_equal "$(query 'SELECT test, verdict, reused, compile_ms, link_ms, run_ms FROM outcomes ORDER BY test')" \
        $'a|PASS|0|2000.0||\nb " NaN|PASS|1|||\nm BM/8|PASS|0|||'
    lnt_file bad 1 '{"name": "a", "execution_status": NaN}'
    run 2 tcrun import bad
    assert_contains 'must be 0, 1 or 2'
}

# lit_night FILE SUITE COUNT LAST_CODE: as lit writes it.
lit_night() {
    write "$1" "{\"__version__\": [22, 1, 0], \"tests\": [$(seq -f "{\"name\": \"$2 :: %g\", \"code\": \"PASS\"}," 2 "$3")
        {\"name\": \"$2 :: 1\", \"code\": \"$4\"}]}"
}

# night REVISION SUITE COUNT LAST_CODE STATUS [OPTION...]
night() {
    lit_night lit.json "${@:2:3}"
    run 0 tcrun import lit.json --revision "$1" --json "${@:6}"
    assert_equal "$(jq -r '.files[].status' "$STDOUT")" "$5"
}

test_a_lit_run_that_was_stopped_is_incomplete() {
    night 10 llvm 100 PASS complete
    night 11 clang 30 PASS complete
    night 12 llvm 60 PASS incomplete
    night 13 llvm 60 PASS incomplete
    night 14 llvm 99 FAIL incomplete
    night 15 llvm 99 PASS complete
    night 16 llvm 99 FAIL complete
    night 17 llvm 50 PASS complete --as status=complete
    night 18 llvm 50 PASS complete
    night 19 llvm 50 PASS incomplete --as status=incomplete
    night 5 llvm 20 PASS complete
    night 20 lld 99 PASS complete
    night 21 lld 98 PASS incomplete
    lit_night 1.json llvm 10 PASS
    lit_night 2.json llvm 4 PASS
    run 0 tcrun import 1.json 2.json --db together.db
    assert_matches '2.json is incomplete .* 6 of the 10 tests of 1.json are missing'
}

test_lnt_format_1_with_the_names_of_format_2() {
    write old.json '{"Machine": {"Name": "m"}, "Run": {"Info": {"run_order": "5"}}, "Tests": [
        {"Name": "nts.a.b.execution_time", "Data": [0.2]}, {"Name": "nts.a.b.compile_time", "Data": [1]},
        {"Name": "nts.c.execution_status", "Data": [1]}, {"Name": "nts.d.compile_status", "Data": [1]}]}'
    run 0 tcrun import old.json
    assert_equal "$(query 'SELECT test, verdict, phase, compile_ms, run_ms FROM outcomes ORDER BY test')" \
        $'a.b|PASS||1000.0|200.0\nc|FAIL|run||\nd|FAIL|compile||'
}

test_lnt_samples_in_all_three_forms() {
    lnt_file lists.json 5 '{"name": "a.b", "execution_time": [0.3, "0.2"], "hash": "x"},
        {"name": "c", "compile_status": [0, "1"], "execution_status": 1}'
    lnt_file rest.json 5 '{"name": "a.b", "id": 1, "run_id": 9, "execution_time": 0.3, "hash": "x", "score": null},
        {"name": "a.b", "execution_time": 0.2, "execution_status": null}, {"name": "c", "compile_status": 1}'
    write old.json '{"Machine": {"Name": "m", "Info": {}},
        "Run": {"Start Time": "2024-02-29 23:30:00", "Info": {"run_order": " 5", "tag": "nts"}}, "Tests": [
        {"Name": "nts.a.b.exec", "Data": [0.3, 0.2]}, {"Name": "nts.a.b.hash", "Data": ["x"]},
        {"Name": "nts.c.exec.status", "Data": [1]}, {"Name": "nts.c.compile.status", "Data": [1]}]}'
    run 0 tcrun import lists.json rest.json old.json
    assert_equal "$(query 'SELECT count(*), machine, revision, started FROM run_summaries GROUP BY 2, 3, 4')" \
        '3|m|5|2024-02-29T23:30:00Z'
    assert_equal "$(query 'SELECT count(*), test, verdict, phase, run_ms FROM outcomes GROUP BY 2, 3, 4, 5')" \
        $'3|a.b|PASS||200.0\n3|c|FAIL|compile|'
    local id
    for id in 1 2 3; do tcrun export "$id" --format lnt | jq -c '.tests[0] | [.execution_time, .hash]'; done | uniq >seen
    assert_matches '^\[\[0.3,0.2\],"[0-9a-f]{16}"\]$' seen
    assert_equal "$(wc -l <seen)" 1
}

test_imported_sums_can_be_compared() {
    sum_file a-later.sum 9 'FAIL: a' 'PASS: b'
    sum_file b-earlier.sum 8 'PASS: a' 'PASS: b'
    sed 's/gcc/g++/; s/02:00/03:00/' b-earlier.sum >other-tool.sum
    run 0 tcrun import ./*.sum
    run 1 tcrun compare --json
    assert_equal "$(jq -r '.new_failures[].test' "$STDOUT")" a
    assert_contains 'version 14.0.9' "$STDOUT"
}

test_imported_reports_have_trends() {
    local revision time hash
    for revision in {90..119}; do
        time=$((revision < 105 ? 1000 : 1200)) hash=$((revision < 105))
        lnt_file "r$revision.json" "$revision" \
            "{\"name\": \"slower\", \"execution_time\": [$time.$((revision % 3))e-3, 2], \"hash\": \"$hash\"},
             {\"name\": \"same\", \"execution_time\": $time.$((revision % 3))e-3, \"hash\": \"h\"}"
    done
    run 0 tcrun import r1*.json
    run 0 tcrun import r9*.json
    run 0 tcrun trend --json
    assert_equal "$(jq -r '.changes[] | "\(.test) \(.metric) \(.revision)"' "$STDOUT")" 'slower run_ms 105'
}

# compared: the revisions, or else the numbers, of the runs in the last JSON.
compared() {
    jq -r '[.before, .after | .revision // .run_id] | join(" ")' "$STDOUT"
}

test_imported_revisions_outrank_the_dates_of_their_files() {
    local revision
    for revision in 10 8 9; do
        lit_file lit.json "$(lit_test a "$( ((revision == 10)) && echo FAIL || echo PASS)")"
        touch -d "2024-01-$((30 - revision))" lit.json
        run 0 tcrun import lit.json --revision "r$revision"
    done
    run 1 tcrun compare --json
    assert_equal "$(compared)" 'r9 r10'
    run 0 tcrun prune --keep 1
    assert_equal "$(query 'SELECT revision FROM run_summaries')" r10
}

test_files_of_one_date_go_by_their_numbers_or_as_given() {
    lit_file old.json "$(lit_test a PASS)"
    lit_file new.json "$(lit_test a FAIL)"
    cp old.json night-9.json
    cp new.json night-10.json
    touch -d 2024-01-01 ./*.json
    run 0 tcrun import old.json new.json --db named.db
    run 1 tcrun compare --db named.db
    run 0 tcrun import night-10.json night-9.json --db numbered.db
    run 1 tcrun compare --db numbered.db
    run 0 tcrun import <(cat old.json) <(cat new.json) --db piped.db
    run 1 tcrun compare --db piped.db
}

test_a_sum_that_was_cut_short_is_no_baseline() {
    sum_file 1.sum 1 'PASS: a' 'PASS: b'
    sum_file whole 2 'PASS: a' 'PASS: b'
    head -n 8 whole >2.sum
    sum_file 3.sum 3 'PASS: a'
    run 0 tcrun import ./*.sum
    run 1 tcrun compare --json
    assert_equal "$(compared) $(jq -r '.lost_coverage[].test' "$STDOUT")" '1 3 b'
}

test_import_holds_one_file_at_a_time() {
    local day
    for day in {10..21}; do sum_file "$day.sum" "$day" "$(seq -f 'PASS: %g' 5000)"; done
    peak() {
        ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0 python -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' tcrun import "$@"
    }
    local few all
    few=$(peak 10.sum 11.sum --db few.db) all=$(peak ./*.sum)
    ((all < few * 3 / 2)) || fail "2 files took $few KiB, and 12 took $all"
}
