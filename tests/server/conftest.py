import os
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from support import VIRGULE


@pytest.fixture(scope="session")
def serving(tiny_model):
    """Starts the real command on a free loopback port."""

    @contextmanager
    def start(*options, key=""):
        command = [*VIRGULE, "serve", "--model", tiny_model, "--port", "0", *map(str, options)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(
            command, env=os.environ | {"VIRGULE_API_KEY": key}, **pipes
        ) as process:
            try:
                url = process.stdout.readline().split()[-1]
                assert url.startswith("http://127.0.0.1:")
                with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                    stream = url.replace("http", "ws") + "/v1/stream"
                    yield SimpleNamespace(process=process, url=url, http=client, stream=stream)
            finally:
                process.kill()

    return start


@pytest.fixture(scope="session")
def server(serving):
    with serving("--max-bytes", 100_000) as running:
        yield running


@pytest.fixture(scope="session")
def locked_server(serving):
    with serving(key="sesame") as running:
        yield running
