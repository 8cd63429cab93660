import errno
import json
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support import VIRGULE, run_cli

import virgule
from virgule.models import build


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VIRGULE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def builds(cache):
    return [path for path in cache.iterdir() if path.is_dir()]


def test_two_processes_build_once(cache, tiny_adapter):
    command = [*VIRGULE, "restore", "--model", tiny_adapter]
    pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **pipes) for _ in range(2)]
    messages = "".join(process.communicate()[1] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert messages.count("preparing the model") == len(builds(cache)) == 1


def test_a_killed_build_leaves_nothing_in_the_way(cache, tiny_adapter, wild):
    code = (
        "import os, virgule; from virgule.models import build;"
        f"build.seal = lambda *_: os.kill(os.getpid(), 9); virgule.Restorer({str(tiny_adapter)!r})"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == -signal.SIGKILL
    assert virgule.Restorer(tiny_adapter).restore("a b c") == wild.restore("a b c")
    assert len(builds(cache)) == 1


def test_a_full_disk_is_named_and_cleaned_up(cache, tiny_adapter, monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(build, "_write_embeddings", fill)
    with pytest.raises(virgule.ModelError, match=r"No space left.*VIRGULE_CACHE"):
        virgule.Restorer(tiny_adapter)
    assert builds(cache) == []


def test_a_damaged_cache_is_built_again(cache, tiny_adapter):
    before = virgule.Restorer(tiny_adapter).restore("a b c")
    (builds(cache)[0] / "base.onnx").write_bytes(b"cut")
    assert virgule.Restorer(tiny_adapter).restore("a b c") == before


def test_no_network_and_no_cache_says_what_to_do(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = run_cli("restore", stdin="hello")
    assert done.returncode == 1
    assert "virgule export DIR" in done.err


def test_an_exported_folder_needs_no_network_cache_or_encoder(cache, tiny_model, wild, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda *call: attempts.append(call))
    monkeypatch.setattr(build, "encoder_file", None)
    assert virgule.Restorer(tiny_model).restore("a b c") == wild.restore("a b c")
    assert not attempts
    assert not cache.exists()


def test_a_hub_id_is_fetched_once(cache, tiny_adapter, wild, monkeypatch):
    fetched = []

    def download(name, filename, local_files_only=False):
        if local_files_only and not fetched:
            raise FileNotFoundError
        return str(tiny_adapter / filename)

    def snapshot(name, allow_patterns):
        fetched.append(name)
        return str(tiny_adapter)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot)
    for _ in range(2):
        assert virgule.Restorer("team/model").restore("a b c") == wild.restore("a b c")
    assert fetched == ["team/model"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("base.onnx", b"cut", "base.onnx has 3 bytes"),
        ("tokenizer.json", b"{", "cannot load .*tokenizer.json"),
        ("virgule.json", b"[", "cannot read"),
        ("virgule.json", json.dumps({"format_version": 99}).encode(), "upgrade Virgule"),
        ("lexicon.json", None, "no lexicon.json"),
    ],
)
def test_a_damaged_folder_names_the_file(tiny_model, tmp_path, name, content, cause):
    folder = Path(shutil.copytree(tiny_model, tmp_path / "copy"))
    (folder / name).unlink()
    if content:
        (folder / name).write_bytes(content)
    with pytest.raises(virgule.ModelError, match=cause):
        virgule.Restorer(folder)


def test_export_overwrites_nothing(tiny_adapter, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "already exists" in run_cli("export", tmp_path, "--model", tiny_adapter).err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
