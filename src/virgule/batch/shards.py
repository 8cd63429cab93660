"""What the data set formats have in common."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, TypeVar

Row = TypeVar("Row")

# With the row count, this bounds a shard's memory and the work that a kill can cost.
_SHARD_CHARACTERS = 4_000_000


@dataclass(frozen=True)
class Reading:
    """How to read a data set."""

    field: str
    encoding: str | None
    lang: str | None
    shard_rows: int


@dataclass(frozen=True)
class Chunk:
    """A shard's input rows, as bytes that can go to another machine."""

    payload: bytes
    share: float
    """How far through its file it ends."""


@dataclass(frozen=True)
class BadRow:
    row: int
    """Its line in a text file, or its number in Parquet, from 1."""
    cause: str
    content: Any


class Rows(Protocol):
    """A chunk, unpacked. Only its good rows have texts."""

    texts: list[str]
    bad: list[BadRow]

    def write(self, path: Path, texts: Sequence[str]) -> None:
        """The good rows, with `texts` in place of their own."""


class DataFormat(Protocol):
    """A module that reads and writes one kind of file."""

    def check(self, path: Path, reading: Reading) -> None:
        """Raises InputError if no row of the file could be used."""

    def chunks(self, path: Path, reading: Reading) -> Iterator[Chunk]:
        """Cuts a file in the same places every time, which is what lets a job resume."""

    def unpack(self, payload: bytes, field: str) -> Rows: ...


def group_rows(rows: Iterable[tuple[Row, int]], most: int) -> Iterator[list[Row]]:
    """Takes each row with its length."""
    group: list[Row] = []
    characters = 0
    for row, length in rows:
        group.append(row)
        characters += length
        if len(group) == most or characters >= _SHARD_CHARACTERS:
            yield group
            group, characters = [], 0
    if group:
        yield group
