"""Queueing, fairness and privacy, seen by counting the model's runs rather than by the clock."""

import json
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from gated import until
from websockets.sync.client import connect

from virgule.server.service import Service
from virgule.server.settings import Settings

LONG = "we walked on and on " * 3000


def start_long_request(server):
    body = json.dumps({"text": LONG, "lang": "en"})
    head = "POST /v1/restore HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    connection = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=30)
    connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
    return connection


def test_a_full_queue_gets_503_while_health_still_answers(gated):
    server = gated(threads=1, queue=1)
    with ThreadPoolExecutor(2) as pool:
        waiting = [pool.submit(server.restore, "hush") for _ in range(2)]
        until(lambda: server.service.requests == 2)
        refused = server.restore("hush")
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
        assert server.http.get("/health").status_code == 200
        server.gate.open()
        assert [reply.result().status_code for reply in waiting] == [200, 200]


def test_work_stops_when_its_client_leaves(gated):
    server = gated(threads=1)
    with start_long_request(server), start_long_request(server):
        until(lambda: server.service.requests == 2 and server.gate.arrivals == 1)
    until(lambda: server.service.requests == 1)
    server.gate.open()
    until(lambda: server.service.requests == 0)
    assert server.gate.arrivals < 20


def test_a_streams_work_stops_when_its_client_leaves(gated):
    server = gated(threads=1)
    with connect(server.stream + "?lang=en", proxy=None) as stream:
        stream.send(json.dumps({"text": LONG[:4000]}))
        until(lambda: server.gate.arrivals == 1)
    server.http.get("/health")
    server.gate.open()
    until(lambda: server.service.streams == 0)
    assert server.gate.arrivals < 20


def test_long_texts_do_not_hold_up_a_short_one_or_a_stream(gated):
    server = gated(threads=1)

    def streamed():
        with connect(server.stream + "?lang=en", proxy=None) as stream:
            stream.send(json.dumps({"text": "we left", "flush": True}))
            return json.loads(stream.recv(30))

    with start_long_request(server), start_long_request(server), ThreadPoolExecutor(2) as pool:
        until(lambda: server.service.requests == 2 and server.gate.arrivals)
        short, live = pool.submit(server.restore, "we left"), pool.submit(streamed)
        until(lambda: server.gate.let_pass(1) or (short.done() and live.done()))
        assert short.result().status_code == 200
        assert live.result()["final"]
        assert server.service.requests == 2


def test_the_model_runs_on_the_stated_threads_alone(gated):
    server = gated(threads=2)
    server.gate.open()
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(server.restore, [LONG[:length] for length in (9, 2000, 9000, 9000)])
        )
    assert {reply.status_code for reply in replies} == {200}
    assert len(server.gate.threads) == 2


def test_stopping_answers_unfinished_work_with_503(gated):
    server = gated(threads=1)
    with start_long_request(server) as connection:
        until(lambda: server.gate.arrivals)
        server.service.stop_work()
        # The gate stays shut: the answer does not wait for a step that is under way.
        assert connection.recv(100).startswith(b"HTTP/1.1 503")


def test_stopping_answers_a_request_that_waits_behind_abandoned_work(gated):
    server = gated(threads=1)
    with start_long_request(server):
        until(lambda: server.gate.arrivals)
    with start_long_request(server) as connection:
        until(lambda: server.service.requests == 2)
        server.service.stop_work()
        assert connection.recv(100).startswith(b"HTTP/1.1 503")


def test_a_failure_is_logged_without_the_text(gated, caplog):
    server, secret = gated(), "hush"
    server.gate.wait = lambda: {}[secret]
    reply = server.restore(secret)
    assert (reply.status_code, secret in reply.text) == (500, False)
    assert "KeyError" in caplog.text
    assert secret not in caplog.text


def test_a_large_upload_stays_out_of_temporary_files(gated, monkeypatch):
    server, spilled = gated(), threading.Event()
    server.gate.open()
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "rollover", lambda _: spilled.set())
    content = "WEBVTT\n\nNOTE " + "x" * 1_500_000 + "\n\n00:01.000 --> 00:02.000\nwe left\n"
    reply = server.http.post("/v1/restore/file", files={"file": ("a.vtt", content)})
    assert (reply.status_code, spilled.is_set()) == (200, False)


@pytest.mark.parametrize(("offered", "status"), [((), 200), (("base",), 422)])
def test_the_operator_limits_the_sizes(gated, offered, status):
    server = gated(offered_sizes=offered)
    server.gate.open()
    reply = server.http.post("/v1/restore", json={"text": "hi", "size": "small"})
    assert reply.status_code == status
    assert ("small" in server.http.get("/health").json()["sizes"]) == (status == 200)


@pytest.mark.real
@pytest.mark.parametrize("model", [None, "default"])
def test_strangers_cannot_start_a_download(model):
    settings = Settings(model, size="small", public=True)
    assert Service(settings).sizes == ("small",)
