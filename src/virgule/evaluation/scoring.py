"""Compares restored text with its reference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from virgule.evaluation.metrics import Confusion, Score, macro, micro
from virgule.evaluation.reading import Reading, read
from virgule.evaluation.references import Reference
from virgule.progress import Progress, no_progress
from virgule.restorer import Restorer
from virgule.text.align import UNMATCHED, align, fold
from virgule.text.casing import case_of
from virgule.text.labels import COARSE, JOINS, SENTENCE_ENDS, Case, Mark
from virgule.threads import map_in_order, usable_cores

_THREE_CLASSES = (Mark.COMMA, Mark.PERIOD, Mark.QUESTION)
_CAPITALS = (Case.FIRST, Case.UPPER, Case.MIXED)


@dataclass
class Tally:
    marks: Confusion = field(default_factory=Counter)
    cases: Confusion = field(default_factory=Counter)
    words: int = 0
    changed_letters: int = 0
    """Letters lost, added or altered. Virgule's own count is always 0."""
    three_classes_only: bool = False

    def add(self, reference: Reference, output: Reading) -> None:
        truth = reference.truth
        twins = align(*("".join(map(fold, reading.letters)) for reading in (truth, output)))
        matched = sum(twin != UNMATCHED for twin in twins)
        self.changed_letters += max(len(truth.letters), len(output.letters)) - matched
        self.words += len(truth.words)
        self.three_classes_only |= reference.from_tokens
        given = read(reference.bare, reference.language).marks
        unclaimed = dict(output.marks)
        for index, twin in enumerate(twins):
            right, guess = truth.marks.get(index, Mark.NONE), unclaimed.pop(twin, Mark.NONE)
            # A mark that the input already had is neither a hit nor an error.
            handed_over = given.get(index) == right
            if (right or guess) and not handed_over:
                self.marks[right, guess] += 1
        self.marks.update((Mark.NONE, guess) for guess in unclaimed.values())
        for word in () if reference.from_tokens else truth.words:
            right_case = case_of("".join(truth.letters[word.start : word.stop]))
            if right_case is not None:
                written = "".join(output.letters[twins[i]] for i in word if twins[i] != UNMATCHED)
                self.cases[right_case, case_of(written) or Case.LOWER] += 1

    def tables(self) -> dict[str, dict[str, Score]]:
        coarse: Confusion = Counter()
        ends: Confusion = Counter()
        for (right, guess), count in self.marks.items():
            coarse[COARSE[Mark(right)], COARSE[Mark(guess)]] += count
            ends[right in SENTENCE_ENDS, guess in SENTENCE_ENDS] += count
        tables = {"three_class": _table(coarse, _THREE_CLASSES)}
        if not self.three_classes_only:
            written = {label for pair in self.marks for label in pair}
            wanted = {right for right, _ in self.marks}
            shown = [
                mark for mark in Mark if mark and mark in (wanted if mark in JOINS else written)
            ]
            tables["marks"] = _table(self.marks, shown)
        if micro(self.cases, _CAPITALS).support:
            tables["case"] = _table(self.cases, _CAPITALS)
        return tables | {"sentences": {"end": micro(ends, [True])}}

    def to_dict(self) -> dict[str, Any]:
        tables = {
            title: {
                row: {key: round(value, 2) for key, value in asdict(score).items()}
                for row, score in table.items()
            }
            for title, table in self.tables().items()
        }
        return {"words": self.words, "changed_letters": self.changed_letters, **tables}


def score_restorer(
    references: Sequence[Reference], restorer: Restorer, progress: Progress = no_progress
) -> Tally:
    """Goes through the public API, and reads the marks back from the text that it gives."""

    def restore(reference: Reference) -> Reading:
        return read(restorer.restore(reference.bare, reference.language.code), reference.language)

    tally = Tally()
    outputs = map_in_order(restore, references, usable_cores())
    for done, (reference, output) in enumerate(zip(references, outputs, strict=True), 1):
        tally.add(reference, output)
        progress(done / len(references))
    return tally


def score_outputs(references: Sequence[Reference], outputs: Sequence[Reading]) -> Tally:
    """Another tool's output, which may be cut into documents in its own way."""
    if len(outputs) != len(references):
        truth, joined = Reading(), Reading()
        for reference in references:
            truth.extend(reference.truth)
        for output in outputs:
            joined.extend(output)
        first, bare = references[0], "\n".join(reference.bare for reference in references)
        references, outputs = [Reference(bare, first.language, truth, first.from_tokens)], [joined]
    tally = Tally()
    for reference, output in zip(references, outputs, strict=True):
        tally.add(reference, output)
    return tally


def _table(confusion: Confusion, classes: Sequence[Mark | Case]) -> dict[str, Score]:
    rows = {label.name.lower(): micro(confusion, [label]) for label in classes}
    return rows | {"micro": micro(confusion, classes), "macro": macro(confusion, classes)}
