"""The directory that stands for a suite's own while one test runs, so that nothing is written into a build.

It is empty for as long as we can see that the test does not need its neighbours: the files among which lit would have
started it. The cache cannot follow links to those.
"""
import fnmatch
import functools
import os
import re
import shutil
from typing import Any, Callable, FrozenSet, Iterable, List, Optional

import lit.TestRunner

# lit's own, for the tests' temporary files.
OUTPUT = 'Output'
# How a relative path begins, alone or after an option such as -I.
FIRST_PART = re.compile(r'''(?:^|[\s=,:'"<>|;&(@])(?:-[A-Za-z])?(?:\./)*([^\s=,:'"<>|;&()@/]+)''')


def remove_tree(path: str) -> None:
    try:
        shutil.rmtree(path)
    except OSError:
        for directory, names, _ in os.walk(path):
            for name in [name for name in names if not os.path.islink(os.path.join(directory, name))]:
                os.chmod(os.path.join(directory, name), 0o700)
        shutil.rmtree(path)


@functools.lru_cache(maxsize=64)
def entries(directory: str) -> FrozenSet[str]:
    return frozenset(os.listdir(directory) if os.path.isdir(directory) else ()) - {OUTPUT}


def neighbours(test: Any) -> FrozenSet[str]:
    return entries(os.path.dirname(test.getExecPath()))


def has_content(path: str) -> bool:
    return bool(entries(path)) if os.path.isdir(path) else os.path.lexists(path)


class Workspace:
    """It has the name of the suite's directory, which a test may find in the value of %t.

    With `refuse` it is empty, and that is called for a script that names a neighbour. Else it has links to them.
    """
    def __init__(self, test: Any, home: str, refuse: Optional[Callable[[], None]] = None) -> None:
        self.test, self.home, self.refuse = test, home, refuse
        self.kept = test.suite.exec_root, test.config.test_exec_root, dict(test.config.environment)
        self.real, self.neighbours = os.path.abspath(test.suite.exec_root), neighbours(test)
        self.private = os.path.join(home, os.path.basename(self.real) or 'test')
        self.run_script = lit.TestRunner._runShTest

    def __enter__(self) -> 'Workspace':
        os.mkdir(self.private)
        if not self.refuse:
            self.link_neighbours()
        config = self.test.config
        self.test.suite.exec_root = config.test_exec_root = config.environment['TMPDIR'] = self.private
        lit.TestRunner._runShTest = self.watch_script
        return self

    def __exit__(self, *_: Any) -> None:
        lit.TestRunner._runShTest = self.run_script
        self.test.suite.exec_root, self.test.config.test_exec_root, self.test.config.environment = self.kept
        os.chdir(self.home)
        remove_tree(self.private)

    def link_neighbours(self) -> None:
        """And what is in the directories above, up to the suite's."""
        real, private = self.real, self.private
        for part in [part for part in self.test.path_in_suite[:-1] if part != '.'] + ['']:
            os.makedirs(private, exist_ok=True)
            for name in entries(real) - {part, *os.listdir(private)}:
                os.symlink(os.path.join(real, name), os.path.join(private, name))
            real, private = os.path.join(real, part), os.path.join(private, part)

    def counterparts(self, sought: Iterable[str]) -> List[str]:
        """What commands that sought these paths would have met under lit."""
        parts = [os.path.relpath(path, self.private).split(os.sep) for path in sorted(sought)]
        return [os.path.join(self.real, *each) for each in parts if each[0] != '..' and OUTPUT not in each]

    def names_neighbour(self, script: List[str]) -> bool:
        parts = {part for line in script for part in FIRST_PART.findall(line)}
        return bool(self.neighbours) and ('..' in parts or not parts.isdisjoint(self.neighbours) or
                                          any(fnmatch.filter(self.neighbours, part) for part in parts if '*' in part))

    def watch_script(self, test: Any, lit_config: Any, is_external: bool, script: List[str], *more: Any) -> Any:
        """A script must not pass for want of a file, as `not tool FILE` would."""
        if self.refuse and self.names_neighbour(script):
            self.refuse()
        return self.run_script(test, lit_config, is_external, script, *more)
