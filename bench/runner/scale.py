"""The runner's own CPU time and memory as its plan grows, over empty programs and tcc, whose jobs are shortest."""
import re
import signal
import sqlite3
import time
from pathlib import Path

from common import Refusal, installed, query
from runner.runs import Tcrun, own_cpu

OPTS = ['O0', 'O1', 'O2', 'O3', 'Os']
JOBS_A_RESULT = 3  # compile, link, run
FILES_A_FOLDER = 1000
CPU_LIMIT_MILLISECONDS, MEMORY_LIMIT_MEGABYTES = 1, 200


def write_programs(directory: Path, count: int) -> None:
    for number in range(count):
        path = directory / str(number // FILES_A_FOLDER) / f'program-{number}.c'
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'int number = {number};\nint main(void) {{ return 0; }}\n')


def progress(ours: Tcrun) -> tuple[int, int]:
    """The results planned and recorded; none before the run begins."""
    try:
        rows = query(ours.database, 'SELECT planned, recorded FROM run_summaries')
    except sqlite3.Error:
        return 0, 0
    return (rows[0][0], rows[0][1]) if rows else (0, 0)


def peak_megabytes(process_id: int) -> float:
    found = re.search(r'VmHWM:\s*(\d+) kB', Path(f'/proc/{process_id}/status').read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


def measure(ours: Tcrun, planned: int, enough: int) -> bool:
    """Prints a line for one size of plan, and stops the run after `enough` results. True if within the limits."""
    installed('tcc', 'tcc')
    write_programs(ours.directory / 'programs', planned // len(OPTS))
    process = ours.start(['programs=programs', '--cc', 'tcc', '--opt', ','.join(OPTS)])
    planning = cpu = memory = 0.0
    recorded = 0
    while recorded < min(enough, planned):
        time.sleep(1 if planning else 0.02)
        (begun, recorded), cpu = progress(ours), own_cpu(process.pid)
        planning = planning or (max(cpu, 1e-9) if begun else 0)
        memory = max(memory, peak_megabytes(process.pid))
        if process.poll() is not None:
            break
    process.send_signal(signal.SIGINT)
    process.wait()
    if recorded < min(enough, planned) or set(ours.verdicts().values()) != {'PASS'}:
        raise Refusal(f'tcrun did not pass its {planned} empty programs:\n{ours.log_tail()}')
    each = 1000 * (planning / planned + (cpu - planning) / recorded) / JOBS_A_RESULT
    holds = each < CPU_LIMIT_MILLISECONDS and memory < MEMORY_LIMIT_MEGABYTES
    print(f'{planned:>7} planned, {recorded:>6} run: {planning:5.2f} s to plan, {each:.2f} ms a job '
          f'(under {CPU_LIMIT_MILLISECONDS}), {memory:3.0f} MB (under {MEMORY_LIMIT_MEGABYTES})'
          f'{"" if holds else "  MISSED"}')
    return holds
