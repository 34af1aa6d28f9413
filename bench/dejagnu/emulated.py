"""How many programs start again under the emulator after a compiler change that alters no output.

strace counts the starts, so that the figure does not rest on tcrun's word. The compiler is changed twice. The cache's
expiry never gives a program its turn in two runs in a row, so one that starts both times is not being reused."""
import collections
import re
import shutil
from pathlib import Path
from typing import Sequence

from common import Refusal, execute, installed
from dejagnu import results

COMPILER = 'arm-linux-gnueabihf-gcc-12'
EXPIRY_PERIOD = 32
PLAIN_MISS = 'no pass is known'


class Traced:
    """Runs with one program for each test file, so that a program's name says which it is."""

    def __init__(self, command: Sequence[str | Path], directory: Path) -> None:
        self.directory, self.cc1 = directory, directory / 'compiler/cc1'
        self.cc1.parent.mkdir(parents=True)
        shutil.copy(execute([installed(COMPILER, 'gcc-12-arm-linux-gnueabihf'), '-print-prog-name=cc1']).stdout.strip(),
                    self.cc1)
        self.command = [installed('strace', 'strace'), '-f', '-qq', '-z', '-s4096', '-etrace=execve,execveat',
                        '-esignal=none', '-ostarts', *command, '-v', '--arch', 'arm',
                        '--cc', f'{COMPILER} -B{self.cc1.parent}/', '--runtest-flags', 'TORTURE_OPTIONS=-O2']
        self.log = ''

    def run(self) -> tuple[collections.Counter[str], results.Statuses]:
        done = execute(self.command, self.directory, (0, 1, 2))
        self.log = done.stdout + done.stderr
        (self.directory / 'tcrun.log').write_text(self.log)
        statuses = results.by_name(results.recorded(self.directory / 'results.db', 'gcc'))
        trace = (self.directory / 'starts').read_text(errors='replace')
        if f'"{self.cc1}"' not in trace:
            raise Refusal('tcrun did not start the changed compiler')
        return collections.Counter(re.findall(r'\["[^"]*qemu-arm", .*?([^/"]+)\.exe"', trace)), statuses

    def change_compiler(self) -> None:
        with open(self.cc1, 'ab') as file:
            file.write(b'\0')

    def refusals(self) -> dict[str, str]:
        """Why the cache has not kept a test, by the name of its program."""
        return {Path(test).stem: reason
                for test, reason in re.findall(r'^cache miss: (\S+) \(.*?, run\): (.*)', self.log, re.MULTILINE)
                if not reason.startswith(PLAIN_MISS)}


def measure(command: Sequence[str | Path], directory: Path) -> bool:
    traced = Traced(command, directory)
    cold, statuses = traced.run()
    refusals, tests = traced.refusals(), {Path(name.split()[0]).stem for _, name in statuses}
    if not tests & cold.keys():
        raise Refusal("strace saw no test's program start")
    runs = []
    for _ in range(2):
        traced.change_compiler()
        runs.append(traced.run())
    (first, _), (second, _) = runs
    always = first & second
    turns = (first - always).total()
    unexplained = sorted(name for name in always if name in tests and name not in refusals)
    differing = sorted({key for _, each in runs for key in results.differences(statuses, each)})
    # The keys decide whose turn it is, so their number varies about its mean.
    missed = bool(unexplained) or turns > 2 * cold.total() / EXPIRY_PERIOD + 5
    print(f'Under qemu-arm {cold.total()} programs start with an empty cache, and {first.total()} after a change '
          f'to cc1{"  MISSED" if missed else ""}')
    print(f'{turns:>8}  whose turn it is by the expiry (about one in {EXPIRY_PERIOD})')
    for title, names in (('canaries and probes', [name for name in always if name not in tests]),
                         ('that failed or may pass by chance', [name for name in always if name in refusals]),
                         ('others; the target is none', unexplained)):
        print(f'{sum(always[name] for name in names):>8}  {title}')
        for name in sorted(names):
            print(f'{"":10}  {name} {refusals.get(name, "")}'.rstrip())
    for key in differing:
        print(f'DIFFERENT after the change: {key[1]}')
    return not missed and not differing
