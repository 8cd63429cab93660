"""`virgule serve`."""

import os
from typing import Annotated

import typer

from virgule.cli.shared import Density, Device, Model, Size, Threads, complain
from virgule.extras import require_extra


def serve(
    host: Annotated[
        str, typer.Option("--host", metavar="HOST", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")
    ] = 8000,
    size: Size = "base",
    model: Model = None,
    threads: Threads = None,
    density: Density = 1.0,
    device: Device = "cpu",
    queue: Annotated[
        int, typer.Option(min=0, metavar="N", help="Requests that may wait; more get 503.")
    ] = 64,
    max_bytes: Annotated[
        int, typer.Option(min=1, metavar="N", help="The largest request body; more gets 413.")
    ] = 2 * 2**20,
) -> None:
    """Serve the HTTP API and the web page.

    If VIRGULE_API_KEY is set, the API asks for that key.
    """
    require_extra("server", "fastapi", "uvicorn", "python_multipart", "websockets")
    from virgule.server.run import run_server
    from virgule.server.service import Settings

    key = os.environ.get("VIRGULE_API_KEY", "").strip() or None
    settings = Settings(model, size, threads, queue, max_bytes, key, density, device)
    run_server(settings, host, port, complain)
