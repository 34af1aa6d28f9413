"""Tells the engine which files Python itself uses for a test: the test, and those of lit's built-in commands."""
import os
import sys
from typing import Any, Callable, Optional, Set, Tuple

from .channel import Channel

EFFECTS = {'os.listdir': 'lists', 'os.scandir': 'lists', 'os.remove': 'writes', 'os.rmdir': 'writes',
           'os.mkdir': 'writes', 'os.rename': 'writes', 'os.chmod': 'writes', 'shutil.rmtree': 'writes'}
OPAQUE = {'subprocess.Popen', 'os.system', 'os.fork', 'os.posix_spawn', 'os.symlink', 'socket.connect'}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class Inputs:
    def __init__(self, engine: Channel, home: str) -> None:
        self.engine, self.home = engine, home + os.sep
        self.seen: Optional[Set[Tuple[str, str]]] = None
        self.is_hooked = False

    def begin(self) -> None:
        """The hooks slow all of Python a little, so a worker that only lists goes without."""
        if not self.is_hooked:
            sys.addaudithook(self.audit)
            for name in 'stat', 'lstat', 'access', 'readlink':
                self.replace(name)
        self.seen, self.is_hooked = set(), True

    def end(self) -> None:
        self.seen = None

    def use(self, effect: str, given: Any) -> None:
        if isinstance(given, int) or self.seen is None:
            return
        path = os.fsdecode(given or '.')
        path = path if path.startswith(os.sep) else os.path.join(os.getcwd(), path)
        if (path + os.sep).startswith(self.home) and '..' not in path:
            return
        if (effect, path) not in self.seen and not sys._getframe(2).f_code.co_filename.startswith('<frozen importlib'):
            self.seen.add((effect, path))
            self.engine.send('use', 'test', effect, path)

    def audit(self, event: str, arguments: Tuple[Any, ...]) -> None:
        if self.seen is None:
            return
        if event == 'open':
            self.use('writes' if arguments[2] & WRITING else 'reads', arguments[0])
        elif event in EFFECTS:
            self.use(EFFECTS[event], arguments[0])
        elif event in OPAQUE:
            self.engine.send('give-up', 'test', f'it uses {event}')

    def replace(self, name: str) -> None:
        """These raise no audit event. shutil asks which functions take descriptors."""
        real: Callable[..., Any] = getattr(os, name)

        def noting(path: Any, *arguments: Any, **options: Any) -> Any:
            self.use('reads', path)
            return real(path, *arguments, **options)

        setattr(os, name, noting)
        for functions in os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks:
            if real in functions:
                functions.add(noting)
