#!/usr/bin/env python3
# Plain lit beside the lit suite: the same names and verdicts, test by test.
#
#   tests/peers/run lit SUITE... WORK [OPTION...]
#
#   --filter RE   only the tests whose names match
#   -j N          jobs at once, on both sides (default: JOBS, or the processors)
#   --llvm N      the version of Debian's tools, and of its lit (default: 22)
#   --lit PATH    another lit
#   --again N     how often both sides repeat the tests that differ (default: 2)
#
# A SUITE is a checkout's clang/test or lld/test, which gets a small configuration for Debian's tools; a directory
# with a lit.cfg; or a test directory of a build, into which lit then writes.
# WORK is a new directory. WORK/passed lists the tests that passed on both sides, for `bench/run lit --passed`.
# A difference is "flaky" if lit disagrees with itself, "unsteady" if only tcrun does, and otherwise "wrong".
# Exits with 1 unless all are flaky.
import argparse
import collections
import sys
from pathlib import Path
from typing import Sequence

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / 'bench'))
from common import Refusal, any_of  # noqa: E402
from lit_suite import sites  # noqa: E402
from lit_suite.sides import Side, Sides, add_options, describe, differences  # noqa: E402

KINDS = 'flaky', 'unsteady', 'wrong'
REPEATED_LIMIT = 500  # their names must fit in one argument


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser('tests/peers/run lit', allow_abbrev=False)
    parser.add_argument('suites', type=Path, nargs='+')
    parser.add_argument('work', type=Path)
    parser.add_argument('--filter')
    parser.add_argument('--again', type=int, default=2)
    add_options(parser)
    return parser.parse_args()


def run_both(options: argparse.Namespace, name: str, pattern: str) -> tuple[Side, Side]:
    """Neither finds anything that an earlier run has left."""
    sides, place = Sides(options), options.work / name
    suites = sites.write_all(options.suites, place / 'sites', options.llvm)
    place.mkdir(exist_ok=True)
    ours = sides.run_tcrun(suites, place / 'tcrun', pattern)
    return sides.run_lit(suites, place / 'lit', pattern), ours


def print_counts(theirs: Side, ours: Side) -> None:
    counts = [collections.Counter(verdict for each in side.verdicts.values() for verdict in each)
              for side in (theirs, ours)]
    print(f'{"lit":>8}{"tcrun":>8}')
    for verdict in sorted(counts[0] | counts[1]):
        print(f'{counts[0][verdict]:>8}{counts[1][verdict]:>8}  {verdict}')
    print(f'{counts[0].total():>8}{counts[1].total():>8}  in all')
    print(f'{theirs.seconds.wall:>8.1f}{ours.seconds.wall:>8.1f}  seconds', flush=True)


def kind_of(name: str, theirs: Sequence[Side], ours: Sequence[Side]) -> str:
    said = [{tuple(run.verdicts[name]) for run in side if name in run.verdicts} for side in (theirs, ours)]
    return 'flaky' if len(said[0]) > 1 and said[0] & said[1] else 'unsteady' if len(said[1]) > 1 else 'wrong'


def check(options: argparse.Namespace) -> bool:
    options.work.mkdir(parents=True)
    options.work = options.work.resolve()
    runs = [run_both(options, 'first', options.filter)]
    print_counts(*runs[0])
    passed = set(runs[0][0].passed()) & set(runs[0][1].passed())
    (options.work / 'passed').write_text(''.join(f'{name}\n' for name in sorted(passed)))
    differing = differences(*runs[0])
    shared = [name for name in differing if all(name in side.verdicts for side in runs[0])]
    for number in range(options.again if shared else 0):
        runs.append(run_both(options, f'again-{number}', '^' + any_of(shared[:REPEATED_LIMIT])))
    theirs, ours = zip(*runs)
    kinds = [kind_of(name, theirs, ours) for name in differing]
    for kind, name in sorted(zip(kinds, differing)):
        print(f'{kind}: {describe(name, theirs, ours)}')
    print(f'{len(differing)} names differ: ' + ', '.join(f'{kinds.count(kind)} {kind}' for kind in KINDS))
    return set(kinds) <= {'flaky'}


if __name__ == '__main__':
    try:
        sys.exit(not check(read_options()))
    except (Refusal, OSError) as problem:
        print(f'tests/peers/run lit: {problem}', file=sys.stderr)
        sys.exit(2)
