# shellcheck shell=bash
# The lit suite, with the real lit.
# shellcheck source=tests/e2e/runner/common.bash
source "$HERE/common.bash"

# lit_directory DIRECTORY NAME [PYTHON...]
lit_directory() {
    write "$1/lit.cfg" 'import lit.formats' "config.name = '$2'" "config.suffixes = ['.test']" \
        'config.test_format = lit.formats.ShTest()' "${@:3}"
}

test_every_lit_result_has_its_verdict_and_the_source_stays_untouched() {
    lit_directory 'é t' ours
    write 'é t/a pass.test' 'RUN: touch "%t"'
    write 'é t/b-fail.test' 'RUN: sh -c "echo said so; exit 3"'
    write 'é t/c-xfail.test' 'RUN: false' 'XFAIL: *'
    write 'é t/d-xpass.test' 'RUN: true' 'XFAIL: *'
    write 'é t/e-unsupported.test' 'RUN: false' 'REQUIRES: abacus'
    write 'é t/f-unresolved.test' 'no commands'
    write 'é t/g-flaky.test' 'ALLOW_RETRIES: 1' "RUN: sh -c 'test -e again || ! touch again'"
    local before
    before=$(find 'é t')
    run 2 tcrun run lit='é t' --annotate
    assert_equal "$(outcomes 'test, verdict, reason')" "ours :: a pass.test|PASS|
ours :: b-fail.test|FAIL|error: command failed with exit status: 3
ours :: c-xfail.test|XFAIL|error: command failed with exit status: 1
ours :: d-xpass.test|XPASS|passes, but lit expects it to fail
ours :: e-unsupported.test|UNSUPPORTED|Test requires the following unavailable features: abacus
ours :: f-unresolved.test|ERROR|Test has no 'RUN:' line
ours :: g-flaky.test|FLAKY|passed when lit tried it again"
    assert_equal "$(step_statuses)" 'lit x86-64: FAILURE'
    assert_contains 'b-fail.test@# | said so@@@'
    assert_equal "$(find 'é t')" "$before"
    scratch_is_empty
    write known 'ours :: b-fail.test phase=run' 'ours :: a*'
    run 0 tcrun run lit='é t' --filter 'b-fail' -x known
    write known b-fail.test
    run 0 tcrun run lit='é t' --filter 'b-fail' -x known
}

test_a_build_directory_with_a_nested_suite_and_tests_that_are_not_files() {
    lit_directory source outer "config.substitutions.append(('%tool', config.tool))"
    write build/lit.site.cfg "config.tool = 'true'" "config.test_source_root = '$PWD/source'" \
        "lit_config.load_config(config, '$PWD/source/lit.cfg')"
    write source/sub/configured.test 'RUN: %tool'
    write source/made/maker.py 'import lit.formats, lit.Test' 'class Maker(lit.formats.TestFormat):' \
        '    def getTestsInDirectory(self, suite, path, _, config):' \
        "        return [lit.Test.Test(suite, path + ('cases', name), config) for name in ('a+', 'aa')]" \
        '    def execute(self, test, _):' \
        "        return lit.Test.Result(lit.Test.PASS if test.path_in_suite[-1] == 'a+' else lit.Test.FAIL)"
    lit_directory source/made inner "import site; site.addsitedir('$PWD/source/made')" 'import maker' \
        'config.test_format = maker.Maker()'
    run 1 tcrun run lit=build
    assert_equal "$(outcomes 'test, verdict')" \
        $'inner :: cases/a+|PASS\ninner :: cases/aa|FAIL\nouter :: sub/configured.test|PASS'
    assert_equal "$(ls source/made)" $'lit.cfg\nmaker.py'
    assert_equal "$(tcrun run lit=build --dir sub --list)" 'outer :: sub/configured.test'
    run 2 tcrun run lit=build --dir sub --dir absent
    assert_contains 'contained no tests'
}

test_a_lit_directory_that_says_nothing_is_not_green() {
    lit_directory empty empty
    run 2 tcrun run lit=empty
    assert_contains 'did not discover any tests'
    lit_directory broken broken 'raise ValueError("no such compiler")'
    run 2 tcrun run lit=broken
    assert_contains 'ValueError: no such compiler'
    run 2 tcrun run lit=builtin --opt O2b_sz --arch x86-32
    assert_contains '--opt would not be used: a lit directory chooses its own tools'
    run 2 tcrun run lit=builtin --arch x86-64,arm
    assert_contains 'would run the same commands for every architecture'

    lit_directory quits quits "import os; lit.formats.ShTest.execute = lambda *_: os._exit(0)"
    write quits/a.test 'RUN: true'
    run 2 tcrun run lit=quits
    assert_equal "$(outcomes verdict)" ERROR
}

test_the_nightly_has_a_libcxx_step_once_lit_has_a_source() {
    local arch
    for arch in x86-32 arm; do
        lit_directory "builds/$arch" library "config.substitutions.append(('%target', lit_config.params['target']))"
        write "builds/$arch/target.test" 'RUN: test %target = i686-linux-gnu'
    done
    write tcrun.ini '[suite lit]' 'source = builds' 'option = subdirectory={arch}' 'option = param=target={triple}'
    sed -n '/^\[steps libcxx\]/,$p' "$ROOT/buildbot/nightly.ini" >nightly.ini
    run 1 tcrun bot --nightly nightly.ini --arch x86-32,arm
    assert_equal "$(steps)" $'libcxx-test x86-32\nlibcxx-test arm'
    assert_equal "$(step_statuses)" 'libcxx-test arm: FAILURE'
    run 1 tcrun run --failed
    assert_equal "$(outcomes 'toolchain, arch, optset, verdict')" 'lit|arm|none|FAIL'
}

# A suite with copies of LLVM's tools under other names.
tools_directory() {
    mkdir tools
    cp /usr/lib/llvm-22/bin/FileCheck tools/
    cp /usr/lib/llvm-22/bin/split-file tools/carve
    cp /usr/lib/llvm-22/bin/count tools/
    lit_directory t ours 'import os' "config.environment['PATH'] = '$PWD/tools:' + os.environ['PATH']" \
        "config.excludes = ['Inputs']" "$@"
}

# The tests that the last `run -v` had to run.
lit_misses() {
    sed -n 's/^cache miss: ours :: \([^ ]*\) (.*/\1/p' "$OUTPUT" | sort -u | xargs
}

test_a_change_makes_exactly_the_lit_tests_that_depend_on_it_run_again() {
    tools_directory
    write t/carves.test 'RUN: carve %s %t && FileCheck %s <%t/part' 'CHECK: {{^}}inside' '#--- part' inside
    write t/Inputs/data one
    write t/reads.test 'RUN: cp %S/Inputs/data %t && count 1 <%t'
    write t/local/lit.local.cfg "config.substitutions.append(('%word', 'one'))"
    write t/local/a.test 'RUN: echo %word | FileCheck %s' 'CHECK: {{^}}one'
    write t/variable/lit.local.cfg 'import os' "config.environment['WORD'] = os.environ['WORD']"
    write t/variable/a.test 'RUN: printenv WORD | FileCheck %s' 'CHECK: {{^}}one'
    export WORD=one TCRUN_KEEP_ENV=WORD
    run 0 tcrun run lit=t
    run 0 tcrun run lit=t -v
    assert_equal "$(lit_misses)" ''
    echo >>tools/carve
    run 0 tcrun run lit=t -v
    assert_equal "$(lit_misses)" carves.test
    run 0 tcrun show last 'ours :: carves.test'
    assert_contains '(warm)'
    write t/Inputs/data one two
    run 1 tcrun run lit=t -v
    assert_equal "$(lit_misses)" reads.test
    write t/Inputs/data one
    run 0 tcrun run lit=t
    sed -i 's/one/two/' t/local/lit.local.cfg
    run 1 tcrun run lit=t -v
    assert_equal "$(lit_misses)" local/a.test
    WORD=two run 1 tcrun run lit=t -v
    assert_equal "$(lit_misses)" 'local/a.test variable/a.test'
    assert_contains '2 failed'
}

test_a_pass_under_a_configuration_that_changed_after_the_listing_is_not_kept() {
    lit_directory t ours
    write t/sub/a.test 'RUN: %tool'
    write t/sub/b.test 'RUN: %tool'
    write t/sub/lit.local.cfg 'import os' "is_late = os.path.exists('$PWD/late')" "open('$PWD/late', 'w')" \
        "config.substitutions.append(('%tool', 'sleep 0.5' if is_late else 'false'))"
    run 1 tcrun run lit=t -j2
    assert_contains '1 passed, 1 failed'
    rm late
    run 1 tcrun run lit=t -j1
    assert_contains '2 failed'
}

test_what_lit_s_own_cat_and_diff_read_is_an_input() {
    tools_directory
    write t/Inputs/data one
    write t/cat.test 'RUN: cd %S/Inputs && cat data | FileCheck %s' 'CHECK: {{^}}one'
    write t/diff.test 'RUN: echo one | diff - %S/Inputs/data'
    run 0 tcrun run lit=t
    run 0 tcrun run lit=t -v
    assert_equal "$(lit_misses)" ''
    write t/Inputs/data two
    run 1 tcrun run lit=t
    assert_contains '2 failed'
}

test_the_shells_mean_what_they_mean_in_lit() {
    tools_directory
    write t/bash/lit.local.cfg 'import lit.formats' 'config.test_format = lit.formats.ShTest(True)'
    write t/pipefail.test 'RUN: false | true'
    write t/not.test 'RUN: not false' 'RUN: not not true'
    write t/streams.test "RUN: sh -c 'echo out; echo err >&2' 2>%t.err >%t" 'RUN: sh -c "echo more" >>%t' \
        'RUN: count 2 <%t' 'RUN: count 1 <%t.err' "RUN: sh -c 'echo out; echo err >&2' 2>&1 | count 2"
    write t/builtins.test 'RUN: mkdir -p %t/d && cd %t/d && echo a >f && env X=b printenv X >g' 'RUN: not diff f g' \
        'RUN: cat f g | count 2' 'RUN: rm f && not ls f'
    write t/crash.test "RUN: not sh -c 'kill -9 \$\$'"
    write t/terminal.test 'RUN: echo | test -p /dev/stdin'
    write t/bash/simple.test 'RUN: count 0 </dev/null && count 1 <%s'
    # shellcheck disable=SC2016
    write t/bash/loop.test 'RUN: for n in 1 2; do echo $n; done | count 2'
    write t/bash/fails.test 'RUN: count 5 <%s'
    cp -R t copy
    run 1 /usr/lib/llvm-22/bin/lit -j1 copy
    sed -n 's/^\(PASS\|FAIL\): \(.*\) (.*/\2|\1/p' "$STDOUT" | LC_ALL=C sort >expected
    run 1 tcrun run lit=t
    assert_equal "$(outcomes 'test, verdict')" "$(<expected)"
    assert_equal "$(grep -c FAIL expected)" 3
}

test_a_lit_test_finds_the_files_and_the_name_of_its_directory() {
    lit_directory suite ours "config.excludes = ['Inputs']"
    write suite/Inputs/top one
    write suite/sub/Inputs/data one
    write suite/sub/relative.test 'RUN: diff Inputs/data ../Inputs/top' 'RUN: touch %t new'
    write suite/sub/refuses.test 'RUN: not grep two Inputs/data'
    write suite/sub/name.test 'RUN: echo %t | grep /suite/sub/Output/'
    write suite/sub/own/lit.local.cfg 'import lit.formats' 'config.test_format = type("Own", (lit.formats.ShTest,), {})()'
    write suite/sub/own/relative.test 'RUN: grep one ../Inputs/data'
    local before
    before=$(find suite)
    run 0 tcrun run lit=suite
    assert_equal "$(find suite)" "$before"
    write suite/sub/Inputs/data two
    run 1 tcrun run lit=suite
    assert_equal "$(outcomes verdict | xargs)" 'PASS FAIL FAIL FAIL'
}

test_a_lit_tool_that_looks_for_a_neighbour_by_itself_finds_it() {
    lit_directory t ours
    write opens '#!/bin/sh' '! test -e poison'
    write lists '#!/bin/sh' '! echo * | grep -q poison'
    chmod +x opens lists
    write t/opens.test "RUN: $PWD/opens"
    write t/lists.test "RUN: $PWD/lists"
    run 0 tcrun run lit=t
    touch t/poison
    run 1 tcrun run lit=t
    assert_equal "$(outcomes verdict | xargs)" 'FAIL FAIL'
    run 1 tcrun run lit=t --no-cache -j1
    assert_equal "$(outcomes verdict | xargs)" 'FAIL FAIL'
}

test_a_lit_test_that_fails_once_has_failed() {
    lit_directory t ours
    write t/once.test "RUN: sh -c 'test -e $PWD/again || ! touch $PWD/again'"
    run 1 tcrun run lit=t
    rm again
    run 0 tcrun run lit=t --retries 1
    assert_equal "$(outcomes verdict)" FLAKY
}

test_lit_loads_once_for_each_worker_and_keeps_to_pools_and_time_limits() {
    lit_directory t ours "open('$PWD/loads', 'a').write('.')" "lit_config.parallelism_groups['one'] = 1" \
        "config.parallelism_group = 'one'"
    local name
    for name in a b c d; do
        write "t/$name.test" "RUN: mkdir $PWD/busy" 'RUN: sleep 0.1' "RUN: rmdir $PWD/busy"
    done
    run 0 tcrun run lit=t -j2
    (($(wc -c <loads) <= 3)) || fail "the configuration was loaded $(wc -c <loads) times"
    write t/slow.test 'RUN: sleep 30'
    write t/custom/lit.local.cfg 'import lit.formats' 'config.test_format = type("Own", (lit.formats.ShTest,), {})()'
    cp t/slow.test t/custom/
    run 1 tcrun run lit=t/slow.test lit=t/custom --timeout 0.5
    assert_equal "$(outcomes 'test, verdict')" $'ours :: custom/slow.test|TIMEOUT\nours :: slow.test|TIMEOUT'
    run 1 tcrun run --failed --timeout 0.2
    assert_contains '2 timed out'
}

test_a_lit_test_has_its_metrics_and_samples() {
    lit_directory t ours 'def execute(test, _):' '    import lit.Test' '    result = lit.Test.Result(lit.Test.PASS)' \
        "    for name, value in ('compile_time', 1.5), ('link_time', 0.25), ('size..text', 640), ('other', 7):" \
        '        result.addMetric(name, lit.Test.toMetricValue(value))' '    return result' \
        'config.test_format = type("Own", (lit.formats.ShTest,), {"execute": staticmethod(execute)})()'
    write t/a.test ''
    run 0 tcrun run lit=t --samples 3
    assert_equal "$(outcomes 'compile_ms, link_ms, text_bytes')" '1500.0|250.0|640'
    assert_equal "$(query 'SELECT count(*) FROM samples')" 3
    run 0 tcrun show last 'ours :: a.test'
    assert_contains other=7
}

test_each_case_of_a_googletest_executable_is_a_test() {
    write t/lit.cfg 'import lit.formats' "config.name = 'units'" "config.test_format = lit.formats.GoogleTest('.', 'Tests')"
    write t/OurTests <<'END'
#!/bin/sh
case $1 in
--gtest_list_tests) printf 'Cases.\n  Good\n  Bad  # GetParam() = 1\n  Shy\n  Dies\n' && exit ;;
*.Good) entry='"result": "COMPLETED"' ;;
*.Bad) entry='"result": "COMPLETED", "failures": [{"failure": "not so"}]' ;;
*.Shy) entry='"result": "SKIPPED"' ;;
*) exit 0 ;;
esac
echo "{\"testsuites\": [{\"testsuite\": [{$entry}]}]}" >"${GTEST_OUTPUT#json:}"
END
    chmod +x t/OurTests
    run 1 tcrun run lit=t
    assert_equal "$(outcomes "replace(test, 'units :: ./OurTests/Cases/', ''), verdict, reason")" \
        'Bad|FAIL|error: not so
Dies|FAIL|error: it ended without its report
Good|PASS|
Shy|UNSUPPORTED|the test has skipped itself'
}

test_lit_suites_of_one_name_lose_no_test() {
    lit_directory a same
    lit_directory b same
    write a/x.test 'RUN: true'
    write b/x.test 'RUN: false'
    run 1 tcrun run lit=b lit=a lit=a/x.test
    assert_equal "$(outcomes 'test, verdict')" $'same :: x.test|PASS\nsame :: x.test #2|FAIL'
    run 1 tcrun run --failed
    assert_equal "$(outcomes 'test, verdict')" 'same :: x.test #2|FAIL'
}

test_lit_14_keeps_to_what_bash_would_do_and_to_its_triple() {
    lit_directory t ours 'config.test_format = lit.formats.ShTest(True)' \
        "config.environment['PATH'] += ':/usr/lib/llvm-22/bin'" "config.target_triple = lit_config.params['triple']"
    write t/crash.test "RUN: not sh -c 'kill -9 \$\$'"
    write t/endless.test 'RUN: head -c1 </dev/zero'
    write t/pipe.test 'RUN: seq 100000 | head -1'
    write t/triple.test 'RUN: sleep 0' 'XFAIL: arm'
    write tcrun.ini '[suite lit]' 'option = lit=/usr/lib/llvm-14/build/utils/lit/lit.py' 'option = param=triple=x86'
    run 1 tcrun run lit=t
    assert_equal "$(outcomes verdict | xargs)" 'FAIL PASS FAIL PASS'
    sed -i s/x86/arm/ tcrun.ini
    run 0 tcrun run lit=t/triple.test
    assert_equal "$(outcomes verdict)" XPASS
}

test_the_nightly_runs_the_programs_of_lit_tests_every_time() {
    tools_directory "config.environment['PATH'] += ':/usr/lib/llvm-22/bin'"
    write t/jit.test '; RUN: lli %s' 'define i32 @main() { ret i32 0 }'
    write t/tool.test '; RUN: llvm-as %s -o %t'
    write tcrun.ini '[suite lit]' 'source = t'
    sed -n '/^\[steps libcxx\]/,$p' "$ROOT/buildbot/nightly.ini" >nightly.ini
    run 0 tcrun bot --nightly nightly.ini --arch x86-32
    run 0 tcrun bot --nightly nightly.ini --arch x86-32 -v
    assert_equal "$(lit_misses)" jit.test
}

test_a_build_finds_its_tests_by_the_config_map_of_its_llvm_lit() {
    lit_directory source ours "config.substitutions.append(('%tool', config.tool))"
    write build/test/lit.site.cfg "config.tool = 'false'" "config.test_source_root = '$PWD/source'" \
        "lit_config.load_config(config, '$PWD/source/lit.cfg')"
    write build/bin/llvm-lit '#!/usr/bin/env python3' 'import sys' "sys.path.insert(0, '/usr/lib/llvm-22/utils/lit')" \
        'from lit.main import main' "main({'config_map': {'$PWD/source/lit.cfg': '$PWD/build/test/lit.site.cfg'}})"
    chmod +x build/bin/llvm-lit
    write source/sub/a.test 'RUN: %tool'
    run 1 tcrun run lit=build
    write tcrun.ini '[suite lit]' "option = lit=$PWD/build/bin/llvm-lit"
    run 1 tcrun run lit=source/sub/a.test
    assert_equal "$(outcomes 'test, reason')" 'ours :: sub/a.test|error: command failed with exit status: 1'
}
