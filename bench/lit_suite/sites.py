"""Site configurations, which keep what lit writes out of a source, and may leave only some of its tests."""
from pathlib import Path
from typing import Optional, Sequence

from common import Refusal, installed

ROOTS = '''import os
import lit.formats
config.test_source_root, config.test_exec_root = {source!r}, os.path.dirname(__file__)
'''

# A checkout's own configuration needs a build of LLVM. This one is enough for most of its tests.
PROJECTS = 'clang', 'lld'
PROJECT = '''config.name, config.test_format = {name!r}, lit.formats.ShTest()
config.suffixes = ['.c', '.cpp', '.s', '.ll', '.test', '.yaml']
config.excludes = ['Inputs', 'Unit']
config.environment['PATH'] = '/usr/lib/llvm-{llvm}/bin:' + config.environment['PATH']
config.available_features |= {{'x86', 'arm', 'aarch64', 'x86-registered-target'}}
config.substitutions += [
    ('%clang_cc1', 'clang -cc1 -internal-isystem /usr/lib/llvm-{llvm}/lib/clang/{llvm}/include -nostdsysteminc'),
    ('%clangxx', 'clang++'), ('%clang', 'clang'), ('%python', 'python3'),
    ('%itanium_abi_triple', 'x86_64-linux-gnu'), ('%ms_abi_triple', 'x86_64-pc-win32')]
'''

# Thousands of names in a --filter would cost more than the tests, and differently on each side.
CHOICE = '''with open(os.path.join(os.path.dirname(__file__), 'chosen')) as file:
    chosen = set(file.read().splitlines())
find = lit.formats.ShTest.getTestsInDirectory
lit.formats.ShTest.getTestsInDirectory = lambda *given: (test for test in find(*given) if test.getFullName() in chosen)
'''


def configuration(source: Path, llvm: int) -> str:
    if source.name == 'test' and source.parent.name in PROJECTS:
        installed(f'/usr/lib/llvm-{llvm}/bin/{source.parent.name}', f'{source.parent.name}-{llvm}')
        return PROJECT.format(name=source.parent.name, llvm=llvm)
    for file in source / 'lit.cfg.py', source / 'lit.cfg':
        if file.exists():
            return f'lit_config.load_config(config, {str(file)!r})\n'
    raise Refusal(f'{source} has no lit.cfg, and is neither clang/test nor lld/test')


def write(source: Path, site: Path, llvm: int, chosen: Optional[Sequence[str]]) -> Path:
    """A build's test directory is a site already."""
    if (source / 'lit.site.cfg').exists() or (source / 'lit.site.cfg.py').exists():
        if chosen is not None:
            raise Refusal(f'{source} belongs to a build; give a source directory')
        return source
    site.mkdir(parents=True)
    if chosen is not None:
        (site / 'chosen').write_text(''.join(f'{name}\n' for name in chosen))
    (site / 'lit.site.cfg').write_text(ROOTS.format(source=str(source)) + configuration(source, llvm) +
                                       ('' if chosen is None else CHOICE))
    return site


def write_all(sources: Sequence[Path], place: Path, llvm: int, chosen: Optional[Sequence[str]] = None) -> list[Path]:
    """`chosen` has the full names of tests of the format ShTest."""
    return [write(source.resolve(), place / str(number), llvm, chosen) for number, source in enumerate(sources)]
