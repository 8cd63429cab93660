"""CSV and TSV, with a header row."""

import csv
import io
import json
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from virgule.batch.shards import BadRow, Chunk, Reading, group_rows
from virgule.batch.textfiles import BAD_BYTES, has_bad_bytes, is_gzipped, open_text, write_text
from virgule.errors import InputError

_DELIMITERS = ",;\t|"
_LONGEST_FIELD = 2**24


class _Record(NamedTuple):
    line: int
    fields: list[str]
    raw: str
    fault: str = ""


def check(path: Path, reading: Reading) -> None:
    next(chunks(path, reading), None)


def chunks(path: Path, reading: Reading) -> Iterator[Chunk]:
    csv.field_size_limit(_LONGEST_FIELD)
    with open_text(path, reading) as file:
        numbered = enumerate(file.lines, 1)
        number, first = next(((n, line) for n, line in numbered if line.strip()), (0, ""))
        # Excel's way to name the delimiter.
        if first.startswith("sep="):
            number, first = next(numbered, (0, ""))
        if not first:
            return
        delimiter, header = _header(first, reading.field, f"{path}, line {number}")
        style = {
            "header": header,
            "delimiter": delimiter,
            "newline": first[len(first.rstrip("\r\n")) :] or "\n",
            "mark": "\ufeff" if file.has_byte_order_mark else "",
            "gzipped": is_gzipped(path),
        }
        records = _records(numbered, delimiter, len(header))
        for rows in group_rows(((r, len(r.raw)) for r in records), reading.shard_rows):
            yield Chunk(json.dumps([style, rows]).encode(), file.share_read())


def _header(line: str, field: str, place: str) -> tuple[str, list[str]]:
    splits = [(sign, next(csv.reader([line], delimiter=sign))) for sign in _DELIMITERS]
    fitting = [(sign, names) for sign, names in splits if _columns(names, field)]
    delimiter, header = max(fitting or splits, key=lambda split: len(split[1]))
    if len(_columns(header, field)) != 1:
        raise InputError(
            f'{place}: the header should name one column "{field}", and has '
            f"{', '.join(header)[:200]}; is --field right, and is the header the first row?"
        )
    return delimiter, header


def _columns(header: list[str], field: str) -> list[int]:
    """Those of exactly that name, or else those that differ in case or spaces alone."""
    exact = [index for index, name in enumerate(header) if name == field]
    return exact or [i for i, name in enumerate(header) if name.strip().lower() == field.lower()]


def _records(lines: Iterator[tuple[int, str]], delimiter: str, width: int) -> Iterator[_Record]:
    """A stray quote costs one line: the lines that it swallowed are read again."""
    returned: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def supply() -> Iterator[str]:
        while numbered := returned.popleft() if returned else next(lines, None):
            taken.append(numbered)
            yield numbered[1]

    while True:
        taken.clear()
        try:
            fields = next(csv.reader(supply(), delimiter=delimiter, strict=True))
            fault = "" if len(fields) == width else f"{len(fields)} fields under {width} columns"
        except StopIteration:
            return
        except csv.Error as error:
            fields, fault = [], f"not valid CSV: {error}"
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
        raw = "".join(line for _, line in taken)
        if raw.strip() or not fault:
            yield _Record(taken[0][0], fields, raw, BAD_BYTES if has_bad_bytes(raw) else fault)


class _Rows:
    def __init__(self, payload: bytes, field: str) -> None:
        self._style, rows = json.loads(payload)
        records = [_Record(*row) for row in rows]
        self._column = _columns(self._style["header"], field)[0]
        self._good = [record.fields for record in records if not record.fault]
        self.texts = [fields[self._column] for fields in self._good]
        self.bad = [BadRow(r.line, r.fault, r.raw.rstrip("\r\n")) for r in records if r.fault]

    def write(self, path: Path, texts: Sequence[str]) -> None:
        style = self._style
        for fields, text in zip(self._good, texts, strict=True):
            fields[self._column] = text
        lines = [self._line(fields) for fields in (style["header"], *self._good)]
        write_text(path, style["mark"] + "".join(lines), style["gzipped"])

    def _line(self, fields: list[str]) -> str:
        # Only with CRLF as its line end does the writer quote both kinds of line break.
        line = io.StringIO()
        csv.writer(line, delimiter=self._style["delimiter"]).writerow(fields)
        return line.getvalue().removesuffix("\r\n") + str(self._style["newline"])


def unpack(payload: bytes, field: str) -> _Rows:
    return _Rows(payload, field)
