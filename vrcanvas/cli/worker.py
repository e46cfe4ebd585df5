"""Run the studio's jobs in another process, where they cannot hold up a frame."""

import contextlib
import pickle
from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from typing import Any, cast

from vrcanvas.cli import processes
from vrcanvas.errors import UserError, reason
from vrcanvas.studio.messages import Finished, Job

TRIES = 20


def perform(job: Job) -> Finished:
    try:
        return Finished(job.id, job.function(*job.arguments))
    except UserError as error:
        return Finished(job.id, error=str(error))
    except Exception as error:  # a fault of ours, which must still not end the studio
        name = getattr(job.function, "func", job.function).__name__
        problem = f"{name} failed ({type(error).__name__}: {reason(error)})"
        return Finished(job.id, error=f"{problem}; your work is unharmed")


class _Parcel:
    """Arrives as its job.

    The pool pickles on a thread, while frames go on filling the arguments' cached properties, and
    pickle refuses an object that grows under it. Each property is filled once, so retries end.
    """

    def __init__(self, job: Job) -> None:
        self._job = job

    def __reduce__(self) -> tuple[Any, ...]:
        for _ in range(TRIES - 1):
            with contextlib.suppress(RuntimeError):
                return pickle.loads, (pickle.dumps(self._job),)
        return pickle.loads, (pickle.dumps(self._job),)


def _send(pool: ProcessPoolExecutor, job: Job) -> Future[Finished]:
    return pool.submit(perform, cast(Job, _Parcel(job)))


class Helper:
    """For threads that can wait. Its process starts at the first call, and delays no job."""

    def __init__(self) -> None:
        self._pool = processes.pool()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            finished = _send(self._pool, Job(0, function, arguments)).result()
        except BrokenExecutor:
            self._pool = processes.pool()
            raise UserError("the helper process stopped; try that again") from None
        except (RuntimeError, CancelledError):
            raise UserError("the studio is closing") from None
        if finished.error is not None:
            raise UserError(finished.error)
        return finished.result

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


class Worker:
    """Jobs finish in the order that they were given."""

    def __init__(self, pool: ProcessPoolExecutor | None = None) -> None:
        self._running: deque[tuple[Job, Future[Finished]]] = deque()
        self._pool = pool or processes.started()

    def submit(self, job: Job) -> None:
        try:
            future = _send(self._pool, job)
        except BrokenExecutor:
            self._pool = processes.started()
            future = _send(self._pool, job)
        self._running.append((job, future))

    def finished(self) -> list[tuple[Job, Finished]]:
        done = []
        while self._running and self._running[0][1].done():
            job, future = self._running.popleft()
            if error := future.exception():
                problem = "the helper process stopped, perhaps for lack of memory"
                cause = problem if isinstance(error, BrokenExecutor) else reason(error)
                done.append((job, Finished(job.id, error=f"{cause}; try that again")))
            else:
                done.append((job, future.result()))
        return done

    def close(self) -> list[str]:
        """Let files be finished, and drop the rest. Returns what went wrong with those files."""
        writing = [future for job, future in self._running if job.writes]
        for job, future in self._running:
            if not job.writes:
                future.cancel()
        self._pool.shutdown()
        return [error for f in writing if not f.exception() and (error := f.result().error)]
