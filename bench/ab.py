"""How often `tcrun ab` finds small planted changes, and how often it invents one.

Each side has its own copy of GCC, behind a wrapper that can add a share to the CPU time of each of its calls.
A's copy is read from the disk, and B's is freshly written under a longer path, which alone makes it faster by some
percent. In a planted try, B's compiler takes 2% longer and its program does 3% more work.
In the other tries nothing differs but a constant that is never read, so that the program is still timed.
The plant is in CPU time, so that is the measure; `ab` otherwise has its default options."""
import argparse
import json
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from common import TCRUN, built, execute, installed, positive, timed

COMPILE_PERCENT, RUN_PERCENT = 2, 3
STEPS = 30_000  # for each percent of the program's work

WRAPPER = r'''
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
extern char **environ;
int main(int count, char **words) {
    struct rusage used;
    pid_t child;
    int status;
    words[0] = COMPILER;
    if (posix_spawn(&child, COMPILER, 0, 0, words, environ) || wait4(child, &status, 0, &used) < 0)
        return 127;
    long own = clock(), all = own + (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 +
                              used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    while (clock() < own + all * PERCENT / 100) {}
    return WIFEXITED(status) ? WEXITSTATUS(status) : 126;
}
'''

PROGRAM = '''
const int salt = SALT;
unsigned long table[1 << 15];
volatile unsigned long result;
int main(void) {
    unsigned long x = 1;
    for (long i = 0; i < STEPS; i++)
        x = table[x >> 49] += x * 6364136223846793005 + i;
    result = x;
    return 0;
}
'''


def copy_gcc(gcc: str, place: Path) -> Path:
    """All that compiles and links C. GCC finds its parts from where its driver is."""
    parts = Path(execute([gcc, '-print-prog-name=cc1']).stdout.strip()).parent
    shutil.copytree(parts, place / 'lib/gcc' / parts.parent.name / parts.name, symlinks=True,
                    ignore=shutil.ignore_patterns('cc1?*', 'f951', 'lto1', 'lib*san*', 'libstdc*', 'libgfortran*'))
    (place / 'bin').mkdir()
    return Path(shutil.copy(gcc, place / 'bin/gcc'))


def forget(place: Path) -> None:
    """Drops a tree from the page cache."""
    for path in place.rglob('cc1'):
        with path.open('rb') as file:
            os.fdatasync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def side(gcc: str, driver: Path, is_planted: bool, salt: int) -> str:
    wrapper = driver.with_name('wrapped-gcc')
    execute([gcc, '-O2', '-xc', '-', '-o', wrapper, f'-DCOMPILER="{driver}"',
             f'-DPERCENT={COMPILE_PERCENT * is_planted}'], given=WRAPPER)
    return f"--cc {wrapper} --cflags '-DSTEPS={STEPS * (100 + RUN_PERCENT * is_planted)} -DSALT={salt}'"


def attempt(gcc: str, is_planted: bool) -> Any:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / 'programs').mkdir()
        (work / 'programs/walk.c').write_text(PROGRAM)
        a = side(gcc, copy_gcc(gcc, work / 'a'), False, 1)
        forget(work / 'a')
        b = side(gcc, copy_gcc(gcc, work / 'the/other/copy'), is_planted, 2)
        return json.loads(execute([TCRUN, 'ab', 'programs=programs', '--a', a, '--b', b, '--cpu-time',
                                   '--cache-dir', 'cache', '--json'], work).stdout)


def describe(mean: dict[str, Any]) -> str:
    if mean['ratio'] is None:
        return f"{'not measured':<27}"
    ratio, low, high = (100 * (mean[key] - 1) for key in ('ratio', 'low', 'high'))
    return f"{f'{ratio:+.2f}% ({low:+.2f} to {high:+.2f})':<26}{'*' if mean['real'] else ' '}"


def main(parser: argparse.ArgumentParser, words: list[str]) -> bool:
    parser.add_argument('--tries', type=positive, default=10,
                        help='planted tries; twice as many follow with nothing planted (default: 10)')
    parser.add_argument('--jobs', type=positive, default=1, help='tries at once, which adds noise (default: 1)')
    options = parser.parse_args(words)
    built(TCRUN)
    gcc = installed('gcc', 'gcc')
    found, alarms, blunt = {'compile_ms': 0, 'run_ms': 0}, 0, 0
    print(f"{'try':<9}{'compile time':<29}{'run time':<29}pairs  load  changes in tests; * is a real mean")
    plantings = [True, False, False] * options.tries
    with timed() as seconds, ThreadPoolExecutor(options.jobs) as pool:
        for is_planted, report in zip(plantings, pool.map(attempt, [gcc] * len(plantings), plantings)):
            means = {mean['metric']: mean for mean in report['means']}
            for metric in found:
                found[metric] += is_planted and means[metric]['real'] and means[metric]['ratio'] > 1
            alarms += not is_planted and bool(report['changes'] or any(mean['real'] for mean in means.values()))
            blunt += not is_planted and not all(means[metric]['detectable'] for metric in found)
            print(f"{'planted' if is_planted else 'copy':<9}{describe(means['compile_ms'])}  "
                  f"{describe(means['run_ms'])}  {report['pairs']:>5} {os.getloadavg()[0]:>5.1f}  "
                  f"{len(report['changes'])}")
    tries: int = options.tries
    print(f"\nFound {COMPILE_PERCENT}% of compile time in {found['compile_ms']} of {tries} tries, and "
          f"{RUN_PERCENT}% of run time in {found['run_ms']}; the target is 9 in 10.\n"
          f'Reported a change in {alarms} of {2 * tries} tries with a copy; the target is at most 1 in 20.\n'
          f'{blunt} of those could have seen nothing. All took {seconds.cpu:.0f} s of CPU time.')
    return 10 * min(found.values()) >= 9 * tries and 10 * (alarms + blunt) <= tries
