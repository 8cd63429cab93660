import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
from gated import Gate, serve_in_thread
from playwright.sync_api import sync_playwright
from support import VIRGULE

from virgule.models.runtime import LoadedModel
from virgule.server.service import Service
from virgule.server.settings import Settings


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
    with serving("--max-bytes", 100_000, "--allow-host", "proxy.example") as running:
        yield running


@pytest.fixture(scope="session")
def locked_server(serving):
    with serving(key="sesame") as running:
        yield running


@pytest.fixture
def gated(tiny_model, monkeypatch):
    """Starts a server whose every run of the model waits at `server.gate`."""
    gate, run = Gate(), LoadedModel.run

    def run_when_let(*arguments):
        gate.wait()
        return run(*arguments)

    with ExitStack() as stack:

        def start(**settings):
            service = Service(Settings(str(tiny_model), **settings))
            monkeypatch.setattr(LoadedModel, "run", run_when_let)
            return stack.enter_context(serve_in_thread(service, gate))

        yield start


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, found), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    # Nothing but the test's own server can be looked up.
    flags = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture
def page(browser, server):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], has_touch=True)
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.url)
    yield page
    context.close()
    assert not errors
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in requests)
