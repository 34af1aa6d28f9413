"""How soon a very large suite starts, and how much memory the runner takes for it."""
import signal
import subprocess
import time
from pathlib import Path

from common import Refusal, execute, query, timed
from lit_suite.sides import Sides
from runner.scale import peak_megabytes

FILES_A_FOLDER = 500
DELAY_LIMIT_SECONDS, MEMORY_LIMIT_MEBIBYTES = 2, 300


def write_suite(suite: Path, count: int, stamp: Path) -> None:
    """The first test of each folder leaves the stamp. If another runs before them, that counts against us."""
    for number in range(count):
        folder, is_first = suite / f'folder-{number // FILES_A_FOLDER:04}', number % FILES_A_FOLDER == 0
        if is_first:
            folder.mkdir(parents=True)
        (folder / f'a-name-of-the-usual-length-{number:06}.test').write_text(
            f"RUN: touch '{stamp}'\n" if is_first else 'RUN: true\n')
    (suite / 'lit.cfg').write_text("import lit.formats\nconfig.name, config.suffixes = 'many', ['.test']\n"
                                   'config.test_format = lit.formats.ShTest()\n')


def count_passes(database: Path) -> int:
    return int(query(database, "SELECT count(*) FROM outcomes WHERE verdict = 'PASS'")[0][0])


def measure(sides: Sides, count: int, seconds: float, work: Path) -> bool:
    """Stops the run so many seconds after its first test."""
    suite, stamp = work / 'suite', work / 'stamp'
    write_suite(suite, count, stamp)
    with timed() as discovery:
        execute([sides.lit, '--show-suites', suite])
    with open(work / 'tcrun.log', 'wb') as log:
        command, start = sides.tcrun_command([suite], work), time.perf_counter()
        process = subprocess.Popen(command, cwd=work, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    first = memory = 0.0
    is_stopped = False
    while process.poll() is None:
        memory = max(memory, peak_megabytes(process.pid) * 1e6 / 2**20)
        time.sleep(0.1 if first else 0.01)
        now = time.perf_counter() - start
        first = first or (now if stamp.exists() else 0)
        if first and now > first + seconds and not is_stopped:
            process.send_signal(signal.SIGINT)
            is_stopped = True
    if not first or not is_stopped and count_passes(work / 'results.db') != count:
        raise Refusal(f'tcrun did not pass its {count} empty tests:\n{(work / "tcrun.log").read_text()[-2000:]}')
    holds = first <= discovery.wall + DELAY_LIMIT_SECONDS and memory < MEMORY_LIMIT_MEBIBYTES
    print(f"{count} tests: the first ran after {first:.2f} s (at most lit's discovery, {discovery.wall:.2f} s, plus "
          f'{DELAY_LIMIT_SECONDS}); the runner took {memory:.0f} MiB (under {MEMORY_LIMIT_MEBIBYTES}) to run '
          f'{count_passes(work / "results.db")} of them in {now:.0f} s{"" if holds else "  MISSED"}')
    return holds
