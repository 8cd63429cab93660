"""Biases, temperatures, the density setting and the choice of a device."""

import json
import shutil

import onnxruntime
import pytest
from support import letters, run_cli

import virgule
from virgule.models.export import export
from virgule.models.sizes import SIZES, ShippedModel

TEXT = "we left early and the road was long so we sang all the way home " * 3


def added(restorer, lang="en"):
    return sum(word.mark in set(",.?!:;") for word in restorer.analyze(TEXT, lang).words)


@pytest.fixture
def model_with(tiny_model, tmp_path):
    def make(**settings):
        folder = shutil.copytree(tiny_model, tmp_path / "model")
        path = folder / "virgule.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | settings))
        return folder

    return make


def test_density_gives_more_or_fewer_marks_and_the_same_words(tiny_model):
    restorers = [virgule.Restorer(tiny_model, density=d) for d in (0.01, 1, 100)]
    few, usual, many = map(added, restorers)
    assert few < usual <= many
    assert {letters(restorer.restore(TEXT)) for restorer in restorers} == {letters(TEXT)}
    done = run_cli("restore", "--model", tiny_model, "--density", 0.01, stdin=TEXT)
    assert done.out == restorers[0].restore(TEXT)


@pytest.mark.parametrize("density", [0, -1, 101, float("nan"), "2", None])
def test_a_density_out_of_range_is_refused(tiny_model, density):
    with pytest.raises(virgule.InputError, match="density must be"):
        virgule.Restorer(tiny_model, density=density)


def test_a_lean_moves_its_own_language_alone(model_with, wild):
    leaning = virgule.Restorer(model_with(biases={"en": [0.01, 0.01, 0.01]}))
    assert added(leaning) < added(wild)
    assert leaning.restore(TEXT, "tr") == wild.restore(TEXT, "tr")


def test_a_high_temperature_lowers_the_confidence_of_marks(model_with, wild):
    warm = virgule.Restorer(model_with(temperatures={"base": [5, 1, 1]}))
    cool, hot = (sum(w.confidence for w in r.analyze(TEXT).words) for r in (wild, warm))
    assert hot < cool


@pytest.mark.parametrize("biases", [{"en": [1, 1]}, {"en": [0, 1, 1]}, {"en": "abc"}, [1]])
def test_damaged_biases_name_the_file(model_with, biases):
    with pytest.raises(virgule.ModelError, match=r"virgule\.json"):
        virgule.Restorer(model_with(biases=biases))


def test_a_missing_gpu_provider_is_named(tiny_model, monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CPUExecutionProvider"])
    with pytest.raises(virgule.InputError, match="install onnxruntime-gpu"):
        virgule.Restorer(tiny_model, device="cuda")
    with pytest.raises(virgule.InputError, match="unknown device"):
        virgule.Restorer(tiny_model, device="abacus")


@pytest.fixture
def pretended_gpu(monkeypatch):
    """The CPU runs what the GPU is asked to. Gives the providers that sessions claim to have."""
    started = ["CUDAExecutionProvider"]

    class Session(onnxruntime.InferenceSession):
        def __init__(self, path, options, providers):
            self.asked = providers
            super().__init__(path, options, providers=["CPUExecutionProvider"])

        def get_providers(self):
            return [name for name in self.asked if name in ("CPUExecutionProvider", *started)]

    offered = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: offered)
    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    return started


def test_a_gpu_gets_the_model_in_float32(pretended_gpu, tiny_adapter, tiny_model, tmp_path):
    export(tiny_adapter, tmp_path / "float32", quantized=False)
    expected = virgule.Restorer(tmp_path / "float32").analyze(TEXT)
    assert virgule.Restorer(tiny_adapter, device="cuda").analyze(TEXT) == expected
    with pytest.raises(virgule.InputError, match="in float32"):
        virgule.Restorer(tiny_model, device="cuda")


def test_a_size_that_ships_built_is_built_again_for_a_gpu(
    pretended_gpu, tiny_adapter, tiny_model, monkeypatch
):
    monkeypatch.setitem(SIZES, "small", ShippedModel(tiny_model, 0))
    expected = virgule.Restorer(tiny_adapter, "small", device="cuda").analyze(TEXT)
    assert virgule.Restorer(size="small", device="cuda").analyze(TEXT) == expected


def test_a_gpu_that_does_not_start_is_not_passed_over(pretended_gpu, tiny_adapter):
    pretended_gpu.clear()
    with pytest.raises(virgule.InputError, match="could not start cuda"):
        virgule.Restorer(tiny_adapter, device="cuda")
