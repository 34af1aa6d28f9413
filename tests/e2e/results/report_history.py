"""Writes a history in LNT's format, long enough for change points and wide enough for several data scripts."""
import json
import random

NIGHTS, TESTS = 32, 240
RUN_STEP_NIGHT, COMPILE_STEP_NIGHT, MEAN_STEP_NIGHT = 20, 10, 25
SLOWED, SLOW_TO_COMPILE, QUICKENED = 'suite/t0239', 'suite/t0238', 'suite/t0237'


def test_of_night(noise, test, night):
    """Times span many magnitudes. Some tests scatter widely, some have samples, and some get new code each night."""
    name = f'suite/t{test:04}'
    slowed = name == SLOWED and night >= RUN_STEP_NIGHT
    factor = 2.5 if slowed else 0.7 if name == QUICKENED and night >= RUN_STEP_NIGHT else 1
    scatter = 0.15 if test % 40 == 3 else 0.01
    times = [0.0002 * 3 ** (test % 13) * factor * noise.gauss(1, scatter) for _ in range(3 if test % 10 == 4 else 1)]
    compile_factor = (1.3 if name == SLOW_TO_COMPILE and night >= COMPILE_STEP_NIGHT else 1) * \
        (1.025 if night >= MEAN_STEP_NIGHT else 1)
    return {
        'name': name,
        'execution_time': times,
        'compile_time': 0.05 * compile_factor * noise.gauss(1, scatter),
        'code_size': 7 ** (test % 13) + 1000 + (64 if slowed else 0),
        'hash': f'{name} {factor} {night if test % 10 in (3, 4) else 0}',
    }


def nights():
    """Each night's tests. Some tests miss some nights."""
    noise = random.Random(1)
    for night in range(NIGHTS):
        yield [test_of_night(noise, test, night) for test in range(TESTS)
               if test % 100 != 7 or night not in (0, 5, 6, 7, 12)]


if __name__ == '__main__':
    for night, tests in enumerate(nights()):
        started = f'2024-01-01 03:{night:02}:00'
        run = {'start_time': started, 'end_time': started, 'llvm_project_revision': str(100 + night)}
        with open(f'night-{night:02}.json', 'w') as file:
            json.dump({'format_version': '2', 'machine': {'name': 'lab'}, 'run': run, 'tests': tests}, file)
