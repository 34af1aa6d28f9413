"""From version 15, lit runs a GoogleTest executable in shards. Here each of its cases is a test, as lit names it."""
import json
import os
import subprocess
from typing import Any, Iterator, List

import lit.Test
import lit.util


def is_shard(test: Any) -> bool:
    return getattr(test, 'gtest_json_file', None) is not None


def command_of(test: Any, *options: str) -> List[str]:
    return list(test.config.test_format.prepareCmd([test.file_path, *options]))


def cases(shards: List[Any]) -> Iterator[Any]:
    for shard in {shard.file_path: shard for shard in shards}.values():
        listing = subprocess.check_output(command_of(shard, '--gtest_list_tests', '--gtest_filter=-*DISABLED_*'),
                                          env=shard.config.environment, encoding='utf-8', errors='surrogateescape')
        path, group = shard.path_in_suite, ''
        while path[-1] != os.path.basename(shard.file_path):
            path = path[:-1]
        for line in listing.splitlines():
            name = line.partition('#')[0].strip()
            if not line.startswith('  '):
                group = name[:-1]
                continue
            test = lit.Test.Test(shard.suite, path + (group, name), shard.config, shard.file_path)
            test.tcrun_directory = shard.tcrun_directory
            yield test


def execute(test: Any, lit_config: Any) -> Any:
    name, report = '.'.join(test.path_in_suite[-2:]), os.path.join(test.suite.exec_root, 'report.json')
    command = command_of(test, f'--gtest_filter={name}')
    if lit_config.useValgrind:
        command = lit_config.valgrindArgs + command
    output, errors, status = lit.util.executeCommand(
        command, cwd=test.suite.exec_root, env={**test.config.environment, 'GTEST_OUTPUT': f'json:{report}'})
    output = f'$ {" ".join(command)}\n{output}{errors}\nExit Code: {status}\n'
    if not os.path.exists(report):
        return lit.Test.Result(lit.Test.FAIL, f'{output}error: it ended without its report\n')
    with open(report, encoding='utf-8', errors='replace') as file:
        entries = [entry for group in json.load(file)['testsuites'] for entry in group['testsuite']]
    failures = [failure['failure'] for entry in entries for failure in entry.get('failures', [])]
    results = [entry['result'] for entry in entries if entry['result'] != 'SUPPRESSED']
    if failures or status:
        errors = ''.join(f'error: {" ".join(text.split())}\n' for text in failures)
        return lit.Test.Result(lit.Test.FAIL, errors + output)
    if results == ['SKIPPED']:
        return lit.Test.Result(lit.Test.UNSUPPORTED, 'the test has skipped itself')
    if results != ['COMPLETED']:
        return lit.Test.Result(lit.Test.UNRESOLVED, f'{output}error: its report has the results {results}\n')
    return lit.Test.Result(lit.Test.PASS, output)
