"""The change detector on simulated trends, and the store and its commands on a simulated year of nightlies.

The year's database is kept, and a later call reuses it: only the copy on which recording is timed is made afresh."""
import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple, Sequence

from common import BUILD, TCRUN, Refusal, built, execute, query, timed

TIMED_NIGHTS = 4


class Row(NamedTuple):
    name: str
    figure: str
    target: str
    met: bool


def generate(database: Path, runs: int, results: int) -> list[tuple[float, float]]:
    """Adds nights until there are `runs`; returns the CPU and wall seconds of those that were timed."""
    lines = execute([built(BUILD / "bench/generate"), database, str(runs), str(results)]).stdout.splitlines()
    return [(float(line.split()[1]), float(line.split()[2])) for line in lines]


def prepare(directory: Path, runs: int, results: int) -> Path:
    """Builds under another name, so that an interrupted build is never reused. Goes on from a shorter history."""
    database = directory / f"{runs}x{results}.db"
    if not database.exists():
        print(f"Recording {runs} runs of {results} results in {database}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=directory) as scratch:
            shorter = [path for count in range(runs) if (path := directory / f"{count}x{results}.db").exists()]
            if shorter:
                shutil.copyfile(shorter[-1], Path(scratch, "new.db"))
            generate(Path(scratch, "new.db"), runs, results)
            Path(scratch, "new.db").rename(database)
    return database


def measure_size(database: Path) -> Row:
    [(count,)] = query(database, "SELECT sum(recorded) FROM run_summaries")
    [(logs,)] = query(database, "SELECT sum(pgsize) FROM dbstat WHERE name IN ('logs', 'sqlite_autoindex_logs_1')"
                                " AND aggregate = TRUE")
    size = database.stat().st_size
    each = (size - logs) / count
    return Row("Bytes a result, logs apart", f"{each:.1f} ({size / 1e6:.0f} MB in all)", "60", each <= 60)


def measure_command(database: Path, name: str, words: list[str], seconds: float) -> Row:
    with timed() as taken:
        child = subprocess.Popen([built(TCRUN), *words, "--db", database], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in ((0, 1) if words[0] == "compare" else (0,)):
        raise Refusal(f"tcrun {' '.join(words)} ended with status {child.returncode}")
    megabytes = usage.ru_maxrss * 1024 / 1e6
    return Row(f"`{name}`", f"{taken.wall:.2f} s ({taken.cpu:.2f} s of CPU), {megabytes:.0f} MB",
               f"{seconds:g} s, 500 MB", taken.wall < seconds and megabytes < 500)


def measure_recording(database: Path, scratch: Path, runs: int, results: int) -> Row:
    """Day one also stores every name and command, so the nights just after it are shown as well."""
    early = generate(scratch / "early.db", TIMED_NIGHTS, results)
    shutil.copyfile(database, scratch / "late.db")
    os.sync()
    late = generate(scratch / "late.db", runs + TIMED_NIGHTS - 1, results)
    first, young, old = early[0][0], *(statistics.median(cpu for cpu, _ in nights) for nights in (early[1:], late))
    return Row(f"Recording a run after {runs}", f"{old:.2f} s of CPU (days two to four: {young:.2f} s)",
               f"day one: {first:.2f} s", old <= first)


def measure_trends() -> bool:
    done = execute([built(BUILD / "bench/simulate")], statuses=(0, 1))
    print(done.stdout)
    return done.returncode == 0


def measure_scale(options: argparse.Namespace) -> bool:
    options.directory.mkdir(parents=True, exist_ok=True)
    database = prepare(options.directory, options.runs, options.results)
    with tempfile.TemporaryDirectory(dir=options.directory) as scratch:
        rows = [measure_size(database),
                measure_command(database, "compare", ["compare"], 1),
                measure_command(database, "compare 1 last", ["compare", "1", "last"], 1),
                measure_command(database, "trend", ["trend"], 15),
                measure_command(database, "trend --json", ["trend", "--json"], 15),
                measure_command(database, "report", ["report", "-o", f"{scratch}/report"], 15),
                measure_recording(database, Path(scratch), options.runs, options.results)]
    print(f"| {options.runs} runs of {options.results} results | Measured | Target | Met |\n|---|---|---|---|")
    for row in rows:
        print(f"| {row.name} | {row.figure} | {row.target} | {'yes' if row.met else 'NO'} |")
    return all(row.met for row in rows)


def main(parser: argparse.ArgumentParser, words: Sequence[str]) -> bool:
    parser.add_argument("part", nargs="?", choices=("trends", "scale"), help="default: both")
    parser.add_argument("--runs", type=int, default=365)
    parser.add_argument("--results", type=int, default=50000, help="in each run")
    parser.add_argument("--directory", type=Path, default=BUILD / "bench/history",
                        help="where the database is kept; the full size needs 2 GB")
    options = parser.parse_args(words)
    if options.runs < 2 or options.results < 20:
        parser.error("give at least 2 runs of 20 results")
    return all([options.part == "scale" or measure_trends(), options.part == "trends" or measure_scale(options)])
