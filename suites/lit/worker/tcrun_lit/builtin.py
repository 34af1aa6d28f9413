"""lit starts a Python for its own `cat` and `diff`. Here their code runs in the worker, which sees what it reads."""
import contextlib
import functools
import io
import os
import sys
import tempfile
from typing import Any, Dict, List, Tuple

import lit.util

SCRIPTS = [os.path.join(os.path.dirname(os.path.abspath(lit.util.__file__)), 'builtin_commands', name)
           for name in ('cat.py', 'diff.py')]


def is_plain(path: str) -> bool:
    """Not a stream of the command's own, such as /dev/stdin, and nothing that may have no end."""
    return not path.startswith(('/dev/', '/proc/')) and \
        (os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path))


def can_run(words: List[str], directory: str) -> bool:
    """Without operands, `cat` copies its input as text, which depends on the locale."""
    operands = [word for word in words[2:] if not word.startswith('-')]
    return bool(operands) and words[0] == sys.executable and words[1] in SCRIPTS and \
        all(is_plain(os.path.join(directory, word)) for word in operands)


@functools.lru_cache(maxsize=None)
def compiled(source: bytes, path: str) -> Any:
    return compile(source, path, 'exec')


def call_main(arguments: List[str]) -> int:
    """The script is read each time, so that it is an input of each test."""
    with open(arguments[0], 'rb') as file:
        code = compiled(file.read(), arguments[0])
    names: Dict[str, Any] = {'__name__': 'builtin'}
    sys.modules.setdefault('util', lit.util)
    exec(code, names)
    try:
        names['main'](arguments)
    except SystemExit as end:
        return int(end.code or 0)
    return 0


def run(words: List[str], directory: str, given: bytes, is_merged: bool) -> Tuple[int, bytes, bytes]:
    """Its status, output and errors."""
    output, errors = [io.TextIOWrapper(io.BytesIO(), 'utf-8', 'surrogateescape', write_through=True) for _ in range(2)]
    kept = sys.stdin, os.getcwd()
    with tempfile.TemporaryFile('w+') as file, contextlib.redirect_stdout(output), \
            contextlib.redirect_stderr(output if is_merged else errors):
        os.pwrite(file.fileno(), given, 0)
        try:
            setattr(sys, 'stdin', file)
            os.chdir(directory)
            status = call_main(words[1:])
        finally:
            sys.stdin = kept[0]
            os.chdir(kept[1])
    streams: Any = output.buffer, errors.buffer
    return status, streams[0].getvalue(), streams[1].getvalue()
