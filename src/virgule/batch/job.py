"""A job: its inputs, and the shards that they are cut into."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, cast

from virgule.batch.shards import DataFormat, DataLayout
from virgule.errors import InputError
from virgule.evaluation.corpora import plain_suffix
from virgule.formats.folders import visible_files
from virgule.languages.table import get_language
from virgule.models.locate import find_models
from virgule.models.sizes import DEFAULT_SIZE
from virgule.pipeline.options import Options

_MODULES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".parquet": "parquet",
}
_OTHER_COMPRESSIONS = (".bz2", ".lz4", ".snappy", ".xz", ".zip", ".zst")


@dataclass(frozen=True)
class Shard:
    """One unit of work: some rows of an input file, and the output file for them."""

    source: str
    """The input file, relative to the job's root."""
    name: str
    """The output file, relative to the output folder."""
    payload: bytes
    """Empty if the shard is already written."""
    weight: float
    """Its part of the input, in bytes."""


@dataclass(frozen=True)
class BatchJob:
    """The inputs, output folder, options and model of a batch job."""

    root: Path
    sources: tuple[str, ...]
    output: Path
    layout: DataLayout = field(default_factory=DataLayout)
    options: Options = field(default_factory=Options)
    model: str | None = None
    size: str = DEFAULT_SIZE
    device: str = "cpu"

    @property
    def models(self) -> list[Path]:
        """The folders of the models that its rows may need."""
        lang = self.options.lang
        return find_models(self.model, self.size, lang and get_language(lang).code)

    def shards(self, source: str, done: Container[str]) -> Iterator[Shard]:
        path = self.root / source
        size, share = path.stat().st_size, 0.0
        for index, chunk in enumerate(format_of(source).chunks(path, self.layout)):
            name = shard_name(source, index)
            payload = b"" if name in done else chunk.payload
            yield Shard(source, name, payload, size * (chunk.share - share))
            share = chunk.share


class Inputs(NamedTuple):
    """The files found under a job's input path."""

    root: Path
    sources: tuple[str, ...]
    """The data files, relative to the root."""
    others: tuple[str, ...]
    """The files of other kinds, which a job passes over."""


def shard_name(source: str, index: int) -> str:
    """Names a shard: `a/talks.jsonl.gz` gives `a/talks-000000.jsonl.gz`."""
    stem, suffix = _split_name(source)
    return f"{stem}-{index:06}{suffix}"


def source_of(shard: str) -> str:
    """Returns the input from which a shard of this name was cut."""
    stem, suffix = _split_name(shard)
    return stem.rpartition("-")[0] + suffix


def is_shard(path: Path) -> bool:
    number = _split_name(path.name)[0].rpartition("-")[2]
    return plain_suffix(path) in _MODULES and number.isdecimal() and path.is_file()


def _split_name(name: str) -> tuple[str, str]:
    cut = len(name) - len(plain_suffix(Path(name))) - 3 * name.lower().endswith(".gz")
    return name[:cut], name[cut:]


def format_of(source: str) -> DataFormat:
    # Imported by need, since Parquet's library is an extra.
    return cast(DataFormat, import_module(f"virgule.batch.{_MODULES[plain_suffix(Path(source))]}"))


def find_inputs(path: Path) -> Inputs:
    """Returns the data files that a path names.

    Raises:
        InputError: If there is none, or one is compressed with anything but gzip.
    """
    if not path.exists():
        raise InputError(f"cannot read {path}: No such file or directory")
    root = path if path.is_dir() else path.parent
    sources, others = [], []
    for file in visible_files(path) if path.is_dir() else [path]:
        name = file.relative_to(root)
        # By Spark's custom these hold bookkeeping, unless they are partitions such as `_day=1`.
        if any(part[0] == "_" and "=" not in part for part in name.parts[:-1]):
            continue
        if file.suffix.lower() in _OTHER_COMPRESSIONS and plain_suffix(Path(file.stem)) in _MODULES:
            raise InputError(f"{file}: gzip is the only compression that can be read; unpack it")
        if plain_suffix(file) in _MODULES:
            sources.append(name.as_posix())
        elif file.name[0] != "_":
            others.append(name.as_posix())
    if not sources:
        raise InputError(f"{path}: expected files that end in {', '.join(_MODULES)}")
    return Inputs(root.resolve(), tuple(sources), tuple(others))
