"""The dejagnu suite beside plain runtest, split as 'make -j check' splits it.

Both sides must give the same names and verdicts. JOBS is the number of jobs at once (default: the processors)."""
import argparse
import contextlib
import os
import tempfile
from pathlib import Path
from typing import Sequence

from common import TCRUN, Refusal, Seconds, built, execute, gcc_testsuite, timed
from dejagnu import emulated, plain, results

EXECUTE = 'gcc.c-torture/execute/execute.exp'
EXPS = 'gcc.dg/dg.exp', 'gcc.dg/tree-ssa/tree-ssa.exp', 'gcc.target/i386/i386.exp', EXECUTE
# One short pattern, because runtest tries every pattern on every file, which would count against it.
SIZES = {'small': '*7.c', 'large': '*[3-7].c', 'all': '*'}
ROWS = 'speed', 'emulator'
COLD_TARGET, UNCHANGED_TARGET = 1.2, 30
REPEATS = 3
LAYOUT = '{:<17}{:>8}{:>16}{:>16}{:>9}{:>9}{:>8}  {}'


def tcrun_command(testsuite: Path, jobs: int, exps: Sequence[str]) -> list[str | Path]:
    return [built(TCRUN), 'run', f'dejagnu={testsuite}', f'-j{jobs}', '--no-default-known-failures',
            '--config', os.devnull, '--cache-dir', 'cache', '--db', 'results.db', *(f'--exp={exp}' for exp in exps)]


def run_tcrun(command: Sequence[str | Path], directory: Path) -> tuple[Seconds, results.Statuses]:
    """Status 2 may only mean an unresolved check; a run that is not complete is refused."""
    directory.mkdir(exist_ok=True)
    os.sync()
    with timed() as seconds:
        done = execute(command, directory, (0, 1, 2))
    (directory / 'tcrun.log').write_text(done.stdout + done.stderr)
    return seconds, results.by_name(results.recorded(directory / 'results.db', 'gcc'))


def print_row(title: str, target: float, theirs: tuple[Seconds, results.Statuses],
              runs: Sequence[tuple[Seconds, results.Statuses]]) -> bool:
    baseline, ours = theirs[0], sorted((seconds for seconds, _ in runs), key=lambda each: each.wall)[len(runs) // 2]
    differing = sorted({key for _, statuses in runs for key in results.differences(theirs[1], statuses)})
    missed = baseline.wall < target * ours.wall
    print(LAYOUT.format(title, sum(map(len, theirs[1].values())),
                        *(f'{side.wall:.2f}/{side.cpu:.2f}' for side in (baseline, ours)),
                        f'{baseline.wall / ours.wall:.2f}x', f'{baseline.cpu / ours.cpu:.2f}x', f'{target:g}x',
                        ('DIFFERENT' if differing else 'same') + ('  MISSED' if missed else '')))
    for key in differing:
        print(f'    {results.describe(key, [theirs[1]], [statuses for _, statuses in runs])}')
    return not differing and not missed


def measure_speed(testsuite: Path, jobs: int, exps: Sequence[str], cc: str, work: Path) -> bool:
    command = [*tcrun_command(testsuite, jobs, exps), '--cc', cc]
    runtest = plain.Runtest(testsuite, 'gcc', {'gcc': cc})
    # Whichever side came first would otherwise read the tools from the disk.
    runtest.run(work / 'warm-up', 1, [f'{EXECUTE}=20000112-1.c'])
    cold = run_tcrun(command, work / 'tcrun')
    unchanged = [run_tcrun(command, work / 'tcrun') for _ in range(REPEATS)]
    os.sync()
    with timed() as seconds:
        lines = runtest.run(work / 'runtest', jobs, exps)
    if not lines or not all(plain.is_chosen(line, exps) for line in lines):
        raise Refusal('runtest ran nothing, or also another .exp file of the same name')
    theirs = seconds, results.by_name(lines)
    print(f'{jobs} at a time. Seconds are wall/CPU; the target is for the wall clock.')
    print(LAYOUT.format('', 'results', 'runtest', 'ours', 'wall', 'CPU', 'target', 'verdicts'))
    held = [print_row('empty cache', COLD_TARGET, theirs, [cold]),
            print_row('nothing changed', UNCHANGED_TARGET, theirs, unchanged)]
    failing = {line.name.partition(' ')[0] for line in lines if line.status in ('FAIL', 'UNRESOLVED', 'ERROR')}
    print(f'    the median of {", ".join(f"{each.wall:.2f}" for each, _ in unchanged)}; '
          f'{len(failing)} test files fail, and so run every time')
    return all(held)


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    parser.add_argument('rows', nargs='*', metavar='ROW', default=ROWS,
                        help="'speed' times a cold and an unchanged run; 'emulator' counts the programs that start "
                             'again after a compiler change (default: both)')
    parser.add_argument('--size', choices=SIZES, default='small',
                        help=f'which files to take from {", ".join(Path(exp).name for exp in EXPS)}: ' +
                             ', '.join(f'{name} is {pattern}' for name, pattern in SIZES.items()) + ' (default: small)')
    parser.add_argument('--files', metavar='GLOB', help='in place of --size')
    parser.add_argument('--cc', default='gcc-12', metavar='CMD', help="for 'speed' (default: gcc-12)")
    parser.add_argument('--gcc', type=Path, metavar='DIR', help="a GCC tree (default: Debian's gcc-12-source)")
    parser.add_argument('--work', type=Path, metavar='DIR', help='a new directory in which to keep logs and databases')
    options = parser.parse_intermixed_args(words)
    for name in set(options.rows) - set(ROWS):
        parser.error(f"there is no row '{name}'; the rows are {', '.join(ROWS)}")
    jobs, files = int(os.environ.get('JOBS') or len(os.sched_getaffinity(0))), options.files or SIZES[options.size]
    with contextlib.ExitStack() as stack:
        if options.work:
            options.work.mkdir(parents=True)
        work = Path(options.work or stack.enter_context(tempfile.TemporaryDirectory(prefix='tcrun-bench-'))).resolve()
        testsuite, held = gcc_testsuite(options.gcc, work / 'gcc'), True
        if 'speed' in options.rows:
            held &= measure_speed(testsuite, jobs, [f'{exp}={files}' for exp in EXPS], options.cc, work)
        if 'emulator' in options.rows:
            held &= emulated.measure(tcrun_command(testsuite, jobs, [f'{EXECUTE}={files}']), work / 'emulator')
    return held
