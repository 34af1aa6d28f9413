"""Changes one input at a time, in a seeded order, and compares each cached verdict with that of --no-cache.

One program prints a number from each of its inputs, so every change must turn its pass into a failure. Its twin comes
second, when the paths are familiar and warm tools note them without being stopped.
usage: stale.py SEED [all]; with `all`, each change is tried in every configuration instead of one at random.
"""
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

HERE = Path.cwd()
PROGRAM = r'''
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include "header.h"
#include <shadowed.h>
#include <linked/value.h>
#if __has_include(<optional.h>)
#error there is an optional header
#endif
#ifndef TOOL
#define TOOL 0
#endif
__asm__(".pushsection .data\nembedded: .incbin \"HERE/embedded\"\n.popsection");
extern char embedded;
int archived(void), shared(void);
int main(void) {
    int names = 0;
    for (DIR *listing = opendir("HERE/listed"); readdir(listing);) names++;
    fputs(__BASE_FILE__, stderr);
    printf("%d %d %d %d %d %d %d %c %d %d %c %s %d\n", SOURCE, HEADER, SHADOWED, LINKED, FLAG, RESPONSE, TOOL, embedded,
           archived(), shared(), fgetc(fopen("HERE/data", "r")), getenv("VARIABLE"), names);
    for (int i = 0; i < 500; i++) fputs("some noise\n", stderr);
    return 0;
}
'''.replace('HERE', str(HERE))
EXPECTED = '0 0 0 0 0 0 0 0 0 0 0 0 2\n'
# A compiler of our own, which runs gcc with a macro from its executable and from its library.
DRIVER = r'''
#include <stdio.h>
#include <unistd.h>
int tool(void);
int main(int count, char **words) {
    char macro[32], *command[256] = {"gcc", macro};
    sprintf(macro, "-DTOOL=%d", OWN + tool());
    for (int i = 1; i < count; i++) command[i + 1] = words[i];
    return execvp("gcc", command);
}
'''
CONFIGURATIONS = {
    'gcc': ['--cc', 'gcc', '--opt', 'O0'],
    'clang': ['--opt', 'O0f,O0b'],
    'driver': ['--cc', './driver', '--opt', 'O0'],
}
ORDINARY = ('gcc', 'clang')
options = {'flag': 0, 'variable': 0, 'output_limit': '1M'}


def write(name, text):
    """In place and with the old time of modification, so that only the time of change tells."""
    path = HERE / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    os.utime(path, (1e9, 1e9))


def build(name, text, *flags):
    built = HERE / 'built' / f'{abs(hash((text, flags)))}'
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        subprocess.run(['gcc', '-fPIC', '-xc', '-', '-xnone', '-o', built, *flags], input=text.encode(), check=True)
    write(name, built.read_bytes())
    (HERE / name).chmod(0o755)


def library(name, function, value):
    text = f'int {function}(void) {{ return {value}; }}'
    if name.endswith('.so'):
        build(name, text, '-shared')
    else:
        build('member.o', text, '-c')
        subprocess.run(['ar', 'rcD', name, 'member.o'], check=True)


def added(name, make):
    """A file that exists only while it is the change."""
    return lambda value: make(name, value) if value else (HERE / name).unlink(missing_ok=True)


def link_to(value):
    write(f'targets/{value}/value.h', f'#define LINKED {value}\n')
    (HERE / 'second/linked').unlink(missing_ok=True)
    (HERE / 'second/linked').symlink_to(HERE / f'targets/{value}')


def expect(value):
    for test in 'a.c', 'twin.c':
        write(f'p/{test}.expected', EXPECTED.replace('0', str(value), 1))


def failing_tool(name, _):
    shutil.copy('/bin/false', HERE / name)


# Each sets an input to a value, of which 0 passes, and names the configurations that depend on it.
CHANGES = {
    'source': (lambda v: write('p/a.c', PROGRAM.replace('SOURCE', str(v))), ORDINARY),
    'header': (lambda v: write('p/header.h', f'#define HEADER {v}\n'), ORDINARY),
    'system header': (lambda v: write('second/shadowed.h', f'#define SHADOWED {v}\n'), ORDINARY),
    'shadowing header': (added('first/shadowed.h', lambda n, v: write(n, f'#define SHADOWED {v}\n')), ORDINARY),
    'optional header': (added('first/optional.h', lambda n, v: write(n, '')), ORDINARY),
    'link to a directory': (link_to, ORDINARY),
    'embedded file': (lambda v: write('embedded', str(v)), ORDINARY),
    'included flags': (lambda v: write('flags', f'-DRESPONSE={v}\n'), ORDINARY),
    'flag': (lambda v: options.update(flag=v), ORDINARY),
    'variable': (lambda v: options.update(variable=v), ORDINARY),
    'limit': (lambda v: options.update(output_limit='4K' if v else '1M'), ORDINARY),
    'archive': (lambda v: library('second/libarchived.a', 'archived', v), ORDINARY),
    'shadowing archive': (added('first/libarchived.a', lambda n, v: library(n, 'archived', v)), ORDINARY),
    'shared library': (lambda v: library('second/libshared.so', 'shared', v), ORDINARY),
    'shadowing shared library': (added('loaded/libshared.so', lambda n, v: library(n, 'shared', v)), ORDINARY),
    'data file': (lambda v: write('data', str(v)), ORDINARY),
    'listed directory': (added('listed/new', lambda n, v: write(n, '')), ORDINARY),
    'expected output': (expect, ORDINARY),
    'assembler': (added('bin/as', failing_tool), ('gcc',)),
    'linker': (added('bin/ld', failing_tool), ('gcc',)),
    'compiler library': (lambda v: library('libtool.so', 'tool', v), ('driver',)),
    'compiler': (lambda v: build('driver', DRIVER, f'-DOWN={v}', '-L.', '-ltool', f'-Wl,-rpath,{HERE}'), ('driver',)),
}


def run(configuration, *more):
    """The exit status, and each test's verdict, phase, size and whether it was reused."""
    # With a response file the driver runs itself, and without one its commands are learnt: both must be sound.
    flags = f'@{HERE}/flags' if options.get('response') else (HERE / 'flags').read_text().strip()
    done = subprocess.run(
        ['tcrun', 'run', 'programs=p', *CONFIGURATIONS[configuration], '-v', '-j1', '--keep-env', 'VARIABLE',
         '--output-limit', options['output_limit'],
         '--cflags', f'-I{HERE}/first -I{HERE}/second -DFLAG={options["flag"]} {flags}',
         '--ldflags', f'-L{HERE}/first -L{HERE}/second -Wl,-rpath,{HERE}/loaded:{HERE}/second '
                      '-Wl,--no-as-needed -larchived -lshared', *more],
        env={**os.environ, 'VARIABLE': str(options['variable']), 'PATH': f'{HERE}/bin:{os.environ["PATH"]}'},
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(done.stdout, file=log, flush=True)
    rows = sqlite3.connect('.tcrun/results.db').execute(
        'SELECT verdict, phase, text_bytes, reused FROM outcomes '
        'WHERE run_id = (SELECT max(run_id) FROM run_summaries) ORDER BY test').fetchall()
    return done.returncode, rows


def check(holds, what):
    if not holds:
        sys.exit(f'{Path("log").read_text()[-3000:]}\nseed {sys.argv[1]}: {what}')


def try_change(name, configuration, value):
    change = CHANGES[name][0]
    options['response'] = name == 'included flags'
    check(run(configuration)[0] == 0, f'{configuration} does not pass before the {name} changes')
    check([(row[0], row[3]) for row in run(configuration)[1]] == [('PASS', 1)] * 2,
          f'{configuration} is not reused before the {name} changes')
    change(value)
    cached, fresh = run(configuration), run(configuration, '--no-cache')
    check(fresh[0] != 0, f'the {name} makes no difference to {configuration}')
    check(cached == fresh, f'stale after the {name} changed, with {configuration}: {cached}, not {fresh}')
    change(0)


log = open('log', 'w')
chance = random.Random(int(sys.argv[1]))
for directory in ('first', 'second', 'loaded', 'listed', 'bin'):
    (HERE / directory).mkdir()
write('p/twin.c', '#include "a.c"\n')
for reset, _ in CHANGES.values():
    reset(0)
for name in chance.sample(list(CHANGES), len(CHANGES)):
    suitable = CHANGES[name][1]
    for configuration in suitable if sys.argv[2:] == ['all'] else [chance.choice(suitable)]:
        try_change(name, configuration, chance.randrange(1, 10))
