"""Scores of each size on whole texts, streams, correct text, finished text, and by language.

On the dev split this decides which weights ship. On the test split it gives the docs' figures.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TypeVar

import finishing
import paragraphs
from measure import hardware, named_restorer, print_row
from samples import (
    NEWS,
    TALKS,
    Split,
    bare_openings,
    correct_sentences,
    half_punctuated,
    openings,
    whole_file,
)
from streaming import stream_all

import virgule
from virgule.evaluation.metrics import Score
from virgule.evaluation.outputs import compare_restorer
from virgule.evaluation.references import Reference
from virgule.evaluation.scoring import Tally
from virgule.languages.table import get_language
from virgule.models.locate import sizes_of
from virgule.tools.threads import map_in_order, usable_cores

_FIRST_FOUR = ("ar", "en", "tr", "zh")
_STREAM_WORDS = 3000
_CORRECT_SENTENCES = 300
_HALF_PUNCTUATED_WORDS = 2000
_LANGUAGE_WORDS = 2000
_SOURCE_WORDS = 4000
_TASK_WORDS = 30_000
_PARAGRAPHS = ("en-ted", "de-parlamint", "es-navidad", "ja-policy", "ru-kremlin")
_BANDS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)

Value = TypeVar("Value")
Tables = dict[str, dict[str, Score]]
Row = tuple[str, list[float | str]]


class Report:
    """Each part gives rows, with a title and a figure for each size."""

    def __init__(
        self, split: Split, restorers: list[virgule.Restorer], words: int | None, lang: str = ""
    ) -> None:
        self._split, self._restorers, self._words = split, restorers, words
        self._budget, self._lang = words or _TASK_WORDS, lang

    def _wanted(self, by_name: Mapping[str, Value]) -> list[tuple[str, Value]]:
        """Keeps the entries whose names begin with the code of the report's language."""
        return [pair for pair in by_name.items() if pair[0].startswith(self._lang)]

    def whole(self) -> Iterator[Row]:
        for title, path in self._wanted(self._split.headline()):
            scores = self._tables(whole_file(path, title[:2], self._words))
            yield title, [_f1(each) for each in scores]
            if "IWSLT" in title and "ASR" not in title:
                for mark in ("comma", "period", "question"):
                    yield f"{title}, {mark}s", [each["three_class"][mark].f1 for each in scores]
            if title == "ar pdts-ar":
                yield f"{title}, all marks", [each["marks"]["micro"].f1 for each in scores]
                yield f"{title}, the paper's F", [each["pdts_paper"]["marks"].f1 for each in scores]

    def english(self) -> Iterator[Row]:
        rows = []
        for path in sorted(self._split.corpus.glob(f"en/*.{self._split.name}.jsonl.gz")):
            scores = self._tables(bare_openings(path, "en", self._words or _SOURCE_WORDS))
            rows.append([(_f1(each), each["case"]["micro"].f1) for each in scores])
            yield path.name.split(".")[0], [f"{marks:.1f} / {case:.1f}" for marks, case in rows[-1]]
        means = (map(fmean, zip(*column, strict=True)) for column in zip(*rows, strict=True))
        yield f"mean of all {len(rows)}", [f"{marks:.1f} / {case:.1f}" for marks, case in means]

    def streams(self) -> Iterator[Row]:
        for code, source in self._wanted(TALKS):
            references = bare_openings(self._split.file(code, source), code, _STREAM_WORDS)
            yield f"{code}, whole text", [_f1(each) for each in self._tables(references)]
            yield f"{code}, streamed", [stream_all(r, references).f1 for r in self._restorers]

    def correct(self) -> Iterator[Row]:
        for code, source in self._wanted(NEWS):
            sentences = correct_sentences(self._split.file(code, source), code, _CORRECT_SENTENCES)
            yield f"{code} {source}", [_untouched(r, sentences, code) for r in self._restorers]

    def half(self) -> Iterator[Row]:
        for code, source in self._wanted(NEWS):
            texts = half_punctuated(self._split.file(code, source), code, _HALF_PUNCTUATED_WORDS)
            yield f"{code} {source}", [_f1(each) for each in self._tables(texts)]

    def repairs(self) -> Iterator[Row]:
        path = self._split.task("disfluency", "en-switchboard")
        scores = [finishing.repairs(r, path, "en", self._budget) for r in self._restorers]
        yield "Switchboard, F1", [f1 for _, f1 in scores]
        yield "Switchboard, precision", [precision for precision, _ in scores]
        for code, source in self._wanted(NEWS):
            texts = self._bare(code, source, self._budget if code == "en" else _STREAM_WORDS)
            rates = [finishing.false_repairs(r, texts, code) for r in self._restorers]
            yield f"{code} {source}, words dropped in 1,000", [f"{rate:.2f}" for rate in rates]

    def paragraphs(self) -> Iterator[Row]:
        for name in (name for name in _PARAGRAPHS if name.startswith(self._lang)):
            budget = self._budget if name == "en-ted" else self._budget // 4
            texts = list(paragraphs.documents(self._split.task("paragraphs", name), budget))
            cells = []
            for restorer in self._restorers:
                found = [paragraphs.compare(restorer, *text, name[:2]) for text in texts]
                ours = paragraphs.f1([(each.true, each.found) for each in found])
                cells.append(
                    f"{ours:.1f} / {paragraphs.f1([(b.true, b.fifths) for b in found]):.1f}"
                )
            yield name, [*cells]

    def confidence(self) -> Iterator[Row]:
        path, words = self._split.file("en", "ted"), self._budget // 3
        pairs = list(zip(self._bare("en", "ted", words), openings(path, "en", words), strict=True))
        bands = [finishing.right_by_confidence(r, pairs, "en", _BANDS) for r in self._restorers]
        for edge, *cells in zip(_BANDS, *bands, strict=True):
            yield f"up to {edge}", [f"{right:.0f} of {count}" for count, right in cells]

    def _bare(self, code: str, source: str, words: int) -> list[str]:
        return [each.bare for each in bare_openings(self._split.file(code, source), code, words)]

    def languages(self) -> Iterator[Row]:
        marks = {}
        for code in [self._lang] if self._lang else self._split.languages():
            language = get_language(code)
            scores = self._tables(self._split.language_sample(code, _LANGUAGE_WORDS))
            marks[code] = [_f1(each) for each in scores]
            cased = language.script in ("Latin", "Cyrillic", "Greek", "Armenian")
            yield (
                f"{language.name} (`{code}`)",
                [
                    f"{_f1(each):.1f}" + (f" / {each['case']['micro'].f1:.1f}" if cased else "")
                    for each in scores
                ],
            )
        if self._lang:
            return
        others = [row for code, row in marks.items() if code not in _FIRST_FOUR]
        yield f"mean of all {len(marks)}", [fmean(c) for c in zip(*marks.values(), strict=True)]
        yield "mean without ar, en, tr and zh", [fmean(c) for c in zip(*others, strict=True)]

    def _tables(self, references: list[Reference]) -> list[Tables]:
        return [
            Tally.of(compare_restorer(references, restorer)).tables(lenient=True)
            for restorer in self._restorers
        ]


PARTS: dict[str, tuple[str, Callable[[Report], Iterator[Row]]]] = {
    "whole": ("Whole texts", Report.whole),
    "english": ("English sources, marks / case", Report.english),
    "streams": ("Talks", Report.streams),
    "correct": ("Correct sentences left untouched, %", Report.correct),
    "half": ("Half-punctuated text", Report.half),
    "repairs": ("Repairs", Report.repairs),
    "paragraphs": ("Paragraphs, F1 / F1 of every fifth sentence", Report.paragraphs),
    "confidence": ("Confidence: % right of so many sentences", Report.confidence),
    "languages": ("Marks / case", Report.languages),
}


def _f1(tables: Tables) -> float:
    return tables["three_class"]["micro"].f1


def _untouched(restorer: virgule.Restorer, sentences: list[str], code: str) -> float:
    restored = map_in_order(partial(restorer.restore, lang=code), sentences, usable_cores())
    return 100 * fmean(new == old for new, old in zip(restored, sentences, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--model", help="a folder; default: the shipped models")
    parser.add_argument("--sizes", nargs="+", help="or a shipped model's name; default: all")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--lang", default="", help="leave out the rows of other languages")
    parser.add_argument("--words", type=int, help="of each file, on the dev split")
    options = parser.parse_args()
    options.sizes = options.sizes or sizes_of(options.model) + ["open"] * (not options.model)
    warnings.simplefilter("ignore", virgule.UntrainedLanguageWarning)
    restorers = [named_restorer(name, options.model) for name in options.sizes]
    words = options.words if options.split == "dev" else None
    report = Report(Split(options.corpus, options.split), restorers, words, options.lang)
    print(f"{hardware()}; the {options.split} split")
    for part in options.parts:
        heading, rows = PARTS[part]
        print()
        print_row(heading, *(f"`{size}`" for size in options.sizes), heading=True)
        for title, cells in rows(report):
            print_row(title, *(cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells))


if __name__ == "__main__":
    main()
