"""Lists lit's tests, and finds one of them again in a worker that has not listed them.

A listed test is the record: test NAME DIGEST POOL DEPTH KIND SUITE DIRECTORY FILE PATH. The last five find it again.
DIGEST stands for all that its configuration tells it, and then for the code, so no such file need be traced.
"""
import collections
import copy
import hashlib
import itertools
import os
import sys
import sysconfig
from typing import Any, Callable, Dict, Iterator, List, Tuple

import lit.discovery
import lit.formats
import lit.Test
import lit.TestingConfig

from . import googletest
from .channel import Channel, pack

SUITE_FIELDS = 'name', 'target_triple'
CONFIG_FIELDS = 'unsupported', 'pipefail', 'recursiveExpansionLimit', 'maxRetriesPerTest', 'test_retry_attempts', \
    'maxIndividualTestTime'
LIT_FIELDS = 'maxIndividualTestTime', 'maxRetriesPerTest', 'valgrindArgs', 'path', 'per_test_coverage', 'noExecute'
RECORDS_A_MESSAGE = 200
# No part of a path holds it.
SEPARATOR = '\1'


def file_digest(path: str) -> str:
    with open(path, 'rb') as file:
        return hashlib.sha256(file.read()).hexdigest()


def digest_of(facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode(errors='replace')).hexdigest()[:32]


def code_digest() -> str:
    """Of lit, of us, and of all else that has been imported from outside Python's own library."""
    standard = sysconfig.get_path('stdlib')
    files = {getattr(module, '__file__', None) or '' for module in list(sys.modules.values())}
    return digest_of([sys.version] + [file_digest(file) for file in sorted(files) if os.path.isfile(file) and
                                      (not file.startswith(standard) or '-packages' in file)])


def split(path: str) -> Tuple[str, ...]:
    return tuple(path.split(SEPARATOR)) if path else ()


def kind_of(test: Any) -> str:
    return 'shell' if type(test.config.test_format) is lit.formats.ShTest and type(test) is lit.Test.Test else 'custom'


class Finder:
    def __init__(self, lit_config: Any) -> None:
        self.lit_config = lit_config
        self.suites: Dict[str, Any] = {}
        self.configs: Dict[Any, Any] = {}
        self.roots: Dict[Any, str] = {}
        self.digests: Dict[int, str] = {}
        self.searches: Dict[Tuple[str, str], Tuple[Iterator[Any], Dict[Tuple[str, ...], Any]]] = {}
        self.code = ''
        self.watch_lit()

    def watch_lit(self) -> None:
        """Notes where each suite and each test was found, and which files each configuration has loaded."""
        get_suite, get_tests = lit.discovery.getTestSuite, lit.discovery.getTestsInSuite
        load = lit.TestingConfig.TestingConfig.load_from_path

        def note_suite(item: str, lit_config: Any, cache: Dict[str, Any]) -> Any:
            self.suites = cache
            suite, path = get_suite(item, lit_config, cache)
            self.roots.setdefault(suite, os.path.normpath(os.path.join(item, *['..'] * len(path))))
            return suite, path

        def note_directory(suite: Any, path: Tuple[str, ...], lit_config: Any, *caches: Any) -> Iterator[Any]:
            self.configs = caches[1]
            for test in get_tests(suite, path, lit_config, *caches):
                vars(test).setdefault('tcrun_directory', path)
                yield test

        def note_file(config: Any, path: str, lit_config: Any) -> None:
            load(config, path, lit_config)
            config.tcrun_files = getattr(config, 'tcrun_files', []) + [file_digest(path)]

        lit.discovery.getTestSuite, lit.discovery.getTestsInSuite = note_suite, note_directory
        lit.TestingConfig.TestingConfig.load_from_path = note_file

    def digest(self, test: Any) -> str:
        config = test.config
        if id(config) not in self.digests:
            facts = [test.suite.source_root, config.tcrun_files, sorted(config.environment.items()),
                     [getattr(test.suite.config, name, None) for name in SUITE_FIELDS],
                     [[str(part) for part in pair] for pair in config.substitutions],
                     getattr(config.test_format, '__dict__', None), sorted(config.available_features),
                     sorted(config.limit_to_features), [getattr(config, name, None) for name in CONFIG_FIELDS],
                     [getattr(self.lit_config, name, None) for name in LIT_FIELDS]]
            self.digests[id(config)] = digest_of(facts)
        return self.digests[id(config)]

    def name_tests(self, listed: List[Tuple[Any, str]]) -> Iterator[Tuple[str, Any, str]]:
        """Two suites may have one name, and then their tests are numbered. A test that is found twice is one."""
        suites: Dict[str, List[Any]] = collections.defaultdict(list)
        for test, kind in sorted(listed, key=lambda each: self.roots[each[0].suite]):
            name = test.getFullName()
            if test.suite not in suites[name]:
                suites[name].append(test.suite)
                yield name if len(suites[name]) == 1 else f'{name} #{len(suites[name])}', test, kind

    def record(self, name: str, test: Any, kind: str) -> bytes:
        group = test.config.parallelism_group
        group = group(test) if callable(group) else group
        depth = self.lit_config.parallelism_groups.get(group) if group is not None else None
        return pack(['test', name, self.digest(test) + self.code, str(group or ''), str(depth or 0), kind,
                     self.roots[test.suite], SEPARATOR.join(test.tcrun_directory) if kind != 'shell' else '',
                     test.file_path or '', SEPARATOR.join(test.path_in_suite)])

    def print_tests(self, engine: Channel, find_tests: Callable[[], List[Any]]) -> bool:
        warn = self.lit_config.warning

        def note_warning(message: str) -> None:
            engine.print('warning', message)
            warn(message)

        self.lit_config.warning = note_warning
        tests = find_tests()
        self.lit_config.warning = warn
        self.code = code_digest()
        listed = [(test, kind_of(test)) for test in tests if not googletest.is_shard(test)]
        listed += [(test, 'googletest') for test in googletest.cases(list(filter(googletest.is_shard, tests)))]
        records = (self.record(*each) for each in self.name_tests(listed))
        while batch := b''.join(itertools.islice(records, RECORDS_A_MESSAGE)):
            engine.send('print', batch)
        return bool(tests)

    def find(self, kind: str, words: List[str]) -> Any:
        """A test that has no result yet."""
        root, directory, file, path = words[0], split(words[1]), words[2], split(words[3])
        suite = lit.discovery.getTestSuite(root, self.lit_config, self.suites)[0]
        suite.test_times = {}
        if kind != 'custom':
            home = path[:-1] if kind == 'shell' else directory
            config = lit.discovery.getLocalConfig(suite, home, self.lit_config, self.configs)
            return lit.Test.Test(suite, path, config, file or None)
        if (root, words[1]) not in self.searches:
            tests = lit.discovery.getTestsInSuite(suite, directory, self.lit_config, self.suites, self.configs)
            self.searches[root, words[1]] = tests, {}
        tests, found = self.searches[root, words[1]]
        while path not in found:
            test = next(tests)
            found[test.path_in_suite] = test
        return copy.copy(found[path])
