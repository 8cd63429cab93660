"""The record that the pipeline's steps fill in, one after another."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from virgule.core.words import TextWord
from virgule.languages.language import Language
from virgule.languages.signs import EarlyMark, Mark

Scores = NDArray[np.float32]
"""A row of probabilities for each word, with the columns of `LABELS`."""

Biases = Callable[[Language], Sequence[float]]
"""How much a comma, a period and a question mark weigh against no mark in a language."""


@dataclass(slots=True)
class Choice:
    """All that is decided about one word."""

    mark: Mark = Mark.NONE
    """The mark to add after it."""
    confidence: float = 1.0
    ends_sentence: bool = False
    spelling: str = ""
    """The word in its new case, letter for letter in its composed form (NFC)."""
    case_confidence: float = 1.0
    is_name: bool = False
    """Its capitals are its own, and not only those of a sentence's start."""
    suffix: int = 0
    """How many letters from the end to add an apostrophe; 0 for none."""
    probabilities: tuple[float, ...] = ()
    """Of the comma, period and question classes, where the text leaves room for a mark."""
    owns_dot: bool = False
    """The dot after it is an abbreviation's, and ends no sentence."""
    early_mark: EarlyMark = EarlyMark.NONE
    """The sign to add before or inside the word."""
    paragraph: float = 0.0
    """The probability that a paragraph ends after it, if a sentence does."""
    is_punctuated: bool = False
    """Its sentence came with a capital and a stop, and is edited only on strong evidence."""
    evidence: float = 0.0
    """In such a sentence, the log odds of the edits that the model would make at this word."""


@dataclass
class Draft:
    """Some words with their scores and choices. All its sequences have the same length."""

    source: Sequence[TextWord]
    """The words as the text has them."""
    words: Sequence[TextWord]
    """As the engine reads them, without the marks and capitals that are to be redone."""
    scores: Scores
    choices: list[Choice]
    start: int = 0
    """The words before this one are a stream's settled context, and their choices are final."""
    replaces: bool = False
    """The old marks are being redone."""
    unmarked: set[int] = field(default_factory=set)
    """The words after which no mark may be added."""
    unchanged: set[int] = field(default_factory=set)
    """The words that keep their letters as the text has them."""

    @property
    def undecided(self) -> range:
        return range(self.start, len(self.words))

    def following(self, index: int) -> TextWord | None:
        return self.words[index + 1] if index + 1 < len(self.words) else None


def runs(indexes: range, is_last: Callable[[int], object]) -> Iterator[range]:
    """Cuts a range after each index that ends something, such as a sentence."""
    start = indexes.start
    for index in indexes:
        if is_last(index) or index == indexes[-1]:
            yield range(start, index + 1)
            start = index + 1
