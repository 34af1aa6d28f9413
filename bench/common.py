"""What the benchmarks share: finding programs, running and timing them, and reading tcrun's results."""
import argparse
import contextlib
import dataclasses
import os
import re
import resource
import shlex
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path
from typing import Any, Iterable, Iterator, Sequence

ROOT = Path(__file__).resolve().parent.parent
TCRUN = Path(os.environ.get('TCRUN', ROOT / 'build/bin/tcrun')).resolve()
BUILD = TCRUN.parent.parent

Command = Sequence[str | Path]


class Refusal(Exception):
    """The benchmark cannot be taken; the message says why."""


@dataclasses.dataclass
class Seconds:
    wall: float = 0
    cpu: float = 0


def built(program: Path) -> Path:
    if not shutil.which(program.absolute()):
        raise Refusal(f"{program} is missing: check the path, or go through 'make bench', which builds it")
    return program.resolve()


def installed(program: str, package: str) -> str:
    path = shutil.which(program)
    if not path:
        raise Refusal(f"{program} is missing: run 'apt-get install {package}'")
    return path


def execute(command: Command, directory: Path | None = None, statuses: Sequence[int] = (0,), given: str = '',
            **variables: str) -> 'subprocess.CompletedProcess[str]':
    done = subprocess.run(command, cwd=directory, env=os.environ | variables, input=given, capture_output=True,
                          text=True, errors='replace')
    if done.returncode not in statuses:
        raise Refusal(f'{shlex.join(map(str, command))[:300]} exited with {done.returncode}:\n'
                      f'{(done.stdout + done.stderr)[-2000:]}')
    return done


@contextlib.contextmanager
def timed() -> Iterator[Seconds]:
    """Counts the processes that end within the block, with their descendants."""
    seconds, before, start = Seconds(), resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    yield seconds
    seconds.wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds.cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def query(database: Path, statement: str, *parameters: object) -> list[Any]:
    """A database that does not exist yet has no rows."""
    if not database.exists():
        return []
    with contextlib.closing(sqlite3.connect(database, timeout=60)) as connection:
        return connection.execute(statement, parameters).fetchall()


def gcc_testsuite(tree: Path | None, place: Path) -> Path:
    """Without a tree, Debian's is unpacked into `place`, as the baselines need it unpacked too."""
    if not tree:
        archives = sorted(Path('/usr/src/gcc-12').glob('gcc-12*.tar.xz'))
        if not archives:
            raise Refusal("GCC's source is missing: run 'apt-get install gcc-12-source', or give --gcc")
        tree = place
        tree.mkdir()
        execute(['tar', '-xf', archives[0], '--strip-components=1', '--wildcards', '*/gcc/testsuite/*'], tree)
    for testsuite in tree / 'gcc/testsuite', tree / 'testsuite', tree:
        if any(testsuite.glob('gcc.*/')):
            return testsuite.resolve()
    raise Refusal(f'{tree} is not a GCC tree: it has no gcc.dg or gcc.c-torture')


def any_of(names: Iterable[str]) -> str:
    """A POSIX extended regular expression for a text that ends in one of them."""
    return '(' + '|'.join(re.sub(r'[][.^$*+?(){}|\\]', r'\\\g<0>', name) for name in names) + ')$'


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number from 1 up")
    return int(text)
