"""Starts the server, and stops it without dropping work."""

import asyncio
import ipaddress
import signal
import socket
import warnings
from collections.abc import Callable

import uvicorn

from virgule.errors import InputError
from virgule.server.app import create_app
from virgule.server.service import Service, Settings

_LARGEST_MESSAGE_BYTES = 65536
_STREAM_GRACE_SECONDS = 30
_POLL_SECONDS = 0.05


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, service: Service, on_start: Callable[[], None]):
        super().__init__(config)
        self._service, self._on_start = service, on_start

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Uvicorn waits for requests but cuts WebSockets, so streams are flushed first."""
        for server in self.servers:
            server.close()
        self._service.closing.set()
        for _ in range(round(_STREAM_GRACE_SECONDS / _POLL_SECONDS)):
            if not self._service.streams or self.force_exit:
                break
            await asyncio.sleep(_POLL_SECONDS)
        await super().shutdown(sockets)


def run_server(settings: Settings, host: str, port: int, report: Callable[[str], None]) -> None:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Accepted connections inherit this; without it each reply would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound, port = listener.getsockname()[:2]
    if settings.key is None and not ipaddress.ip_address(bound).is_loopback:
        report("warning: other machines can reach this server, and VIRGULE_API_KEY is not set")
    service = Service(settings)
    # Warnings name users' files, and belong in replies, not in the log.
    warnings.simplefilter("ignore", UserWarning)
    config = uvicorn.Config(
        create_app(service),
        log_level="warning",
        access_log=False,
        ws_max_size=_LARGEST_MESSAGE_BYTES,
    )
    url = f"http://[{bound}]:{port}" if ":" in bound else f"http://{bound}:{port}"
    # Uvicorn raises the signal again once it has stopped; a clean stop should exit with 0.
    signal.signal(signal.SIGTERM, lambda *_: None)
    _Server(config, service, lambda: report(f"serving on {url}")).run([listener])
