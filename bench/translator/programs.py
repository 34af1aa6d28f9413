"""The test-suite's programs on one architecture, measured by tcrun.

Each question is answered from the `outcomes` view, after running only what the databases lack. So rows share their
samples, and an interrupted benchmark resumes. A run's revision is the translator's digest: the figures of another
translator do not count, whereas llc's do."""
import collections
import dataclasses
import functools
import hashlib
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Callable, Iterable, Optional, Sequence

from common import TCRUN, Refusal, any_of, execute, query

LARGE = 20000  # instructions
# Programs run to their end in the first. In the second they are stopped at once, and its verdicts mean nothing.
RESULTS, STOPPED = 'results.db', 'stopped.db'
STOP = '--timeout', '0.001'
WARM = ' warm'

# Stands in for the translator. It keeps a large module, and refuses it so as to have its name recorded as the reason.
SURVEYOR = '''#!/bin/sh
for module; do :; done
[ -f "$module" ] || exec {translator} "$@"
count=$({translator} -szstats -log=- "$@" | awk '/source instructions/ {{ print $1 }}')
[ "${{count:-0}}" -ge {large} ] || exec {translator} "$@"
name=$(md5sum <"$module" | cut -c1-32).bc
cp "$module" {directory}/"$name" && echo "error: kept $name of $count instructions" >&2
exit 1
'''


@dataclasses.dataclass(frozen=True)
class Setup:
    translator: Path  # a copy in `work`, named by its digest, which tcrun never runs warm
    work: Path
    source: str
    is_warm: bool
    quarter: Optional[int]  # the seed
    filter: str
    passed_on: Sequence[str]


@dataclasses.dataclass(frozen=True)
class Outcome:
    has_run: bool
    is_warm: bool
    verdict: str
    reason: Optional[str]
    translate_ms: Optional[float]
    run_ms: Optional[float]
    text_bytes: Optional[int]


@dataclasses.dataclass(frozen=True)
class Module:
    instructions: int
    path: Path


# By back end, then by test.
Outcomes = dict[str, dict[str, list[Outcome]]]


def exactly(names: Iterable[str]) -> list[str]:
    """The options that select them: one each, since a pattern's length is limited."""
    return ['--filter=^' + any_of([name]) for name in names]


class Programs:
    def __init__(self, setup: Setup, arch: str) -> None:
        self.setup, self.arch = setup, arch
        self.suite = f'llvm-testsuite={setup.source}'
        self.unjudged: set[str] = set()

    def command(self, suite: str, back_ends: Sequence[str], *options: str) -> list[str]:
        return [str(TCRUN), 'run', suite, '--arch', self.arch, '--opt', ','.join(['O3f', *back_ends]),
                '--config', os.devnull, *self.setup.passed_on, *options]

    @functools.cached_property
    def names(self) -> list[str]:
        listed = execute(self.command(self.suite, ['O2b'], '--list', '--filter', self.setup.filter)).stdout
        names = sorted(line for line in listed.splitlines() if line.startswith(('SingleSource/', 'MultiSource/')))
        seed = self.setup.quarter
        return [name for name in names if seed is None or hashlib.md5(f'{seed} {name}'.encode()).digest()[0] < 64]

    def run(self, database: str, suite: str, back_ends: Sequence[str], translator: Path, *options: str) -> None:
        setup = self.setup
        command = self.command(suite, back_ends, '--translator', str(translator), '--db', str(setup.work / database),
                               '--revision', setup.translator.name + WARM * setup.is_warm, *options)
        latest = 'SELECT run_id, status FROM run_summaries ORDER BY run_id DESC LIMIT 1'
        before = query(setup.work / database, latest)
        with open(setup.work / 'tcrun.log', 'ab') as log:
            status = subprocess.call(command + ['--no-warm'] * (not setup.is_warm), stdin=subprocess.DEVNULL,
                                     stdout=log, stderr=log)
        after = query(setup.work / database, latest)
        if after == before or after[0][1] != 'complete':
            raise Refusal(f'tcrun ended with {status}; see {log.name}')
        # Such as a program whose input the checkout lacks. The next call of the benchmark tries it again.
        for name, reason in query(setup.work / database, "SELECT DISTINCT test, reason FROM outcomes "
                                  "WHERE run_id = ? AND verdict = 'ERROR'", after[0][0]):
            print(f'  left out, as it could not be judged: {name}: {reason}')
            self.unjudged.add(name)

    def read(self, *databases: str) -> Outcomes:
        outcomes: Outcomes = collections.defaultdict(lambda: collections.defaultdict(list))
        for database in databases:
            for optset, test, revision, *columns in query(
                    self.setup.work / database,
                    'SELECT optset, test, revision, verdict, reason, translate_ms, run_ms, text_bytes '
                    "FROM outcomes WHERE arch = ? AND verdict != 'ERROR' ORDER BY run_id", self.arch):
                if not optset.endswith('_sz') or revision.removesuffix(WARM) == self.setup.translator.name:
                    outcomes[optset.removeprefix('O3f,')][test].append(
                        Outcome(database == RESULTS, revision.endswith(WARM), *columns))
        return outcomes

    def gather(self, database: str, back_ends: Sequence[str], names: Sequence[str], samples: int,
               counts: Callable[[Outcome], bool], *options: str) -> Outcomes:
        """Runs rounds, back ends side by side, until each program has so many outcomes that count."""
        for wanted in range(1, samples + 1):
            known = self.read(RESULTS, STOPPED)
            groups = collections.defaultdict(list)
            for name in sorted(set(names) - self.unjudged):
                groups[tuple(each for each in back_ends if sum(map(counts, known[each][name])) < wanted)].append(name)
            for lacking, group in groups.items():
                if lacking:
                    print(f"  running {len(group)} programs at {self.arch} {','.join(lacking)}, round {wanted}")
                    self.run(database, self.suite, lacking, self.setup.translator, *exactly(group), *options)
        known = self.read(RESULTS, STOPPED)
        names = sorted(set(names) - self.unjudged)
        found = {each: {name: list(filter(counts, known[each][name])) for name in names} for each in back_ends}
        for each in back_ends:
            for name, outcomes in found[each].items():
                if len(outcomes) < samples:
                    raise Refusal(f'{name} lacks results at {self.arch} {each}; see {self.setup.work}/tcrun.log')
        return found

    def runs(self, names: Sequence[str], samples: int) -> Outcomes:
        return self.gather(RESULTS, ['O2b', 'O2b_sz'], names, samples, lambda outcome: outcome.has_run,
                           '--samples', '1')

    def sizes(self) -> Outcomes:
        """On x86 these too are samples, so that whatever the databases hold for it is a fresh time."""
        return self.gather(STOPPED, ['O2b', 'O2b_sz'], self.names, 1, lambda outcome: True, *STOP,
                           *(() if self.arch.startswith('arm') else ('--samples', '1')))

    def translations(self, back_end: str, samples: int) -> Outcomes:
        return self.gather(STOPPED, [back_end, back_end + '_sz'], list(self.large), samples,
                           lambda outcome: self.setup.is_warm or not outcome.is_warm, *STOP, '--samples', '1')

    def empty_size(self) -> int:
        """The text that even an empty program has: the start-up files."""
        directory = self.setup.work / 'empty'
        directory.mkdir(exist_ok=True)
        (directory / 'empty.c').write_text('int main(void) { return 0; }\n')
        if not self.read('empty.db')['O2b_sz']:
            self.run('empty.db', f'programs={directory}', ['O2b', 'O2b_sz'], self.setup.translator)
        known = self.read('empty.db')
        sizes = [outcome.text_bytes or 0 for each in known.values() for outcome in each['empty.c']]
        if not sizes or not all(sizes):
            raise Refusal(f'an empty program does not build for {self.arch}; see {self.setup.work}/tcrun.log')
        return min(sizes)

    def read_survey(self) -> dict[str, str]:
        """Each surveyed program's reason, whichever translator counted."""
        return dict(query(self.setup.work / 'survey.db', "SELECT test, coalesce(reason, '') FROM outcomes "
                          "WHERE arch = ? AND verdict != 'ERROR'", self.arch))

    @functools.cached_property
    def large(self) -> dict[str, Module]:
        directory, surveyor = self.setup.work / 'bitcode', self.setup.work / 'surveyor'
        lacking = sorted(set(self.names) - set(self.read_survey()) - self.unjudged)
        if lacking:
            print(f'  counting the instructions of {len(lacking)} programs at {self.arch}')
            directory.mkdir(exist_ok=True)
            surveyor.write_text(SURVEYOR.format(translator=shlex.quote(str(self.setup.translator)), large=LARGE,
                                                directory=shlex.quote(str(directory))))
            surveyor.chmod(0o755)
            Programs(dataclasses.replace(self.setup, is_warm=True), self.arch).run(
                'survey.db', self.suite, ['O0b_sz'], surveyor, *exactly(lacking), *STOP)
        reasons = self.read_survey()
        large = {name: Module(int(kept[2]), directory / kept[1]) for name in self.names
                 if (kept := re.search(r'kept (\w+\.bc) of (\d+) instructions', reasons.get(name, '')))}
        if not large:
            raise Refusal(f'no chosen program has {LARGE:,} instructions')
        return large
