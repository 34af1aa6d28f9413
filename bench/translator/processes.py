"""What one process costs."""
import dataclasses
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence, Union

Command = Sequence[Union[str, Path]]


class Refusal(Exception):
    """The benchmark cannot be taken; the message says why."""


@dataclasses.dataclass(frozen=True)
class Seconds:
    cpu: float
    wall: float


def find(program: str, package: str) -> str:
    path = shutil.which(program)
    if not path:
        raise Refusal(f"{program} is missing: run 'apt-get install {package}'")
    return path


def output_of(command: Command, text: str = '') -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        raise Refusal(f"{' '.join(map(str, command))[:300]} failed: {done.stderr.strip()}")
    return done.stdout


def seconds_of(command: Command) -> Seconds:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], tuple(command), os.environ), 0)
    wall = time.perf_counter() - start
    if status:
        raise Refusal(f"{' '.join(map(str, command))} failed")
    return Seconds(usage.ru_utime + usage.ru_stime, wall)


def peak_megabytes_of(command: Command) -> float:
    """Through GNU time, since a child of ours would inherit Python's peak."""
    with tempfile.NamedTemporaryFile('r') as report:
        output_of([find('time', 'time'), '-f', '%M', '-o', report.name, *command])
        return int(report.read()) * 1024 / 1e6
