"""Downloads, and the promise of no network and no telemetry once a model is cached."""

import os
import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
from huggingface_hub import constants
from support import run_cli

import virgule
from virgule.models.config import ModelConfig
from virgule.models.hub import Repository
from virgule.models.locate import find_model, folder_or_repository

NO_NETWORK = ["unshare", "--map-root-user", "--net"]
# Python's attempts to connect are seen even when a library swallows their failure.
WATCHED = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("network:", event, arguments)
    if event == "import" and arguments[0] == "onnxruntime":
        if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            sys.exit("ONNX Runtime would start its telemetry")

sys.addaudithook(watch)
import virgule
print(virgule.Restorer({}).restore("can you hear me", "en"))
"""


@pytest.fixture
def cut_off(tmp_path):
    """Runs `Restorer(arguments)` with no network and a bare environment, and gives its output."""
    if not shutil.which("unshare") or subprocess.run([*NO_NETWORK, "true"]).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no network namespaces here")

    def run(arguments):
        home = tmp_path / "home"
        home.mkdir()
        # ONNX Runtime keeps quiet when `CI` is set, so hardly anything is handed on.
        kept = ("PATH", "PYTHONPATH", "VIRGULE_CACHE", "HF_HOME", "HF_ENDPOINT")
        environment = {name: os.environ[name] for name in kept if name in os.environ}
        command = [*NO_NETWORK, sys.executable, "-c", WATCHED.format(arguments)]
        done = subprocess.run(
            command, env=environment | {"HOME": str(home)}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert list(home.iterdir()) == []
        return done.stdout

    return run


@pytest.fixture
def on_hub_encoder(hub, tiny_adapter, tiny_encoder, tmp_path):
    """An adapter whose encoder is on the hub, at a pinned revision."""
    folder = shutil.copytree(tiny_adapter, tmp_path / "adapter")
    commit = hub.publish("team/encoder", tiny_encoder)
    replace(ModelConfig.load(folder), encoder="team/encoder", revision=commit).save(folder)
    return folder


@pytest.mark.real
def test_the_default_model_once_built_needs_no_network_and_leaves_no_trace(cut_off):
    virgule.Restorer()
    assert cut_off("") == "Can you hear me?\n"


def test_a_hub_model_once_cached_needs_no_network(hub, on_hub_encoder, cut_off, wild):
    hub.publish("team/model", on_hub_encoder)
    assert run_cli("models", "download", "--model", "team/model").returncode == 0
    assert hub.requests
    assert not [agent for _, agent in hub.requests if "torch/" in agent or "agent/" in agent]
    shutil.rmtree(os.environ["VIRGULE_CACHE"])
    assert cut_off("'team/model'") == wild.restore("can you hear me", "en") + "\n"


def test_a_masked_model_once_cached_needs_no_network(hub, tiny_encoder, tmp_path, cut_off):
    transformers = pytest.importorskip("transformers")
    folder = shutil.copytree(tiny_encoder, tmp_path / "masked")
    model = transformers.BertForMaskedLM(transformers.BertConfig.from_pretrained(folder))
    model.save_pretrained(folder)
    hub.publish("team/masked", folder, "v1")
    fetch = "from virgule.engines.pdts.files import *; masked_model_folder('team/masked@v1')"
    subprocess.run([sys.executable, "-c", fetch], check=True)
    assert cut_off("'team/masked@v1', engine=virgule.PDTS(rules=False)") == "can you hear me\n"


def test_a_revision_names_its_own_files(hub, tiny_adapter, tiny_encoder, wild):
    hub.publish("team/model", tiny_encoder)
    hub.publish("team/model", tiny_adapter, "v1")
    done = run_cli("restore", "--model", "team/model@v1", "--lang", "en", stdin="a b c")
    assert done.out == wild.restore("a b c", "en")
    done = run_cli("restore", "--model", "team/model", stdin="a b c")
    assert (done.returncode, "has no such model" in done.err) == (1, True)
    assert not [path for path, _ in hub.requests if path.endswith("/model.safetensors")]


def test_a_stale_token_does_not_block_a_public_model(hub, on_hub_encoder, monkeypatch):
    hub.publish("team/model", on_hub_encoder)
    monkeypatch.setenv("HF_TOKEN", "hf_revoked")
    assert run_cli("models", "download", "--model", "team/model").returncode == 0


def test_an_encoder_in_xets_shared_store_is_valid(hub, on_hub_encoder, cache, tmp_path):
    run_cli("models", "download", "--model", on_hub_encoder)
    shutil.rmtree(cache)
    [weights] = (tmp_path / "hub").rglob("model.safetensors")
    blob = weights.resolve()
    blob.symlink_to(blob.rename(tmp_path / ("ab" * 32)))
    hub.requests.clear()
    assert run_cli("models", "download", "--model", on_hub_encoder).returncode == 0
    assert hub.requests == []


def test_a_damaged_encoder_is_downloaded_again(on_hub_encoder, tiny_encoder, cache, tmp_path):
    run_cli("models", "download", "--model", on_hub_encoder)
    shutil.rmtree(cache)
    [weights] = (tmp_path / "hub").rglob("model.safetensors")
    weights.chmod(0o600)
    weights.write_bytes(weights.read_bytes()[:-100] + bytes(100))
    assert run_cli("models", "download", "--model", on_hub_encoder).returncode == 0
    assert weights.read_bytes() == (tiny_encoder / "model.safetensors").read_bytes()


@pytest.mark.parametrize("listens", [False, True])
def test_a_hub_out_of_reach_is_reported_with_no_retries(hub, monkeypatch, listens):
    with socket.create_server(("127.0.0.1", 0)) if listens else socket.socket() as silent:
        if not listens:
            silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1")
        done = run_cli("restore", stdin="hello")
    assert done.returncode == 1
    [message] = done.err.splitlines()[1:]
    assert "cannot download FacebookAI/roberta-base" in message
    assert "--size small" in message


@pytest.mark.real
def test_small_needs_neither_a_network_nor_a_cache(cut_off, tmp_path, monkeypatch):
    for name in ("HF_HOME", "VIRGULE_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / name))
    assert cut_off("size='small'") == "Can you hear me?\n"
    assert not list(tmp_path.rglob("*.onnx"))


@pytest.mark.parametrize("arguments", [{"model": "open"}, {"model": "team/model"}])
def test_small_is_not_advised_in_place_of_another_model(arguments, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setenv("VIRGULE_CACHE", str(tmp_path))
    with pytest.raises(virgule.ModelError, match="cannot download") as caught:
        virgule.Restorer(**arguments)
    assert "small" not in str(caught.value)


def test_only_a_model_folder_takes_the_place_of_open(tiny_adapter, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "open").mkdir()
    assert find_model("open").parent.name == "models"
    shutil.copytree(tiny_adapter, tmp_path / "open", dirs_exist_ok=True)
    assert virgule.Restorer("open").languages == virgule.Restorer(tiny_adapter).languages


@pytest.mark.parametrize(
    "name",
    ["mine", "./mine", "../runs/a", "/runs/a", "~/a", "a/b/c", "a/b/", "runs/b"],
)
def test_a_mistyped_path_is_not_taken_for_a_hub_id(name, tmp_path, monkeypatch):
    (tmp_path / "runs" / "first").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Repository, "check_has", None)
    for engine in ("tagger", "pdts"):
        with pytest.raises(virgule.ModelError, match="no model folder at"):
            virgule.Restorer(name, engine=engine)


def test_a_revision_marks_a_hub_id_beside_a_folder_of_its_owners_name(tmp_path, monkeypatch):
    (tmp_path / "team").mkdir()
    monkeypatch.chdir(tmp_path)
    found = folder_or_repository("team/model@refs/pr/2", "virgule.json")
    assert found == Repository("team/model", "refs/pr/2")
    assert folder_or_repository("other/model", "virgule.json") == Repository("other/model")
