"""Timing a tree of processes, and tcrun's side of each comparison."""
import contextlib
import dataclasses
import json
import os
import resource
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path
from typing import Any, Iterator, Sequence

# By opt set and test: PASS, FAIL or UNSUPPORTED.
Verdicts = dict[tuple[str, str], str]

PLAIN_VERDICTS = {'PASS': 'PASS', 'XPASS': 'PASS', 'UNSUPPORTED': 'UNSUPPORTED'}


class Refusal(Exception):
    """The benchmark cannot be taken; the message says why."""


@dataclasses.dataclass
class Side:
    wall: float = 0
    cpu: float = 0
    verdicts: Verdicts = dataclasses.field(default_factory=dict)

    def __add__(self, other: 'Side') -> 'Side':
        return Side(self.wall + other.wall, self.cpu + other.cpu, self.verdicts | other.verdicts)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextlib.contextmanager
def timed() -> Iterator[Side]:
    """Counts the processes that end within the block, with their descendants."""
    side = Side()
    os.sync()
    wall, cpu = time.monotonic(), children_cpu()
    yield side
    side.wall, side.cpu = time.monotonic() - wall, children_cpu() - cpu


def need(program: str, package: str) -> None:
    if not shutil.which(program):
        raise Refusal(f"{program} is missing: run 'apt-get install {package}'")


def own_cpu(process_id: int) -> float:
    """Of all its threads and none of its children. Also answers for a process that is not yet reaped."""
    fields = Path(f'/proc/{process_id}/stat').read_text().rpartition(')')[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf('SC_CLK_TCK')


class Tcrun:
    """Runs that share a database and a cache, which start empty."""

    def __init__(self, program: Path, jobs: int, directory: Path) -> None:
        self.program, self.jobs, self.directory = program, jobs, directory
        self.runner_cpu = 0.0  # of the last run
        directory.mkdir()

    def start(self, arguments: Sequence[str]) -> 'subprocess.Popen[bytes]':
        with open(self.directory / 'tcrun.log', 'ab') as log:
            return subprocess.Popen([self.program, 'run', *arguments, f'-j{self.jobs}', '--config', os.devnull,
                                     '--cache-dir', 'cache', '--db', 'results.db'],
                                    cwd=self.directory, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def run(self, arguments: Sequence[str]) -> Side:
        with timed() as side:
            process = self.start(arguments)
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            self.runner_cpu = own_cpu(process.pid)
            status = process.wait()
        if status not in (0, 1):
            raise Refusal(f'tcrun stopped with status {status}:\n{self.log_tail()}')
        side.verdicts = {(optset, test): PLAIN_VERDICTS.get(verdict, 'FAIL') for optset, test, verdict in self.query(
            'SELECT optset, test, verdict FROM outcomes WHERE run_id = (SELECT max(run_id) FROM run_summaries)')}
        return side

    def log_tail(self) -> str:
        return '\n'.join((self.directory / 'tcrun.log').read_text(errors='replace').splitlines()[-10:])

    def query(self, sql: str) -> list[Any]:
        uri = (self.directory / 'results.db').as_uri() + '?mode=ro'
        with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
            return database.execute(sql).fetchall()

    def describe(self, *words: str) -> str:
        return subprocess.run([self.program, 'show', 'last', *words, '--config', os.devnull, '--db', 'results.db'],
                              cwd=self.directory, stdout=subprocess.PIPE, check=False).stdout.decode(errors='replace')

    def show(self, *operands: str) -> Any:
        return json.loads(self.describe(*operands, '--json'))

    def scripts(self, verdicts: Verdicts) -> dict[tuple[str, str], str]:
        """The plain commands of each result that has any."""
        return {(result['optset'], test): result['commands']
                for test in sorted({test for _, test in verdicts})
                for result in self.show(test)['results'] if result['commands']}
