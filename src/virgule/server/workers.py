"""One pool of threads that runs the model for every request, and takes their windows in turn."""

import heapq
import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from virgule.errors import VirguleError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_AHEAD_PER_THREAD = 2


class StoppedError(VirguleError):
    """The work was given up, because its client left or the server is stopping."""


class Workers:
    """Runs one window of each job in a round, so a newcomer waits for one round at most."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.stopped = False
        self._pool = ThreadPoolExecutor(threads, "virgule-model")
        self._lock = threading.Lock()
        self._waiting: list[tuple[int, int, Callable[[], Any], Future[Any]]] = []
        self._arrivals = itertools.count()
        self._round = 0

    def submit(self, work: Callable[[], Outcome], after: int) -> tuple[Future[Outcome], int]:
        """Puts `work` in the first open round after round `after`, and gives that round too."""
        future: Future[Outcome] = Future()
        with self._lock:
            turn = max(self._round, after) + 1
            heapq.heappush(self._waiting, (turn, next(self._arrivals), work, future))
        self._pool.submit(self._run_next)
        return future, turn

    def _run_next(self) -> None:
        with self._lock:
            self._round, _, work, future = heapq.heappop(self._waiting)
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)


class WorkShare:
    """One request's or stream's share of the workers. Any thread may cancel it."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._last_round = 0
        self._cancelled = False
        self.words = 0
        """How many it has restored that the metrics have not yet counted."""
        self.progress: float | None = None
        """The share that is done, or None while the job waits for its model or its turn."""

    def cancel(self) -> None:
        self._cancelled = True

    def report(self, share: float) -> None:
        """Notes the progress. Raises `StoppedError` once the job is cancelled."""
        self.check()
        self.progress = share

    def check(self) -> None:
        """Raises `StoppedError` if the job is cancelled or the server has stopped all work."""
        if self._cancelled or self._workers.stopped:
            raise StoppedError("the server stopped before this was finished: try again")

    def map(self, function: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
        """Like the built-in `map`, on every worker that other jobs leave free."""

        def run(item: Item) -> Outcome:
            self.check()
            return function(item)

        pending: deque[Future[Outcome]] = deque()
        try:
            for item in items:
                future, self._last_round = self._workers.submit(
                    partial(run, item), self._last_round
                )
                pending.append(future)
                if len(pending) > _AHEAD_PER_THREAD * self._workers.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()
