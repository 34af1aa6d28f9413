"""tcrun's results as the lines of a .sum, and where two sets of lines differ."""
import collections
import re
from pathlib import Path
from typing import Iterable, Optional, Sequence

from common import Refusal, query
from dejagnu.plain import Line

# The statuses of all the lines that have one board and name, sorted.
Statuses = dict[tuple[str, str], list[str]]


def recorded(database: Path, tool: str, run: Optional[int] = None) -> list[Line]:
    """Of the last run, unless one is named. Where statuses share a verdict, the reason begins with the rarer."""
    runs = query(database, 'SELECT run_id, status FROM run_summaries WHERE run_id = coalesce(?, run_id) '
                           'ORDER BY run_id DESC LIMIT 1', run)
    if not runs or runs[0][1] != 'complete':
        raise Refusal(f'{database} does not have that run, or it is not complete; see the log beside it')
    lines = []
    for optset, name, verdict, reason in query(
            database, "SELECT optset, test, verdict, coalesce(reason, '') FROM outcomes WHERE run_id = ?", runs[0][0]):
        rarer = re.match('(KFAIL|KPASS|UNTESTED|UNRESOLVED):', reason)
        if optset.startswith(f'check-{tool},'):
            lines.append(Line(optset.partition(',')[2], name,
                              rarer[1] if rarer else 'FAIL' if verdict == 'TIMEOUT' else verdict))
    return lines


def by_name(lines: Iterable[Line]) -> Statuses:
    """Without the number that tcrun gives to a repeated name, and the bug's number that it drops."""
    statuses = collections.defaultdict(list)
    for line in lines:
        statuses[line.board, re.sub(r'( #\d+)+$|\s+\((PRMS:?|BUG) .*\)$', '', line.name)].append(line.status)
    return {key: sorted(each) for key, each in statuses.items()}


def differences(theirs: Statuses, ours: Statuses) -> list[tuple[str, str]]:
    return sorted(key for key in theirs.keys() | ours.keys() if theirs.get(key) != ours.get(key))


def describe(key: tuple[str, str], theirs: Sequence[Statuses], ours: Sequence[Statuses]) -> str:
    """What each side has said in each of its runs."""
    said = [', then '.join('+'.join(run.get(key, ['absent'])) for run in side) for side in (theirs, ours)]
    return f'{key[1]} [{key[0]}]: runtest {said[0]}; tcrun {said[1]}'
