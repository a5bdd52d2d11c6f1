"""A pytest plugin for `pytestmark = pytest.mark.together`: the tests of a file step their worlds in one batch.

Fifty worlds cost little more to step than one. So the tests take turns: each runs until it calls `Realizer.step`, and
goes on when all have. Each still passes or fails under its own name. One that takes a fixture or has another mark, such
as `alone`, runs as usual. The rest must not change what a process has only one of, such as its limits.
"""

import pytest
from greenlet import getcurrent, greenlet

from realizer import Realizer, step_all

_FAILURE = pytest.StashKey[BaseException | None]()


def pytest_configure(config):
    config.addinivalue_line("markers", "together: step the worlds of a file's tests in one batch")
    config.addinivalue_line("markers", "alone: keep this test's worlds out of that batch")


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if not _joins(pyfuncitem):
        return None
    if _FAILURE not in pyfuncitem.stash:
        _take_turns([test for test in pyfuncitem.session.items if test.path == pyfuncitem.path and _joins(test)])
    if failure := pyfuncitem.stash[_FAILURE]:
        raise failure
    return True


def _joins(test):
    marks = {mark.name for mark in test.iter_markers()} - {"parametrize"}
    return marks == {"together"} and set(test.fixturenames) == _arguments(test).keys()


def _arguments(test):
    """Those that `parametrize` hands over as they are."""
    given = [mark.args[0] for mark in test.iter_markers("parametrize") if not mark.kwargs.get("indirect")]
    return {name: test.callspec.params[name] for each in given for name in ([each] if isinstance(each, str) else each)}


def _attempt(test):
    try:
        test.obj(**_arguments(test))
    except (Exception, pytest.fail.Exception, pytest.skip.Exception) as failure:
        test.stash[_FAILURE] = failure
    else:
        test.stash[_FAILURE] = None


def _take_turns(tests):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Realizer, "step", lambda realizer: getcurrent().parent.switch(realizer))
        waiting = {(turn := greenlet(_attempt)): turn.switch(test) for test in tests}
        while waiting := {turn: realizer for turn, realizer in waiting.items() if not turn.dead}:
            try:
                ticks = step_all(waiting.values())
            except Exception as failure:  # Nothing tells whose it is. Pick one test, and it runs alone.
                waiting = {turn: turn.throw(failure) for turn in waiting}
            else:
                waiting = {turn: turn.switch(tick) for turn, tick in zip(waiting, ticks, strict=True)}
