"""Scores words and runs the steps that choose edits, for whole texts and streams alike."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from virgule.cleanup.cleaner import Cleaner
from virgule.cleanup.letters import spoken_addresses
from virgule.cleanup.terms import written_terms
from virgule.core.draft import Choice, Draft, Scores, runs
from virgule.core.editing import edits_for, old_openers
from virgule.core.edits import Edit
from virgule.core.labels import CASE_COLUMNS, COLUMNS, MARK_COLUMNS
from virgule.core.words import TextWord
from virgule.engines.engine import Engine, Passage
from virgule.languages.detect import Stretch, language_notices
from virgule.languages.language import Language
from virgule.languages.signs import COMMAS, STOPS, Case, Mark
from virgule.languages.table import LANGUAGES
from virgule.pipeline.options import Options
from virgule.steps.apostrophes import choose_apostrophes
from virgule.steps.dots import weigh_dots
from virgule.steps.earlymarks import choose_early_marks
from virgule.steps.glossary import Glossary
from virgule.steps.letters import case_letters_alike
from virgule.steps.marks import avoid_false_names, choose_marks, join_terms
from virgule.steps.pauses import LONG_SILENCE, weigh_pauses
from virgule.steps.punctuated import has_leading_marks, keep_punctuated
from virgule.steps.quantities import keep_quantities
from virgule.steps.redo import set_aside_for_redo
from virgule.steps.sentences import end_sentences
from virgule.steps.spelling import Speller
from virgule.tools.progress import Progress, no_progress

# A listener mostly waits for the end of a sentence, so the odds of one are multiplied there.
_STOP_BEFORE_ASIDE = 8.0
CONTEXT_WORDS = 16
"""How many words the model sees on each side of a stretch that it reads again."""


@dataclass(frozen=True)
class Context:
    """What is known about some words beyond their letters."""

    words: Sequence[TextWord] = ()
    """The settled words before them, in a stream or before a cursor."""
    choices: Sequence[Choice] = ()
    is_cut: bool = False
    """The paragraph began before the first of `words`."""
    stop_bias: float = 1.0
    """The weight of a stop against a comma in unspaced text whose next clause is cut short."""
    fixed_spaces: Container[int] = ()
    pauses: NDArray[np.float64] | None = None
    """The measured seconds of silence after each word."""
    pause_counts: NDArray[np.float64] | None = None
    """How long the pauses of a stream's settled words were, as `count_pauses` gives it."""
    caption_starts: Sequence[int] = ()
    known: Scores | None = None
    """The scores that an earlier pass gave. Only the words whose rows are NaN are read again."""


@dataclass(frozen=True)
class _Unscored:
    """Words that are ready for the engine."""

    context: Context
    source: list[TextWord]
    plain: list[TextWord]
    is_reversed: bool
    replaces: bool
    pauses: NDArray[np.float64] | None
    passages: list[Passage]


class Pipeline:
    """An engine with the options of one restoration."""

    def __init__(self, engine: Engine, options: Options, density: float = 1.0) -> None:
        self.engine, self.options, self.traits = engine, options, engine.traits
        self.glossary = Glossary.of(written_terms(options.glossary))
        threshold = (
            self.traits.decoding.repair_threshold if "repair" in self.traits.labels else None
        )
        self.cleaner = Cleaner(
            options.steps, options.dictation, options.glossary, self.traits.lexicon, threshold
        )
        self._density = options.density or density

    def notices(
        self, text: str, stretches: Sequence[Stretch]
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Returns what to tell a user of languages that the engine lacks, and of doubtful ones."""
        trained = self.traits.languages or LANGUAGES
        untrained, doubts = language_notices(text, stretches, trained)
        if any(map(str.isalpha, text)):
            untrained += tuple(self.cleaner.notices(stretch.language for stretch in stretches))
        return untrained, doubts

    def score_each(
        self, texts: Iterable[tuple[Sequence[TextWord], Context]], progress: Progress = no_progress
    ) -> list[tuple[Scores, Scores]]:
        """Returns the engine's scores for each text, and those that its pauses have weighed."""
        prepared = [self._prepare(words, context) for words, context in texts]
        progress(0)
        pairs = zip(prepared, self._score(prepared, progress), strict=True)
        return [(scores, _weigh_context(text, scores.copy())) for text, scores in pairs]

    def decide(
        self, words: Sequence[TextWord], context: Context, progress: Progress = no_progress
    ) -> Draft:
        """Scores the words and runs every step. If the last does not close, more may follow it."""
        return self.decide_each([(words, context)], progress)[0]

    def decide_each(
        self, texts: Iterable[tuple[Sequence[TextWord], Context]], progress: Progress = no_progress
    ) -> list[Draft]:
        """Runs `decide` on each of these texts. Short ones are scored faster together."""
        prepared = [self._prepare(words, context) for words, context in texts]
        progress(0)
        return list(map(self._settle, prepared, self._score(prepared, progress)))

    def _prepare(self, words: Sequence[TextWord], context: Context) -> _Unscored:
        traits, source = self.traits, [*context.words, *words]
        self.engine.check(words)
        is_reversed = has_leading_marks(source)
        replaces = self.options.replace and not is_reversed
        known = traits.languages if "case" in traits.labels else ()
        plain = set_aside_for_redo(source, traits.lexicon, marks=replaces, known=known)
        pauses = None if traits.final_marks else context.pauses
        # A dictated stop at the end would make bare text look finished, and so cost it its names.
        read = [
            replace(word, gap="", mark=Mark.NONE) if word.has_spoken_mark and word.closes else word
            for word in plain
        ]
        passages = list(_passages(read, context, pauses))
        return _Unscored(context, source, plain, is_reversed, replaces, pauses, passages)

    def _score(self, texts: Sequence[_Unscored], progress: Progress) -> list[Scores]:
        scores = self.engine.score([each for text in texts for each in text.passages], progress)
        counts = (sum(len(each.wanted) for each in text.passages) for text in texts)
        parts = [scores[start:stop] for start, stop in pairwise(accumulate(counts, initial=0))]
        for number, text in enumerate(texts):
            if text.context.known is not None:
                rows = text.context.known.copy()
                rows[np.isnan(rows[:, 0])] = parts[number]
                parts[number] = rows
        return parts

    def _settle(self, text: _Unscored, scores: Scores) -> Draft:
        traits, context, plain, replaces = self.traits, text.context, text.plain, text.replaces
        start, scores = len(context.words), _weigh_context(text, scores)
        choices = [*context.choices, *(Choice() for _ in plain[start:])]
        draft = Draft(text.source, plain, scores, choices, start, replaces)

        capitals = 1 - scores[:, CASE_COLUMNS.start + Case.LOWER]
        pins = self.glossary.find(plain, capitals.tolist())
        draft.unmarked.update(index for index, pin in pins.items() if pin.holds_next)
        keep_quantities(draft)
        addresses = list(spoken_addresses(plain))
        draft.unmarked.update(index for address in addresses for index in address[:-1])
        if "mark" in traits.labels:
            weigh_dots(draft)
        if text.is_reversed or "mark" not in traits.labels:
            draft.unmarked.update(draft.undecided)
        if not traits.writes_capitals:
            draft.unchanged.update(draft.undecided)
        elif not replaces:
            keep_punctuated(draft, self._biases, traits.decoding)

        lexicon, fixed = traits.lexicon, context.fixed_spaces
        choose_marks(draft, self._biases, traits.decoding, lexicon, fixed, not traits.final_marks)
        join_terms(draft, {index: pin.joint for index, pin in pins.items()}, fixed)
        avoid_false_names(draft, context.caption_starts)
        end_sentences(draft)
        for address in addresses:
            # `Amazon dot com was founded`: a sentence still opens with a capital.
            opens = address[0] == 0 or choices[address[0] - 1].ends_sentence
            draft.unchanged.update(address[opens:])
        choose_early_marks(draft)
        choose_apostrophes(draft, traits.apostrophes, lexicon, traits.decoding)
        Speller(traits.lexicon, traits.decoding).spell(draft, pins)
        case_letters_alike(draft, set(pins))
        return draft

    def _biases(self, language: Language) -> list[float]:
        biases = self.traits.biases.get(language.code, self.traits.decoding.usual_biases)
        return [self._density * bias for bias in biases]


def edits_of(draft: Draft, stop: int | None = None) -> list[Edit]:
    """Returns the edits to a draft's new words, or to those before the index `stop`."""
    edits = old_openers(draft.source[draft.start]) if draft.replaces and draft.undecided else []
    for index in range(draft.start, len(draft.words) if stop is None else stop):
        following, choice = draft.following(index), draft.choices[index]
        edits += edits_for(draft.source[index], following, choice, draft.replaces)
    return edits


def _passages(
    words: list[TextWord], context: Context, pauses: NDArray[np.float64] | None
) -> Iterator[Passage]:
    start, ends = len(context.words), [word.closes for word in words]
    if pauses is not None:
        # The words after a long silence must be read as the start of a new sentence.
        for index in start + np.flatnonzero(pauses >= LONG_SILENCE):
            ends[index] |= not (words[index].mark or words[index].before_aside)
    for run in runs(range(len(words)), ends.__getitem__):
        for wanted in _unknown(range(max(start, run.start), run.stop), context):
            seen = run
            if context.known is not None:
                first, stop = wanted.start - CONTEXT_WORDS, wanted.stop + CONTEXT_WORDS
                seen = range(max(first, run.start), min(stop, run.stop))
            yield Passage(
                words[seen.start : seen.stop],
                wanted=range(wanted.start - seen.start, wanted.stop - seen.start),
                opens=seen.start == run.start and (run.start > 0 or not context.is_cut),
                closes=seen.stop == run.stop and ends[run[-1]],
            )


def _unknown(indexes: range, context: Context) -> list[range]:
    """Returns the stretches among these words that have no scores yet."""
    if context.known is None:
        return [indexes] if indexes else []
    is_unknown = np.isnan(context.known[indexes.start : indexes.stop, 0])
    edges = indexes.start + np.flatnonzero(np.diff(is_unknown, prepend=False, append=False))
    return [range(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]


def _weigh_context(text: _Unscored, scores: Scores) -> Scores:
    """Adjusts the engine's scores for pauses, backchannels and a stream's stop bias.

    The result starts with an empty row for each settled word.
    """
    words, context, start = text.plain, text.context, len(text.context.words)
    if text.pauses is not None:
        scores[:, MARK_COLUMNS] = weigh_pauses(
            scores[:, MARK_COLUMNS], words[start:], text.pauses, context.pause_counts
        )
    if asides := [index for index, word in enumerate(words[start:]) if word.before_aside]:
        marks = scores[asides, MARK_COLUMNS]
        marks[:, STOPS] *= _STOP_BEFORE_ASIDE
        scores[asides, MARK_COLUMNS] = marks / marks.sum(axis=1, keepdims=True)
    if context.stop_bias != 1 and not words[-1].closes and not words[-1].language.spaced:
        _favour_stops(scores, context.stop_bias)
    return np.vstack([np.zeros((start, COLUMNS), np.float32), scores]) if start else scores


def _favour_stops(scores: Scores, bias: float) -> None:
    """Moves probability from commas to stops, and leaves that of having a mark as it is."""
    either = COMMAS + STOPS
    before = scores[:, either].sum(axis=1, keepdims=True)
    scores[:, STOPS] *= bias
    scores[:, either] *= before / np.maximum(scores[:, either].sum(axis=1, keepdims=True), 1e-30)
