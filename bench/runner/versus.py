"""Two builds of tcrun on the same tests. They take turns, so that both meet the same load."""
import statistics
from pathlib import Path
from typing import Callable, Sequence

from runner.runs import REPEATS, Side, Tcrun, Verdicts, without_failures

LIMIT = 1.05
LAYOUT = '{:<22}{:>8}{:>16}{:>16}{:>22}{:>22}  {}'
HEADING = LAYOUT.format('', 'results', 'baseline', 'ours', 'wall ratio (range)', 'CPU ratio (range)', 'verdicts')

# One run of each build: the baseline's, then ours.
Pair = list[tuple[Side, Verdicts]]


def run_pair(builds: Sequence[Tcrun], arguments: Sequence[str], turn: int) -> Pair:
    step = -1 if turn % 2 else 1
    return [(build.run(arguments), build.verdicts()) for build in builds[::step]][::step]


def report(title: str, pairs: Sequence[Pair], has_limit: bool) -> bool:
    """Prints the medians. True if the verdicts are the same in every pair, and the ratios within the limit."""
    differences = sorted({f'    {key[1]}: baseline {theirs.get(key, "absent")}, ours {ours.get(key, "absent")}'
                          for (_, theirs), (_, ours) in pairs for key, _ in theirs.items() ^ ours.items()})
    ratios = ([ours.wall / theirs.wall for (theirs, _), (ours, _) in pairs],
              [ours.cpu / theirs.cpu for (theirs, _), (ours, _) in pairs])
    missed = has_limit and any(statistics.median(each) > LIMIT for each in ratios)
    seconds = [f'{statistics.median(each.wall for each, _ in runs):.2f}/'
               f'{statistics.median(each.cpu for each, _ in runs):.2f}' for runs in zip(*pairs)]
    print(LAYOUT.format(title, len(pairs[0][1][1]), *seconds,
                        *(f'{statistics.median(each):.3f} ({min(each):.2f}-{max(each):.2f})' for each in ratios),
                        ('DIFFERENT' if differences else 'same') + '  MISSED' * missed), *differences, sep='\n')
    return not differences and not missed


def measure(title: str, arguments: list[str], programs: Sequence[Path], fresh: Callable[[Path], Tcrun], rounds: int,
            has_limit: bool) -> bool:
    cold, uncached, unchanged = list[Pair](), list[Pair](), list[Pair]()
    for turn in range(rounds):
        builds = [fresh(program) for program in programs]
        cold.append(run_pair(builds, arguments, turn))
        passing = arguments + without_failures(cold[-1][0][1])
        unchanged += [run_pair(builds, passing, turn + repeat) for repeat in range(REPEATS)]
        uncached.append(run_pair([fresh(program) for program in programs], [*arguments, '--no-cache'], turn + 1))
    return all([report(f'{title}, {kind}', pairs, has_limit)
                for kind, pairs in (('cold', cold), ('--no-cache', uncached), ('unchanged', unchanged))])
