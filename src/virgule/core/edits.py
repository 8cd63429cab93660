"""Edits: the only way in which output differs from input."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple


class Edit(NamedTuple):
    """Puts `text` in place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The edits must be in order and must not overlap."""
    pieces: list[str] = []
    position = 0
    for start, end, replacement in edits:
        pieces += (text[position:start], replacement)
        position = end
    return "".join([*pieces, text[position:]])


class OffsetMap:
    """Carries offsets between a text and its edited form."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        moving = [edit for edit in edits if len(edit.text) != edit.end - edit.start]
        self._shifts = [0, *accumulate(len(e.text) - (e.end - e.start) for e in moving)]
        self._ends = [edit.end for edit in moving]
        self._new_ends = [e.end + shift for e, shift in zip(moving, self._shifts[1:], strict=True)]

    def forward(self, start: int, end: int) -> tuple[int, int]:
        """Where a span has gone, leaving out what was inserted at its two edges."""
        return (
            start + self._shifts[bisect_right(self._ends, start)],
            end + self._shifts[bisect_left(self._ends, end)],
        )

    def backward(self, offset: int) -> int:
        return offset - self._shifts[bisect_right(self._new_ends, offset)]
