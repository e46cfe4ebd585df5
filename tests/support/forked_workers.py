"""Worker processes that are forked from a warm one, which saves each test seconds of loading.

The tests in tests/app, and all that run a command, start theirs afresh, as the studio does.
"""

import multiprocessing
import os

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.warm_worker"])
Pipe = _CONTEXT.Pipe


def _run_with(environment, target, *arguments):
    os.environ.clear()
    os.environ.update(environment)
    target(*arguments)


def Process(target, args):  # it stands in for a context of multiprocessing
    return _CONTEXT.Process(target=_run_with, args=(dict(os.environ), target, *args))
