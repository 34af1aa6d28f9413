"""How exactly, and in how many runs, `tcrun triage` finds faults planted in programs of llvm-test-suite."""
import argparse
import dataclasses
import itertools
import json
import math
import os
import random
import re
import shlex
import statistics
import tempfile
from pathlib import Path
from typing import Any, Sequence

from common import TCRUN, Refusal, built, execute, installed

# They build quickly and run for some hundredths of a second.
PROGRAMS = ['MultiSource/Benchmarks/' + name for name in (
    'Prolangs-C/bison', 'Prolangs-C/cdecl', 'Prolangs-C/gnugo', 'Prolangs-C/agrep', 'Prolangs-C++/city',
    'McCat/08-main', 'mediabench/g721/g721encode', 'mediabench/mpeg2/mpeg2dec')]
EXACT_SHARE = 0.95
EXTRA_RUNS = 19  # five for the search, and the rest to show that neither build is flaky
PLANTINGS_PER_FAULT = 20
TRACE_SECONDS = 600

OPPOSITES = [('icmp eq', 'icmp ne'), ('icmp slt', 'icmp sge'), ('icmp sgt', 'icmp sle'), ('icmp ult', 'icmp uge'),
             ('icmp ugt', 'icmp ule'), ('fcmp olt', 'fcmp oge'), ('fcmp ogt', 'fcmp ole'), ('add', 'sub'),
             ('mul', 'shl'), ('and', 'or'), ('ashr', 'lshr'), ('sext', 'zext'), ('fadd', 'fsub'), ('fmul', 'fdiv')]
# What to look for in a line of IR, and what to put in its place.
EDITS = [(f' = {old} ', f' = {new} ') for pair in OPPOSITES for old, new in (pair, pair[::-1])]
EDITS.append(('  store ', '  ; store '))

# The canaries pass through untouched. Given no clean module, the wrapper keeps what it is given.
WRAPPER = '''#!/bin/bash
module=${{*: -1}}
if [[ $module == *.bc && $module != *canary* ]]; then
    echo "{name} $*" >>{work}/translations
    [[ -e {work}/clean.bc ]] || cp "$module" {work}/clean.bc
    {planting}
fi
exec {tool} "$@"
'''
PLANTING = '''if [[ -e {work}/faulty.bc ]] && cmp -s "$module" {work}/clean.bc; then
    set -- "${{@:1:$#-1}}" {work}/faulty.bc
fi'''
# Linked into every program: it counts runs without triage's help, and lists the lines that a traced program reaches.
WITNESS = '''#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
static void note(const char *path, int number) {
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT, 0666);
    dprintf(file, "%d ", number);
    close(file);
}
__attribute__((constructor)) static void count_run(void) { note(WORK "/runs", 1); }
void witness_reach(int line) {
    static char seen[1 << 24];
    if (!seen[line])
        note(WORK "/reached", line);
    seen[line] = 1;
}
'''


@dataclasses.dataclass
class Site:
    line: int
    old: str
    new: str


@dataclasses.dataclass
class Case:
    planted: str
    named: list[str]
    functions: int
    runs: int
    translations: list[int]  # of the whole program, by back end
    partial: list[str]  # the functions that were translated alone
    layer: str | None = 'back end'
    inferred: bool = False

    @property
    def exact(self) -> bool:
        return self.named == [self.planted]

    @property
    def wrong(self) -> bool:
        return any(name != self.planted for name in self.named)

    @property
    def misplaced(self) -> bool:
        return self.layer not in (None, 'back end')

    @property
    def extra_runs(self) -> float:
        return self.runs - math.log2(self.functions)


def find_sites(lines: list[str]) -> dict[str, list[Site]]:
    """By function, for all that the module defines."""
    sites: dict[str, list[Site]] = {}
    own: list[Site] = []
    for number, line in enumerate(lines):
        if match := re.match(r'define [^@]*@"?([^("]+)', line):
            own = sites[match[1]] = []
        elif line.startswith('  '):
            own.extend(Site(number, old, new) for old, new in EDITS if old in line)
    return sites


class Bench:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options, self.work = options, work
        self.plantings = 0
        (work / 'bin').mkdir()
        self.wrap('llc-14', installed('llc-14', 'llvm-14'), '')
        self.wrap('planting', str(built(TCRUN).with_name('tcrun-sz')), PLANTING)
        execute(['clang-14', '-c', '-xc', '-', f'-DWORK={json.dumps(str(work))}', '-o', 'witness.o'], work,
                given=WITNESS)

    def wrap(self, name: str, tool: str, planting: str) -> None:
        path, work = self.work / 'bin' / name, shlex.quote(str(self.work))
        path.write_text(WRAPPER.format(name=name, tool=shlex.quote(tool), work=work,
                                       planting=planting.format(work=work)))
        path.chmod(0o755)

    def ask(self, *arguments: str) -> tuple[int, Any]:
        cache = self.options.cache_dir or self.work / 'cache'
        done = execute([TCRUN, *arguments, '--json', '-j1', f'--cache-dir={cache}'], self.work, (0, 1),
                       PATH=f'{self.work / "bin"}:{os.environ["PATH"]}')
        return done.returncode, json.loads(done.stdout)

    def passes(self, program: str, timeout: float) -> tuple[bool, str]:
        """Also gives the test's name."""
        status, run = self.ask(
            'run', f'llvm-testsuite={self.options.test_suite}', '--dir', program, '--opt', self.options.opt,
            '--llvm', '14', '--translator', 'planting', '--ldflags', shlex.quote(str(self.work / 'witness.o')),
            '--timeout', str(timeout), '--output-limit', '16M', '--file-limit', '16M')
        if len(run['results']) != 1:
            raise Refusal(f'{program} holds {len(run["results"])} tests, not one')
        return status == 0, run['results'][0]['test']

    def substitute(self, lines: list[str]) -> None:
        execute(['llvm-as-14', '-o', 'faulty.bc'], self.work, given='\n'.join(lines))

    def read_module(self, program: str) -> list[str]:
        for name in 'clean.bc', 'faulty.bc', 'reached':
            (self.work / name).unlink(missing_ok=True)
        if not self.passes(program, self.options.timeout)[0]:
            raise Refusal(f'{program} fails without any fault; on a busy machine, raise --timeout')
        return execute(['llvm-dis-14', 'clean.bc', '-o', '-'], self.work).stdout.split('\n')

    def trace(self, program: str, lines: list[str], sites: dict[str, list[Site]]) -> set[int]:
        """The lines of the sites that run. A fault at any other would only cost time."""
        traced = [*lines, 'declare void @witness_reach(i32)']
        for site in itertools.chain(*sites.values()):
            traced[site.line] = f'  call void @witness_reach(i32 {site.line})\n{lines[site.line]}'
        self.substitute(traced)
        if not self.passes(program, TRACE_SECONDS)[0]:
            raise Refusal(f'{program} fails when it is traced')
        return set(map(int, (self.work / 'reached').read_text().split()))

    def plant(self, lines: list[str], site: Site) -> None:
        edited = list(lines)
        edited[site.line] = lines[site.line].replace(site.old, site.new, 1)
        self.substitute(edited)
        self.plantings += 1

    def triage(self, test: str, planted: str, functions: int) -> Case:
        for name in 'runs', 'translations':
            (self.work / name).write_text('')
        finding = self.ask('triage', test, '-o', 'folder')[1]
        calls = (self.work / 'translations').read_text()
        whole = [line.split()[0] for line in calls.splitlines() if '-translate-only=' not in line]
        # The witness misses a program that dies before its constructors.
        runs = max(len((self.work / 'runs').read_text().split()), finding['runs'])
        case = Case(planted, finding['functions'] + finding['variables'], functions, runs,
                    [whole.count(name) for name in ('planting', 'llc-14')],
                    re.findall(r'-translate-only=(\S+)', calls), finding['layer'], finding['inferred'])
        print(f'{Path(test).name:12} {functions:9} {case.runs:4}  {planted}'
              f'{"" if case.exact and not case.misplaced else "  MISSED: " + finding["summary"]}'
              f'{"  TRANSLATED AGAIN" if max(case.translations) > 1 else ""}')
        if self.options.verbose:
            print((self.work / 'folder/summary.txt').read_text() if finding['folder'] else '')
        return case

    def measure(self, program: str, wanted: int) -> list[Case]:
        """Plants one fault at a time, until so many have changed the verdict."""
        chance = random.Random(f'{self.options.seed} {program}')
        lines = self.read_module(program)
        sites = find_sites(lines)
        reached = self.trace(program, lines, sites)
        sites = {name: [site for site in own if site.line in reached] for name, own in sites.items()}
        cases: list[Case] = []
        for _ in range(wanted * PLANTINGS_PER_FAULT):
            open_to_faults = [name for name in sites if sites[name]]
            if len(cases) == wanted or not open_to_faults:
                break
            function = chance.choice(open_to_faults)
            self.plant(lines, sites[function].pop(chance.randrange(len(sites[function]))))
            passed, test = self.passes(program, self.options.timeout)
            if not passed:
                cases.append(self.triage(test, function, len(sites)))
        return cases


def judge(cases: list[Case], wanted: int) -> list[tuple[bool, str]]:
    """Each target, and whether it is met."""
    if not cases:
        return [(False, 'no fault changed a verdict')]
    exact, wrong = sum(case.exact for case in cases), sum(case.wrong for case in cases)
    extra = [case.extra_runs for case in cases]
    translations = [max(case.translations[side] for case in cases) for side in (0, 1)]
    partial = max(len(case.partial) for case in cases)
    misplaced = [case.inferred for case in cases if case.misplaced]
    return [
        (len(cases) >= wanted, f'faults that changed the verdict: {len(cases)}'),
        (exact >= EXACT_SHARE * len(cases), f'named exactly: {exact} ({exact / len(cases):.0%})'),
        (not wrong, f'named wrongly: {wrong}'),
        (all(misplaced), f'blamed on another layer: {misplaced.count(False)} outright, {sum(misplaced)} as probable'),
        (statistics.mean(extra) <= EXTRA_RUNS,
         f'runs beyond log2(functions): mean {statistics.mean(extra):.2f}, median {statistics.median(extra):.1f}, '
         f'most {max(extra):.1f}'),
        (translations == [1, 1],
         f'most translations of a whole program: {translations[0]} by the translator, {translations[1]} by llc'),
        (partial <= 1, f'most translations of one function alone, as asm: {partial}')]


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    parser.add_argument('test_suite', help='a checkout of llvm-test-suite',
                        type=lambda text: text if text == 'builtin' else Path(text).resolve())
    parser.add_argument('programs', nargs='*', default=PROGRAMS, help='its directories, each with one program')
    parser.add_argument('--faults', type=int, default=56, help='how many must change the verdict')
    parser.add_argument('--seed', type=int, default=1)
    parser.add_argument('--opt', default='O3f,O2b_sz', help='one opt set of the translator')
    parser.add_argument('--timeout', type=float, default=1, help='seconds after which a run counts as hung')
    parser.add_argument('--cache-dir', type=lambda text: Path(text).resolve(), help='default: an empty one')
    parser.add_argument('-v', '--verbose', action='store_true', help='print each finding')
    options = parser.parse_args(words)
    cases: list[Case] = []
    with tempfile.TemporaryDirectory(prefix='tcrun-bench-') as work:
        bench = Bench(options, Path(work))
        print('program      functions runs  planted in')
        for done, program in enumerate(options.programs):
            cases += bench.measure(program, math.ceil((options.faults - len(cases)) / (len(options.programs) - done)))
    print(f'\nfaults planted: {bench.plantings}')
    targets = judge(cases, options.faults)
    for met, text in targets:
        print(text if met else f'{text}  TARGET MISSED')
    return all(met for met, _ in targets)
