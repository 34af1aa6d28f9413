"""The translator beside llc: the speed and size of its code, and its own time and memory.

Options that are not listed here go to `tcrun run`; write them as --name=value. WORK keeps the results, and a second
call measures only what it lacks."""
import argparse
import hashlib
import os
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Callable, Iterable, Optional, Sequence

from common import TCRUN, Command, Refusal, Seconds, built, execute, installed, positive, timed
from translator.programs import Outcome, Outcomes, Programs, Setup
from translator.shapes import LAYOUTS, SHAPES, module_text

LONG_RUN_MS = 100
GROWTH, GROWTH_LIMIT = 10, 15  # caches make ten times the size cost more than ten times; a square costs a hundred
THREAD_SHARE = 95  # percent of what two processes do
# By program: llc's figure, and ours.
Pairs = dict[str, tuple[float, float]]


def seconds_of(*commands: Command) -> Seconds:
    """Runs them at once."""
    with timed() as seconds:
        children = [os.posix_spawn(command[0], tuple(command), os.environ) for command in commands]
        statuses = [os.waitpid(child, 0)[1] for child in children]
    for command, status in zip(commands, statuses):
        if status:
            raise Refusal(f"{' '.join(map(str, command))} failed")
    return seconds


def peak_megabytes_of(command: Command) -> float:
    """Through GNU time, since a child of ours would inherit Python's peak."""
    with tempfile.NamedTemporaryFile('r') as report:
        execute([installed('time', 'time'), '-f', '%M', '-o', report.name, *command])
        return int(report.read()) * 1024 / 1e6


def passed(outcomes: list[Outcome]) -> bool:
    return all(outcome.verdict in ('PASS', 'XPASS') for outcome in outcomes)


def least_of(outcomes: Outcomes, back_end: str, figure: Callable[[Outcome], Optional[float]]) -> Pairs:
    """Leaves out, and names, the programs for which either side lacks the figure."""
    pairs: Pairs = {}
    for name in outcomes[back_end]:
        theirs, ours = ([figure(outcome) or 0 for outcome in outcomes[each][name]]
                        for each in (back_end, back_end + '_sz'))
        if all(theirs + ours):
            pairs[name] = min(theirs), min(ours)
        elif all(theirs):
            print(f"  left out: {name}: {outcomes[back_end + '_sz'][name][-1].reason}")
    if not pairs:
        raise Refusal('no chosen program has a figure for this row')
    return pairs


def print_worst(pairs: Pairs, unit: str, as_speed: bool = False) -> None:
    for name, (theirs, ours) in sorted(pairs.items(), key=lambda item: item[1][0] / item[1][1])[:5]:
        print(f'  {theirs / ours if as_speed else ours / theirs:7.2f}x  {name}: '
              f'{ours:,.0f} {unit} against {theirs:,.0f}')


def mean_of_ratios(pairs: Pairs) -> float:
    return statistics.geometric_mean(ours / theirs for theirs, ours in pairs.values())


def growth_of(trivial: float, small: float, large: float) -> float:
    return (large - trivial) / max(small - trivial, 0.1)


def spread(figures: Iterable[float], digits: int, unit: str = 'x') -> str:
    ordered = sorted(figures)
    quarter = len(ordered) // 4
    least, lower, upper, most = (f'{ordered[index]:.{digits}f}' for index in (0, quarter, -1 - quarter, -1))
    return f'{least} to {most}{unit}, and the middle half {lower} to {upper}{unit}'


class Rows:
    def __init__(self, setup: Setup, arch: str, samples: int) -> None:
        self.setup, self.arch, self.samples = setup, arch, samples
        self.programs = Programs(setup, arch)
        self.misses = 0

    def judge(self, what: str, figure: str, target: str, holds: bool) -> None:
        print(f"{'met   ' if holds else 'MISSED'}  {self.arch:6}  {what}: {figure} (target: {target})")
        self.misses += not holds

    def translator(self, *arguments: str | Path) -> Command:
        return [self.setup.translator, '-filetype=obj', '-o', self.setup.work / 'output.o', *arguments]

    def run(self) -> None:
        first = self.programs.runs(self.programs.names, 1)
        long = [name for name, theirs in first['O2b'].items() if passed(theirs) and
                max(theirs[0].run_ms or 0, first['O2b_sz'][name][0].run_ms or 0) >= LONG_RUN_MS]
        pairs = least_of(self.programs.runs(long, self.samples), 'O2b',
                         lambda outcome: outcome.run_ms if passed([outcome]) else None)
        mean, worst = mean_of_ratios(pairs), max(ours / theirs for theirs, ours in pairs.values())
        self.judge(f'run time of {len(pairs)} programs', f'{mean:.3f}x, and {worst:.2f}x at worst', '1.15x, and 2x',
                   mean <= 1.15 and worst <= 2)
        print(f'  programs: {spread((ours / theirs for theirs, ours in pairs.values()), 2)}')
        print_worst(pairs, 'ms')

    def size(self) -> None:
        whole = least_of(self.programs.sizes(), 'O2b', lambda outcome: outcome.text_bytes)
        # The empty program's main has a few bytes, and keeps a program that is no larger from having none.
        shared = self.programs.empty_size() - 16
        own = {name: (theirs - shared, ours - shared) for name, (theirs, ours) in whole.items()}
        self.judge(f'text size of {len(own)} programs',
                   f'{mean_of_ratios(own):.3f}x, or {mean_of_ratios(whole):.3f}x with the start-up files', '1.15x',
                   mean_of_ratios(own) <= 1.15)
        print(f'  programs: {spread((ours / theirs for theirs, ours in own.values()), 2)}')
        print_worst(own, 'bytes')

    def translation(self, recipe: str, back_end: str, target: int) -> None:
        outcomes = self.programs.translations(back_end, self.samples)
        pairs = least_of(outcomes, back_end, lambda outcome: outcome.translate_ms if outcome.text_bytes else None)
        speed = 1 / mean_of_ratios(pairs)
        self.judge(f'{recipe} translation of {len(pairs)} programs',
                   f"{speed:.1f}x faster than {'a warm ' * self.setup.is_warm}llc -{back_end[:2]}", f'{target}x',
                   speed >= target)
        rounds = [statistics.geometric_mean((outcomes[back_end][name][index].translate_ms or 0) /
                                            (outcomes[back_end + '_sz'][name][index].translate_ms or 0)
                                            for name in pairs) for index in range(self.samples)]
        print(f'  programs: {spread((theirs / ours for theirs, ours in pairs.values()), 1)}')
        print(f'  the mean of each sample: {min(rounds):.1f} to {max(rounds):.1f}x')
        print_worst(pairs, 'ms', as_speed=True)

    def pace(self) -> None:
        """The two modules of a program take turns, as the machine's speed drifts."""
        known = Programs(self.setup, 'x86-64').large
        modules = {name: (known[name], module) for name, module in self.programs.large.items() if name in known}
        if not modules:
            raise Refusal('no chosen program is large on both architectures')
        for recipe in '-O2', '-Om1':
            pairs: Pairs = {}
            for name, both in modules.items():
                rounds = [[1e9 * seconds_of(self.translator(recipe, module.path)).cpu / module.instructions
                           for module in both] for _ in range(5 * self.samples)]
                pairs[name] = min(theirs for theirs, _ in rounds), min(ours for _, ours in rounds)
            mean = mean_of_ratios(pairs)
            self.judge(f'{recipe} time for each instruction of {len(pairs)} programs', f'{mean:.2f}x that of x86-64',
                       '1.25x', mean <= 1.25)
            print_worst(pairs, 'ns')

    def largest(self) -> tuple[str, Path]:
        name, module = max(self.programs.large.items(), key=lambda item: item[1].instructions)
        return f'{Path(name).name} ({module.instructions:,} instructions)', module.path

    def memory(self) -> None:
        name, module = self.largest()
        record = module.with_suffix('.llc-megabytes')
        if not record.exists():
            llc = [installed('llc-14', 'llvm-14'), '-O2', '-relocation-model=static', '-filetype=obj']
            record.write_text(str(peak_megabytes_of([*llc, '-o', self.setup.work / 'output.o', module])))
        theirs, ours = float(record.read_text()), peak_megabytes_of(self.translator('-O2', module))
        self.judge(f'peak memory on {name}', f'{ours:.1f} MB against {theirs:.1f}, or 1/{theirs / ours:.1f}', '1/5',
                   ours * 5 <= theirs)

    def threads(self) -> None:
        name, module = self.largest()
        alone, shared = (self.translator('-O2', f'-threads={count}', module) for count in (1, 2))
        rounds = [[seconds_of(*commands).wall for commands in ([alone], [shared], [alone, alone])]
                  for _ in range(20 * self.samples)]
        # On a shared machine one processor is undisturbed far more often than two, so the least times are no pair.
        shares = [100 * both / (2 * two) for _, two, both in rounds]
        share = statistics.median(shares)
        self.judge(f'two threads on {name}', f'{share:.0f}% of what two processes do', f'{THREAD_SHARE}%',
                   share >= THREAD_SHARE)
        print(f"  rounds: {spread(shares, 0, '%')}")
        print(f'  two threads do {statistics.median(one / two for one, two, _ in rounds):.2f}x the work of one, and '
              f'two processes {statistics.median(2 * one / both for one, _, both in rounds):.2f}x')

    def assemble(self, shape: str, size: int) -> Path:
        text = module_text(shape, size, self.arch)
        path = self.setup.work / f'shapes/{shape}-{hashlib.md5(text.encode()).hexdigest()}.bc'
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            # LLVM's verifier is not linear on all of these, and the translator has its own.
            execute([installed('llvm-as-14', 'llvm-14'), '-disable-verify', '-o', path], given=text)
        return path

    def trivial(self) -> None:
        command, stripped = self.translator('-O2', self.assemble('block', 1)), self.setup.work / 'stripped'
        milliseconds = 1000 * statistics.median(seconds_of(command).cpu for _ in range(30 * self.samples))
        self.judge('a trivial module', f'{milliseconds:.2f} ms', 'under 2 ms', milliseconds < 2)
        execute([installed('strip', 'binutils'), '-o', stripped, self.setup.translator])
        megabytes = stripped.stat().st_size / 1e6
        self.judge('the stripped translator', f'{megabytes:.2f} MB', 'under 1 MB', megabytes < 1)

    def growth(self, recipe: str, shape: str, size: int) -> None:
        """Beyond what a trivial module costs. The modules take turns, as the machine's speed drifts."""
        commands = [self.translator(recipe, self.assemble(*module))
                    for module in (('block', 1), (shape, size), (shape, GROWTH * size))]
        rounds = [[1000 * seconds_of(command).cpu for command in commands] for _ in range(5 * self.samples)]
        times, megabytes = [min(each) for each in zip(*rounds)], [peak_megabytes_of(each) for each in commands]
        time, memory = growth_of(*times), growth_of(*megabytes)
        self.judge(f'{recipe} on {shape} of {GROWTH * size:,} against {size:,}',
                   f'{time:.1f}x the time ({times[-1]:.0f} ms), {memory:.1f}x the memory ({megabytes[-1]:.0f} MB)',
                   f'{GROWTH_LIMIT}x', max(time, memory) <= GROWTH_LIMIT)
        print(f'  rounds: {spread((growth_of(times[0], small, large) for _, small, large in rounds), 1)}')

    def linear(self) -> None:
        for recipe in '-O2', '-Om1':
            for shape, (_, size) in SHAPES.items():
                self.growth(recipe, shape, size)


# In the order that lets later rows use the samples of earlier ones.
ROWS: dict[str, Callable[[Rows], None]] = {
    'run': Rows.run, 'size': Rows.size, 'O2': lambda rows: rows.translation('-O2', 'O2b', 50),
    'Om1': lambda rows: rows.translation('-Om1', 'O0b', 30), 'pace': Rows.pace, 'memory': Rows.memory,
    'threads': Rows.threads, 'trivial': Rows.trivial, 'linear': Rows.linear}
X86_ROWS = tuple(row for row in ROWS if row != 'pace')
ROWS_OF = {'x86-32': X86_ROWS, 'x86-64': X86_ROWS, 'arm': ('size', 'O2', 'Om1', 'linear'),
           'arm64': ('size', 'O2', 'Om1', 'pace', 'linear')}
ROWS_WITHOUT_SUITE = 'trivial', 'linear'


def list_of(choices: list[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        if not set(text.split(',')) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {','.join(choices)}")
        return [choice for choice in choices if choice in text.split(',')]
    return parse


def parse_options(parser: argparse.ArgumentParser, words: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    parser.add_argument('work', metavar='WORK', type=Path)
    parser.add_argument('--source', metavar='DIR', help='a checkout of llvm-test-suite')
    parser.add_argument('--rows', type=list_of(list(ROWS)), default=list(ROWS), help=f"default: {','.join(ROWS)}")
    parser.add_argument('--arch', type=list_of(list(LAYOUTS)), default=list(LAYOUTS),
                        help=f"default: {','.join(LAYOUTS)}; not every one has every row")
    parser.add_argument('--samples', metavar='N', type=positive, default=3, help='the least of N counts; default: 3')
    parser.add_argument('--quarter', metavar='SEED', type=int, help='only a quarter of the programs')
    parser.add_argument('--filter', metavar='RE', default='.', help='only the programs whose names hold a match')
    parser.add_argument('--translator', metavar='PATH', type=Path, help='default: the tcrun-sz beside TCRUN')
    parser.add_argument('--warm', action='store_true',
                        help="leave out --no-warm, to reuse a nightly's bitcode; llc's times then lack its start-up")
    options, passed_on = parser.parse_known_args(words)
    if not options.source and not set(options.rows) <= set(ROWS_WITHOUT_SUITE):
        parser.error(f"give --source, or only --rows {','.join(ROWS_WITHOUT_SUITE)}")
    if not any(row in ROWS_OF[arch] for arch in options.arch for row in options.rows):
        parser.error('; '.join(f"{arch} has only the rows {','.join(ROWS_OF[arch])}" for arch in options.arch))
    return options, passed_on


def set_up(options: argparse.Namespace, passed_on: list[str]) -> Setup:
    translator, work = built(options.translator or built(TCRUN).with_name('tcrun-sz')), options.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    copy = work / f'sz-{hashlib.md5(translator.read_bytes()).hexdigest()[:12]}'
    if not copy.exists():
        os.rename(shutil.copy(translator, work / 'sz-new'), copy)
    return Setup(copy, work, options.source, options.warm, options.quarter, options.filter, passed_on)


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    options, passed_on = parse_options(parser, words)
    setup, misses = set_up(options, passed_on), 0
    for arch in options.arch:
        rows = Rows(setup, arch, options.samples)
        for row in options.rows:
            if row in ROWS_OF[arch]:
                ROWS[row](rows)
        misses += rows.misses
    return not misses
