"""Run the studio's jobs in another process, where they cannot hold up a frame."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from vrcanvas.app import processes
from vrcanvas.errors import UserError, reason
from vrcanvas.jobs import Finished, Job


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


class Worker:
    """Jobs finish in the order that they were given."""

    def __init__(self, pool: processes.Pool | None = None) -> None:
        self._running: deque[tuple[Job, Future[Finished]]] = deque()
        self._pool = pool or processes.started()

    def submit(self, job: Job) -> None:
        self._running.append((job, self._pool.submit(perform, job)))

    def finished(self) -> list[tuple[Job, Finished]]:
        done = []
        while self._running and self._running[0][1].done():
            job, future = self._running.popleft()
            if error := future.exception():
                problem = "the helper process stopped, perhaps for lack of memory"
                cause = problem if isinstance(error, processes.Stopped) else reason(error)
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
