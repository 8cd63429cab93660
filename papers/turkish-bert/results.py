"""Keeps the benchmark's results in a file, since the ten models take many hours to train."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from virgule.evaluation.metrics import Confusion
from virgule.languages.language import LATIN_GLYPHS
from virgule.languages.signs import Case, Mark
from virgule.tools.storage import write_atomically

MARKS, GLUED_MARKS, CASE = "marks, `türkiye nin`", "marks, `türkiyenin`", "case"
_EIGHT_MARKS: dict[int, str] = {
    mark: glyph for mark, glyph in LATIN_GLYPHS.items() if mark != Mark.ENUMERATION
}
_CAPITALS: dict[int, str] = {Case.FIRST: "first", Case.UPPER: "all"}


@dataclass(frozen=True)
class Result:
    """What one model did on one task."""

    model: str
    task: str
    parameters: int
    seconds: float
    hardware: str
    counts: Confusion

    @property
    def classes(self) -> dict[int, str]:
        """The name of each class but 0, which is "none"."""
        return _CAPITALS if self.task == CASE else _EIGHT_MARKS


def read_results(path: Path) -> list[Result]:
    """Returns the results in a JSONL file, or none if it does not exist."""
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    results = []
    for row in map(json.loads, filter(str.strip, lines)):
        counts = Confusion({(right, given): count for right, given, count in row.pop("counts")})
        results.append(Result(**row, counts=counts))
    return results


def write_results(path: Path, results: Iterable[Result]) -> None:
    """Writes a line for each result, with each count as reference, output and number."""
    lines = []
    for each in results:
        counts = [[*pair, count] for pair, count in sorted(each.counts.items())]
        lines.append(json.dumps(vars(each) | {"counts": counts}, ensure_ascii=False) + "\n")
    write_atomically(path, "".join(lines).encode())
