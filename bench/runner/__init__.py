"""tcrun's speed beside a bare loop, DejaGnu, lit or another build of tcrun.

Both sides must give the same verdicts. JOBS is the number of jobs at once (default: the processors)."""
import argparse
import contextlib
import dataclasses
import functools
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Callable, Optional, Sequence

from common import TCRUN, Refusal, any_of, built, gcc_testsuite, positive
from runner import baselines, scale, versus
from runner.baselines import EXECUTE
from runner.runs import REPEATS, Side, Tcrun, Verdicts, without_failures

BACK_ENDS = {'O2b': '-O2', 'O0b': '-O0', 'O2b_sz': '-O2', 'O0b_sz': '-Om1'}
FOUR = 'O3f,' + ','.join(BACK_ENDS)
SPLIT, ONE_STEP = ('--arch', 'x86-32', '--opt', 'O3f,O2b'), ('--arch', 'x86-64', '--cc', 'gcc-12', '--opt', 'O2')


class Bench:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options, self.work = options, work
        self.jobs = int(os.environ.get('JOBS') or len(os.sched_getaffinity(0)))
        self.places = 0
        self.loops: dict[str, Side] = {}
        self.known: Verdicts = {}
        self.remark = ''

    def place(self, name: str) -> Path:
        self.places += 1
        return self.work / f'{self.places}-{name}'

    def fresh(self, program: Path = TCRUN) -> Tcrun:
        return Tcrun(built(program), self.jobs, self.place('tcrun'))

    @functools.cached_property
    def testsuite(self) -> Path:
        return gcc_testsuite(self.options.gcc, self.place('gcc'))

    @functools.cached_property
    def names(self) -> list[str]:
        return sorted(path.name for path in (self.testsuite / EXECUTE).glob('*.c'))[::self.options.every]

    def torture(self, *arguments: str) -> list[str]:
        wanted = any_of(self.names) if self.options.every > 1 else '[^/]*$'
        return [f'torture={self.testsuite}', '--dir', EXECUTE, '--filter', f'^{EXECUTE}/{wanted}', *arguments]

    def warm_page_cache(self, *arguments: str, program: Path = TCRUN) -> None:
        """Whichever side came first would otherwise read the tools from the disk."""
        self.fresh(program).run(self.torture(*arguments, '--shard', f'1/{max(len(self.names) // 3, 1)}'))

    def against_loops(self, opts: str) -> tuple[Side, Side]:
        """A loop is measured once for each opt set, and counts in full in every row that has the set."""
        matrix = '--arch', 'x86-32', '--opt', opts
        self.warm_page_cache(*matrix)
        tcrun = self.fresh()
        ours, baseline = tcrun.run(self.torture(*matrix)), Side()
        self.known |= ours.verdicts
        scripts = tcrun.scripts(ours.verdicts)
        # A test that fails is counted as if it had gone all the way; they are few.
        jobs = len({(test, optset.split(',')[0] if '-emit-llvm' in line else optset, line)
                    for (optset, test), script in scripts.items() for line in script.splitlines()
                    if not line.startswith('mkdir ')})
        self.remark = f"the runner's own CPU time: {1000 * tcrun.runner_cpu / jobs:.2f} ms a job"
        for optset in sorted({optset for optset, _ in scripts}):
            if optset not in self.loops:
                own = {test: script for (each, test), script in scripts.items() if each == optset}
                self.loops[optset] = baselines.bare_loop(self.place('loop'), self.jobs, optset, own)
            baseline += self.loops[optset]
        return baseline, ours

    def against_dejagnu(self) -> tuple[Side, Side]:
        self.warm_page_cache(*ONE_STEP)
        # runtest tries every name on every file, which would count against it.
        names = self.names if self.options.every > 1 else ['*']
        ours = self.fresh().run(self.torture(*ONE_STEP))
        return baselines.dejagnu(self.place('dejagnu'), self.jobs, self.testsuite, names), ours

    def passing(self, optset: str) -> list[str]:
        """The arguments that run the tests that pass, and no others."""
        arguments = self.torture('--arch', 'x86-32', '--opt', optset)
        if not any(each == optset for each, _ in self.known):
            self.known |= self.fresh().run(arguments).verdicts
        return arguments + without_failures({key: verdict for key, verdict in self.known.items() if key[0] == optset})

    def unchanged(self) -> tuple[Side, Side]:
        arguments, tcrun = self.passing('O3f,O2b'), self.fresh()
        cold, again = tcrun.run(arguments), [tcrun.run(arguments) for _ in range(REPEATS)]
        if any(each.verdicts != again[0].verdicts for each in again):
            raise Refusal('the verdicts changed between runs')
        self.remark = 'the median of ' + ', '.join(f'{each.wall:.2f}' for each in again)
        return cold, sorted(again, key=lambda each: each.wall)[REPEATS // 2]

    def rebuilt(self) -> tuple[Side, Side]:
        arguments, tcrun = self.passing('O3f,O2b_sz'), self.fresh()
        translator = tcrun.directory / 'tcrun-sz'
        shutil.copy(TCRUN.with_name('tcrun-sz'), translator)
        arguments += ['--translator', str(translator)]
        cold = tcrun.run(arguments)
        with open(translator, 'ab') as file:
            file.write(b'another build')
        again = tcrun.run(arguments)
        if re.search(r'translate [0-9.]+ ms \(reused\)', tcrun.describe(min(again.verdicts)[1])):
            raise Refusal('tcrun did not run the new translator')
        return cold, again

    def against_lit(self) -> tuple[Side, Side]:
        checkout: Optional[Path] = self.options.test_suite
        if not checkout or not (checkout / 'SingleSource').is_dir():
            raise Refusal("the row 'lit' builds and runs the code in a checkout of llvm-test-suite: give --test-suite")
        # lit's tests could write into the checkout.
        suite = shutil.copytree(checkout, self.place('suite'), symlinks=True, ignore=shutil.ignore_patterns(
            '.git', 'MultiSource', 'MicroBenchmarks', 'Bitcode', 'External', 'ABI-Testsuite'))
        tcrun = self.fresh()
        ours = tcrun.run([f'llvm-testsuite={checkout.resolve()}', '--dir', 'SingleSource',
                          '--arch', 'x86-32', '--opt', FOUR, '--shard', f'1/{self.options.every}'])
        baseline = Side()
        for step in tcrun.show()['steps']:
            optset, tools = step['optset'], {tool['role']: tool['command'] for tool in step['tools']}
            tests = [test for (each, test), verdict in ours.verdicts.items()
                     if each == optset and verdict != 'UNSUPPORTED']
            baseline += baselines.cmake_and_lit(self.place('lit'), self.jobs, suite, optset, tools,
                                                BACK_ENDS[optset.split(',')[1]], tests)
        return baseline, ours

    def at_scale(self) -> bool:
        sizes = [max(size // self.options.every // 10, 1) * 10 for size in (5_000, 50_000, 500_000)]
        return all([scale.measure(self.fresh(), size, self.options.results) for size in sizes])

    def against_build(self) -> bool:
        programs, held = [built(self.options.baseline), TCRUN], True
        print(f'{self.jobs} at a time. Seconds are wall/CPU; ratios are ours over the baseline, to be at most '
              f'{versus.LIMIT}.\n{versus.HEADING}')
        for title, matrix in ('O3f,O2b', SPLIT), ('gcc -O2', ONE_STEP):
            for program in programs:
                self.warm_page_cache(*matrix, program=program)
            held &= versus.measure(title, self.torture(*matrix), programs, self.fresh, self.options.rounds,
                                   self.options.every == 1)
        return held


@dataclasses.dataclass
class Row:
    title: str
    baseline: str
    target: Optional[float]  # the rows that have one are the default
    take: Callable[[Bench], tuple[Side, Side]]


ROWS = {
    'loop': Row('O3f,O2b, empty cache', 'a bare loop', 2.2, lambda bench: bench.against_loops('O3f,O2b')),
    'four': Row('four back ends, empty cache', 'a loop for each', 4, lambda bench: bench.against_loops(FOUR)),
    'dejagnu': Row('gcc 12 -O2, empty cache', 'DejaGnu', 1.25, Bench.against_dejagnu),
    'unchanged': Row('nothing changed', 'our cold run', 100, Bench.unchanged),
    'rebuilt': Row('translator rebuilt', 'our cold run', 15, Bench.rebuilt),
    'eight': Row('eight opt sets, empty cache', 'a loop for each', None,
                 lambda bench: bench.against_loops(f'O0f,{FOUR}')),
    'lit': Row('SingleSource, four back ends', 'CMake, Ninja, lit', None, Bench.against_lit),
}
# These print tables of their own.
OTHER_ROWS = {
    'scale': ("the runner's own CPU time and memory, up to 500,000 planned results", Bench.at_scale),
    'versus': ('cold, cold with --no-cache, and unchanged, against the build named by --baseline', Bench.against_build),
}
LAYOUT = '{:<29}{:<18}{:>8}{:>16}{:>16}{:>8}{:>8}{:>8}  {}'


def compare(baseline: Verdicts, ours: Verdicts) -> tuple[bool, list[str]]:
    """A test that one side declines is listed, but is no disagreement. A test that one side lost is."""
    same, lines = bool(baseline), []
    for key in sorted(baseline.keys() | ours.keys()):
        pair = baseline.get(key, 'absent'), ours.get(key, 'absent')
        if pair[0] != pair[1] and pair != ('absent', 'UNSUPPORTED'):
            same &= 'UNSUPPORTED' in pair and 'absent' not in pair
            lines.append(f'{key[1]} ({key[0]}): baseline {pair[0]}, tcrun {pair[1]}')
    return same, lines


def take_row(bench: Bench, row: Row) -> bool:
    bench.remark = ''
    baseline, ours = row.take(bench)
    same, lines = compare(baseline.verdicts, ours.verdicts)
    # Set-up costs as much on a sample as on the whole, so a sample's ratios are only bearings.
    missed = row.target is not None and baseline.wall < row.target * ours.wall and bench.options.every == 1
    print(LAYOUT.format(row.title, row.baseline, len(ours.verdicts),
                        *(f'{side.wall:.2f}/{side.cpu:.2f}' for side in (baseline, ours)),
                        f'{baseline.wall / ours.wall:.2f}x', f'{baseline.cpu / ours.cpu:.2f}x',
                        f'{row.target:g}x' if row.target else '-',
                        ('same' if same else 'DIFFERENT') + ('  MISSED' if missed else '')))
    for line in filter(None, [bench.remark, *lines]):
        print(f'    {line}')
    return same and not missed


def read_options(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    default = [name for name, row in ROWS.items() if row.target]
    rows = [f'  {name:<10} {row.title}, against {row.baseline}' for name, row in ROWS.items()]
    rows += [f'  {name:<10} {title}' for name, (title, _) in OTHER_ROWS.items()]
    parser.epilog = '\n'.join(['rows:', *rows])
    parser.add_argument('rows', nargs='*', metavar='ROW', default=default, help=f'default: {" ".join(default)}')
    parser.add_argument('--every', type=positive, default=1, metavar='N',
                        help='take every Nth test; targets are then not enforced')
    parser.add_argument('--gcc', type=Path, metavar='DIR', help="a GCC tree (default: Debian's gcc-12-source)")
    parser.add_argument('--test-suite', type=Path, metavar='DIR', help="a checkout of llvm-test-suite, for 'lit'")
    parser.add_argument('--results', type=positive, default=5000, metavar='N',
                        help="where 'scale' stops each run (default: 5000)")
    parser.add_argument('--baseline', type=Path, metavar='PATH', help="another tcrun, for 'versus'")
    parser.add_argument('--rounds', type=positive, default=2, metavar='N', help="of 'versus' (default: 2)")
    parser.add_argument('--work', type=Path, metavar='DIR', help='a new directory in which to keep logs and databases')
    options = parser.parse_intermixed_args(words)
    for name in options.rows:
        if name not in ROWS and name not in OTHER_ROWS:
            parser.error(f"there is no row '{name}'; the rows are {', '.join([*ROWS, *OTHER_ROWS])}")
    if ('versus' in options.rows) != bool(options.baseline):
        parser.error("the row 'versus' and --baseline go together")
    return options


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    options = read_options(parser, words)
    with contextlib.ExitStack() as stack:
        if options.work:
            options.work.mkdir(parents=True)
        work = Path(options.work or stack.enter_context(tempfile.TemporaryDirectory(prefix='tcrun-bench-')))
        bench = Bench(options, work.resolve())
        rows = [ROWS[name] for name in options.rows if name in ROWS]
        if rows:
            print(f'{bench.jobs} at a time. Seconds are wall/CPU; the target is for the wall clock.')
            print(LAYOUT.format('', 'baseline', 'results', 'its seconds', 'ours', 'wall', 'CPU', 'target', 'verdicts'))
        held = [take_row(bench, row) for row in rows]
        held += [take(bench) for name, (_, take) in OTHER_ROWS.items() if name in options.rows]
    return all(held)
