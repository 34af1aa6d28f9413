"""Lets lit read its arguments, and takes over where it would look for tests."""
import builtins
import gc
import os
import sys
from typing import Any


def install() -> None:
    own = os.path.dirname(os.path.dirname(__file__))
    os.environ['PYTHONPATH'] = os.pathsep.join(os.environ['PYTHONPATH'].split(os.pathsep)[1:])
    if not os.environ['PYTHONPATH']:
        del os.environ['PYTHONPATH']
    sys.path.remove(own)
    real_import = builtins.__import__

    def watch_imports(*arguments: Any, **options: Any) -> Any:
        module = real_import(*arguments, **options)
        discovery: Any = sys.modules.get('lit.discovery')
        if builtins.__import__ is watch_imports and hasattr(discovery, 'find_tests_for_inputs'):
            builtins.__import__ = real_import
            find_tests = discovery.find_tests_for_inputs
            discovery.find_tests_for_inputs = lambda config, _, *more: serve(config, find_tests, more)
        return module

    builtins.__import__ = watch_imports


def serve(lit_config: Any, find_tests: Any, more: Any) -> Any:
    """Returns only if there are no tests, for lit to say so."""
    from . import channel, discovery, execution
    engine = channel.Channel()
    finder = discovery.Finder(lit_config)
    runner = execution.Runner(lit_config, engine)
    while True:
        kind, *words = engine.receive_words()
        if kind == 'list':
            # A listing makes many objects and no garbage.
            gc.disable()
            if not finder.print_tests(engine, lambda: list(find_tests(lit_config, words, *more))):
                return []
            gc.enable()
        else:
            if kind == 'shell' and not words[-1].startswith(finder.digest(finder.find(kind, words))):
                engine.send('give-up', 'test', 'its configuration has changed since it was listed')
            runner.run(kind, lambda: finder.find(kind, words))
        engine.send('done', '0')
