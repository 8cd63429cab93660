import json
from typing import NamedTuple

import pytest

from virgule.batch.job import BatchJob, find_inputs
from virgule.batch.run import run_job
from virgule.batch.shards import DataLayout
from virgule.languages.signs import Mark
from virgule.pipeline.options import Options


class Written(NamedTuple):
    shards: list
    bad: list

    @property
    def texts(self):
        return [shard.read_bytes().decode() for shard in self.shards]


@pytest.fixture
def batch(tmp_path, tiny_model, scripted, monkeypatch):
    """Runs a job on one file, with a model that sets a comma after "well" and little else."""
    restorer = scripted(well=Mark.COMMA, you=Mark.QUESTION, 好=Mark.COMMA)
    monkeypatch.setattr("virgule.batch.worker.Restorer", lambda *_, **__: restorer)

    def run(name, content=None, *, options=None, accept=False, **layout):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        root, sources, _ = find_inputs(tmp_path / name)
        output, options = tmp_path / "out", Options(**{"lang": "en"} | (options or {}))
        job = BatchJob(root, sources, output, DataLayout(**layout), options, str(tiny_model))
        run_job(job, print, threads=1, accept_new_model=accept)
        report = (output / "_virgule" / "bad-rows.jsonl").read_text()
        return Written(sorted(output.glob("*.*")), list(map(json.loads, report.splitlines())))

    return run
