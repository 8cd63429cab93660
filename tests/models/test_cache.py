import errno
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
import tiny
from support import VIRGULE, run_cli

import virgule
from virgule.models import build
from virgule.models.config import ModelConfig
from virgule.models.export import export_model
from virgule.models.sizes import NAMED_MODELS, SIZES, ShippedModel


def builds(cache):
    return [path for path in cache.glob("*") if path.is_dir() and "langid" not in path.name]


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
        f"build.write_build_record = lambda *_: os.kill(os.getpid(), 9);"
        f"virgule.Restorer({str(tiny_adapter)!r})"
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


def zero_the_second_half(path):
    content = path.read_bytes()
    # A new file, since the old one may still be mapped into this process.
    path.unlink()
    path.write_bytes(content[: len(content) // 2].ljust(len(content), b"\0"))


def cut_short(path):
    path.unlink()
    path.write_bytes(b"cut")


@pytest.mark.parametrize("damage", [zero_the_second_half, cut_short, Path.unlink])
def test_any_damaged_file_in_the_cache_is_built_again(cache, tiny_adapter, damage):
    before = virgule.Restorer(tiny_adapter).analyze("we left early")
    [folder] = builds(cache)
    read = ["base.onnx", "embeddings.npy", "embedding_scales.npy", "tokenizer.json"]
    for path in (folder / name for name in (*read, "virgule.json", "lexicon.json")):
        content = path.read_bytes()
        damage(path)
        assert virgule.Restorer(tiny_adapter).analyze("we left early") == before
        assert path.read_bytes() == content
    damage(folder / "build.json")
    assert virgule.Restorer(tiny_adapter).analyze("we left early") == before


def test_damage_that_leaves_a_files_time_alone_is_fixed_too(cache, tiny_adapter):
    before = virgule.Restorer(tiny_adapter).restore("a b c")
    path = builds(cache)[0] / "base.onnx"
    modified = path.stat().st_mtime
    zero_the_second_half(path)
    os.utime(path, (modified, modified))
    assert virgule.Restorer(tiny_adapter).restore("a b c") == before


def test_a_valid_cache_is_not_read_whole_or_built_again(cache, tiny_adapter, monkeypatch, caplog):
    virgule.Restorer(tiny_adapter)
    assert "preparing" in caplog.text
    caplog.clear()
    with monkeypatch.context() as patch:
        patch.setattr(zlib, "crc32", None)
        virgule.Restorer(tiny_adapter)
    (builds(cache)[0] / "base.onnx").touch()
    virgule.Restorer(tiny_adapter)
    assert caplog.text == ""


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
    assert builds(cache) == []


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("base.onnx", b"cut", "base.onnx has 3 bytes"),
        ("tokenizer.json", b"{", "tokenizer.json has 1 bytes"),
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


def test_a_copy_that_went_wrong_is_refused(tiny_model, tmp_path):
    folder = Path(shutil.copytree(tiny_model, tmp_path / "copy"))
    zero_the_second_half(folder / "embeddings.npy")
    with pytest.raises(virgule.ModelError, match=r"embeddings\.npy is damaged"):
        virgule.Restorer(folder)


def test_a_folder_exported_without_checksums_opens(tiny_model, tmp_path, wild):
    folder = Path(shutil.copytree(tiny_model, tmp_path / "copy"))
    lengths = json.loads((folder / "build.json").read_text())["bytes"]
    (folder / "build.json").write_text(json.dumps({"format_version": 2, "bytes": lengths}))
    assert virgule.Restorer(folder).restore("a b c") == wild.restore("a b c")


def test_an_export_holds_every_size_of_its_encoder(cache, tiny_encoder, tmp_path, monkeypatch):
    encoders = {"base": tiny_encoder, "small": tiny_encoder}
    encoders["large"] = shutil.copytree(tiny_encoder, tmp_path / "other encoder")
    for layers, (size, encoder) in zip((2, 1, 2), encoders.items(), strict=True):
        (tmp_path / size).mkdir()
        folder = tiny.write_model(tmp_path / size, encoder)
        head = "base" if size == "large" else size
        replace(ModelConfig.load(folder), depths={head: layers}).save(folder)
        monkeypatch.setitem(SIZES, size, ShippedModel(folder, 1))
    monkeypatch.delitem(SIZES, "medium")
    monkeypatch.setitem(NAMED_MODELS, "english", SIZES["small"])
    export_model(None, None, tmp_path / "out", quantized=True)
    for size in ("small", "base"):
        expected = virgule.Restorer(size=size).analyze("we left early")
        assert virgule.Restorer(tmp_path / "out", size).analyze("we left early") == expected
    with pytest.raises(virgule.InputError, match="no size 'large': use small, base"):
        virgule.Restorer(tmp_path / "out", "large")
    export_model(None, "large", tmp_path / "one", quantized=True)
    assert ModelConfig.load(tmp_path / "one").encoder == str(encoders["large"])


def test_a_model_is_built_though_another_has_lost_its_weights(
    cache, tiny_adapter, wild, tmp_path, monkeypatch
):
    other = shutil.copytree(tiny_adapter, tmp_path / "other")
    (other / "adapter.safetensors").unlink()
    monkeypatch.setitem(NAMED_MODELS, "open", ShippedModel(other, 1))
    assert virgule.Restorer(tiny_adapter).restore("a b c") == wild.restore("a b c")
    with pytest.raises(virgule.ModelError, match=r"adapter\.safetensors"):
        virgule.Restorer("open").restore("a b c")
