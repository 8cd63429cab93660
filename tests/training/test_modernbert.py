"""ModernBERT encoders, whose graphs are compared with transformers' own layers."""

import json
from dataclasses import replace

import pytest
from runs import (
    AS_PUBLISHED,
    BARE,
    WRITTEN,
    assert_onnx_matches_pytorch,
    stopping_at,
    tiny_recipe,
    write_modernbert,
)
from safetensors.numpy import load_file
from support import assert_windows_do_not_touch

import virgule
from virgule.models.export import export
from virgule.training import encoders
from virgule.training.trainer import train

DEPTHS = {"depths": {"small": 2, "base": 3}}


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_modernbert(tmp_path_factory.mktemp("modernbert"))


@pytest.mark.parametrize(("as_published", "deepest"), [(False, 2), (True, 3)])
def test_the_graph_computes_what_pytorch_does(text_folder, tmp_path, as_published, deepest):
    encoder = write_modernbert(tmp_path / "encoder")
    if as_published:
        saved = json.loads((encoder / "config.json").read_text())
        del saved["layer_types"], saved["rope_parameters"]
        (encoder / "config.json").write_text(json.dumps(saved | AS_PUBLISHED))
    depths = {"small": 1, "base": deepest}
    recipe = tiny_recipe(text_folder, encoder, model={"depths": depths}, evaluations=1)
    train(recipe, tmp_path / "run", print)
    export(tmp_path / "run", tmp_path / "float32", quantized=False)
    assert_onnx_matches_pytorch(recipe, tmp_path / "run", tmp_path / "float32", tmp_path)


def test_a_model_from_before_normed_heads_keeps_its_scores(text_folder, encoder, tmp_path):
    old = tmp_path / "old"
    train(tiny_recipe(text_folder, encoder, model=DEPTHS, evaluations=1), old, print)
    settings = json.loads((old / "virgule.json").read_text())
    assert settings.pop("normed_heads")
    (old / "virgule.json").write_text(json.dumps(settings | {"format_version": 4}))
    export(old, tmp_path / "float32", quantized=False)
    recipe = tiny_recipe(text_folder, encoder, old, dev_windows=1)
    (tmp_path / "scratch").mkdir()
    assert_onnx_matches_pytorch(recipe, old, tmp_path / "float32", tmp_path / "scratch")


def test_a_checkpoint_with_layers_above_its_heads_resumes(text_folder, encoder, tmp_path):
    recipe = tiny_recipe(text_folder, encoder, model={"depths": {"base": 2}}, checkpoint_seconds=0)
    new_config, messages = encoders._new_config, []
    # Runs without normed heads stored every layer.
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            encoders, "_new_config", lambda *a: replace(new_config(*a), normed_heads=False)
        )
        train(recipe, tmp_path, stopping_at(3))
    train(recipe, tmp_path, messages.append)
    assert messages[0] == "resuming at step 3"
    assert any(message.startswith("done") for message in messages)


def test_it_restores_what_it_learnt_in_int8(text_folder, encoder, tmp_path):
    train(tiny_recipe(text_folder, encoder, model=DEPTHS, tokens=40_000), tmp_path, print)
    restorer = virgule.Restorer(tmp_path)
    assert restorer.restore(BARE, "en") == WRITTEN
    assert restorer.engine.model.takes_many_windows
    assert_windows_do_not_touch(restorer.engine.model)


def test_a_variant_with_biases_is_traced(text_folder, tmp_path):
    recipe = tiny_recipe(text_folder, write_modernbert(tmp_path / "encoder", mlp_bias=True))
    train(recipe, tmp_path / "run", print)
    assert_onnx_matches_pytorch(recipe, tmp_path / "run", tmp_path / "run", tmp_path)


def test_its_lowest_layers_can_be_frozen(text_folder, encoder, tmp_path):
    train(tiny_recipe(text_folder, encoder, model=DEPTHS, frozen_layers=2), tmp_path, print)
    adapter = load_file(tmp_path / "adapter.safetensors")
    has_learnt = [adapter[f"encoder.layers.{n}.mlp.Wi.up"].any() for n in range(3)]
    assert has_learnt == [False, False, True]
