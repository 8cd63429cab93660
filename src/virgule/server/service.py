"""The models behind the server, and the bounded queue in front of them."""

import asyncio
import logging
import traceback
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from virgule.errors import InputError, ModelError, VirguleError
from virgule.models.locate import is_shipped
from virgule.models.sizes import SIZES
from virgule.restorer import Restorer, load_models, with_scheduler
from virgule.server.monitoring import Metrics
from virgule.server.settings import Settings
from virgule.server.workers import StoppedError, Workers, WorkShare
from virgule.tools.threads import usable_cores

Outcome = TypeVar("Outcome")
Work = Callable[[Restorer, WorkShare], Outcome]

_SHORT_BYTES = 1024
_BITS_PER_LANE = 2
_POLL_SECONDS = 0.25

_log = logging.getLogger("virgule.server")


class BusyError(VirguleError):
    """The queue is full."""


class Service:
    """Holds the server's models, and queues the requests for them.

    Its counts are touched on the event loop alone, so they need no lock.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        threads = settings.threads or usable_cores()
        self.capacity = threads + settings.queue
        self.streams = 0
        self.closing = asyncio.Event()
        self._requests: set[asyncio.Task[object]] = set()
        self._workers = Workers(threads)
        # These threads read and write text, and wait while the workers run the model.
        self._coordinators = ThreadPoolExecutor(2 * self.capacity, "virgule-request")
        # A request waits only for others of about its own length, which also bounds memory.
        self._lanes: dict[int, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(threads))
        self._loads: dict[str, asyncio.Future[Restorer]] = {}
        self._first = self._load(settings.size)
        self.languages = self._first.languages
        self.sizes = _offered_sizes(settings, self._first)
        self.metrics = Metrics()
        self.metrics.watch("queue_depth", "Requests that run or wait.", lambda: self.requests)
        self.metrics.watch("queue_capacity", "The depth that brings 503.", lambda: self.capacity)
        self.metrics.watch("streams", "Open streams.", lambda: self.streams)

    @property
    def requests(self) -> int:
        """How many requests run or wait."""
        return len(self._requests)

    def new_job(self) -> WorkShare:
        return WorkShare(self._workers)

    def stop_work(self) -> None:
        """Makes all work, now and later, fail with `StoppedError`."""
        self._workers.stopped = True

    def admit(
        self, work: Work[Outcome], job: WorkShare, size: str | None, length: int
    ) -> asyncio.Task[Outcome]:
        """Queues a request of `length` bytes. Cancelling the task stops its work.

        Raises:
            BusyError: The queue is full.
        """
        if self.requests >= self.capacity:
            raise BusyError("the server is busy: try again in a moment")
        task = asyncio.create_task(self._in_turn(work, job, size, length))
        self._requests.add(task)
        task.add_done_callback(self._requests.discard)
        return task

    async def _in_turn(
        self, work: Work[Outcome], job: WorkShare, size: str | None, length: int
    ) -> Outcome:
        restorer = await self.restorer(size, job)
        async with self._lanes[(length // _SHORT_BYTES).bit_length() // _BITS_PER_LANE]:
            job.report(0)
            return await self.run(partial(work, restorer, job), job)

    async def restorer(self, size: str | None, job: WorkShare) -> Restorer:
        """The restorer of a size, loaded if need be, that runs its model as part of `job`."""
        if size is None or size == self.settings.size:
            return with_scheduler(self._first, job.map)
        if size not in self.sizes:
            raise InputError(f"this server has no size {size}: use {', '.join(self.sizes)}")
        if size not in self._loads:
            self._loads[size] = asyncio.ensure_future(asyncio.to_thread(self._load, size))
        try:
            return with_scheduler(await asyncio.shield(self._loads[size]), job.map)
        except VirguleError as error:
            if self._loads.pop(size, None):
                _log.error("%s", error)
            raise ModelError(f"the server cannot load the size {size}; its log says why") from None

    def _load(self, size: str) -> Restorer:
        settings = self.settings
        restorer = Restorer(
            settings.model,
            size,
            threads=settings.threads,
            density=settings.density,
            device=settings.device,
        )
        load_models(restorer)
        return restorer

    async def run(self, work: Callable[[], Outcome], job: WorkShare) -> Outcome:
        """Runs `work` off the event loop. Cancelling the call cancels `job`."""
        running = asyncio.get_running_loop().run_in_executor(self._coordinators, work)
        # Asyncio would log a failure that nobody awaits, with a message that may quote the text.
        running.add_done_callback(asyncio.Future.exception)
        try:
            if not await self._ends_before_stop(running):
                job.check()
            self.metrics.words.inc(job.words)
            job.words = 0
            return running.result()
        except asyncio.CancelledError:
            job.cancel()
            # Its place in the queue stays taken until its thread is free.
            await self._ends_before_stop(running)
            raise
        except (InputError, StoppedError):
            raise
        except Exception as error:
            # An error's own message may quote the user's text, so only its place is logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s while restoring\n%s", type(error).__name__, frames)
        raise VirguleError("the server failed on this input; its log says where")

    async def _ends_before_stop(self, running: asyncio.Future[Outcome]) -> bool:
        """Waits until the work ends or the server stops, and returns whether it ended.

        A long text has steps that check nothing, and a stop must not wait for them.
        """
        while not (running.done() or self._workers.stopped):
            await asyncio.wait([running], timeout=_POLL_SECONDS)
        return running.done()


def _offered_sizes(settings: Settings, first: Restorer) -> tuple[str, ...]:
    has_shipped = is_shipped(settings.model)
    held = tuple(SIZES) if has_shipped else first.sizes
    if unknown := set(settings.offered_sizes) - set(held):
        raise InputError(f"the model has no size {min(unknown)}: use {', '.join(held)}")
    if settings.offered_sizes:
        return tuple(size for size in held if size in (settings.size, *settings.offered_sizes))
    if not (has_shipped and settings.public):
        return held
    # Strangers must not be able to start the download of a larger encoder.
    most = SIZES[settings.size].download_megabytes
    return tuple(size for size in held if SIZES[size].download_megabytes <= most)
