"""Learns from tcrun how to compile and run programs of the test-suite."""
import dataclasses
import json
import re
import shlex
from pathlib import Path
from typing import Sequence

from common import TCRUN, Refusal, any_of, execute

OPT_SET = 'O3f,O2b_sz'


@dataclasses.dataclass
class Program:
    name: str
    directory: Path
    module: Path
    executable: Path  # where the run command expects it
    run: str  # shell text, with the loader

    def run_alone(self) -> str:
        """The same command without the loader."""
        return re.sub(r'\S*/tcrun-sandbox .*?--dir \. ', '', self.run)


@dataclasses.dataclass
class Suite:
    source: Path
    work: Path

    def cache(self, arch: str) -> Path:
        return self.work / f'cache-{arch}'

    def directory(self, arch: str, test: str) -> Path:
        return self.work / arch / test.replace('/', '-')

    def prepare(self, arch: str, tests: Sequence[str]) -> None:
        """Runs in the sandbox those that are not compiled yet, and compiles again the ones that pass."""
        wanted = [test for test in tests if not (self.directory(arch, test) / 'commands').exists()]
        if not wanted:
            return
        database = self.work / 'sandboxed.db'
        execute([TCRUN, 'run', f'llvm-testsuite={self.source}', '--arch', arch, '--opt', OPT_SET, '--sandbox',
                 '--db', database, '--cache-dir', self.cache(arch), '--config', '/dev/null', '-q', '--filter',
                 '^' + any_of(wanted)], self.work, (0, 1))
        for test in wanted:
            shown = execute([TCRUN, 'show', '--db', database, 'last', test, '--json'], self.work, (0, 1))
            result = json.loads(shown.stdout)['results'][0]
            if result['verdict'] != 'PASS':
                print(f"{test}: {result['verdict']} in the sandbox: {result['reason']}")
                continue
            directory = self.directory(arch, test)
            directory.mkdir(parents=True, exist_ok=True)
            execute(['sh', '-c', result['commands'].rpartition(' &&\n')[0]], directory)
            (directory / 'commands').write_text(result['commands'])

    def program(self, arch: str, test: str) -> Program:
        directory = self.directory(arch, test)
        record = directory / 'commands'
        if not record.exists():
            raise Refusal('it does not pass in the sandbox')
        *steps, run = record.read_text().strip().split(' &&\n')
        if any('tcrun-sandbox' in step for step in steps) or run.count('tcrun-sandbox') != 1:
            raise Refusal('it does not run exactly once')
        translation = next(shlex.split(step) for step in steps if '/tcrun-sz ' in step)
        link = next(shlex.split(step) for step in steps if ' -nostdlib ' in step)
        return Program(test, directory, directory / translation[-1], directory / link[link.index('-o') + 1], run)

    def library(self, arch: str) -> list[Path]:
        """The bitcode of newlib, which a wrapper keeps as tcrun has it translated."""
        kept = self.work / f'newlib-{arch}'
        if not (kept / 'program').exists():
            kept.mkdir(parents=True, exist_ok=True)
            (kept / 'empty.c').write_text('int main(void) { return 0; }\n')
            translator = shlex.quote(str(Path(TCRUN).with_name('tcrun-sz')))
            (kept / 'keep').write_text('#!/bin/sh\nfor last; do :; done\n'
                                       'case $last in [a-z]*.bc) cp "$last" "${0%/*}" ;; esac\n'
                                       f'exec {translator} "$@"\n')
            (kept / 'keep').chmod(0o755)
            execute([TCRUN, 'build', 'empty.c', '-o', 'program', '--arch', arch, '--opt', OPT_SET, '--sandbox',
                     '--translator', './keep', '--cache-dir', self.cache(arch), '--config', '/dev/null'], kept)
        return sorted(kept.glob('*.bc'))
