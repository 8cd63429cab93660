"""Parquet, with its schema kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from virgule.batch.shards import BadRow, Chunk, Reading
from virgule.errors import InputError

_READ_BUFFER_BYTES = 2**20
_FIRST_ROW_BYTES = 8


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path, buffer_size=_READ_BUFFER_BYTES, pre_buffer=False) as file:
            yield file
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"cannot read {path} as Parquet: {error}") from None


def check(path: Path, reading: Reading) -> None:
    with _opened(path) as file:
        schema, field = file.schema_arrow, reading.field
    if schema.names.count(field) != 1:
        names = ", ".join(schema.names)[:200]
        raise InputError(f'{path} should have one column "{field}", and has {names}')
    kind = schema.field(field).type
    values = kind.value_type if pa.types.is_dictionary(kind) else kind
    if values not in (pa.string(), pa.large_string(), pa.string_view()):
        raise InputError(f'{path}: column "{field}" holds {kind}, not text')


def chunks(path: Path, reading: Reading) -> Iterator[Chunk]:
    size = reading.shard_rows
    with _opened(path) as file:
        total, done = file.metadata.num_rows, 0
        held = file.schema_arrow.empty_table()
        # A batch may stop short at a row group's end, so rows are regrouped.
        for batch in file.iter_batches(size, use_threads=False):
            held = pa.concat_tables([held, pa.Table.from_batches([batch])])
            while len(held) >= size or (len(held) and done + len(held) == total):
                table, held = held.slice(0, size), held.slice(size)
                sink = pa.BufferOutputStream()
                sink.write((done + 1).to_bytes(_FIRST_ROW_BYTES))
                with pa.ipc.new_stream(sink, table.schema) as writer:
                    writer.write_table(table)
                done += len(table)
                yield Chunk(sink.getvalue().to_pybytes(), done / total)


class _Rows:
    def __init__(self, payload: bytes, field: str) -> None:
        first_row = int.from_bytes(payload[:_FIRST_ROW_BYTES])
        table = pa.ipc.open_stream(payload[_FIRST_ROW_BYTES:]).read_all()
        self._field = field
        self.texts: list[str] = []
        self.bad: list[BadRow] = []
        kept, start = [], 0
        for index, cell in enumerate(table[field]):
            try:
                text, cause = cell.as_py(), f'"{field}" is null'
            except UnicodeDecodeError:
                text, cause = None, f'"{field}" is not valid UTF-8'
            if text is not None:
                self.texts.append(text)
                continue
            others = table.drop_columns([field]).slice(index, 1)
            content = {name: _shown(others[name][0]) for name in others.column_names}
            self.bad.append(BadRow(first_row + index, cause, content))
            kept.append(table.slice(start, index - start))
            start = index + 1
        self._table = pa.concat_tables([*kept, table.slice(start)])

    def write(self, path: Path, texts: Sequence[str]) -> None:
        index = self._table.schema.get_field_index(self._field)
        column = self._table.schema.field(index)
        table = self._table.set_column(index, column, pa.array(texts, column.type))
        with path.open("wb") as file:
            pq.write_table(table.combine_chunks(), file)


def _shown(cell: pa.Scalar) -> object:
    try:
        return cell.as_py()
    except (ValueError, OverflowError):
        return f"a {cell.type} that Python cannot hold"


def unpack(payload: bytes, field: str) -> _Rows:
    return _Rows(payload, field)
