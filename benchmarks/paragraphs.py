"""Paragraph breaks in bare text against a person's, and against a break every fifth sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from samples import rows_in

import virgule
from virgule.evaluation.bare import Stripping, strip_text
from virgule.languages.table import get_language


@dataclass(frozen=True)
class Breaks:
    """The places where one text breaks, counted in letters."""

    true: set[int]
    found: set[int]
    fifths: set[int]


def letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def documents(path: Path, budget: int) -> Iterator[tuple[str, set[int]]]:
    """Whole documents of about `budget` words in all, with the places whose truth is unknown."""
    for row in rows_in(path):
        ends = [0, *accumulate(map(letters, row["text"].split()))]
        yield row["text"], {ends[index] for index in row.get("cues") or () if index < len(ends)}
        if (budget := budget - max(len(ends), ends[-1] // 6)) <= 0:
            return


def compare(restorer: virgule.Restorer, text: str, unknown: set[int], code: str) -> Breaks:
    def places(pieces: Sequence[object]) -> list[int]:
        return list(accumulate(letters(str(piece)) for piece in pieces[:-1]))

    bare, _ = strip_text(text, get_language(code), lambda _: Stripping())
    result = restorer.analyze(bare, code, paragraphs=True)
    lists = places(text.split("\n")), places(result.paragraphs), places(result.sentences)[4::5]
    return Breaks(*(set(each) - unknown for each in lists))


def f1(pairs: Sequence[tuple[set[int], set[int]]]) -> float:
    """A break is right only after the very word."""
    right = sum(len(true & found) for true, found in pairs)
    return 200 * right / sum(len(true) + len(found) for true, found in pairs)
