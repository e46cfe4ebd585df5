"""Worker processes. This loads little, so that one can start while the studio is still loading."""

import gc
import importlib
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor

# SIGBREAK is Ctrl+Break on Windows, and SIGHUP a terminal that closes elsewhere.
_NAMES = ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP")
ENDINGS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
SELDOM = 1_000_000  # objects between collections while modules load, which leaves little garbage


def _begin() -> None:
    def die_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()
    for number in ENDINGS:  # the studio decides when, after any export
        signal.signal(number, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    thresholds = gc.get_threshold()
    gc.set_threshold(SELDOM)
    importlib.import_module("vrcanvas.studio.tasks")
    gc.freeze()
    gc.set_threshold(*thresholds)


def pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)


def _make_built_in_clips() -> None:
    importlib.import_module("vrcanvas.studio.tasks").load_builtin()


def started(with_built_in_clips: bool = False) -> ProcessPoolExecutor:
    """Its process starts now, rather than at the first real job."""
    own = pool()
    own.submit(_make_built_in_clips if with_built_in_clips else int)
    return own
