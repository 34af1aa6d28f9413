"""How long the pages of a report take to open in Chromium."""
import sys
import time
from pathlib import Path
from typing import Any, Iterator
from urllib.parse import urlencode

from common import ROOT, Refusal, Seconds, installed, query

sys.path.append(str(ROOT / "tests/e2e/results"))
from browser import Browser  # noqa: E402


def renderer_seconds(browser: Any) -> float:
    return float(next(each["value"] for each in browser.call("Performance.getMetrics")["metrics"]
                      if each["name"] == "ProcessTime"))


def open_page(report: Path, fragment: str) -> Seconds:
    """In a browser that has started, and has nothing of the report yet. The CPU time is that of its renderer."""
    with Browser() as browser:
        browser.call("Performance.enable")
        start = time.perf_counter()
        browser.open(f"{(report / 'index.html').resolve().as_uri()}#{fragment}")
        taken = Seconds(time.perf_counter() - start, renderer_seconds(browser))
        if browser.problems or browser.texts("h1")[0] in ("Not found", "Nothing to compare"):
            raise Refusal(f"the report's page #{fragment} did not open: {browser.problems or browser.texts('.alert')}")
    return taken


def open_pages(report: Path, database: Path) -> Iterator[tuple[str, Seconds]]:
    """The overview comes first."""
    installed("chromium", "chromium")
    [(last,)] = query(database, "SELECT max(run_id) FROM run_summaries")
    [(test,)] = query(database, f"SELECT test FROM outcomes WHERE run_id = {last} LIMIT 1")
    pages = {"overview": "overview", "first run": "run?id=1", "list of tests": "tests", "changes": "changes",
             "history of a test": f"test?{urlencode({'name': test})}",
             "comparison of the first run and the last": f"compare?a=1&b={last}"}
    for name, fragment in pages.items():
        yield name, open_page(report, fragment)
