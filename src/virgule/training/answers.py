"""Strips a passage, and gives each of its words the answers that a model should learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from virgule.core.words import TextWord, split_words
from virgule.evaluation.bare import Labelled, Stripping, strip_text
from virgule.languages.signs import COARSE, COARSE_CLASSES, SENTENCE_ENDS, Case, Mark
from virgule.training.corpus import Corpus, Sample
from virgule.training.tags import Tag
from virgule.training.tasks import Task


class Answers(NamedTuple):
    """For each group of labels, a bit per class that is right; 0 where nothing is known."""

    marks: int = 0
    cases: int = 0
    suffixes: int = 0
    early_marks: int = 0
    paragraphs: int = 0
    repairs: int = 0


STAYS, IS_TAKEN_BACK = 0b01, 0b10
"""The two answers to whether a word is a repair."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """Bare words, with the true mark and the answers of each."""

    words: list[TextWord]
    marks: list[Mark]
    answers: list[Answers]

    def __getitem__(self, span: slice) -> "Lesson":
        return Lesson(self.words[span], self.marks[span], self.answers[span])

    def __add__(self, other: "Lesson") -> "Lesson":
        return Lesson(
            self.words + other.words, self.marks + other.marks, self.answers + other.answers
        )

    def sentence_ends(self) -> list[int]:
        """For each sentence, how many words there are up to its end."""
        return [index for index, mark in enumerate(self.marks, 1) if mark in SENTENCE_ENDS]


def lesson_of(
    sample: Sample, corpus: Corpus, choose: Callable[[TextWord], Stripping], task: Task
) -> Lesson:
    bare, labels = strip_text(sample.text, corpus.language, choose)
    words = split_words(bare, corpus.language)
    by_span = {(label.start, label.end): label for label in labels}
    found = [by_span.get((word.start, word.end)) for word in words]
    return Lesson(
        words,
        [label.mark if label else Mark.NONE for label in found],
        [
            _answers(word, label, sample.tag_at(label.origin), corpus, task) if label else Answers()
            for word, label in zip(words, found, strict=True)
        ],
    )


def _answers(word: TextWord, label: Labelled, tag: int, corpus: Corpus, task: Task) -> Answers:
    if corpus.repairs:
        # Such transcripts have marks in a style of their own, and a filler may go either way.
        return Answers(repairs={Tag.NONE: STAYS, Tag.REPAIR: IS_TAKEN_BACK}.get(Tag(tag), 0))
    marks = 1 << task.marks[label.mark]
    if corpus.coarse:
        marks = sum({1 << task.marks[mark] for mark in COARSE_CLASSES[COARSE[label.mark]]})
    if word.mark or label.unmarked_line_end or (label.doubtful_stop and task.extras):
        marks = 0
    cases = 0 if label.case is None else 1 << task.cases[label.case]
    # A sentence's capital follows from the mark before it, if the model sets marks.
    if label.opens and label.case == Case.FIRST and task.sets_marks:
        cases |= 1 << Case.LOWER
    if not task.extras:
        return Answers(marks, cases)
    language = corpus.language
    glued = language.restores_apostrophes and word.text.isalnum() and not corpus.coarse
    may_break = corpus.paragraphs and label.mark in SENTENCE_ENDS and tag != Tag.UNSURE_BREAK
    return Answers(
        marks,
        cases,
        1 << label.suffix if glued else 0,
        1 << label.early_mark if language.opening_glyphs or language.inner_glyphs else 0,
        1 << label.ends_line if may_break else 0,
    )
