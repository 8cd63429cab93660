"""Lines up a restored document with its reference, mark by mark."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from virgule.evaluation.reading import Reading, read
from virgule.evaluation.references import Reference
from virgule.text.align import UNMATCHED, align, fold
from virgule.text.casing import case_of
from virgule.text.labels import JOINS, SENTENCE_ENDS, Case, Mark
from virgule.text.words import split_words


class Outcome(NamedTuple):
    letter: int
    """Its place, as an index into the reference's letters."""
    right: int
    guess: int


class Comparison:
    def __init__(self, reference: Reference, output: Reading) -> None:
        self.reference, self.output = reference, output
        truth = reference.truth
        self.twins = align(*("".join(map(fold, reading.letters)) for reading in (truth, output)))
        matched = sum(twin != UNMATCHED for twin in self.twins)
        self.changed_letters = max(len(truth.letters), len(output.letters)) - matched
        self.given = read(reference.bare, reference.language).marks
        self.words = split_words(reference.bare, reference.language)
        self.borders = [0, *accumulate(sum(map(str.isalnum, word.text)) for word in self.words)]
        """Word n has the letters from `borders[n]` up to `borders[n + 1]`."""

    @cached_property
    def marks(self) -> list[Outcome]:
        """At every word's end, and wherever else either side has a mark."""
        ends, unclaimed, outcomes = set(self.borders), dict(self.output.marks), []
        for index, twin in enumerate(self.twins):
            right = self.reference.truth.marks.get(index, Mark.NONE)
            guess = unclaimed.pop(twin, Mark.NONE)
            # A mark that the input already had is neither a hit nor an error.
            if (right or guess or index + 1 in ends) and self.given.get(index) != right:
                outcomes.append(Outcome(index, right, guess))
        last = max(len(self.twins) - 1, 0)
        outcomes += [Outcome(min(at, last), Mark.NONE, guess) for at, guess in unclaimed.items()]
        return sorted(outcomes)

    @cached_property
    def cases(self) -> list[Outcome]:
        truth, twins, outcomes = self.reference.truth, self.twins, []
        for word in () if self.reference.from_tokens else truth.words:
            right = case_of("".join(truth.letters[word.start : word.stop]))
            if right is not None:
                letters = (self.output.letters[twins[i]] for i in word if twins[i] != UNMATCHED)
                outcomes.append(Outcome(word.start, right, case_of("".join(letters)) or Case.LOWER))
        return outcomes

    def excerpts(self, length: int) -> Iterator["Excerpt"]:
        """Runs of `length` words or a few more, which end where the reference's sentences do."""
        start, marks = 0, self.reference.truth.marks
        for stop in range(1, len(self.words) + 1):
            needed = length if marks.get(self.borders[stop] - 1) in SENTENCE_ENDS else 4 * length
            if stop - start >= needed or stop == len(self.words):
                yield Excerpt(self, range(start, stop))
                start = stop


@dataclass(frozen=True)
class Excerpt:
    comparison: Comparison
    words: range

    def within(self, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
        borders = self.comparison.borders
        ends = borders[self.words.start], borders[self.words.stop]
        return outcomes[slice(*(bisect_left(outcomes, (letter,)) for letter in ends))]

    def written(self, *, by_reference: bool) -> list[str]:
        """Each word with its gap. Both sides are drawn from the bare text, so they look alike."""
        comparison = self.comparison
        reading = comparison.reference.truth if by_reference else comparison.output
        twins = range(len(comparison.twins)) if by_reference else comparison.twins
        return [self._word(index, reading, twins) for index in self.words]

    def _word(self, index: int, reading: Reading, twins: Sequence[int]) -> str:
        comparison = self.comparison
        word, glyphs = comparison.words[index], comparison.reference.language.glyphs
        text, mark, letter = "", Mark.NONE, comparison.borders[index]
        for character in word.text:
            if not character.isalnum() or letter >= len(twins):
                text += character
                continue
            twin = twins[letter]
            text += glyphs.get(mark, "") + (
                character if twin == UNMATCHED else reading.letters[twin]
            )
            mark = reading.marks.get(twin, Mark.NONE)
            if mark == comparison.given.get(letter):
                mark = Mark.NONE
            letter += 1
        glyph = "" if word.abbreviation and mark == Mark.PERIOD else glyphs.get(mark, "")
        takes_space = mark in JOINS or (glyph and not comparison.reference.language.spaced)
        return text + glyph + (word.gap.lstrip() if takes_space else word.gap)
