"""Runs one test, and prints: result CODE OUTPUT MICROSECONDS WARM SUFFIX METRIC=VALUE...

If we know its format, a test first runs the quick way: in an empty directory, with the engine's commands. If it has
not passed, it is run again as lit runs it, and that result stands.
"""
import os
import resource
import signal
import tempfile
from typing import Any, Callable, NamedTuple, Optional

import lit.Test
import lit.worker

from . import googletest
from .channel import Channel
from .commands import Commands
from .inputs import Inputs
from .workspace import Workspace, has_content, neighbours

OUTPUT_LIMIT = 1 << 20
GOOD = 'PASS', 'FLAKYPASS', 'XPASS', 'UNSUPPORTED'


class Outcome(NamedTuple):
    result: Any
    microseconds: int
    commands: Optional[Commands] = None

    @property
    def code(self) -> str:
        return str(self.result.code.name)


def processor_microseconds() -> int:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return round(1e6 * sum(usage.ru_utime + usage.ru_stime for usage in usages))


class Runner:
    def __init__(self, lit_config: Any, engine: Channel) -> None:
        self.lit_config, self.engine, self.home = lit_config, engine, os.getcwd()
        self.seconds = float(os.environ.pop('TCRUN_SECONDS'))
        self.samples = int(os.environ.pop('TCRUN_SAMPLES', '0'))
        self.inputs = Inputs(engine, self.home)
        self.is_traced = True
        tempfile.tempdir = self.home
        signal.signal(signal.SIGALRM, self.time_out)

    def time_limit(self) -> float:
        return min(self.seconds, self.lit_config.maxIndividualTestTime or self.seconds)

    def time_out(self, *_: Any) -> None:
        """The engine kills a worker that retires, with all that it has started."""
        self.print(Outcome(lit.Test.Result(lit.Test.TIMEOUT, f'timed out after {self.time_limit():g} s'), 0))
        self.engine.send('give-up', 'test', 'it has timed out')
        self.engine.send('done', '1')
        self.engine.receive()

    def execute(self, kind: str, test: Any) -> Any:
        """We keep the time, so that lit need not."""
        kept, self.lit_config._maxIndividualTestTime = self.lit_config._maxIndividualTestTime, 0
        try:
            execute = googletest.execute if kind == 'googletest' else lit.worker._execute
            test.setResult(execute(test, self.lit_config))
            return test.result
        finally:
            self.inputs.end()
            self.lit_config._maxIndividualTestTime = kept

    def run_plainly(self, kind: str, test: Any) -> Outcome:
        with Workspace(test, self.home):
            started = processor_microseconds()
            signal.setitimer(signal.ITIMER_REAL, self.time_limit())
            result = self.execute(kind, test)
            signal.setitimer(signal.ITIMER_REAL, 0)
            return Outcome(result, processor_microseconds() - started)

    def lacked_neighbour(self, workspace: Workspace, commands: Commands) -> bool:
        """One that appears later must end the test's record too."""
        paths = workspace.counterparts(commands.sought)
        for path in paths:
            self.engine.send('use', 'test', 'lists' if os.path.isdir(path) else 'reads', path)
        return any(map(has_content, paths)) or bool(workspace.neighbours and commands.watched - {'yes'})

    def run_by_engine(self, kind: str, test: Any) -> Outcome:
        commands = Commands(self.engine, self.home, self.time_limit())
        is_empty = self.is_traced
        with Workspace(test, self.home, commands.refuse if is_empty else None) as workspace, commands:
            self.inputs.begin()
            try:
                result = self.execute(kind, test)
            except Exception as problem:
                result, commands.is_inexact = lit.Test.Result(lit.Test.UNRESOLVED, repr(problem)), True
        self.is_traced &= 'never' not in commands.watched
        commands.is_inexact |= is_empty and result.code.name in GOOD and self.lacked_neighbour(workspace, commands)
        if commands.has_timed_out:
            result = lit.Test.Result(lit.Test.TIMEOUT, f'timed out after {self.time_limit():g} s')
        return Outcome(result, commands.microseconds, commands)

    def confirm(self, kind: str, find: Callable[[], Any], first: Outcome) -> Outcome:
        """A test that fails by chance must not get a second chance. One that only lit can pass does so each time."""
        test = find()
        plain = self.run_plainly(kind, test)
        is_inexact = first.commands and first.commands.is_inexact
        if plain.code != first.code or is_inexact or neighbours(test) and plain.code == 'XFAIL':
            self.engine.send('give-up', 'test', 'only lit itself can run it')
        if plain.code == first.code or is_inexact or plain.code not in ('PASS', 'FLAKYPASS'):
            return plain
        is_steady = self.run_by_engine(kind, find()).code == first.code and \
            self.run_plainly(kind, find()).code == plain.code
        return plain if is_steady else first

    def take_samples(self, kind: str, find: Callable[[], Any]) -> Outcome:
        for _ in range(self.samples):
            outcome = self.run_plainly(kind, find())
            if outcome.code != 'PASS':
                break
            self.engine.print('sample', str(outcome.microseconds))
        return outcome

    def choose_outcome(self, kind: str, find: Callable[[], Any]) -> Outcome:
        if self.samples:
            return self.take_samples(kind, find)
        if kind == 'custom':
            return self.run_plainly(kind, find())
        outcome = self.run_by_engine(kind, find())
        commands, is_good = outcome.commands, outcome.code in GOOD
        is_sure = commands and not commands.is_inexact and \
            (is_good or not commands.count and outcome.code == 'UNRESOLVED')
        return outcome if is_sure or outcome.code == 'TIMEOUT' else self.confirm(kind, find, outcome)

    def print(self, outcome: Outcome, suffix: str = '') -> None:
        result = outcome.result
        output = (result.output or '') if outcome.code != 'PASS' else ''
        if len(output) > OUTPUT_LIMIT:
            output = f'{output[:OUTPUT_LIMIT // 2]}\n[more is left out]\n{output[-OUTPUT_LIMIT // 2:]}'
        self.engine.print('result', outcome.code, output.encode(errors='replace'),
                          '' if suffix else str(outcome.microseconds),
                          '1' if outcome.commands and outcome.commands.is_warm else '0', suffix,
                          *[f'{name}={value.todata()}' for name, value in sorted(result.metrics.items())])
        for name, part in sorted(result.microResults.items()):
            self.print(Outcome(part, 0), f':{name}')

    def run(self, kind: str, find: Callable[[], Any]) -> None:
        outcome = self.choose_outcome(kind, find)
        if kind != 'shell' or self.samples:
            self.engine.send('give-up', 'test', 'only tests of the format ShTest are kept')
        if outcome.code not in ('PASS', 'XFAIL', 'UNSUPPORTED'):
            self.engine.send('give-up', 'test', 'it has not passed')
        self.print(outcome)
