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
    write 'é t/a pass.test' 'RUN: touch %t'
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
    assert_contains 'b-fail.test@said so@@@'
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

    lit_directory quits quits "import os; 'tcrun_config' in lit_config.params and os._exit(0)"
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
