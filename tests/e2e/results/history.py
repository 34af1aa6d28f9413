"""Writes a simulated history as LNT reports, whose dates run against their revisions. Usage: history.py SEED."""
import json
import random
import sys

noise = random.Random(int(sys.argv[1]))


def sample(seconds):
    inflation = noise.uniform(1, 1.5) if noise.random() < 0.02 else 1
    return seconds * noise.gauss(1, 0.01) * inflation


def tests(revision):
    for i in range(100):
        seconds = 4 if i % 2 else 0.004
        yield {"name": f"flat{i}", "execution_time": sample(seconds)}
        yield {"name": f"late{i}", "execution_time": sample(seconds * (1.05 if revision >= 96 else 1))}
    slow = 2 if revision >= 50 else 1
    yield {"name": "same-code", "execution_time": sample(slow), "hash": "old" if revision < 30 else "new"}
    yield {"name": "new-code", "execution_time": sample(slow), "hash": str(slow)}
    yield {"name": "grows", "code_size": 100000 + (revision >= 70)}
    yield {"name": "bump", "compile_time": sample(1.2 if 20 <= revision < 28 else 1)}
    if not 55 <= revision < 60:
        failing = 40 <= revision < 45
        yield {"name": "gaps", "execution_status": int(failing),
               "execution_time": 0.001 if failing else sample(0.8 if revision >= 55 else 1)}
    yield {"name": "broken", "execution_status": int(revision >= 90)}
    yield {"name": "flaky", "execution_status": int(revision % 30 == 0)}
    yield {"name": "reverted", "execution_status": int(revision == 10)}


for revision in range(1, 101):
    run = {"llvm_project_revision": str(revision), "start_time": f"{2020 - revision % 7}-01-01T00:00:00"}
    with open(f"{revision}.json", "w") as report:
        json.dump({"format_version": "2", "machine": {"name": "m"}, "run": run, "tests": list(tests(revision))}, report)
