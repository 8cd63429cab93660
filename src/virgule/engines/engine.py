"""The `Engine` protocol, and the types that it takes and returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from virgule.core.decoding import USUAL_TURN_WEIGHTS, Decoding
from virgule.core.draft import Scores
from virgule.core.words import TextWord
from virgule.languages.lexicon import Lexicon
from virgule.tools.progress import Progress


@dataclass(frozen=True, slots=True)
class Passage:
    """Running text with no paragraph break in it."""

    words: Sequence[TextWord]
    wanted: range
    """The words to score; the others are context."""
    opens: bool = True
    """Nothing was cut off before its first word."""
    closes: bool = True
    """Nothing is still to come after its last word."""


@dataclass(frozen=True)
class Traits:
    """An engine's capabilities, and the settings for decoding its scores."""

    name: str
    languages: tuple[str, ...] = ()
    """The codes of the languages that it was trained on; none if it claims no language."""
    apostrophes: tuple[str, ...] = ()
    """The codes of the languages in which it can put back a missing apostrophe."""
    labels: frozenset[str] = frozenset({"mark"})
    """The groups of `LABELS` that it has learnt."""
    final_marks: bool = False
    """Its marks are written as they come: neither a silence nor a paragraph's end adds one."""
    writes_capitals: bool = True
    streams: bool = True
    """False if it must score a whole text at once."""
    decoding: Decoding = field(default_factory=Decoding)
    biases: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """By language, how much a comma, a period and a question mark weigh against no mark."""
    turn_weights: tuple[float, float] = USUAL_TURN_WEIGHTS
    """The slope and intercept from the log odds of a stop to those of a turn's end."""
    lexicon: Lexicon = field(default_factory=Lexicon)


class Engine(Protocol):
    """Scores words. Threads may share one."""

    @property
    def traits(self) -> Traits: ...

    def check(self, words: Sequence[TextWord]) -> None:
        """Raises `InputError` if the engine cannot restore the text that has these words."""
        ...

    def score(self, passages: Sequence[Passage], progress: Progress) -> Scores:
        """Returns a row of probabilities for each wanted word, in order, laid out as `LABELS`."""
        ...
