"""The record of a job's settings and inputs, which decides whether it may be resumed."""

import hashlib
import json
from collections.abc import Set
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from virgule.batch import delimited
from virgule.batch.job import BatchJob, format_of, source_of
from virgule.errors import InputError
from virgule.models.cache import model_digest
from virgule.pipeline.options import Options
from virgule.tools.storage import write_atomically

FORMAT_VERSION = 2
_MODEL_SETTINGS = ("model", "size")
# What a record means by leaving a setting out.
_UNSTATED = asdict(Options()) | {"density": 1.0, "glossary": None, "device": "cpu", "as_utf8": True}


class ModelChangedError(InputError):
    """The finished shards of a job were made by another model."""


def match_record(job: BatchJob, path: Path, done: Set[str], accept_new_model: bool) -> BatchJob:
    """Writes the job's record, once it is sure that the finished shards belong to this job.

    Returns:
        The job, set to write text as its finished shards are written.

    Raises:
        ModelChangedError: If only the model differs, and that was not accepted.
        InputError: If another setting differs, or an input that has finished shards.
    """
    settings, inputs, earlier_models = _as_stored(_settings(job)), {}, []
    for source in job.sources:
        with (job.root / source).open("rb") as file:
            inputs[source] = hashlib.file_digest(file, "sha256").hexdigest()
    if done:
        earlier = _read_record(path)
        before, begun = _as_stored(_UNSTATED) | earlier["settings"], set(map(source_of, done))
        settings["as_utf8"] = before["as_utf8"]
        changed = [key for key, value in settings.items() if before.get(key) != value]
        others = [key for key in changed if key not in _MODEL_SETTINGS]
        others += [n for n, old in earlier["inputs"].items() if n in begun and inputs.get(n) != old]
        if others:
            raise InputError(
                f"{job.output} holds a job that differs in {', '.join(others[:5])}: repeat its "
                "command to resume it, or give a new folder"
            )
        if changed and not accept_new_model:
            raise ModelChangedError(
                f"the shards in {job.output} were made by another model, and are left as they are"
            )
        if earlier["format_version"] == 1:
            _check_cuts(job, done)
        earlier_models = earlier["earlier_models"]
        if changed:
            credited = {name for entry in earlier_models for name in entry["shards"]}
            model = {key: before.get(key) for key in _MODEL_SETTINGS}
            earlier_models.append(model | {"shards": sorted(done - credited)})
    record = {"format_version": FORMAT_VERSION, "settings": settings, "inputs": inputs}
    record["earlier_models"] = earlier_models
    write_atomically(path, (json.dumps(record, indent=2) + "\n").encode())
    return replace(job, layout=replace(job.layout, as_utf8=settings["as_utf8"]))


def _settings(job: BatchJob) -> dict[str, Any]:
    options = job.options
    terms = hashlib.sha256(json.dumps(options.glossary).encode()).hexdigest()
    return {
        **asdict(job.layout),
        **asdict(options),
        "density": options.density or 1.0,
        "glossary": terms if options.glossary else None,
        "size": job.size,
        "device": job.device,
        "model": "+".join(map(model_digest, job.models)),
    }


def _as_stored(settings: dict[str, Any]) -> dict[str, Any]:
    return dict(json.loads(json.dumps(settings)))


def _read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_bytes())
        if record["format_version"] in (1, FORMAT_VERSION):
            models = [{**m, "shards": list(m["shards"])} for m in record.get("earlier_models", [])]
            checked = {key: dict(record[key]) for key in ("settings", "inputs")}
            return {**record, **checked, "earlier_models": models}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is missing or damaged, so no job can resume: {error}") from None
    raise InputError(f"{path} has a format that this Virgule cannot read: upgrade it")


def _check_cuts(job: BatchJob, done: Set[str]) -> None:
    """Raises `InputError` if a job of format 1 may have cut its shards in other places.

    Format 1 could take several lines of a table for one row, which moved every later cut.
    """
    for source in sorted(set(map(source_of, done)) & set(job.sources)):
        if format_of(source) is delimited and delimited.has_unclear_rows(
            job.root / source, job.layout
        ):
            raise InputError(
                f"the shards of {source} in {job.output} come from a release that misread its "
                "rows: delete them, and the job will make them again"
            )
