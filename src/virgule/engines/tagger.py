"""The engine that scores words with a trained model."""

import copy
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from virgule.core.decoding import USUAL_TURN_WEIGHTS
from virgule.core.draft import Scores
from virgule.core.labels import COLUMNS, MARK_COLUMNS
from virgule.core.words import TextWord
from virgule.engines.engine import Passage, Traits
from virgule.engines.tokens import FRAME_TOKENS, frame, tokenize
from virgule.engines.windows import group_by_length, plan_windows
from virgule.languages.signs import Mark
from virgule.models.runtime import LazyModel, LoadedModel
from virgule.tools.progress import Progress
from virgule.tools.threads import map_in_order

MapWindows = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Like the built-in `map`: runs a function on each window, and gives the results in order."""

_NO_MARK = np.eye(len(Mark), dtype=np.float32)[Mark.NONE]


@dataclass(frozen=True, slots=True)
class _Input:
    """One window, as the model reads it."""

    ids: list[int]
    positions: NDArray[np.int64]
    inside: list[bool]
    rows: range
    """Where its words' scores belong."""


class Tagger:
    """An `Engine` that reads each passage in overlapping windows."""

    def __init__(self, source: LazyModel, threads: int) -> None:
        self.source, self.threads = source, threads
        self.map_windows: MapWindows | None = None

    @property
    def model(self) -> LoadedModel:
        """The model, which is loaded by the first call."""
        return self.source.load()

    @property
    def traits(self) -> Traits:
        config = self.model.config
        return Traits(
            "the tagger",
            languages=tuple(config.languages),
            apostrophes=tuple(config.apostrophes),
            labels=config.learnt_labels,
            decoding=config.decoding,
            biases=config.biases,
            turn_weights=config.turn_weights.get(self.model.size, USUAL_TURN_WEIGHTS),
            lexicon=self.model.lexicon,
        )

    def with_scheduler(self, map_windows: MapWindows) -> "Tagger":
        """Returns a tagger that shares this one's model, and runs windows through `map_windows`."""
        twin = copy.copy(self)
        twin.map_windows = map_windows
        return twin

    def check(self, words: Sequence[TextWord]) -> None:
        """Does nothing, since the tagger accepts any text."""

    def score(self, passages: Sequence[Passage], progress: Progress) -> Scores:
        """Returns a row of probabilities for each wanted word, in order."""
        scores = np.empty((sum(len(passage.wanted) for passage in passages), COLUMNS), np.float32)
        starts = accumulate((len(passage.wanted) for passage in passages), initial=0)
        inputs = chain.from_iterable(map(self._inputs, passages, starts))
        # No call takes longer than one full window, so the server can take turns between texts.
        room = self.model.config.window if self.model.takes_many_windows else 0
        calls = group_by_length(inputs, lambda window: len(window.ids), room)
        first = list(islice(calls, 2))
        threads = self.threads if len(first) > 1 else 1
        run_all = self.map_windows or partial(map_in_order, threads=threads)
        done = 0
        for rows, found in run_all(self._run, chain(first, calls)):
            scores[rows] = found
            done += len(rows)
            progress(done / len(scores))
        return scores

    def _inputs(self, passage: Passage, first_row: int) -> Iterator[_Input]:
        config = self.model.config
        tokens = tokenize(passage.words, self.model.tokenizer)
        for window in plan_windows(len(tokens.ids), config.window - FRAME_TOKENS):
            start = max(bisect_left(tokens.last, window.owned.start), passage.wanted.start)
            stop = min(bisect_left(tokens.last, window.owned.stop), passage.wanted.stop)
            if start >= stop:
                continue
            seen = window.seen
            ids, shift = frame(
                tokens.ids[seen.start : seen.stop],
                config.special,
                opens=passage.opens and seen.start == 0,
                closes=passage.closes and seen.stop == len(tokens.ids),
            )
            first = np.maximum(tokens.first[start:stop], seen.start)
            last = np.array(tokens.last[start:stop])
            positions = np.stack([first, last, last + 1], axis=1) + (shift - seen.start)
            row = first_row + start - passage.wanted.start
            rows = range(row, row + stop - start)
            yield _Input(ids, positions.astype(np.int64), tokens.inside[start:stop], rows)

    def _run(self, call: Sequence[_Input]) -> tuple[list[int], Scores]:
        """Runs the model on these windows, and returns their row indices and scores."""
        positions = [window.positions + n * len(window.ids) for n, window in enumerate(call)]
        raw = self.model.run([window.ids for window in call], np.concatenate(positions))
        scores = self.model.scores.probabilities(raw)
        scores[[inside for window in call for inside in window.inside], MARK_COLUMNS] = _NO_MARK
        return [row for window in call for row in window.rows], scores
