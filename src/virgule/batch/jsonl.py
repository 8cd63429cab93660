"""JSON Lines. The text is replaced where it stands, so the rest of a row keeps its bytes."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from virgule.batch.shards import BadRow, Chunk, Reading, group_rows
from virgule.batch.textfiles import BAD_BYTES, has_bad_bytes, is_gzipped, open_text, write_text
from virgule.errors import InputError
from virgule.formats.errors import FormatError
from virgule.formats.jsonsource import escape_like, parse_objects


def check(path: Path, reading: Reading) -> None:
    first = next(chunks(path, Reading(reading.field, reading.encoding, reading.lang, 1000)), None)
    rows = unpack(first.payload, reading.field) if first else None
    if rows and not rows.texts and not rows.has_field:
        raise InputError(
            f"{path}, line {rows.bad[0].row}: {rows.bad[0].cause}, and the rows after it are no "
            "better; is --field right?"
        )


def chunks(path: Path, reading: Reading) -> Iterator[Chunk]:
    with open_text(path, reading) as file:
        numbered = ((row, len(row[1])) for row in enumerate(file.lines, 1) if row[1].strip())
        for rows in group_rows(numbered, reading.shard_rows):
            yield Chunk(json.dumps([is_gzipped(path), rows]).encode(), file.share_read())


class _Rows:
    def __init__(self, payload: bytes, field: str) -> None:
        self._gzipped, rows = json.loads(payload)
        self.texts: list[str] = []
        self.bad: list[BadRow] = []
        self.has_field = False
        self._lines: list[tuple[str, int, int]] = []
        for number, line in rows:
            try:
                self._add(line.rstrip("\r\n"), field)
            except FormatError as error:
                self.bad.append(BadRow(number, error.cause, line.rstrip("\r\n")))

    def _add(self, line: str, field: str) -> None:
        if has_bad_bytes(line):
            raise FormatError(0, BAD_BYTES)
        objects = parse_objects(line) if line.lstrip().startswith("{") else []
        if len(objects) != 1:
            raise FormatError(0, "not one JSON object")
        if field not in objects[0]:
            raise FormatError(0, f'no field "{field}" among {", ".join(objects[0])[:200]}')
        self.has_field = True
        self._lines.append((line, *objects[0].raw_span(field)))
        self.texts.append(str(objects[0][field]))

    def write(self, path: Path, texts: Sequence[str]) -> None:
        lines = (
            f"{line[:start]}{escape_like(line)(text)}{line[end:]}\n"
            for (line, start, end), text in zip(self._lines, texts, strict=True)
        )
        write_text(path, "".join(lines), self._gzipped)


def unpack(payload: bytes, field: str) -> _Rows:
    return _Rows(payload, field)
