"""The models behind the server, and the bounded queue in front of them."""

import asyncio
import logging
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from virgule.errors import InputError, VirguleError
from virgule.restorer import Restorer
from virgule.threads import usable_cores

Outcome = TypeVar("Outcome")

_log = logging.getLogger("virgule.server")


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    size: str = "base"
    threads: int | None = None
    queue: int = 64
    max_bytes: int = 2 * 2**20
    key: str | None = field(default=None, repr=False)
    density: float = 1.0
    device: str = "cpu"


class BusyError(VirguleError):
    """The queue is full."""


class Service:
    """Its counts are touched on the event loop alone, so they need no lock."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        threads = settings.threads or usable_cores()
        self.capacity = threads + settings.queue
        self.requests = self.streams = 0
        self.closing = asyncio.Event()
        self._pool = ThreadPoolExecutor(threads)
        self._restorers: dict[str, Restorer] = {}
        self._loading = threading.Lock()
        self.config = self.restorer(None)._tagger.model.config

    def restorer(self, size: str | None, density: float | None = None) -> Restorer:
        """May load a model, so call it from work given to `run`."""
        size = size or self.settings.size
        if size not in self._restorers:
            with self._loading:
                if size not in self._restorers:
                    settings = self.settings
                    self._restorers[size] = Restorer(
                        settings.model,
                        size,
                        threads=settings.threads,
                        density=settings.density,
                        device=settings.device,
                    )
        restorer = self._restorers[size]
        return restorer if density is None else restorer._at_density(density)

    async def admit(self, work: Callable[[], Outcome]) -> Outcome:
        if self.requests >= self.capacity:
            raise BusyError("the server is busy: try again in a moment")
        self.requests += 1
        try:
            return await self.run(work)
        finally:
            self.requests -= 1

    async def run(self, work: Callable[[], Outcome]) -> Outcome:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)
        except InputError:
            raise
        except Exception as error:
            # An error's own message may quote the user's text, so only its place is logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _log.error("%s while restoring\n%s", type(error).__name__, frames)
        raise VirguleError("the server failed on this input; its log says where")
