"""What the sandbox costs at run time, on C programs of the LLVM test-suite."""
import argparse
import dataclasses
import re
import shutil
import statistics
import subprocess
from pathlib import Path
from typing import Sequence

from common import BUILD, ROOT, TCRUN, Refusal, built, execute, positive, timed
from sandbox.recipes import Program, Suite

HERE = Path(__file__).resolve().parent
RUN_SECONDS = 60


@dataclasses.dataclass
class Target:
    name: str  # the translator's
    triple: str
    limit: float


TARGETS = {'x86-32': Target('x8632', 'i686-linux-gnu', 1.08), 'x86-64': Target('x8664', 'x86_64-linux-gnu', 1.12)}


class Side:
    """Translates and links programs, the C library and the runtime either with the sandbox's rules or without."""

    def __init__(self, target: Target, is_sandboxed: bool, library: list[Path], directory: Path) -> None:
        self.target, self.is_sandboxed, self.directory = target, is_sandboxed, directory
        directory.mkdir(parents=True, exist_ok=True)
        base = BUILD / 'objects/runtime/sandbox/libc/base' / target.name
        runtime = [module for module in sorted(base.glob('*.bc')) if is_sandboxed or module.stem != 'service']
        objects = [self.translate(module, f'{module.parent.name}-{module.stem}', '-ffunction-sections',
                                  '-fdata-sections') for module in library + runtime]
        machine = [base / 'machine.o'] if is_sandboxed else self.compile_host()
        self.link_words: list[str | Path] = ['--start-lib', *objects, *machine, '--end-lib']

    def translate(self, module: Path, name: str, *flags: str) -> Path:
        rules = '-sandbox' if self.is_sandboxed else '-sandbox-baseline'
        execute([BUILD / 'bin/tcrun-sz', '-O2', rules, *flags, '-o', f'{name}.o', module], self.directory)
        return self.directory / f'{name}.o'

    def compile_host(self) -> list[Path]:
        for source in 'host.c', 'host.S':
            execute(['clang-14', f'--target={self.target.triple}', '-O2', '-ffreestanding', '-fno-pic', f'-I{ROOT}',
                     '-c', '-o', f'{source}.o', HERE / source], self.directory)
        return [self.directory / 'host.c.o', self.directory / 'host.S.o']

    def build(self, program: Program) -> None:
        entry = '_start' if self.is_sandboxed else 'host_entry'
        script = BUILD / f'runtime/sandbox_{self.target.name}.ld'
        # A program's own definition comes first, and so replaces the library's.
        execute(['ld.lld', '-static', '--gc-sections', '--allow-multiple-definition', '-T', script, '-e',
                 entry, '-o', 'program', self.translate(program.module, 'program'), *self.link_words], self.directory)

    def run(self, program: Program) -> tuple[float, tuple[int, bytes]]:
        """The CPU seconds of the program last built, and its status and output."""
        shutil.copy(self.directory / 'program', program.executable)
        with timed() as seconds:
            done = subprocess.run(['timeout', str(RUN_SECONDS), 'sh', '-c',
                                   program.run if self.is_sandboxed else program.run_alone()],
                                  cwd=program.directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return seconds.cpu, (done.returncode, done.stdout)


def compare(program: Program, sides: list[Side], samples: int) -> list[float]:
    """The least time of each side. They take turns, so that both meet the same load."""
    for side in sides:
        side.build(program)
    rounds = []
    for _ in range(samples):
        seconds, outcomes = zip(*(side.run(program) for side in sides))
        if outcomes[0] != outcomes[1]:
            raise Refusal('the two sides differ: ' + ' and '.join(f'status {status} after {output[-80:]!r}'
                                                                  for status, output in outcomes))
        rounds.append(seconds)
    return [min(column) for column in zip(*rounds)]


def measure(suite: Suite, arch: str, tests: Sequence[str], samples: int) -> bool:
    target, ratios = TARGETS[arch], []
    suite.prepare(arch, tests)
    sides = [Side(target, is_sandboxed, suite.library(arch), suite.work / arch / name)
             for name, is_sandboxed in (('baseline', False), ('sandboxed', True))]
    print(f'{arch:<26}{"baseline":>9}{"sandbox":>9}{"ratio":>7}')
    for test in tests:
        try:
            plain, sandboxed = compare(suite.program(arch, test), sides, samples)
        except Refusal as refusal:
            raise Refusal(f'{test} on {arch}: {refusal}') from refusal
        ratios.append(sandboxed / plain)
        print(f'  {Path(test).name:<24}{plain:9.3f}{sandboxed:9.3f}{ratios[-1]:7.2f}')
    mean = statistics.geometric_mean(ratios)
    print(f'{arch}: geometric mean {mean:.3f} over {len(ratios)} programs, median {statistics.median(ratios):.3f}; '
          f'the target is {target.limit}\n')
    return mean <= target.limit


def choose(pattern: str) -> list[str]:
    lines = (HERE / 'programs.txt').read_text().splitlines()
    tests = [line for line in lines if not line.startswith('#') and re.search(pattern, line)]
    if not tests:
        raise Refusal('--filter matches nothing in programs.txt')
    return tests


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    parser.add_argument('work', type=Path, help='a directory, which keeps compiled programs for the next time')
    parser.add_argument('source', type=Path, help='a checkout of llvm-test-suite')
    parser.add_argument('--arch', choices=TARGETS, action='append', help='default: both')
    parser.add_argument('--filter', default='', metavar='RE', help='only the lines of programs.txt that match')
    parser.add_argument('--samples', type=positive, default=7, help='runs of each program, of which the least counts')
    options = parser.parse_args(words)
    built(TCRUN)
    options.work.mkdir(parents=True, exist_ok=True)
    suite, tests = Suite(options.source.resolve(strict=True), options.work.resolve()), choose(options.filter)
    return all([measure(suite, arch, tests, options.samples) for arch in options.arch or TARGETS])
