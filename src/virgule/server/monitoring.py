"""Metrics, request ids and the access log. None of them holds anything that a user wrote."""

import json
import re
import sys
import time
import uuid
from collections.abc import Callable
from datetime import UTC, datetime
from http import HTTPMethod

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ID_HEADER = "x-request-id"
# A proxy's id is kept, so that its log and ours can be joined.
_USABLE_ID = re.compile(r"[\w.=-]{1,64}", re.ASCII)
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
_STATUS_OF = {"websocket.accept": 101, "websocket.close": 403}


class Metrics:
    """One server's figures, in a registry of their own."""

    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter(
            "virgule_requests",
            "Requests and streams that ended.",
            ["route", "status"],
            registry=own,
        )
        self.seconds = Histogram(
            "virgule_request_seconds",
            "The time from a request's arrival to the end of its reply.",
            ["route"],
            buckets=_SECONDS,
            registry=own,
        )
        self.words = Counter("virgule_words", "Words restored.", registry=own)

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"virgule_{name}", meaning, registry=self.registry).set_function(read)


class Monitor:
    """Gives each request an id, and counts and logs it when it ends."""

    def __init__(self, app: ASGIApp, metrics: Metrics, logs_access: bool) -> None:
        self._app, self._metrics, self._logs_access = app, metrics, logs_access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        offered = Headers(scope=scope).get(_ID_HEADER, "")
        request_id = offered if _USABLE_ID.fullmatch(offered) else uuid.uuid4().hex
        started, status = time.monotonic(), 0

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if not status:
                status = message.get("status") or _STATUS_OF[message["type"]]
                headers = [*message.get("headers", ()), (_ID_HEADER.encode(), request_id.encode())]
                message = {**message, "headers": headers}
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        finally:
            self._note(scope, request_id, status or 500, time.monotonic() - started)

    def _note(self, scope: Scope, request_id: str, status: int, seconds: float) -> None:
        # The path as it was sent could hold any text.
        route = getattr(scope.get("route"), "path", "other")
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(seconds)
        if self._logs_access:
            method = scope.get("method", "GET")
            line = {
                "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
                "id": request_id,
                "client": (scope.get("client") or [None])[0],
                "method": method if method in HTTPMethod.__members__ else "other",
                "route": route,
                "status": status,
                "seconds": round(seconds, 4),
            }
            print(json.dumps(line), file=sys.stdout, flush=True)
