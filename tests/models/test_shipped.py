"""The shipped folders agree with their recipes and with the docs. No encoder is needed."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from virgule.models.config import load_lexicon
from virgule.models.sizes import NAMED_MODELS, SIZES

ROOT = Path(__file__).parents[2]
RECIPES = {"small": "small", "base": "multilingual", "large": "large", "open": "open"}


def settings_of(size):
    return json.loads(
        ((SIZES | NAMED_MODELS)[size].folder / "virgule.json").read_text(encoding="utf-8")
    )


def recipe(name):
    return tomllib.loads((ROOT / "recipes" / f"{name}.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("size", SIZES)
def test_each_size_has_its_files_and_its_head(size):
    names = {path.name for path in SIZES[size].folder.iterdir()}
    expected = {"README.md", "adapter.safetensors", "virgule.json"}
    if size == "small":
        expected |= {"build.json", "small.onnx", "embeddings.npz", "pieces.npz"}
    assert names - {"lexicon.json"} == expected
    assert settings_of(size)["knows_repairs"]
    assert load_lexicon(SIZES[size].folder).names["en"]
    assert size in settings_of(size)["depths"]


@pytest.mark.parametrize("size", RECIPES)
def test_the_recipe_gives_the_shipped_configuration(size):
    settings, model = settings_of(size), recipe(RECIPES[size])["model"]
    assert settings["stages"][-1]["recipe"] == f"{RECIPES[size]}.toml"
    for key in ("encoder", "revision", "rank"):
        assert settings[key] == model[key]
    taught = {source["lang"] for source in recipe("sources")["data"]["sources"]}
    assert settings["languages"] == sorted(taught)


def test_small_is_pruned_as_its_recipe_says():
    prune = recipe("small")["prune"]
    tensors = load_file(SIZES["small"].folder / "adapter.safetensors")
    kept = [len(channels) for name, channels in tensors.items() if name.endswith(".kept_inputs")]
    assert settings_of("small")["depths"] == prune["depths"]
    widths = [64 * prune["heads"], prune["neurons"]] * prune["depths"]["small"]
    assert sorted(kept) == sorted(widths)


def test_open_has_learnt_from_nothing_but_the_open_sources():
    [stage], own = settings_of("open")["stages"], recipe("open")
    assert (stage["parent"], stage["teacher"]) == (own["model"]["encoder"], "")
    assert (stage["recipe"], own["data"]["terms"]) == ("open.toml", ["open"])
    assert load_lexicon(NAMED_MODELS["open"].folder) != load_lexicon(SIZES["base"].folder)


def test_the_card_of_open_credits_each_of_its_sources_and_no_other():
    card, listed = (NAMED_MODELS["open"].folder / "README.md").read_text(encoding="utf-8"), set()
    for names in re.findall(r"^\| (`.*?) \| .+ \| .+ \|$", card, re.M):
        for name, codes in re.findall(r"`(\S+)`(?: in ([a-z ]+))?", names):
            listed |= {f"{code}/{name}" for code in codes.split()} or {name}
    sources = (each for each in recipe("sources")["data"]["sources"] if each["terms"] == "open")
    assert listed == {source["train"].removesuffix(".train.jsonl.gz") for source in sources}


def test_english_follows_its_recipes_and_has_every_label_of_base():
    settings, base = settings_of("english"), settings_of("base")
    assert {key: settings[key] for key in recipe("english")["model"]} == recipe("english")["model"]
    assert [stage["recipe"] for stage in settings["stages"]] == [
        "english.toml",
        "english-talks.toml",
        "english-final.toml",
    ]
    assert (settings["languages"], settings["apostrophes"]) == (["en"], ["en"])
    for key in ("labels", "knows_repairs", "depths"):
        assert settings[key] == base[key]
    assert settings["turn_weights"].keys() == base["depths"].keys()
    assert load_lexicon(NAMED_MODELS["english"].folder) == load_lexicon(SIZES["base"].folder)


@pytest.mark.parametrize("size", [*SIZES, "open"])
def test_the_docs_score_every_language_of_every_size(size):
    page = (ROOT / "docs" / "languages.md").read_text(encoding="utf-8")
    column = re.findall(r"`(\w+)`", re.search(r"^\| Marks / case .*", page, re.M)[0]).index(size)
    rows = re.findall(r"\(`(\w\w)`\) \|(.*)\|", page)
    marks = {code: float(cells.split("|")[column].split("/")[0]) for code, cells in rows}
    settings = settings_of(size)
    assert sorted(marks) == settings["languages"]
