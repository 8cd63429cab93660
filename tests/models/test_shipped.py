"""The shipped folders agree with their recipes and with the docs. No encoder is needed."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from virgule.models.config import load_lexicon
from virgule.models.sizes import SIZES

ROOT = Path(__file__).parents[2]
sizes_with_a_recipe = pytest.mark.parametrize("size", ["small", "base", "large"])


def settings_of(size):
    return json.loads((SIZES[size].folder / "virgule.json").read_text(encoding="utf-8"))


def recipe(name):
    return tomllib.loads((ROOT / "recipes" / f"{name}.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("size", SIZES)
def test_each_size_has_its_files_and_its_head(size):
    names = {path.name for path in SIZES[size].folder.iterdir()}
    assert names - {"lexicon.json"} == {"README.md", "adapter.safetensors", "virgule.json"}
    assert load_lexicon(SIZES[size].folder).names["en"]
    assert size in settings_of(size)["depths"]


@sizes_with_a_recipe
def test_the_recipe_gives_the_shipped_configuration(size):
    settings, model = settings_of(size), recipe(size)["model"]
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


@pytest.mark.parametrize("size", SIZES)
def test_the_docs_score_every_language_of_every_size(size):
    page = (ROOT / "docs" / "languages.md").read_text(encoding="utf-8")
    column = re.findall(r"`(\w+)`", re.search(r"^\| Marks / case .*", page, re.M)[0]).index(size)
    rows = re.findall(r"\(`(\w\w)`\) \|(.*)\|", page)
    marks = {code: float(cells.split("|")[column].split("/")[0]) for code, cells in rows}
    settings = settings_of(size)
    assert sorted(marks) == settings["languages"]
