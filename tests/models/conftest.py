import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VIRGULE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def git_hash(content):
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()


class Hub(ThreadingHTTPServer):
    """As much of the Hugging Face hub as a download needs, on loopback."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubRequest)
        self.commits, self.requests = {}, []

    def publish(self, name, folder, revision="main"):
        commit = git_hash(f"{name}@{revision}".encode())
        self.commits[name, revision] = self.commits[name, commit] = commit, folder
        return commit


class HubRequest(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["User-Agent"]))
        if "Authorization" in self.headers:
            self.send_error(401)
            return
        parts = unquote(urlsplit(self.path).path).removeprefix("/api/models").strip("/").split("/")
        kind, revision = parts[2:4] or ("revision", "main")
        try:
            commit, folder = self.server.commits["/".join(parts[:2]), revision]
            files = {path.name: path.read_bytes() for path in folder.iterdir()}
            body = files[parts[4]] if kind == "resolve" else self.listing(kind, commit, files)
        except KeyError:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", git_hash(body))
        self.send_header("Content-Length", len(body))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    @staticmethod
    def listing(kind, commit, files):
        tree = [
            {"type": "file", "path": name, "size": len(content), "oid": git_hash(content)}
            for name, content in files.items()
        ]
        about = {"id": "", "sha": commit, "siblings": [{"rfilename": name} for name in files]}
        return json.dumps(tree if kind == "tree" else about).encode()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(cache, tmp_path, monkeypatch):
    """Commands that the test starts use this hub, and an empty cache of its files."""
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        yield server
        server.shutdown()
