"""Draws training examples. A batch depends on the seed and the step alone, so runs resume."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from tokenizers import Tokenizer

from virgule.engines.tokens import FRAME_TOKENS, frame, tokenize
from virgule.models.config import SpecialTokens
from virgule.text.bare import Joint, Labelled, Stripping, strip_text
from virgule.text.labels import COARSE, COARSE_CLASSES, SENTENCE_ENDS, Case, Mark
from virgule.text.languages import Language
from virgule.text.words import Word, split_words
from virgule.training.corpus import Corpus
from virgule.training.recipe import Augment, Examples

_JOINTS: tuple[Joint, ...] = ("keep", "space", "drop")
_SHORT_WINDOWS = (16, 24, 40)


@dataclass(frozen=True, slots=True)
class Target:
    """A word's tokens and its right answers: for each label, a bit per class that is right."""

    first: int
    last: int
    marks: int
    cases: int
    suffixes: int


@dataclass(frozen=True, slots=True)
class Example:
    ids: list[int]
    targets: list[Target]
    language: str


@dataclass(frozen=True)
class Sampler:
    corpora: Sequence[Corpus]
    tokenizer: Tokenizer
    special: SpecialTokens
    settings: Examples
    augment: Augment

    def batch(self, seed: int, step: int, size: int) -> list[Example]:
        """Examples of like length that hold about `size` full windows of tokens."""
        random = Random(f"{seed}/{step}")
        window = self.settings.window
        short = random.random() < self.settings.short
        if short:
            window = min(random.choice(_SHORT_WINDOWS), window)
        examples = []
        for _ in range(size * self.settings.window // window):
            corpus = self._pick(random)
            choose = _stripping(random, corpus.language, self.settings.partly_punctuated)
            example = self._draw(random, corpus, choose, window, short)
            if random.random() < self.augment.share:
                example = add_recognition_errors(example, self.augment, self.special, random)
            examples.append(example)
        return examples

    def plain_windows(self, count: int) -> list[Example]:
        """A fixed sample of wholly bare windows, for dev scores and for calibration."""
        random = Random("plain")
        bare = Stripping()
        return [
            self._draw(random, self._pick(random), lambda _: bare, self.settings.window, False)
            for _ in range(count)
        ]

    def _pick(self, random: Random) -> Corpus:
        return random.choices(self.corpora, [corpus.weight for corpus in self.corpora])[0]

    def _draw(
        self,
        random: Random,
        corpus: Corpus,
        choose: Callable[[Word], Stripping],
        window: int,
        short: bool,
    ) -> Example:
        language = corpus.language
        passage, from_start = corpus.passage(random, (window + 48) * (7 if language.spaced else 3))
        bare, labels = strip_text(passage, language, choose)
        words = split_words(bare, language)
        by_span = {(label.start, label.end): label for label in labels}
        found = [by_span.get((word.start, word.end)) for word in words]
        ends = [i + 1 for i, label in enumerate(found) if label and label.mark in SENTENCE_ENDS]

        begin, opens = 0, from_start
        if not from_start and len(words) > 2:
            opens = (short or random.random() < 0.2) and bool(ends) and ends[0] < len(words) // 2
            begin = ends[0] if opens else 1
        tokens = tokenize(words[begin:], self.tokenizer)
        room = window - FRAME_TOKENS
        stop = begin + sum(last < room for last in tokens.last)
        fitting = [end for end in ends if begin < end <= stop]
        closes = bool(fitting) and (short or stop == len(words) or random.random() < 0.08)
        if closes:
            stop = fitting[0] if short and random.random() < 0.3 else fitting[-1]
            # Tokenized again, since a Chinese token may reach over the end.
            tokens = tokenize(words[begin:stop], self.tokenizer)
        ids, shift = frame(tokens.ids[:room], self.special, opens=opens, closes=closes)
        targets = [
            _target(words[begin + i], label, corpus, tokens.inside[i], first + shift, last + shift)
            for i, (label, first, last) in enumerate(
                zip(found[begin:stop], tokens.first, tokens.last, strict=False)
            )
            if label and last < room
        ]
        targets = [target for target in targets if target.marks or target.cases]
        return Example(ids, targets, language.code)


def add_recognition_errors(
    example: Example, augment: Augment, special: SpecialTokens, random: Random
) -> Example:
    """Replaces, deletes and inserts tokens as a recognizer errs (Alam et al. 2020)."""
    ids: list[int] = []
    moved: dict[int, int] = {}
    for index, token in enumerate(example.ids):
        framing = token in (special.start, special.end, special.cut)
        if not framing and random.random() < augment.rate:
            kind = random.random()
            if kind < augment.substitute:
                token = special.unknown
            elif kind < augment.substitute + augment.delete:
                continue
            else:
                ids.append(special.unknown)
        moved[index] = len(ids)
        ids.append(token)
    if len(ids) > len(example.ids):
        # Insertions must not outgrow the window, so its end is cut.
        ids = [*ids[: len(example.ids) - 2], special.cut, special.end]
        moved = {old: new for old, new in moved.items() if new < len(ids) - 2}
    targets = [
        replace(target, first=moved.get(target.first, moved[target.last]), last=moved[target.last])
        for target in example.targets
        if target.last in moved
    ]
    return Example(ids, targets, example.language)


def _target(
    word: Word, label: Labelled, corpus: Corpus, inside: bool, first: int, last: int
) -> Target:
    marks = 1 << label.mark
    if word.mark or inside or label.unmarked_line_end:
        marks = 0
    elif corpus.coarse:
        marks = sum(1 << mark for mark in COARSE_CLASSES[COARSE[label.mark]])
    cases = 0 if label.case is None else 1 << label.case
    if label.opens and label.case == Case.FIRST:
        cases |= 1 << Case.LOWER
    glued = corpus.language.suffix_apostrophe and word.text.isalnum() and not corpus.coarse
    return Target(first, last, marks, cases, 1 << label.suffix if glued else 0)


def _stripping(random: Random, language: Language, partly: float) -> Callable[[Word], Stripping]:
    """One of the ways in which people's text comes."""
    apostrophes = (25, 20, 55) if language.suffix_apostrophe else (94, 3, 3)
    bare = Stripping(
        keep_case="names" if random.random() < 0.06 else "none",
        keep_dots=random.random() < 0.6,
        hyphens=random.choice(_JOINTS[:2]),
        apostrophes=random.choices(_JOINTS, apostrophes)[0],
    )
    if random.random() >= partly:
        return lambda _: bare
    whole = Stripping(keep_mark=True, keep_case="all")
    kind = random.random()
    if kind < 0.3 and not language.spaced:
        # Subtitles leave a space for most marks, and none at the end of a line.
        spaced, kept = replace(bare, pause_as_space=True), random.uniform(0.4, 1)
        return lambda _: spaced if random.random() < kept else bare
    if kind < 0.15:
        return lambda _: replace(bare, keep_case="all")
    if kind < 0.3:
        return lambda _: replace(whole, keep_case="none")
    if kind < 0.4:
        return lambda word: whole if word.mark != Mark.COMMA else replace(whole, keep_mark=False)
    written = random.random() < 0.5
    switch = 0.05 if language.spaced else 0.03

    def in_stretches(_: Word) -> Stripping:
        nonlocal written
        written ^= random.random() < switch
        return whole if written else bare

    return in_stretches
