"""Plain lit and tcrun over the same lit directories."""
import argparse
import dataclasses
import glob
import json
import os
from pathlib import Path
from typing import Optional, Sequence

from common import TCRUN, Refusal, Seconds, built, execute, installed, positive, query, timed

# By name, in tcrun's words. A name that repeats has several, sorted.
Verdicts = dict[str, list[str]]

SAME_CODES = 'PASS', 'FAIL', 'XFAIL', 'XPASS', 'UNSUPPORTED', 'TIMEOUT'
VERDICTS = {code: code for code in SAME_CODES} | {'FLAKYPASS': 'FLAKY', 'SKIPPED': 'UNSUPPORTED'}


@dataclasses.dataclass
class Side:
    seconds: Seconds
    verdicts: Verdicts

    def passed(self) -> list[str]:
        return sorted(name for name, verdicts in self.verdicts.items() if set(verdicts) == {'PASS'})


def by_name(results: Sequence[tuple[str, str]]) -> Verdicts:
    verdicts: Verdicts = {}
    for name, verdict in sorted(results):
        verdicts.setdefault(name, []).append(verdict)
    return verdicts


def differences(theirs: Side, ours: Side) -> list[str]:
    return sorted(name for name in theirs.verdicts | ours.verdicts
                  if theirs.verdicts.get(name) != ours.verdicts.get(name))


def describe(name: str, theirs: Sequence[Side], ours: Sequence[Side]) -> str:
    """What each side has said in each of its runs."""
    said = [', then '.join('+'.join(run.verdicts.get(name, ['absent'])) for run in side) for side in (theirs, ours)]
    return f'{name}: lit {said[0]}; tcrun {said[1]}'


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('-j', type=positive, default=os.environ.get('JOBS') or len(os.sched_getaffinity(0)),
                        metavar='N', help='jobs at once, on both sides (default: JOBS, or the processors)')
    parser.add_argument('--llvm', type=positive, default=22, metavar='N',
                        help="the version of Debian's tools, and of its lit (default: 22)")
    parser.add_argument('--lit', metavar='PATH', help='another lit')


class Sides:
    def __init__(self, options: argparse.Namespace) -> None:
        debian = glob.glob(f'/usr/lib/llvm-{options.llvm}/build/utils/lit/lit.py')
        program = options.lit or (debian[0] if debian else f'/usr/lib/llvm-{options.llvm}/bin/lit')
        self.lit = os.path.abspath(installed(program, f'llvm-{options.llvm}-tools'))
        self.jobs: int = options.j

    def run_lit(self, suites: Sequence[Path], directory: Path, pattern: Optional[str] = None) -> Side:
        directory.mkdir(exist_ok=True)
        os.sync()
        with timed() as seconds:
            done = execute([self.lit, f'-j{self.jobs}', '-v', '-o', 'lit.json', *suites,
                            *([f'--filter={pattern}'] if pattern else [])], directory, (0, 1))
        (directory / 'lit.log').write_text(done.stdout + done.stderr)
        if not (directory / 'lit.json').exists():
            raise Refusal(f'lit gave no results:\n{done.stderr[-2000:]}')
        tests = json.loads((directory / 'lit.json').read_text())['tests']
        return Side(seconds, by_name([(test['name'], VERDICTS.get(test['code'], 'ERROR'))
                                      for test in tests if test['code'] != 'EXCLUDED']))

    def tcrun_command(self, suites: Sequence[Path], directory: Path) -> list[str | Path]:
        """Runs in one directory share their cache."""
        directory.mkdir(exist_ok=True)
        (directory / 'tcrun.ini').write_text(f'[suite lit]\noption = lit={self.lit}\n')
        return [built(TCRUN), 'run', *(f'lit={suite}' for suite in suites), f'-j{self.jobs}', '--config', 'tcrun.ini',
                '--no-default-known-failures', '--cache-dir', 'cache', '--db', 'results.db']

    def run_tcrun(self, suites: Sequence[Path], directory: Path, pattern: Optional[str] = None) -> Side:
        """Status 2 may only mean an unresolved test."""
        command = self.tcrun_command(suites, directory) + ([f'--filter={pattern}'] if pattern else [])
        database, last = directory / 'results.db', 'SELECT run_id, status FROM run_summaries ORDER BY 1 DESC LIMIT 1'
        before = query(database, last)
        os.sync()
        with timed() as seconds:
            done = execute(command, directory, (0, 1, 2))
        (directory / 'tcrun.log').write_text(done.stdout + done.stderr)
        runs = query(database, last)
        if runs == before or runs[0][1] != 'complete':
            raise Refusal(f'tcrun did not complete its run:\n{(done.stdout + done.stderr)[-2000:]}')
        return Side(seconds, by_name(query(database, 'SELECT test, verdict FROM outcomes WHERE run_id = ?',
                                           runs[0][0])))
