import csv
import gzip
import io
import json
import subprocess
import time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import VIRGULE, run_cli

from virgule import InputError
from virgule.batch.job import Job, find_sources
from virgule.batch.run import run_job
from virgule.batch.shards import Reading


@pytest.fixture
def batch(tmp_path, tiny_model):
    """Runs a job on one file; gives its shards and its bad rows."""

    def run(name, content=None, field="text"):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        output, reading = tmp_path / "out", Reading(field, None, "en", 2)
        job = Job(*find_sources(tmp_path / name), output, reading, str(tiny_model), "base", False)
        run_job(job, print)
        report = (output / "_virgule" / "bad-rows.jsonl").read_text()
        return sorted(output.glob("*.*")), [json.loads(line) for line in report.splitlines()]

    return run


def test_jsonl_keeps_all_other_bytes_and_reports_bad_rows(batch, wild):
    good = '{"n":1.50, "text" : "%s", "more": {"text": "as is"}}\n'
    bad = ["{broken", '{"text": null}', '{"body": "x"}', '["text"]']
    content = good % "we left" + "\n" + "\n".join(bad) + "\n" + good % "é" + good % ""
    shards, report = batch("a.jsonl.gz", gzip.compress(content.encode() + b'{"text": "\xff"}'))
    assert shards[0].name == "a-000000.jsonl.gz"
    written = b"".join(gzip.decompress(shard.read_bytes()) for shard in shards).decode()
    assert written == "".join(good % wild.restore(text, "en") for text in ("we left", "é", ""))
    assert [row["row"] for row in report] == [3, 4, 5, 6, 9]
    assert [row["content"] for row in report[:4]] == bad
    assert "not valid JSON" in report[0]["cause"]


@pytest.mark.parametrize(
    ("delimiter", "encoding"),
    [(",", "utf-8"), (";", "utf-8-sig"), ("\t", "utf-16"), (",", "cp1252")],
)
def test_csv_as_spreadsheets_save_it(batch, wild, delimiter, encoding):
    rows = [["007", 'a "café", he said\nlater', "x;y\rz"], ["=1+1", "we left", ""], ["3", "", "é"]]
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([["id", "Text", "note"], *rows])
    shards, report = batch("a.csv", content.getvalue().encode(encoding))
    written = []
    for shard in shards:
        with shard.open(encoding="utf-8-sig", newline="") as file:
            header, *body = csv.reader(file, delimiter=delimiter)
        assert header == ["id", "Text", "note"]
        written += body
    assert (written, report) == ([[a, wild.restore(b, "en"), c] for a, b, c in rows], [])


def test_a_stray_quote_costs_one_row(batch):
    shards, report = batch("a.csv", 'id,text\n1,"open\n2,fine\n3,too,many\n4,fine\n')
    ids = [line[0] for shard in shards for line in shard.read_text().splitlines()[1:]]
    assert ids == ["2", "4"]
    assert [(row["row"], row["content"]) for row in report] == [(2, '1,"open'), (4, "3,too,many")]


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int32(), pa.string())]
)
def test_parquet_keeps_its_schema(batch, tmp_path, wild, kind):
    texts = ["we left", None, "at noon", "so", "go"]
    columns = {
        "text": pa.array(texts, kind),
        "id": pa.array(range(5), pa.int16()),
        "tags": [["a"]] * 5,
    }
    pq.write_table(
        pa.table(columns, metadata={"by": "us"}), tmp_path / "a.parquet", row_group_size=3
    )
    _, report = batch("a.parquet")
    written = pq.read_table(tmp_path / "out")
    assert written.schema.equals(pq.read_schema(tmp_path / "a.parquet"), check_metadata=True)
    assert written["id"].to_pylist() == [0, 2, 3, 4]
    assert written["text"].to_pylist() == [wild.restore(text, "en") for text in texts if text]
    assert [(row["row"], row["content"]["id"]) for row in report] == [(2, 1)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"body": "x"}', 'no field "text" among body'),
        ("a.csv", "id,body\n1,x", "has id, body"),
        ("a.parquet", "not parquet", "as Parquet"),
        ("a.jsonl.gz", "not gzip", "cannot read"),
        ("a.xlsx", "x", "expected files that end in"),
    ],
)
def test_an_unusable_file_stops_the_job_before_it_starts(batch, tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        batch(name, content)
    assert not (tmp_path / "out").exists()


def test_another_job_cannot_resume_into_the_folder(batch):
    batch("a.jsonl", '{"text": "a", "b": "c"}')
    with pytest.raises(InputError, match="differs in field"):
        batch("a.jsonl", field="b")
    with pytest.raises(InputError, match=r"differs in a\.jsonl"):
        batch("a.jsonl", '{"text": "z"}')


def test_a_killed_job_resumes_with_no_row_lost_or_doubled(tmp_path, tiny_model):
    inputs, output = tmp_path / "in", tmp_path / "out"
    (inputs / "deep").mkdir(parents=True)
    for name, ids in (("a.jsonl", range(1500)), ("deep/b.jsonl", range(1500, 3000))):
        rows = ({"id": n, "text": None if n % 100 == 0 else "we left at noon"} for n in ids)
        (inputs / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    arguments = "batch", inputs, output, "--model", tiny_model, "--shard-rows", "20"
    with subprocess.Popen([*VIRGULE, *arguments]) as process:
        while len(list(output.glob("*.jsonl"))) < 3 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    early = {shard: shard.stat().st_mtime_ns for shard in output.glob("*.jsonl")}
    assert 3 <= len(early) < 150
    assert "from an earlier run" in run_cli(*arguments).err
    assert early == {shard: shard.stat().st_mtime_ns for shard in early}
    lines = [line for s in sorted(output.rglob("?-*.jsonl")) for line in s.read_text().splitlines()]
    assert [json.loads(line)["id"] for line in lines] == [n for n in range(3000) if n % 100]
    assert len((output / "_virgule" / "bad-rows.jsonl").read_text().splitlines()) == 30
    assert not list(output.rglob("*.partial"))


@pytest.mark.parametrize(
    "digest", ["f4649009d10ba6d0c709daa6", "9830a480c6685fed0b340468", "46d8552b47f0b5a2308c42e4"]
)
def test_a_job_of_an_earlier_default_resumes(batch, tmp_path, tiny_model, monkeypatch, digest):
    shards, _ = batch("a.jsonl", '{"text": "we left"}\n' * 4)
    path = tmp_path / "out" / "_virgule" / "job.json"
    record = json.loads(path.read_text())
    del record["settings"]["density"], record["settings"]["device"]
    record["settings"]["model"] = digest
    path.write_text(json.dumps(record))
    shards[1].unlink()
    with pytest.raises(InputError, match="differs in model"):
        batch("a.jsonl")
    monkeypatch.setattr("virgule.batch.output.DEFAULT_MODEL", tiny_model)
    assert batch("a.jsonl")[0] == shards
