"""Short rows share calls of the model, and still get the text that each would get alone."""

import json
import random
from pathlib import Path

import pytest

import virgule
from virgule.batch.job import BatchJob
from virgule.batch.run import run_job
from virgule.models.export import export
from virgule.models.runtime import LoadedModel

TEXTS = Path(__file__).parents[1] / "texts"


def short_rows(count):
    draw, rows = random.Random(0), []
    texts = [(TEXTS / f"{code}.txt").read_text("utf-8").split() for code in ("en", "tr", "ar")]
    for _ in range(count):
        words = draw.choice(texts)
        start = draw.randrange(len(words) - 60)
        row = words[start : start + draw.choice([1, 1, 2, 2, 3, 60])]
        rows.append("".join(c for c in " ".join(row).lower() if c.isalpha() or c == " "))
    return rows


def restored_in_batch(rows, folder, model, threads):
    (folder / "rows.jsonl").write_text("".join(json.dumps({"text": row}) + "\n" for row in rows))
    run_job(
        BatchJob(folder, ("rows.jsonl",), folder / "out", model=str(model)), print, threads=threads
    )
    (shard,) = (folder / "out").glob("*.jsonl")
    return [json.loads(line)["text"] for line in shard.read_text("utf-8").splitlines()]


@pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")
@pytest.mark.parametrize(("threads", "quantized"), [(1, True), (3, True), (2, False)])
def test_each_row_gets_the_text_that_it_gets_alone(tiny_adapter, tmp_path, threads, quantized):
    export(tiny_adapter, tmp_path / "model", quantized=quantized)
    rows = [*short_rows(150), "", "...", "42", "a" * 200_000]
    alone = list(map(virgule.Restorer(tmp_path / "model").restore, rows))
    assert alone != rows
    assert restored_in_batch(rows, tmp_path, tmp_path / "model", threads) == alone


def test_short_rows_and_lines_share_calls_no_longer_than_a_window(wild, tiny_model, tmp_path):
    run, calls = LoadedModel.run, []

    def counted(model, windows, positions):
        calls.append(sum(map(len, windows)))
        return run(model, windows, positions)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LoadedModel, "run", counted)
        restored_in_batch(["so we ran"] * 100, tmp_path, tiny_model, threads=1)
        wild.restore("so we ran\n" * 100, "en", by_line=True)
    assert len(calls) < 70
    assert max(calls) <= wild.engine.model.config.window
