"""English text gets the English model, and all other text the general one."""

import json
import pickle
from dataclasses import replace

import pytest
from support import run_cli

import virgule
from virgule.models.config import ModelConfig
from virgule.models.export import export_model
from virgule.models.runtime import LoadedModel
from virgule.server.service import Service
from virgule.server.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")

ENGLISH = "the train was late again so we walked all the way home and then we had some tea"
TURKISH = "toplantı yarın sabah başlıyor sen de gelecek misin bugün hava çok güzel değil mi"


@pytest.fixture
def used(monkeypatch):
    """The names of the models that were loaded, and of those that were run."""
    names, load, run = {"loaded": [], "run": set()}, LoadedModel.__init__, LoadedModel.run

    def name_of(model):
        return "english" if model.config.languages == ["en"] else "general"

    def loading(model, *arguments):
        load(model, *arguments)
        names["loaded"].append(name_of(model))

    monkeypatch.setattr(LoadedModel, "__init__", loading)
    monkeypatch.setattr(
        LoadedModel, "run", lambda m, *a: names["run"].add(name_of(m)) or run(m, *a)
    )
    return names


@pytest.mark.parametrize("method", ["restore", "analyze", "end_of_turn"])
@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        (ENGLISH, None, "english"),
        (TURKISH, "en-GB", "english"),
        (TURKISH, None, "general"),
        (ENGLISH, "tr", "general"),
        (f"{ENGLISH}\n\n{TURKISH}\n\n{ENGLISH}", None, "general"),
    ],
)
def test_a_text_loads_and_runs_one_model(pair, used, method, text, lang, expected):
    restorer = virgule.Restorer(pair)
    assert ("tr" in restorer.languages, restorer.sizes) == (True, ("small", "medium", "base"))
    assert used["loaded"] == []
    getattr(restorer, method)(text, lang)
    assert used == {"loaded": [expected], "run": {expected}}


@pytest.mark.parametrize(("lang", "expected"), [("en", "english"), (None, "general")])
def test_a_stream_is_english_only_when_told(pair, used, lang, expected):
    live = virgule.Restorer(pair).stream(lang)
    live.feed(ENGLISH), live.end_of_turn(), live.flush()
    assert used == {"loaded": [expected], "run": {expected}}


def test_a_size_that_english_lacks_is_one_model(pair, used):
    restorer = virgule.Restorer(pair, "small")
    assert used["loaded"] == ["general"]
    restorer.restore(ENGLISH)
    assert used == {"loaded": ["general"], "run": {"general"}}


@pytest.mark.parametrize("clean", [False, True])
def test_rows_keep_their_order_and_get_their_own_model(pair, tiny_model, used, clean):
    rows = [ENGLISH, TURKISH, None, TURKISH[:40], "", ENGLISH[:40]] * 20
    found = virgule.Restorer(pair, threads=4).restore_many(rows, clean=clean)
    assert sorted(used["loaded"]) == ["english", "general"]
    english, general = virgule.Restorer(pair / "english"), virgule.Restorer(tiny_model)
    assert english.restore(ENGLISH) != general.restore(ENGLISH)
    models = [english, general, None, general, english, english]
    pairs = zip(models, rows, strict=False)
    assert found == [model and model.restore(row, clean=clean) for model, row in pairs] * 20


def test_the_pair_survives_pickling_and_export(pair, tmp_path):
    expected = virgule.Restorer(pair / "english").restore(ENGLISH)
    assert pickle.loads(pickle.dumps(virgule.Restorer(pair))).restore(ENGLISH) == expected
    export_model(pair, "base", tmp_path / "again", quantized=True)
    assert virgule.Restorer(tmp_path / "again").restore(ENGLISH) == expected


def test_the_server_loads_both_models_at_its_start(pair, used):
    Service(Settings(model=str(pair)))
    assert used == {"loaded": ["general", "english"], "run": set()}


def test_a_damaged_english_model_is_named_and_not_replaced(pair):
    (pair / "english" / "base.onnx").unlink()
    restorer = virgule.Restorer(pair)
    assert restorer.restore(TURKISH)
    with pytest.raises(virgule.ModelError, match=r"english is not a whole model"):
        restorer.restore(ENGLISH)


def test_a_job_does_not_resume_when_either_model_has_changed(pair, tmp_path):
    source = tmp_path / "rows.jsonl"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in (ENGLISH, TURKISH)))
    command = ("batch", source, tmp_path / "out", "--model", pair)
    assert run_cli(*command).returncode == 0
    [shard] = (tmp_path / "out").glob("*.jsonl")
    rows = [json.loads(line)["text"] for line in shard.read_text(encoding="utf-8").splitlines()]
    assert rows == list(map(virgule.Restorer(pair).restore, (ENGLISH, TURKISH)))
    replace(ModelConfig.load(pair / "english"), biases={}).save(pair / "english")
    assert "made by another model" in run_cli(*command).err
