#!/usr/bin/env python3
# Plain runtest beside the dejagnu suite: the same names and verdicts, line for line.
#
#   tests/peers/run make-check GCC_TREE WORK [OPTION...]
#
#   --cc, --cxx, --arch, --tool, --exp, --target-board, --runtest-flags
#                       as for `tcrun run`, with one target and one tool. The compiler's default is gcc
#   --db FILE [--run N] take tcrun's side from that run (default: the last), which had the same options and no
#                       known failures
#   -j N                so many jobs, and so many runtest processes, as under `make -j` (default: JOBS, or 1)
#   --again N           how often both sides repeat the files that differ (default: 2)
#
# WORK is a new directory. For a target of ours, runtest gets a board file with its flags and emulator.
# A difference is "flaky" if runtest disagrees with itself, "unsteady" if only tcrun does, and otherwise "wrong".
# Exits with 1 unless all are flaky.
import argparse
import collections
import configparser
import itertools
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, Sequence

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / 'bench'))
from common import BUILD, TCRUN, Refusal, built, execute, gcc_testsuite, positive  # noqa: E402
from dejagnu import plain, results  # noqa: E402

ROLES = {'gcc': 'compiler', 'g++': 'C++ compiler', 'gfortran': 'Fortran compiler'}
PASSED_ON = 'cc', 'cxx', 'arch', 'tool', 'target_board', 'runtest_flags'


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser('tests/peers/run make-check', allow_abbrev=False)
    parser.add_argument('tree', type=Path)
    parser.add_argument('work', type=Path)
    for name in PASSED_ON:
        parser.add_argument('--' + name.replace('_', '-'), choices=ROLES if name == 'tool' else None)
    parser.add_argument('--exp', action='append', default=[])
    parser.add_argument('--db', type=Path)
    parser.add_argument('--run', type=positive)
    parser.add_argument('-j', type=positive, default=os.environ.get('JOBS', '1'))
    parser.add_argument('--again', type=int, default=2)
    parser.set_defaults(cc='gcc', tool='gcc')
    return parser.parse_args()


def run_tcrun(options: argparse.Namespace, testsuite: Path, exps: Sequence[str], name: str, *more: str) -> Path:
    database: Path = options.work / f'{name}.db'
    passed_on = [f'--{key.replace("_", "-")}={vars(options)[key]}' for key in PASSED_ON if vars(options)[key]]
    with open(options.work / f'{name}.log', 'wb') as log:
        subprocess.run([built(TCRUN), 'run', f'dejagnu={testsuite}', f'-j{options.j}', '--no-default-known-failures',
                        '--config', os.devnull, '--cache-dir', options.work / 'cache', '--db', database, *more,
                        *(f'--exp={exp}' for exp in exps), *passed_on],
                       stdin=subprocess.DEVNULL, stdout=log, stderr=log, check=False)
    return database


def split_driver(command: str) -> tuple[str, str]:
    """The compiler's own name, and the flags that belong to a board."""
    words = shlex.split(command)
    driver = list(itertools.takewhile(lambda word: word.startswith('-B') or not word.startswith('-'), words))
    return shlex.join(driver), shlex.join(words[len(driver):])


def board_info(arch: str, tools: dict[str, str], flags: str) -> dict[str, str]:
    builtin = configparser.ConfigParser(interpolation=None)
    builtin.read(BUILD / 'share/tcrun/runner/cli/config/builtin.ini')
    target = dict(builtin[f'target {arch}']) if builtin.has_section(f'target {arch}') else {}
    link_flags = '' if target.get('compiler-defaults') else target.get('gcc-link-flags', '')
    info = {'multilib_flags': flags, 'exec_shell': tools.get('emulator', ''),
            'ldflags': link_flags.replace('{boards}', str(BUILD / 'lib/tcrun/boards'))}
    if 'linux' not in target.get('triple', 'linux'):
        info |= {'noargs': '1', 'gcc,nosignals': '1'}
    return {key: value for key, value in info.items() if value}


def runtest_like(options: argparse.Namespace, testsuite: Path, database: Path) -> plain.Runtest:
    """With the compilers, emulator and boards that tcrun's run has recorded."""
    shown = execute([TCRUN, 'show', str(options.run or 'last'), '--json', '--config', os.devnull, '--db', database],
                    statuses=(0, 1))
    steps: list[Any] = [step for step in json.loads(shown.stdout)['steps']
                        if step['optset'].startswith(f'check-{options.tool},')]
    if len({step['arch'] for step in steps}) != 1:
        raise Refusal(f'the run must have the tool {options.tool} on exactly one target')
    tools = {tool['role']: tool['command'] for tool in steps[0]['tools']}
    boards = [step['optset'].partition(',')[2] for step in steps]
    own = [board.partition('/')[0] == 'unix' for board in boards]
    if any(own) != all(own):
        raise Refusal('check unix and a board of your own one at a time')
    return plain.Runtest(testsuite, options.tool,
                         {tool: split_driver(tools[role])[0] for tool, role in ROLES.items() if role in tools}, boards,
                         board_info(steps[0]['arch'], tools, split_driver(tools['compiler'])[1]) if all(own) else {},
                         shlex.split(options.runtest_flags or ''))


def exps_for(names: set[str], lines: Sequence[plain.Line], testsuite: Path, given: Sequence[str]) -> list[str]:
    """The values of --exp that give these results again. A name that begins with no file needs all of its .exp."""
    exps_of, wanted = collections.defaultdict(set), set()
    for line in filter(lambda line: line.exp, lines):
        exps_of[line.name.partition(' ')[0].rstrip(':,')].add(line.exp)
    known = set().union(*exps_of.values())
    for file in {name.partition(' ')[0].rstrip(':,') for name in names}:
        for exp in exps_of[file] or {exp for exp in known if Path(exp).parent in Path(file).parents}:
            if os.path.isfile(testsuite / file) and not file.endswith('.exp'):
                wanted.add(f'{exp}={file}')
            else:
                wanted |= {each for each in given if Path(each.partition('=')[0]).name == Path(exp).name} or {exp}
    return sorted(wanted)


def print_counts(theirs: Sequence[plain.Line], ours: Sequence[plain.Line]) -> None:
    counts = [collections.Counter((line.board, line.status) for line in side) for side in (theirs, ours)]
    print(f'{"runtest":>8}{"tcrun":>8}')
    for key in sorted(counts[0] | counts[1]):
        print(f'{counts[0][key]:>8}{counts[1][key]:>8}  {key[1]} [{key[0]}]')
    print(f'{len(theirs):>8}{len(ours):>8}  in all', flush=True)


def kind_of(key: tuple[str, str], theirs: Sequence[results.Statuses], ours: Sequence[results.Statuses]) -> str:
    """A line that is absent from a run may not have been asked for again, and so is no sign of flakiness."""
    varies = [len({tuple(run[key]) for run in side if key in run}) > 1 for side in (theirs, ours)]
    agrees = any(key in their and their[key] == our.get(key) for their in theirs for our in ours)
    return 'flaky' if varies[0] and agrees else 'unsteady' if varies[1] else 'wrong'


def check(options: argparse.Namespace) -> bool:
    options.work.mkdir(parents=True)
    options.work = options.work.resolve()
    testsuite = gcc_testsuite(options.tree, options.work)
    database = options.db or run_tcrun(options, testsuite, options.exp, 'tcrun')
    our_lines = results.recorded(database, options.tool, options.run)
    runtest = runtest_like(options, testsuite, database)
    lines = [line for line in runtest.run(options.work / 'runtest', options.j, options.exp)
             if plain.is_chosen(line, options.exp)]
    if not lines:
        raise Refusal(f'runtest gave no results; see {options.work}/runtest')
    print_counts(lines, our_lines)
    theirs, ours = [results.by_name(lines)], [results.by_name(our_lines)]
    differing = results.differences(theirs[0], ours[0])
    exps = exps_for({name for _, name in differing}, lines, testsuite, options.exp)
    for number in range(options.again if exps else 0):
        theirs.append(results.by_name(line for line in runtest.run(options.work / f'runtest-{number}', 1, exps)
                                      if plain.is_chosen(line, exps)))
        again = run_tcrun(options, testsuite, exps, f'tcrun-{number}', '--no-cache')
        ours.append(results.by_name(results.recorded(again, options.tool)))
    kinds = [kind_of(key, theirs, ours) for key in differing]
    for kind, key in sorted(zip(kinds, differing)):
        print(f'{kind}: {results.describe(key, theirs, ours)}')
    print(f'{len(differing)} names differ: ' +
          ', '.join(f'{kinds.count(kind)} {kind}' for kind in ('flaky', 'unsteady', 'wrong')))
    return set(kinds) <= {'flaky'}


if __name__ == '__main__':
    try:
        sys.exit(not check(read_options()))
    except (Refusal, OSError) as problem:
        print(f'tests/peers/run make-check: {problem}', file=sys.stderr)
        sys.exit(2)
