"""tcrun's side of each comparison."""
import contextlib
import dataclasses
import json
import os
import subprocess
from pathlib import Path
from typing import Any, Iterator, Sequence

from common import Refusal, Seconds, any_of, query, timed

# By opt set and test.
Verdicts = dict[tuple[str, str], str]

PLAIN_VERDICTS = {'PASS': 'PASS', 'XPASS': 'PASS', 'UNSUPPORTED': 'UNSUPPORTED'}
REPEATS = 5  # of a run so short that one slow write to the disk would decide its time


@dataclasses.dataclass
class Side(Seconds):
    verdicts: Verdicts = dataclasses.field(default_factory=dict)  # PASS, FAIL or UNSUPPORTED

    def __add__(self, other: 'Side') -> 'Side':
        return Side(self.wall + other.wall, self.cpu + other.cpu, self.verdicts | other.verdicts)


@contextlib.contextmanager
def timed_side() -> Iterator[Side]:
    """What an earlier side wrote goes to the disk before the clock starts."""
    side = Side()
    os.sync()
    with timed() as seconds:
        yield side
    side.wall, side.cpu = seconds.wall, seconds.cpu


def without_failures(verdicts: Verdicts) -> list[str]:
    """The options that leave only the tests that passed."""
    others = [Path(test).name for (_, test), verdict in verdicts.items() if verdict not in ('PASS', 'XPASS')]
    return ['--filter-out', '/' + any_of(others)] if others else []


def own_cpu(process_id: int) -> float:
    """Of all its threads and none of its children. Also answers for a process that is not yet reaped."""
    fields = Path(f'/proc/{process_id}/stat').read_text().rpartition(')')[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf('SC_CLK_TCK')


class Tcrun:
    """Runs that share a database and a cache, which start empty."""

    def __init__(self, program: Path, jobs: int, directory: Path) -> None:
        self.program, self.jobs, self.directory = program, jobs, directory
        self.database = directory / 'results.db'
        self.runner_cpu = 0.0  # of the last run
        directory.mkdir()

    def start(self, arguments: Sequence[str]) -> 'subprocess.Popen[bytes]':
        with open(self.directory / 'tcrun.log', 'ab') as log:
            return subprocess.Popen([self.program, 'run', *arguments, f'-j{self.jobs}', '--config', os.devnull,
                                     '--cache-dir', 'cache', '--db', self.database],
                                    cwd=self.directory, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def run(self, arguments: Sequence[str]) -> Side:
        with timed_side() as side:
            process = self.start(arguments)
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self.runner_cpu = own_cpu(process.pid)
            status = process.wait()
        if status not in (0, 1):
            raise Refusal(f'tcrun stopped with status {status}:\n{self.log_tail()}')
        side.verdicts = {key: PLAIN_VERDICTS.get(verdict, 'FAIL') for key, verdict in self.verdicts().items()}
        return side

    def verdicts(self) -> Verdicts:
        """Of the last run, as recorded."""
        return {(optset, test): verdict for optset, test, verdict in query(
            self.database, 'SELECT optset, test, verdict FROM outcomes '
                           'WHERE run_id = (SELECT max(run_id) FROM run_summaries)')}

    def log_tail(self) -> str:
        return '\n'.join((self.directory / 'tcrun.log').read_text(errors='replace').splitlines()[-10:])

    def describe(self, *words: str) -> str:
        return subprocess.run([self.program, 'show', 'last', *words, '--config', os.devnull, '--db', self.database],
                              cwd=self.directory, stdout=subprocess.PIPE, check=False).stdout.decode(errors='replace')

    def show(self, *operands: str) -> Any:
        return json.loads(self.describe(*operands, '--json'))

    def scripts(self, verdicts: Verdicts) -> dict[tuple[str, str], str]:
        """The plain commands of each result that has any."""
        return {(result['optset'], test): result['commands']
                for test in sorted({test for _, test in verdicts})
                for result in self.show(test)['results'] if result['commands']}
