"""Run the studio's jobs in other processes, where they cannot hold up a frame."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from vrcanvas.app import processes
from vrcanvas.errors import UserError, reason
from vrcanvas.jobs import Finished, Job, Lane

IDLE_SECONDS = 120.0  # after which a slow lane's process ends, and gives its memory back


def perform(job: Job) -> Finished:
    try:
        return Finished(job.id, job.function(*job.arguments))
    except UserError as error:
        return Finished(job.id, error=str(error))
    except Exception as error:  # a fault of ours, which must still not end the studio
        name = getattr(job.function, "func", job.function).__name__
        problem = f"{name} failed ({type(error).__name__}: {reason(error)})"
        return Finished(job.id, error=f"{problem}; your work is unharmed")


class Helper:
    """For threads that can wait. Its process starts at the first call, and delays no job."""

    def __init__(self) -> None:
        self._pool = processes.Pool()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            finished = self._pool.submit(perform, Job(0, function, arguments)).result()
        except processes.Stopped:
            raise UserError("the helper process stopped; try that again") from None
        except (RuntimeError, CancelledError):
            raise UserError("the studio is closing") from None
        if finished.error is not None:
            raise UserError(finished.error)
        return finished.result

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _outcome(job: Job, future: Future[Finished]) -> Finished:
    error = future.exception()
    if error is None:
        return future.result()
    problem = "the helper process stopped, perhaps for lack of memory"
    cause = problem if isinstance(error, processes.Stopped) else reason(error)
    return Finished(job.id, error=f"{cause}; try that again")


class _Queue:
    """One lane's process, and its jobs in the order that they were given."""

    def __init__(self, pool: processes.Pool) -> None:
        self.pool = pool
        self.running: deque[tuple[Job, Future[Finished]]] = deque()
        self._idle_since: float | None = None  # None while it has jobs, or has no process

    def submit(self, job: Job) -> None:
        self.running.append((job, self.pool.submit(perform, job)))
        self._idle_since = None

    def finished(self) -> list[tuple[Job, Finished]]:
        done = []
        while self.running and self.running[0][1].done():
            job, future = self.running.popleft()
            done.append((job, _outcome(job, future)))
        if done and not self.running:
            self._idle_since = time.monotonic()
        return done

    def rest_if_idle(self) -> None:
        if self._idle_since is not None and time.monotonic() - self._idle_since >= IDLE_SECONDS:
            self._idle_since = None
            self.pool.rest()


class Worker:
    """Runs each lane's jobs in turn, in a process that starts when the lane is first needed."""

    def __init__(self, pool: processes.Pool | None = None) -> None:
        """`pool` has started already, and goes to the lane of the first job."""
        self._spare: processes.Pool | None = pool or processes.started()
        self._queues: dict[Lane, _Queue] = {}

    def submit(self, job: Job) -> None:
        if job.lane not in self._queues:
            self._queues[job.lane] = _Queue(self._pool_for(job.lane))
        self._queues[job.lane].submit(job)

    def _pool_for(self, lane: Lane) -> processes.Pool:
        if spare := self._spare:
            self._spare = None
            return spare
        if lane is Lane.QUICK:
            # The studio began with an import. If that is over, its process saves starting one.
            for other, queue in self._queues.items():
                if not queue.running:
                    return self._queues.pop(other).pool
        return processes.Pool()

    def finished(self) -> list[tuple[Job, Finished]]:
        """Call once a frame."""
        done = []
        for lane, queue in self._queues.items():
            done += queue.finished()
            if lane is not Lane.QUICK and Lane.QUICK in self._queues:  # one is always kept ready
                queue.rest_if_idle()
        return done

    def close(self) -> list[str]:
        """Let files be finished, and drop the rest. Returns what went wrong with those files."""
        running = [entry for queue in self._queues.values() for entry in queue.running]
        for job, future in running:
            if not job.writes:
                future.cancel()
        for queue in self._queues.values():
            queue.pool.shutdown()
        if self._spare:
            self._spare.shutdown()
        written = [_outcome(job, future) for job, future in running if job.writes]
        return [outcome.error for outcome in written if outcome.error]
