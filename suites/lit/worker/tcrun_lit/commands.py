"""Stands in for subprocess.Popen under lit's own shell, and has the engine run each command to its end.

So the commands of a pipeline follow one another. A test that fails for that is found out by its plain run.
"""
import os
import re
import stat
import subprocess
import time
from typing import Any, Dict, List, NoReturn, Optional, Set, Tuple

import lit.TestRunner
import lit.util

from . import builtin
from .channel import Channel

# What bash and lit's shell read alike: plain words, quotes without expansions, pipes and simple redirections.
SIMPLE_LINE = re.compile(r'''(?:[\w \t/.,:=+@%|<>-]|2>&1|&&|'[^']*'|"[^"$`\\!]*")*''')
SHELL_WORD = re.compile(r'(?:^|[|&])\s*(?:not\s+)*(?:[^\s/]*=|(?:cd|echo|export|env|cat|diff|ulimit|umask|pushd|'
                        r'popd|test|printf|set|time|kill|true|false)\b)|<<|\|&')
# Under bash, a command that writes more may be killed if the next one does not read it all.
PIPE_BYTES = 64 << 10
# Tools that run the program that they are given.
EXECUTOR = re.compile(r'(lli|llvm-jitlink|llvm-rtdyld|llvm-exegesis|clang-repl|mlir-(cpu-)?runner|lldb)(-\d+)?')


class Inexact(Exception):
    """The engine cannot run a command as lit would."""


class Stream:
    def __init__(self, data: bytes, is_text: bool) -> None:
        self.data, self.is_text = data, is_text

    def take(self) -> bytes:
        data, self.data = self.data, b''
        return data

    def read(self) -> Any:
        return self.take().decode(errors='replace') if self.is_text else self.take()

    def close(self) -> None:
        pass


def is_filecheck(path: str) -> bool:
    return os.path.basename(path).startswith('FileCheck')


def has_end(stream: Any) -> bool:
    """A device or a named pipe may have none."""
    if stream is None or isinstance(stream, (Stream, int)):
        return True
    status = os.fstat(stream.fileno())
    return stat.S_ISREG(status.st_mode) or stream.name == os.devnull


def read_all(stream: Any) -> bytes:
    if isinstance(stream, Stream):
        return stream.take()
    if stream is None or isinstance(stream, int):
        return b''
    with open(stream.fileno(), 'rb', closefd=False) as file:
        return file.read()


def deliver(data: bytes, destination: Any, is_text: bool) -> Optional[Stream]:
    if destination == subprocess.PIPE:
        return Stream(data, is_text)
    if destination is not None and not isinstance(destination, int):
        with open(destination.fileno(), 'wb', closefd=False) as file:
            file.write(data)
    return None


class Process:
    """One that has ended."""
    def __init__(self, status: int, output: Optional[Stream], errors: Optional[Stream]) -> None:
        self.returncode, self.stdout, self.stderr = status, output, errors
        self.stdin: Optional[Stream] = Stream(b'', False)

    def communicate(self, input: Optional[bytes] = None) -> Tuple[Any, Any]:
        if input:
            raise Inexact
        return self.stdout and self.stdout.read(), self.stderr and self.stderr.read()

    def wait(self) -> int:
        return self.returncode


class Commands:
    """While it is entered, lit's commands go to the engine."""
    def __init__(self, engine: Channel, home: str, seconds: float) -> None:
        self.engine, self.home, self.deadline = engine, home + os.sep, time.monotonic() + seconds
        self.count = self.microseconds = 0
        self.is_warm = self.is_inexact = self.has_timed_out = self.stands_for_bash = False
        self.watched: Set[str] = set()
        self.sought: Set[str] = set()
        self.umask = os.umask(0)
        os.umask(self.umask)
        self.real = subprocess.Popen, lit.TestRunner.executeScript

    def __enter__(self) -> None:
        setattr(subprocess, 'Popen', self.start)
        lit.TestRunner.executeScript = self.execute_script

    def __exit__(self, *_: Any) -> None:
        setattr(subprocess, 'Popen', self.real[0])
        lit.TestRunner.executeScript = self.real[1]

    def refuse(self, reason: str = '') -> NoReturn:
        """lit makes a result of the exception."""
        self.is_inexact = True
        raise Inexact(reason)

    def execute_script(self, test: Any, lit_config: Any, base: str, lines: List[str], directory: str) -> Any:
        """Under bash the tools would start cold."""
        texts = [re.sub(r'^%dbg\([^)]*\)', '', line) for line in lines]
        is_simple = all(SIMPLE_LINE.fullmatch(text) and not SHELL_WORD.search(text) for text in texts)
        self.stands_for_bash = is_simple and not lit_config.useValgrind
        execute = lit.TestRunner.executeScriptInternal if self.stands_for_bash else self.real[1]
        return execute(test, lit_config, base, lines, directory)

    def describe(self, path: str, variables: Dict[str, str]) -> Tuple[str, str, Dict[str, str]]:
        """Its kind and subject, and the variables that it needs. TMPDIR is this worker's own."""
        if path.startswith(self.home) or EXECUTOR.fullmatch(os.path.basename(path)):
            return 'program', path, variables
        if is_filecheck(path):
            return 'filter', '', {name: value for name, value in variables.items() if name != 'TMPDIR'}
        return 'tool', '', variables

    def ask(self, path: str, words: List[str], directory: str, variables: Dict[str, str], given: bytes,
            is_merged: bool) -> Tuple[int, bytes, bytes]:
        kind, subject, variables = self.describe(path, variables)
        seconds = max(self.deadline - time.monotonic(), 0.001)
        self.engine.send('run', kind, subject, 'warm erroneous fed' + ('' if is_merged else ' apart'), directory,
                         repr(seconds), given, '', '', path, str(len(variables)),
                         *[f'{name}={value}' for name, value in variables.items()], *words)
        end, code, output, errors, description, microseconds, _, is_warm, watched, *sought = self.engine.receive()
        self.watched.add(watched.decode())
        self.sought.update(map(os.fsdecode, sought))
        self.microseconds += int(microseconds)
        self.is_warm |= is_warm == b'1'
        self.has_timed_out |= end == b'timed-out'
        if end == b'exited' or end == b'signalled' and description.startswith(b'killed by'):
            return int(code) if end == b'exited' else -int(code), output, errors
        self.refuse(description.decode(errors='replace'))

    def start(self, words: List[str], *, cwd: Optional[str] = None, executable: Optional[str] = None,
              stdin: Any = None, stdout: Any = None, stderr: Any = None, env: Optional[Dict[str, str]] = None,
              universal_newlines: bool = False, **_: Any) -> Process:
        variables, directory = dict(os.environ) if env is None else env, cwd or self.home
        path = executable or (words[0] if os.sep in words[0] else lit.util.which(words[0], variables.get('PATH')))
        if os.umask(self.umask) != self.umask or not path or not has_end(stdin):
            self.refuse()
        is_merged = stderr == subprocess.STDOUT or stderr is stdout and not isinstance(stderr, int)
        path, given = os.path.join(directory, path).replace('/./', '/'), read_all(stdin)
        self.count += 1
        if builtin.can_run(words, directory):
            status, output, errors = builtin.run(words, directory, given, is_merged)
        else:
            status, output, errors = self.ask(path, words, directory, variables, given, is_merged)
        # The shells differ in what `not` makes of a crash, and in what becomes of a broken pipe.
        may_break_pipe = isinstance(stdin, Stream) and len(given) > PIPE_BYTES and not is_filecheck(path)
        self.is_inexact |= self.stands_for_bash and (status < 0 or may_break_pipe)
        return Process(status, deliver(output, stdout, universal_newlines),
                       None if is_merged else deliver(errors, stderr, universal_newlines))
