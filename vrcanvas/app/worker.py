"""Run the studio's jobs in other processes, where they cannot hold up a frame."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any, NamedTuple

from vrcanvas.app import processes
from vrcanvas.controls.space import clamp
from vrcanvas.errors import UserError, reason
from vrcanvas.jobs import CANCELLED, Finished, Job, Lane, Progress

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


class _SubmittedJob(NamedTuple):
    job: Job
    future: Future[Finished]
    stop: threading.Event

    def cancel(self) -> None:
        if not self.future.cancel():
            self.stop.set()

    def outcome(self) -> Finished:
        job, future, _ = self
        if future.cancelled() or isinstance(error := future.exception(), processes.Interrupted):
            return Finished(job.id, error=CANCELLED)
        if error is None:
            return future.result()
        problem = "the helper process stopped, perhaps for lack of memory"
        cause = problem if isinstance(error, processes.Stopped) else reason(error)
        return Finished(job.id, error=f"{cause}; try that again")


class _Queue:
    """One lane's process, and its jobs in the order that they were given."""

    def __init__(self, pool: processes.Pool) -> None:
        self.pool = pool
        self.running: deque[_SubmittedJob] = deque()
        self._idle_since: float | None = None  # None while it has jobs, or has no process
        self._told: Progress | None = None

    def submit(self, job: Job) -> None:
        stop = threading.Event()
        self.running.append(_SubmittedJob(job, self.pool.submit(perform, job, stop=stop), stop))
        self._idle_since = None

    def finished(self) -> list[tuple[Job, Finished]]:
        """In order; but one that was cancelled before its turn is answered at once."""
        done = [entry for entry in self.running if entry.future.cancelled()]
        if done:
            self.running = deque(entry for entry in self.running if not entry.future.cancelled())
        while self.running and self.running[0].future.done():
            done.append(self.running.popleft())
        if done and not self.running:
            self._idle_since = time.monotonic()
        return [(entry.job, entry.outcome()) for entry in done]

    def progress(self) -> Progress | None:
        """Only when there is news, to the nearest hundredth."""
        share = self.pool.share
        if not self.running or self.running[0].future.done():  # the share may be the next one's
            return None
        job = self.running[0].job.id
        told = self._told.share if self._told and self._told.job == job else None
        share = None if share is None else round(clamp(share, 0, 1), 2)
        if share == told:
            return None
        self._told = Progress(job, share)
        return self._told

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

    def progress(self) -> list[Progress]:
        """Of the jobs that have got further since this was last called."""
        return [news for queue in self._queues.values() if (news := queue.progress())]

    def _submitted(self) -> list[_SubmittedJob]:
        return [entry for queue in self._queues.values() for entry in queue.running]

    def cancel(self, job: int) -> None:
        """Unless it is too late, it finishes with the error `CANCELLED`."""
        for entry in self._submitted():
            if entry.job.id == job:
                entry.cancel()

    def close(self) -> list[str]:
        """Let files be finished, and stop the rest. Returns what went wrong with those files."""
        submitted = self._submitted()
        for entry in submitted:
            if not entry.job.writes:
                entry.cancel()
        for queue in self._queues.values():
            queue.pool.shutdown()
        if self._spare:
            self._spare.shutdown()
        errors = [entry.outcome().error for entry in submitted if entry.job.writes]
        return [error for error in errors if error and error != CANCELLED]
