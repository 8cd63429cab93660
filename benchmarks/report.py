"""Scores of each size on whole texts, streams, correct and half-punctuated text, and by language.

On the dev split this decides which weights ship. On the test split it gives the docs' figures.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

from measure import hardware, print_row
from samples import (
    NEWS,
    TALKS,
    Split,
    bare_openings,
    correct_sentences,
    half_punctuated,
    whole_file,
)
from streaming import stream_all

import virgule
from virgule.evaluation.metrics import Score
from virgule.evaluation.outputs import compare_restorer
from virgule.evaluation.references import Reference
from virgule.evaluation.scoring import Tally
from virgule.languages.table import get_language
from virgule.models.sizes import SIZES
from virgule.tools.threads import map_in_order, usable_cores

_FIRST_FOUR = ("ar", "en", "tr", "zh")
_STREAM_WORDS = 3000
_CORRECT_SENTENCES = 300
_HALF_PUNCTUATED_WORDS = 2000
_LANGUAGE_WORDS = 2000

Tables = dict[str, dict[str, Score]]
Row = tuple[str, list[float | str]]


class Report:
    """Each part gives rows, with a title and a figure for each size."""

    def __init__(self, split: Split, restorers: list[virgule.Restorer], words: int | None) -> None:
        self._split, self._restorers, self._words = split, restorers, words

    def whole(self) -> Iterator[Row]:
        for title, path in self._split.headline().items():
            scores = self._tables(whole_file(path, title[:2], self._words))
            yield title, [_f1(each) for each in scores]
            if "IWSLT" in title and "ASR" not in title:
                for mark in ("comma", "period", "question"):
                    yield f"{title}, {mark}s", [each["three_class"][mark].f1 for each in scores]
            if title == "tr news42":
                yield f"{title}, case", [each["case"]["micro"].f1 for each in scores]
            if title == "ar pdts-ar":
                yield f"{title}, all marks", [each["marks"]["micro"].f1 for each in scores]
                yield f"{title}, the paper's F", [each["pdts_paper"]["marks"].f1 for each in scores]

    def streams(self) -> Iterator[Row]:
        for code, source in TALKS.items():
            references = bare_openings(self._split.file(code, source), code, _STREAM_WORDS)
            yield f"{code}, whole text", [_f1(each) for each in self._tables(references)]
            yield f"{code}, streamed", [stream_all(r, references).f1 for r in self._restorers]

    def correct(self) -> Iterator[Row]:
        for code, source in NEWS.items():
            sentences = correct_sentences(self._split.file(code, source), code, _CORRECT_SENTENCES)
            yield f"{code} {source}", [_untouched(r, sentences, code) for r in self._restorers]

    def half(self) -> Iterator[Row]:
        for code, source in NEWS.items():
            texts = half_punctuated(self._split.file(code, source), code, _HALF_PUNCTUATED_WORDS)
            yield f"{code} {source}", [_f1(each) for each in self._tables(texts)]

    def languages(self) -> Iterator[Row]:
        marks = {}
        for code in self._split.languages():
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
    "streams": ("Talks", Report.streams),
    "correct": ("Correct sentences left untouched, %", Report.correct),
    "half": ("Half-punctuated text", Report.half),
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
    parser.add_argument("--sizes", nargs="+", default=list(SIZES))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--words", type=int, help="of each whole text's file, on the dev split")
    options = parser.parse_args()
    warnings.simplefilter("ignore", virgule.UntrainedLanguageWarning)
    restorers = [virgule.Restorer(options.model, size) for size in options.sizes]
    words = options.words if options.split == "dev" else None
    report = Report(Split(options.corpus, options.split), restorers, words)
    print(f"{hardware()}; the {options.split} split")
    for part in options.parts:
        heading, rows = PARTS[part]
        print()
        print_row(heading, *(f"`{size}`" for size in options.sizes), heading=True)
        for title, cells in rows(report):
            print_row(title, *(cell if isinstance(cell, str) else f"{cell:.1f}" for cell in cells))


if __name__ == "__main__":
    main()
