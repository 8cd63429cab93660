"""`virgule models`."""

import shutil
from dataclasses import replace

import pytest
from huggingface_hub import constants
from safetensors.numpy import load_file, save_file
from typer.testing import CliRunner

import virgule
from virgule.cli import app
from virgule.errors import InputError
from virgule.models.config import ModelConfig
from virgule.models.export import export_model
from virgule.models.sizes import NAMED_MODELS, SIZES, ShippedModel

COMMIT = "c" * 40


def models(*arguments):
    return CliRunner().invoke(app, ["models", *map(str, arguments)], catch_exceptions=False).output


def states():
    rows = (line.split(maxsplit=5) for line in models().splitlines())
    listed = (row for row in rows if row and row[0] in SIZES | NAMED_MODELS)
    return {"english" if row[1] == "English" else row[0]: row[5] for row in listed}


@pytest.fixture(autouse=True)
def encoder(cache, tiny_adapter, tiny_encoder, tmp_path, monkeypatch):
    """Ships tiny models in place of the real ones. Gives their encoder's cached folder."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    cached = tmp_path / "hub" / "models--team--encoder"
    shutil.copytree(tiny_encoder, cached / "snapshots" / COMMIT)
    depths = ModelConfig.load(tiny_adapter).depths
    for sizes, name in (
        (["small"], "encoder"),
        (["medium", "base"], "encoder"),
        (["large"], "big"),
    ):
        folder = shutil.copytree(tiny_adapter, tmp_path / sizes[0])
        settings = {"encoder": f"team/{name}", "revision": COMMIT, "training": {"sizes": sizes}}
        settings["depths"] = {size: depths.get(size, depths["base"]) for size in sizes}
        tensors = load_file(folder / "adapter.safetensors")
        heads = {key: tensor for key, tensor in tensors.items() if key.startswith("heads.base.")}
        tensors |= {key.replace("base", size): heads[key] for key in heads for size in sizes}
        save_file(tensors, folder / "adapter.safetensors")
        replace(ModelConfig.load(folder), **settings).save(folder)
        for size in sizes:
            monkeypatch.setitem(SIZES, size, ShippedModel(folder, 1200))
    folder = shutil.copytree(tiny_adapter, tmp_path / "shipped-open")
    replace(ModelConfig.load(folder), encoder="team/encoder", revision=COMMIT).save(folder)
    monkeypatch.setitem(NAMED_MODELS, "open", ShippedModel(folder, 1200))
    folder = shutil.copytree(SIZES["base"].folder, tmp_path / "shipped-english")
    replace(ModelConfig.load(folder), languages=["en"]).save(folder)
    monkeypatch.setitem(NAMED_MODELS, "english", ShippedModel(folder, 500))
    return cached


@pytest.mark.parametrize(
    ("arguments", "ready"),
    [
        ("base", {"english", "medium", "base"}),
        ("english", {"english"}),
        ("--model english medium", {"english"}),
        ("multilingual", {"medium", "base"}),
        ("--model multilingual", {"medium", "base"}),
        ("small", {"small"}),
    ],
)
def test_a_size_brings_both_models_and_a_name_only_one(arguments, ready):
    models("download", *arguments.split())
    assert {name for name, state in states().items() if state == "ready"} == ready


@pytest.mark.parametrize(
    ("names", "left"),
    [("english", {"medium", "base"}), ("multilingual", {"english"}), ("medium base", set())],
)
def test_the_models_of_a_size_are_removed_together_or_by_name(names, left):
    models("download")
    models("remove", *names.split())
    assert {name for name, state in states().items() if state == "ready"} == left


@pytest.mark.parametrize(
    ("model", "lang", "ready"),
    [
        (None, "en", {"english"}),
        (None, "tr", {"medium", "base"}),
        ("multilingual", "en", {"medium", "base"}),
        ("english", "tr", {"english"}),
    ],
)
@pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")
def test_only_the_model_that_a_text_needs_is_built(model, lang, ready):
    virgule.Restorer(model).restore("so we ran", lang)
    assert {name for name, state in states().items() if state == "ready"} == ready


def test_an_export_holds_both_models_unless_one_is_named(tmp_path):
    for name, model in (("both", None), ("one", "multilingual")):
        export_model(model, None, tmp_path / name, quantized=True)
    assert ModelConfig.load(tmp_path / "both" / "english").languages == ["en"]
    assert {path.name for path in (tmp_path / "one").iterdir() if path.is_dir()} == {"small"}


@pytest.mark.parametrize("arguments", [["open"], ["--model", "open"]])
def test_open_is_downloaded_and_removed_by_its_name(arguments):
    models("download", *arguments)
    models("remove")
    assert (states()["open"], states()["base"]) == ("ready", "downloaded, not built")
    models("remove", "open")
    assert states()["open"] == "downloaded, not built"


def test_the_list_follows_downloads_and_removals(encoder):
    assert "1.2 GB" in models()
    assert states()["base"] == "downloaded, not built"
    models("download")
    assert states() == {
        "small": "downloaded, not built",
        "medium": "ready",
        "base": "ready",
        "english": "ready",
        "large": "not downloaded",
        "open": "downloaded, not built",
    }
    models("download", "small")
    models("remove", "encoders")
    assert not encoder.exists()
    assert states()["small"] == "ready"
    models("remove", "small")
    assert (states()["small"], states()["base"]) == ("not downloaded", "ready")


def test_by_default_only_outdated_builds_are_removed(
    cache, tiny_adapter, tmp_path, encoder, caplog
):
    mine = shutil.copytree(tiny_adapter, tmp_path / "mine")
    models("download", "--model", mine)
    [before_training] = (record.parent for record in cache.glob("*/build.json"))
    replace(ModelConfig.load(mine), training={"step": 2}).save(mine)
    models("download", "--model", mine)
    assert "`virgule models remove` deletes them" in caplog.text
    models("download")
    of_an_old_version = shutil.copytree(before_training, cache / f"{'a' * 24}-2-float32")
    (cache / "notes").mkdir()
    everything = set(cache.iterdir())
    assert models().count("outdated\n") == 2
    models("remove")
    assert everything - set(cache.iterdir()) == {before_training, of_an_old_version}
    assert encoder.exists()
    assert "nothing to remove" in models("remove")
    models("remove", "all")
    assert [path.name for path in cache.iterdir() if path.is_dir()] == ["notes"]
    assert not encoder.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("download small huge", "unknown size 'huge'"),
        ("remove base medium huge", "cannot remove 'huge'"),
        ("remove medium", "name them all"),
    ],
)
def test_a_wrong_request_changes_nothing(arguments, cause):
    models("download")
    before = states()
    with pytest.raises(InputError, match=cause):
        models(*arguments.split())
    assert states() == before


def test_a_row_of_the_table_may_be_a_built_model(tiny_model, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_model, tmp_path / "built")
    (folder / "adapter.safetensors").unlink()
    replace(ModelConfig.load(folder), encoder="team/encoder", revision=COMMIT).save(folder)
    monkeypatch.setitem(SIZES, "small", ShippedModel(folder, 0))
    assert states()["small"] == "ready"
    assert virgule.Restorer(size="small").restore("so", "en").lower().startswith("so")
