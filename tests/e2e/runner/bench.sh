# shellcheck shell=bash
# The benchmark's checks, on the sample. Its figures are not tested.

speed() {
    TCRUN=$BUILD/bin/tcrun JOBS=1 "$ROOT/bench/run" runner --gcc "$ROOT/suites/torture/sample" --every 3 "$@"
}

test_the_loop_agrees_on_the_sample() { # heavy
    run 0 speed loop
    assert_matches '^O3f,O2b, empty cache +a bare loop +[1-9] .* same$'
}

test_a_lost_test_or_another_verdict_is_a_disagreement() {
    PYTHONPATH=$ROOT/bench python3 -B - <<'END'
from runner import compare
key = 'O2', 'a.c'
assert compare({key: 'PASS'}, {key: 'PASS'}) == (True, [])
assert compare({key: 'UNSUPPORTED'}, {key: 'PASS'}) == (True, ['a.c (O2): baseline UNSUPPORTED, tcrun PASS'])
for baseline, ours in ({key: 'FAIL'}, {key: 'PASS'}), ({key: 'PASS'}, {}), ({}, {key: 'PASS'}), ({}, {}):
    assert not compare(baseline, ours)[0]
END
}

test_two_builds_take_turns_and_a_slower_one_or_another_verdict_misses() {
    PYTHONPATH=$ROOT/bench python3 -B - <<'END'
from common import Seconds
from runner.versus import measure
calls = []
class Build:
    def __init__(self, name, wall=1, cpu=1, verdict='FAIL'):
        self.name, self.seconds, self.verdict = name, Seconds(wall, cpu), verdict
    def run(self, arguments):
        calls.append(' '.join([self.name, *arguments]))
        return self.seconds
    def verdicts(self):
        return {('O2', 'a.c'): 'PASS'} | ({('O2', 'b.c'): self.verdict} if self.verdict else {})
def holds(**ours): return measure('set', [], [Build('old'), Build('new', **ours)], lambda build: build, 2, True)
assert holds(wall=1.04, cpu=0.5)
assert calls[:3] == ['old', 'new', r'old --filter-out /(b\.c)$'], calls
assert calls[12:16] == ['new --no-cache', 'old --no-cache', 'new', 'old'], calls
for ours in {'wall': 1.06}, {'cpu': 1.06}, {'verdict': 'XFAIL'}, {'verdict': None}:
    assert not holds(**ours)
END
}

test_what_cannot_be_measured_is_refused() {
    run 2 speed lop
    assert_contains "there is no row 'lop'"
    run 2 speed lit
    assert_contains 'give --test-suite'
    run 2 speed versus
    assert_contains "'versus' and --baseline go together"
    run 2 speed versus --baseline absent
    assert_contains 'absent is missing'
}
