"""Estimates whether a speaker has finished, from the model's score for a stop at the last word."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import regex
from numpy.typing import NDArray

from virgule.core.draft import Choice
from virgule.core.labels import MARK_COLUMNS
from virgule.core.words import TextWord, last_words
from virgule.engines.engine import Engine, Passage
from virgule.errors import InputError
from virgule.languages.casing import lower
from virgule.languages.signs import STOPS, Mark
from virgule.tools.progress import no_progress

_TURN_WORDS = 28
# What a last `um` takes from the log odds of a stop. Fitted on Switchboard's dev and train calls.
_HESITATION = 3.5
_SMALLEST = 1e-6


def end_of_turn(engine: Engine, words: Sequence[TextWord]) -> float:
    """Returns the probability that the speaker stops after these words; 0 if there are none."""
    if not _can_tell(engine):
        raise InputError(f"{engine.traits.name} cannot tell the end of a turn with this model")
    return round(_probabilities(engine, [words])[0], 4) if words else 0.0


def weigh_last_stops(engine: Engine, texts: Iterable[tuple[Sequence[TextWord], Choice]]) -> None:
    """Multiplies the confidence of each text's closing stop by the probability that it has ended.

    Each text comes with the choice for its last word. The model was told that the text ends
    there, so its own score only says which stop fits.
    """
    closed = [(words, last) for words, last in texts if last.mark]
    if closed and _can_tell(engine):
        found = _probabilities(engine, [words for words, _ in closed])
        for (_, last), probability in zip(closed, found, strict=True):
            last.confidence *= probability


def stop_log_odds(engine: Engine, texts: Sequence[Sequence[TextWord]]) -> NDArray[np.float64]:
    """Returns the log odds of a stop after each text's last word, read as if more may follow."""
    turns = list(map(_last_turn, texts))
    marks = engine.score(turns, no_progress)[:, MARK_COLUMNS]
    stop = marks[:, STOPS].sum(axis=1, dtype=np.float64).clip(_SMALLEST, 1 - _SMALLEST)
    log_odds: NDArray[np.float64] = np.log(stop / (1 - stop))
    return log_odds - _HESITATION * np.array(list(map(_hesitates, turns)), np.float64)


def _hesitates(turn: Passage) -> bool:
    """Returns whether a filler follows other words. In Chinese it is as often an answer."""
    last, spoken = turn.words[-1], turn.words[-1].language.spoken
    if len(turn.words) == 1 or last.han or last.text in spoken.filler_homographs:
        return False
    return regex.fullmatch(spoken.fillers, last.text) is not None


def _can_tell(engine: Engine) -> bool:
    return engine.traits.streams and "mark" in engine.traits.labels


def _probabilities(engine: Engine, texts: Sequence[Sequence[TextWord]]) -> list[float]:
    slope, intercept = engine.traits.turn_weights
    logits = slope * stop_log_odds(engine, texts) + intercept
    return [float(each) for each in np.exp(-np.logaddexp(0, -logits))]


def _last_turn(words: Sequence[TextWord]) -> Passage:
    """Returns the last words, bare: a recognizer sets a stop at any pause, so it tells nothing."""
    start = len(words) - len(last_words(words, _TURN_WORDS))
    start = next((n for n in range(len(words) - 1, start, -1) if words[n - 1].closes), start)
    bare = [
        replace(
            word,
            text=lower(word.text, word.language),
            gap=" " * any(map(str.isspace, word.gap)),
            mark=Mark.NONE,
            closes=False,
        )
        for word in words[start:]
    ]
    opens = start == 0 or words[start - 1].closes
    return Passage(bare, range(len(bare) - 1, len(bare)), opens, closes=False)
