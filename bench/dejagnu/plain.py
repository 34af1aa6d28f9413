"""Plain runtest on GCC's testsuite, set up and split as by 'make -j check'."""
import dataclasses
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import Iterator, Sequence

from common import Refusal, execute, installed

CONFIG_SUB = '/usr/share/misc/config.sub'
DRIVERS = {'gcc': 'GCC_UNDER_TEST', 'g++': 'GXX_UNDER_TEST', 'gfortran': 'GFORTRAN_UNDER_TEST'}
RESULT = re.compile(r'([XK]?PASS|[XK]?FAIL|UNRESOLVED|UNTESTED|UNSUPPORTED|ERROR):(.*)')


@dataclasses.dataclass(frozen=True)
class Line:
    board: str
    name: str
    status: str
    exp: str = dataclasses.field(default='', compare=False)  # '' if it is not known


@dataclasses.dataclass
class Runtest:
    testsuite: Path
    tool: str
    drivers: dict[str, str]  # by tool; gcc's is always there
    boards: Sequence[str] = ('unix',)
    board_info: dict[str, str] = dataclasses.field(default_factory=dict)  # if any, a board file stands for unix
    flags: Sequence[str] = ()

    def site_file(self, place: Path) -> str:
        alias = execute([*shlex.split(self.drivers['gcc']), '-dumpmachine']).stdout.strip()
        host = triplet(execute(['cc', '-dumpmachine']).stdout.strip())
        values = {'rootme': '.', 'tmpdir': place, 'srcdir': self.testsuite, 'CFLAGS': '', 'CXXFLAGS': '',
                  'HOSTCC': 'cc', 'HOSTCFLAGS': '-g -O2', 'HOSTCXX': 'c++', 'HOSTCXXFLAGS': '-g -O2',
                  'build_triplet': host, 'host_triplet': host, 'target_triplet': triplet(alias), 'target_alias': alias,
                  **{DRIVERS[tool]: command for tool, command in self.drivers.items()}}
        return ''.join(f'set {name} {{{value}}}\n' for name, value in values.items())

    def write_board(self, directory: Path) -> dict[str, str]:
        """Gives the environment in which runtest finds it. Under any other name it would count as a remote machine."""
        (directory / 'boards').mkdir()
        (directory / 'global.exp').touch()
        (directory / 'boards/unix.exp').write_text(
            'load_generic_config unix\n' +
            ''.join(f'set_board_info {key} {{{value}}}\n' for key, value in self.board_info.items()) +
            'process_multilib_options ""\n')
        return {'DEJAGNU': str(directory / 'global.exp')}

    def run(self, directory: Path, jobs: int, exps: Sequence[str]) -> list[Line]:
        """`exps` are as tcrun's --exp. runtest takes no directory with a pattern, so it may run other .exp files of
        the same name: see `is_chosen`. Boards take turns, as in 'make check-gcc//unix/-m32'."""
        return [line for number, board in enumerate(self.boards)
                for line in self.run_board(directory / f'board-{number}', jobs, exps, board)]

    def run_board(self, directory: Path, jobs: int, exps: Sequence[str], board: str) -> list[Line]:
        places = [directory / str(number) for number in range(jobs)]
        for place in places:
            place.mkdir(parents=True)
            (place / 'site.exp').write_text(self.site_file(place))
        environment = dict(os.environ, LC_ALL='C')
        if self.board_info:
            environment |= self.write_board(directory)
        if jobs > 1:
            (directory / 'shared').mkdir()
            environment['GCC_RUNTEST_PARALLELIZE_DIR'] = str(directory / 'shared')
        command = [installed('runtest', 'dejagnu'), '--tool', self.tool, f'--target_board={board}',
                   *self.flags, *selection(exps)]
        with open(directory / 'runtest.log', 'wb') as log:
            for process in [subprocess.Popen(command, cwd=place, env=environment, stdin=subprocess.DEVNULL,
                                             stdout=log, stderr=log) for place in places]:
                process.wait()
        return [line for place in places for line in self.read_summary(place, board)]

    def read_summary(self, place: Path, board: str) -> Iterator[Line]:
        path, exp = place / f'{self.tool}.sum', ''
        text = path.read_bytes().decode(errors='replace') if path.exists() else ''
        if f'=== {self.tool} Summary' not in text:
            raise Refusal(f'runtest did not come to its end; see {place.parent}/runtest.log')
        for line in text.replace(f'{self.testsuite}/', '').replace(f'{place}/', '').split('\n'):
            if found := re.fullmatch(r'Running (\S+\.exp) \.\.\.', line):
                exp = found[1]
            elif found := RESULT.match(line):
                yield Line(board, found[2].strip(), found[1], exp)


def triplet(alias: str) -> str:
    return execute([installed(CONFIG_SUB, 'autotools-dev'), alias]).stdout.strip()


def selection(exps: Sequence[str]) -> list[str]:
    patterns: dict[str, list[str]] = {}
    for name, _, pattern in (exp.partition('=') for exp in exps):
        patterns.setdefault(Path(name).name, []).append(pattern)
    return [f'{name}={" ".join(each)}' if all(each) else name for name, each in patterns.items()]


def is_chosen(line: Line, exps: Sequence[str]) -> bool:
    names = {exp.partition('=')[0] for exp in exps}
    return not exps or not line.exp or bool(names & {line.exp, Path(line.exp).name})
