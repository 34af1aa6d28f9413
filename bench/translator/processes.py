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


def seconds_of(*commands: Command) -> Seconds:
    """Runs them at once."""
    start = time.perf_counter()
    children = [os.posix_spawn(command[0], tuple(command), os.environ) for command in commands]
    ends = [os.wait4(child, 0) for child in children]
    wall = time.perf_counter() - start
    for command, (_, status, _) in zip(commands, ends):
        if status:
            raise Refusal(f"{' '.join(map(str, command))} failed")
    return Seconds(sum(usage.ru_utime + usage.ru_stime for _, _, usage in ends), wall)


def peak_megabytes_of(command: Command) -> float:
    """Through GNU time, since a child of ours would inherit Python's peak."""
    with tempfile.NamedTemporaryFile('r') as report:
        output_of([find('time', 'time'), '-f', '%M', '-o', report.name, *command])
        return int(report.read()) * 1024 / 1e6
