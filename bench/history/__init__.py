"""The change detector on simulated trends, and the store and its commands on simulated histories.

`year` is nightly runs in 20 configurations, and `checks` is whole DejaGnu runs. Their databases are kept, and a later
call reuses them: only the copies that are measured are made afresh."""
import argparse
from pathlib import Path
from typing import Callable, Iterator, NamedTuple, Sequence

from common import BUILD, built, execute
from history.scale import History, Row, copy_of_history, measure_checks, measure_year


class Scale(NamedTuple):
    kind: str
    runs: int
    results: int
    measure: Callable[[History], Iterator[Row]]


SCALES = {"year": Scale("nightly", 365, 50000, measure_year), "checks": Scale("dejagnu", 100, 500000, measure_checks)}


def measure_trends() -> bool:
    done = execute([built(BUILD / "bench/simulate")], statuses=(0, 1))
    print(done.stdout)
    return done.returncode == 0


def measure_scale(scale: Scale, options: argparse.Namespace) -> bool:
    runs, results = options.runs or scale.runs, options.results or scale.results
    options.directory.mkdir(parents=True, exist_ok=True)
    met = True
    with copy_of_history(options.directory, scale.kind, runs, results, options.cpu_time) as history:
        print(f"| {runs} runs of {results} results | Measured | Target | Met |\n|---|---|---|---|")
        for row in scale.measure(history):
            verdict = "" if row.met is None else "yes" if row.met else "NO"
            print(f"| {row.name} | {row.figure} | {row.target} | {verdict} |", flush=True)
            met &= row.met is not False
    print()
    return met


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    parser.add_argument("part", nargs="?", choices=("trends", *SCALES), help="default: all")
    parser.add_argument("--runs", type=int, help="default: 365 for year, and 100 for checks")
    parser.add_argument("--results", type=int, help="in each run; default: 50000 and 500000")
    parser.add_argument("--cpu-time", action="store_true", help="judge by CPU time, on a machine that is busy")
    parser.add_argument("--directory", type=Path, default=BUILD / "bench/history",
                        help="where the databases are kept; the full sizes need 3 GB")
    options = parser.parse_args(words)
    if (options.runs is not None and options.runs < 2) or (options.results is not None and options.results < 20):
        parser.error("give at least 2 runs of 20 results")
    met = [measure_trends()] if options.part in (None, "trends") else []
    return all(met + [measure_scale(scale, options) for name, scale in SCALES.items() if options.part in (None, name)])
