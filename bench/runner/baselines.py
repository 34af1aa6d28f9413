"""What tcrun is set beside: a bare loop, DejaGnu, and CMake with Ninja and lit. Each uses all the jobs."""
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Sequence

from common import Refusal, installed
from dejagnu.plain import Runtest
from runner.runs import Side, timed_side

EXECUTE = 'gcc.c-torture/execute'
LIT = Path('/usr/lib/llvm-14/build/utils/lit/lit.py')
# Stands in for a timeout, and costs no process.
LOOP_CPU_SECONDS = 300

# CMake's compiler launcher: clang to bitcode, then the back end. The suite's own tools are built as they are.
LAUNCHER = '''#!/bin/sh
case "$*" in *' -o SingleSource/'*) ;; *) exec "$@" ;; esac
for word; do [ "$previous" != -o ] || object=$word; previous=$word; done
"$@" -emit-llvm -o "$object.bc" && exec {back_end} -filetype=obj -o "$object" "$object.bc"
'''


def bare_loop(directory: Path, jobs: int, optset: str, scripts: dict[str, str]) -> Side:
    """Runs each test's plain commands in a directory that is made beforehand. Only the exit status is kept."""
    for number, script in enumerate(scripts.values()):
        own = directory / str(number)
        own.mkdir(parents=True)
        first, _, rest = script.partition(' &&\n')
        if first.startswith('mkdir -p '):
            (own / shlex.split(first)[2]).mkdir(parents=True)
            script = rest
        (own / 'script').write_text(f'cd {number} && ulimit -c 0 && ulimit -t {LOOP_CPU_SECONDS} &&\n'
                                    f'{script} && : >passed\nexit 0\n')
    environment = {'PATH': os.environ['PATH'], 'LC_ALL': 'C', 'TZ': 'UTC', 'TMPDIR': '.'}
    with timed_side() as side:
        subprocess.run(['xargs', '-r', f'-P{jobs}', '-n1', 'sh'], cwd=directory, env=environment, check=True, text=True,
                       input=''.join(f'{number}/script\n' for number in range(len(scripts))),
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    for number, test in enumerate(scripts):
        side.verdicts[optset, test] = 'PASS' if (directory / str(number) / 'passed').exists() else 'FAIL'
    shutil.rmtree(directory)
    return side


def dejagnu(directory: Path, jobs: int, testsuite: Path, names: Sequence[str]) -> Side:
    """A test's verdict is the worst of its lines."""
    order = ['UNSUPPORTED', 'PASS', 'FAIL']
    meanings = {'UNSUPPORTED': 'UNSUPPORTED', 'UNTESTED': 'UNSUPPORTED', 'PASS': 'PASS', 'XPASS': 'PASS',
                'FAIL': 'FAIL', 'XFAIL': 'FAIL', 'UNRESOLVED': 'FAIL'}
    runtest = Runtest(testsuite, 'gcc', {'gcc': 'gcc-12'}, flags=['TORTURE_OPTIONS=-O2'])
    with timed_side() as side:
        lines = runtest.run(directory, jobs, [f'execute.exp={testsuite}/{EXECUTE}/{name}' for name in names])
    for line in filter(lambda line: line.status in meanings, lines):
        words = line.name.split()
        if any(word.startswith('-O') and word != '-O2' for word in words):
            raise Refusal(f'runtest ran another level than -O2: {line.name}')
        key = 'O2', words[0]
        side.verdicts[key] = max(side.verdicts.get(key, order[0]), meanings[line.status], key=order.index)
    return side


def cmake_command(suite: Path, launcher: Path, tools: dict[str, str]) -> list[str]:
    command = ['cmake', '-GNinja', '-Wno-dev', '-S', str(suite), '-B', '.', '-DTEST_SUITE_SUBDIRS=SingleSource',
               '-DCMAKE_BUILD_TYPE=Release', '-DSMALL_PROBLEM_SIZE=ON', '-DX86CPU_ARCH=unknown',
               '-DTEST_SUITE_COLLECT_CODE_SIZE=OFF', '-DTEST_SUITE_COLLECT_COMPILE_TIME=OFF',
               '-DCMAKE_EXE_LINKER_FLAGS=-no-pie -fuse-ld=lld']
    for language, role in ('C', 'compiler'), ('CXX', 'C++ compiler'):
        driver, *flags = shlex.split(tools[role])
        command += [f'-DCMAKE_{language}_COMPILER={driver}', f'-DCMAKE_{language}_COMPILER_LAUNCHER={launcher}',
                    f'-DCMAKE_{language}_FLAGS={shlex.join(flags)} -O3 -DSMALL_PROBLEM_SIZE',
                    f'-DCMAKE_{language}_FLAGS_RELEASE=-DNDEBUG',
                    f'-DCMAKE_{language}_STANDARD_LIBRARIES={tools.get("runtime", "")}']
    return command


def cmake_and_lit(directory: Path, jobs: int, suite: Path, optset: str, tools: dict[str, str], level: str,
                  tests: Sequence[str]) -> Side:
    """`tools` has the commands that tcrun recorded, by role; `level` is the back end's flag."""
    installed('cmake', 'cmake')
    installed('ninja', 'ninja-build')
    installed(str(LIT), 'llvm-14-tools')
    directory.mkdir()
    launcher = directory / 'launcher'
    launcher.write_text(LAUNCHER.format(back_end=f'{tools.get("back end") or tools["translator"]} {level}'))
    launcher.chmod(0o755)
    with open(directory / 'log', 'wb') as log, timed_side() as side:
        # A program that does not build is a verdict of lit's.
        for command in (cmake_command(suite, launcher, tools), ['ninja', f'-j{jobs}', '-k0', 'tools/all', *tests],
                        [sys.executable, str(LIT), f'-j{jobs}', '-o', 'lit.json', *(f'{t}.test' for t in tests)]):
            subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, stdout=log, stderr=log, check=False)
    if not (directory / 'lit.json').exists():
        raise Refusal(f'lit gave no results; see {directory}/log under --work')
    for test in json.loads((directory / 'lit.json').read_text())['tests']:
        name = test['name'].partition(' :: ')[2].removesuffix('.test')
        side.verdicts[optset, name] = 'PASS' if test['code'] == 'PASS' else 'FAIL'
    return side
