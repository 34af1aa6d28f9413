"""The lit suite beside plain lit, with the same -j.

Both sides must give the same names and verdicts."""
import argparse
import contextlib
import math
import tempfile
from pathlib import Path
from typing import Sequence

from common import Refusal, installed, positive
from lit_suite import scale, sites
from lit_suite.sides import Side, Sides, add_options, describe, differences

ROWS = 'speed', 'custom', 'scale'
COLD_TARGET, UNCHANGED_TARGET, CUSTOM_TARGET = 2, 50, 1 / 1.05
REPEATS = 3
LAYOUT = '{:<17}{:>8}{:>16}{:>16}{:>9}{:>9}{:>8}  {}'

# Like libc++'s, it makes up the script of each test.
CUSTOM_FORMAT = '''import lit.formats
import lit.TestRunner


class Format(lit.formats.FileBasedTest):
    def execute(self, test, lit_config):
        script = ['{cc} -O1 %s -o %t.exe', '%t.exe']
        return lit.TestRunner.executeShTest(test, lit_config, False, preamble_commands=script)
'''
CUSTOM_CONFIGURATION = '''import os
import site
site.addsitedir(os.path.dirname(__file__))
import own_format
config.name, config.suffixes, config.test_format = 'custom', ['.c'], own_format.Format()
'''
CUSTOM_TEST = '#include <stdlib.h>\nint main(void) {{ return atoi("{0}") != {0}; }}\n'


def print_row(title: str, target: float, theirs: Side, runs: Sequence[Side]) -> bool:
    baseline, ours = theirs.seconds, sorted((run.seconds for run in runs), key=lambda each: each.wall)[len(runs) // 2]
    differing = sorted({name for run in runs for name in differences(theirs, run)})
    missed = baseline.wall < target * ours.wall
    print(LAYOUT.format(title, len(theirs.verdicts), *(f'{side.wall:.2f}/{side.cpu:.2f}' for side in (baseline, ours)),
                        f'{baseline.wall / ours.wall:.2f}x', f'{baseline.cpu / ours.cpu:.2f}x', f'{target:.3g}x',
                        ('DIFFERENT' if differing else 'same') + ('  MISSED' if missed else '')))
    for name in differing:
        print(f'    {describe(name, [theirs], runs)}')
    return not differing and not missed


def passing_tests(sides: Sides, options: argparse.Namespace, work: Path) -> list[str]:
    """A test that fails is never cached, and would hide all else in an unchanged run."""
    if options.passed:
        names: list[str] = options.passed.read_text().splitlines()
    else:
        names = sides.run_lit(sites.write_all(options.suite, work / 'all', options.llvm), work / 'first').passed()
    if not names:
        raise Refusal('no test passes')
    return names[::options.every]


def measure_speed(sides: Sides, options: argparse.Namespace, work: Path) -> bool:
    chosen = passing_tests(sides, options, work)
    # Whichever side came first would otherwise read the tools from the disk.
    sides.run_lit(sites.write_all(options.suite, work / 'few', options.llvm, chosen[::len(chosen) // 20 + 1]),
                  work / 'warm-up')
    suites = sites.write_all(options.suite, work / 'chosen', options.llvm, chosen)
    cold, *unchanged = [sides.run_tcrun(suites, work / 'tcrun') for _ in range(1 + REPEATS)]
    theirs = sides.run_lit(suites, work / 'lit')
    held = [print_row('empty cache', COLD_TARGET, theirs, [cold]),
            print_row('nothing changed', UNCHANGED_TARGET, theirs, unchanged)]
    print(f'    the median of {", ".join(f"{run.seconds.wall:.2f}" for run in unchanged)}; '
          f'{len(theirs.verdicts) - len(theirs.passed())} tests do not pass with lit')
    return all(held)


def measure_custom(sides: Sides, options: argparse.Namespace, work: Path) -> bool:
    suite, cc = work / 'suite', installed(f'clang-{options.llvm}', f'clang-{options.llvm}')
    suite.mkdir()
    (suite / 'own_format.py').write_text(CUSTOM_FORMAT.format(cc=cc))
    (suite / 'lit.cfg').write_text(CUSTOM_CONFIGURATION)
    for number in range(options.custom_tests):
        (suite / f'{number}.c').write_text(CUSTOM_TEST.format(number))
    if not sides.run_lit([suite / '0.c'], work / 'warm-up').passed():
        raise Refusal(f'{cc} cannot build and run a program')
    ours = sides.run_tcrun([suite], work / 'tcrun')
    return print_row('custom format', CUSTOM_TARGET, sides.run_lit([suite], work / 'lit'), [ours])


def measure_scale(sides: Sides, options: argparse.Namespace, work: Path) -> bool:
    return scale.measure(sides, options.scale_tests, options.scale_seconds, work)


def read_options(parser: argparse.ArgumentParser, words: Sequence[str]) -> argparse.Namespace:
    parser.add_argument('rows', nargs='*', metavar='ROW', default=ROWS,
                        help="'speed' times a cold and an unchanged run of the tests that pass; 'custom' times a "
                             "suite with a format of its own; 'scale' runs a very large suite (default: all)")
    parser.add_argument('--suite', type=Path, action='append', metavar='DIR',
                        help="for 'speed': a checkout's clang/test or lld/test, or a directory with a lit.cfg")
    parser.add_argument('--passed', type=Path, metavar='FILE',
                        help="the list that 'tests/peers/run lit' leaves (default: lit first runs all tests)")
    parser.add_argument('--every', type=positive, default=1, metavar='N', help='take every Nth test that passes')
    parser.add_argument('--custom-tests', type=positive, default=400, metavar='N', help='(default: 400)')
    parser.add_argument('--scale-tests', type=positive, default=80000, metavar='N', help='(default: 80000)')
    parser.add_argument('--scale-seconds', type=positive, default=math.inf, metavar='S',
                        help="stop 'scale' so long after its first test (default: run all)")
    parser.add_argument('--work', type=Path, metavar='DIR', help='a new directory in which to keep logs and databases')
    add_options(parser)
    options = parser.parse_intermixed_args(words)
    for name in set(options.rows) - set(ROWS):
        parser.error(f"there is no row '{name}'; the rows are {', '.join(ROWS)}")
    if 'speed' in options.rows and not options.suite:
        parser.error("the row 'speed' needs --suite")
    return options


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    options = read_options(parser, words)
    sides, held = Sides(options), True
    with contextlib.ExitStack() as stack:
        if options.work:
            options.work.mkdir(parents=True)
        work = Path(options.work or stack.enter_context(tempfile.TemporaryDirectory(prefix='tcrun-bench-'))).resolve()
        if set(options.rows) != {'scale'}:
            print(f'{sides.jobs} at a time. Seconds are wall/CPU; the target is for the wall clock.')
            print(LAYOUT.format('', 'tests', 'lit', 'ours', 'wall', 'CPU', 'target', 'verdicts'))
        for row, measure in zip(ROWS, (measure_speed, measure_custom, measure_scale)):
            if row in options.rows:
                (work / row).mkdir()
                held &= measure(sides, options, work / row)
    return held
