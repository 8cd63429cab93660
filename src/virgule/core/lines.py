"""Lines that know where they stand in their text."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

_LINE = regex.compile(r"([^\r\n]*+)(?:\r\n|[\r\n]|\Z)")


@dataclass(frozen=True, slots=True)
class Line:
    """A line without its line end."""

    text: str
    offset: int

    @property
    def end(self) -> int:
        return self.offset + len(self.text)

    @property
    def blank(self) -> bool:
        return not self.text.strip(" \t\x1a")


def split_lines(text: str) -> Iterator[Line]:
    """Splits at LF, CRLF and CR."""
    return (Line(match[1], match.start()) for match in _LINE.finditer(text))
