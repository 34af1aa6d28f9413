"""The store and its commands at the size of a real bot: a year of nightlies, and whole DejaGnu runs."""
import contextlib
import http.server
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Iterator, NamedTuple, Optional, Union

from common import BUILD, TCRUN, Refusal, built, execute, query, timed
from history.report import open_pages

SECONDS = 2
MEBIBYTES = 300
RUNS_BETWEEN_CHECKPOINTS = 16
Word = Union[str, Path]


class Row(NamedTuple):
    name: str
    figure: str
    target: str = ""
    met: Optional[bool] = None


class History(NamedTuple):
    """A database that the benchmark may change."""
    database: Path
    kind: str
    results: int
    by_cpu_time: bool

    def run_count(self) -> int:
        return int(query(self.database, "SELECT max(run_id) FROM run_summaries")[0][0])

    def used_bytes(self) -> int:
        return int(query(self.database, "SELECT (page_count - freelist_count) * page_size"
                                        " FROM pragma_page_count, pragma_freelist_count, pragma_page_size")[0][0])

    def add_night(self, *words: str) -> float:
        return generate(self.database, self.kind, self.run_count() + 1, self.results, *words)

    def measure(self, name: str, *words: Word, is_timed: bool = False, database: Optional[Path] = None) -> Row:
        command: list[Word] = [built(TCRUN), *words, "--db", database or self.database]
        with timed() as taken:
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in ((0, 1) if words[0] == "compare" else (0,)):
            raise Refusal(f"tcrun {words[0]} ended with status {child.returncode}")
        mebibytes = usage.ru_maxrss / 1024
        is_quick = not is_timed or (taken.cpu if self.by_cpu_time else taken.wall) <= SECONDS
        return Row(name, f"{taken.wall:.2f} s ({taken.cpu:.2f} s of CPU), {mebibytes:.0f} MiB",
                   f"{f'{SECONDS} s, ' if is_timed else ''}{MEBIBYTES} MiB", is_quick and mebibytes <= MEBIBYTES)


def generate(database: Path, kind: str, runs: int, results: int, *words: str) -> float:
    """Adds nights until there are `runs`; returns the CPU seconds that recording the last one took."""
    done = execute([built(BUILD / "bench/generate"), database, kind, str(runs), str(results), *words])
    return float(done.stdout.splitlines()[-1].split()[1])


@contextlib.contextmanager
def copy_of_history(directory: Path, kind: str, runs: int, results: int, by_cpu_time: bool) -> Iterator[History]:
    """The original is kept for later calls. It is built under another name, so that half of one is never reused."""
    kept = directory / f"{runs}x{results}.db"
    with tempfile.TemporaryDirectory(dir=directory) as scratch:
        database = Path(scratch, "results.db")
        if not kept.exists():
            print(f"Recording {runs} runs of {results} results in {kept}", file=sys.stderr)
            generate(database, kind, runs, results)
            database.rename(kept)
        shutil.copyfile(kept, database)
        yield History(database, kind, results, by_cpu_time)


def measure_view(history: History, name: str, sql: str) -> Row:
    with timed() as taken:
        rows = execute(["sqlite3", history.database, sql]).stdout.splitlines()
    if not rows:
        raise Refusal(f"this query finds nothing: {sql}")
    return Row(f"`outcomes` in sqlite3: {name}", f"{taken.cpu:.2f} s of CPU")


def measure_pages(history: History, report: Path) -> Iterator[Row]:
    for name, taken in open_pages(report, history.database):
        row = Row(f"Opening the report's {name}", f"{taken.wall:.2f} s ({taken.cpu:.2f} s of CPU)")
        is_quick = (taken.cpu if history.by_cpu_time else taken.wall) <= SECONDS
        yield row._replace(target=f"{SECONDS} s", met=is_quick) if name == "overview" else row


def measure_year(history: History) -> Iterator[Row]:
    [(count,)] = query(history.database, "SELECT sum(recorded) FROM run_summaries")
    size = history.used_bytes()
    yield Row("Bytes a result", f"{size / count:.1f} ({size / 1e6:.0f} MB in all)", "60", size <= 60 * count)
    report = history.database.with_name("report")
    yield history.measure("`report`, into an empty folder", "report", "-o", report)
    first = generate(history.database.with_name("first.db"), history.kind, 1, history.results)
    later = history.add_night()
    yield Row("Recording a night", f"{later:.2f} s of CPU", f"the first night's {first:.2f} s", later <= first)
    yield history.measure("`trend` after it", "trend", is_timed=True)
    yield history.measure("`trend --json` after it", "trend", "--json", is_timed=True)
    yield history.measure("`report` after it", "report", "-o", report, is_timed=True)
    yield from measure_pages(history, report)
    yield history.measure("`compare`", "compare", is_timed=True)
    due = (history.run_count() // RUNS_BETWEEN_CHECKPOINTS + 1) * RUNS_BETWEEN_CHECKPOINTS
    seconds = generate(history.database, history.kind, due, history.results)
    yield Row(f"Recording every {RUNS_BETWEEN_CHECKPOINTS}th night, with its checkpoint", f"{seconds:.2f} s of CPU")
    yield history.measure("`trend --filter .`, which reads all history", "trend", "--filter", ".")


class Server(http.server.BaseHTTPRequestHandler):
    """Takes any report. As LNT's does, its reply lists the tests."""

    def do_POST(self) -> None:
        size = int(self.headers["Content-Length"])
        for start in range(0, size, 1 << 20):
            self.rfile.read(min(1 << 20, size - start))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"test_results": [')
        piece = b'["a test", "UNCHANGED_PASS", null], ' * 1000
        for _ in range(size // len(piece)):
            self.wfile.write(piece)
        self.wfile.write(b'[]], "success": true}')

    def log_message(self, format: str, *arguments: object) -> None:
        pass


def measure_upload(history: History) -> Row:
    with http.server.HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        return history.measure("`upload`", "upload", "--lnt-url", f"http://127.0.0.1:{server.server_port}")


def measure_growth(history: History) -> Iterator[Row]:
    for name, words in (("a few changed verdicts", ()), ("no change in verdicts", ("same",))):
        before = history.used_bytes()
        seconds = history.add_night(*words)
        each = (history.used_bytes() - before) / history.results
        yield Row(f"A night with {name}", f"{each:.2f} bytes a check with its measurements, {seconds:.1f} s of CPU",
                  "4 bytes without them", each < 4)


def measure_exchange(history: History) -> Iterator[Row]:
    exported, other = history.database.with_name("exported"), history.database.with_name("other.db")
    for name in ("lit", "junit", "lnt", "csv", "sum"):
        yield history.measure(f"`export --format {name}`", "export", "--format", name, "-o", exported)
    yield measure_upload(history)
    yield history.measure("`import` of that .sum", "import", exported, database=other)
    yield history.measure("`merge` of that run", "merge", other)


def measure_checks(history: History) -> Iterator[Row]:
    yield from measure_growth(history)
    last = history.run_count()
    [(test,)] = query(history.database, f"SELECT test FROM outcomes WHERE run_id = {last} LIMIT 1")
    yield history.measure("`compare`", "compare", is_timed=True)
    yield history.measure("`compare 1 last`", "compare", "1", "last", is_timed=True)
    yield history.measure("`trend`", "trend")
    report = history.database.with_name("report")
    yield history.measure("`report`, into an empty folder", "report", "-o", report)
    yield from measure_pages(history, report)
    yield history.measure("`show last`", "show", "last")
    yield history.measure("`show last --json`", "show", "last", "--json")
    yield history.measure("`show last TEST`", "show", "last", str(test))
    yield history.measure("`accept`", "accept", "-x", history.database.with_name("known.txt"), "--reason", "known")
    yield measure_view(history, "a run's failures",
                       f"SELECT test, reason FROM outcomes WHERE run_id = {last} AND verdict = 'FAIL'")
    yield measure_view(history, "a test in all runs", f"SELECT * FROM outcomes WHERE test = '{test}'")
    yield from measure_exchange(history)
    yield history.measure("`prune` of one run", "prune", "--keep", str(last))
