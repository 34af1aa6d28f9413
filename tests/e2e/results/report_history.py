"""Writes a history in LNT's format, long enough for change points and wide enough for several data scripts."""
import json
import random

NIGHTS, TESTS, STEP_NIGHT = 30, 1500, 20
SLOWED = 'suite/t1499'


def nights():
    """Each night's tests. Times span many magnitudes, and some tests miss some nights."""
    noise = random.Random(1)
    for night in range(NIGHTS):
        tests = []
        for test in range(TESTS):
            name = f'suite/t{test:04}'
            stepped = name == SLOWED and night >= STEP_NIGHT
            if test % 100 == 7 and night in (0, 5, 6, 7, 12):
                continue
            tests.append({
                'name': name,
                'execution_time': 0.0002 * 3 ** (test % 13) * noise.gauss(1.5 if stepped else 1, 0.01),
                'compile_time': 0.05 * noise.gauss(1, 0.01),
                'code_size': 7 ** (test % 13) + 1000 + (64 if stepped else 0),
                'hash': f'{name} {stepped}',
            })
        yield tests


if __name__ == '__main__':
    for night, tests in enumerate(nights()):
        started = f'2024-01-{night + 1:02} 03:00:00'
        run = {'start_time': started, 'end_time': started, 'llvm_project_revision': str(100 + night)}
        with open(f'night-{night:02}.json', 'w') as file:
            json.dump({'format_version': '2', 'machine': {'name': 'lab'}, 'run': run, 'tests': tests}, file)
