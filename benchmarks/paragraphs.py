"""Paragraph breaks in bare text against the author's, and against a break every fifth sentence."""

import argparse
import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from statistics import mean

from measure import print_row

import virgule
from virgule.evaluation.bare import Stripping, strip_text
from virgule.evaluation.corpora import read_documents
from virgule.languages.detect import detect_language

_LEAST_PARAGRAPHS = 3


@dataclass(frozen=True)
class Breaks:
    """The places where one text breaks, counted in words."""

    words: int
    true: list[int]
    found: list[int]


def letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def size(line: str) -> int:
    """In words, also where a language has no spaces."""
    return max(len(line.split()), letters(line) // 6)


def openings(path: Path, budget: int, longest: float) -> Iterator[list[str]]:
    """The first paragraphs of the documents that have several, about `budget` words in all."""
    documents = [text.split("\n") for text in read_documents(path)]
    documents = [
        lines
        for lines in documents
        if len(lines) >= _LEAST_PARAGRAPHS and mean(map(size, lines)) <= longest
    ]
    share = max(budget // max(len(documents), 1), 3000)
    for lines in documents:
        sizes = list(accumulate(map(size, lines)))
        count = max(bisect_right(sizes, share), _LEAST_PARAGRAPHS)
        if budget > 0:
            yield lines[:count]
            budget -= sizes[count - 1]


def compare(restorer: virgule.Restorer, lines: list[str]) -> tuple[Breaks, Breaks]:
    """Virgule's breaks, and a break after every fifth of the sentences that it found."""
    text = "\n".join(lines)
    language = detect_language(text)
    bare, _ = strip_text(text, language, lambda _: Stripping())
    result = restorer.analyze(bare, language.code, paragraphs=True)
    ends = list(accumulate(letters(word.text) for word in result.words))

    def places(pieces: Sequence[str]) -> list[int]:
        return [bisect_right(ends, count) for count in accumulate(map(letters, pieces[:-1]))]

    true = sorted(set(places(lines)))
    ours = places([paragraph.text for paragraph in result.paragraphs])
    fifths = places([sentence.text for sentence in result.sentences])[4::5]
    return Breaks(len(ends), true, ours), Breaks(len(ends), true, fifths)


def f1(texts: Sequence[Breaks]) -> float:
    """A break is right only after the very word."""
    right = sum(len(set(text.true) & set(text.found)) for text in texts)
    return 200 * right / sum(len(text.true) + len(text.found) for text in texts)


def pk(texts: Sequence[Breaks]) -> float:
    """How often two words, half a mean paragraph apart, are wrongly together or wrongly apart."""
    errors = []
    for text in texts:
        width = max(round(text.words / (len(text.true) + 1) / 2), 1)
        for start in range(text.words - width):
            true, found = (
                bisect_right(places, start) == bisect_right(places, start + width)
                for places in (text.true, text.found)
            )
            errors.append(true != found)
    return 100 * mean(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("references", type=Path, nargs="+", help="JSONL with a paragraph a line")
    parser.add_argument("--words", type=int, default=15_000, help="of each file")
    parser.add_argument(
        "--longest",
        type=float,
        default=math.inf,
        help="leave out documents whose paragraphs average more words: nobody divided those",
    )
    parser.add_argument("--model")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    restorer = virgule.Restorer(options.model, threads=options.threads)
    measures = ("F1", "F1, every fifth", "Pk", "Pk, every fifth")
    print_row("Text", "True breaks", "Found", *measures, heading=True)
    for path in options.references:
        documents = openings(path, options.words, options.longest)
        pairs = [compare(restorer, lines) for lines in documents]
        if not pairs:
            raise SystemExit(f"{path} has no document with {_LEAST_PARAGRAPHS} paragraphs")
        ours, fifths = zip(*pairs, strict=True)
        counts = sum(len(text.true) for text in ours), sum(len(text.found) for text in ours)
        scores = (f"{score:.1f}" for score in (f1(ours), f1(fifths), pk(ours), pk(fifths)))
        name = f"{path.parent.name}/{path.name.partition('.')[0]}"
        print_row(name, *counts, *scores)


if __name__ == "__main__":
    main()
