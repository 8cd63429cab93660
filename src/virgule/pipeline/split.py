"""Cuts a document into words, for whole texts and streams alike."""

from dataclasses import dataclass

from virgule.core.code import code_spans
from virgule.core.document import Document
from virgule.core.spans import masked, merged, overlaps
from virgule.core.words import TextWord, close_before, index_at, split_words
from virgule.languages.detect import Stretch, find_stretches
from virgule.languages.table import get_language
from virgule.tools.progress import Progress, no_progress


@dataclass(frozen=True)
class SplitDocument:
    """A document with its words and the language of each stretch."""

    document: Document
    speech: str
    """The text with all that is no speech masked, as detection read it."""
    stretches: list[Stretch]
    words: list[TextWord]

    @property
    def codes(self) -> set[str]:
        """The codes of its languages."""
        return {stretch.language.code for stretch in self.stretches}


def split_document(
    document: Document,
    lang: str | None,
    progress: Progress = no_progress,
    start: int = 0,
    stretches: list[Stretch] | None = None,
) -> SplitDocument:
    """Splits a document into words from `start` on, in `lang` or the detected languages.

    Args:
        stretches: Its languages, if they are known already.
    """
    taken = merged([*document.protected, *document.verbatim])
    code = (span for span in code_spans(document.text) if not overlaps(span, taken))
    verbatim = merged([*document.verbatim, *code])
    # A run of equals signs is one word that has no case.
    text = masked(document.text, verbatim, "=")
    speech = masked(text, document.protected, "=")
    cuts = [boundary.offset for boundary in document.boundaries]
    if lang is not None:
        stretches = [Stretch(0, get_language(lang))]
    stretches = stretches or find_stretches(speech, document.language_hint, cuts, progress)
    changes = [(stretch.start, stretch.language) for stretch in stretches[1:]]
    words = split_words(text, stretches[0].language, changes, start, document.protected)
    close_before(words, cuts)
    for word in words if verbatim else ():
        word.text = document.text[word.start : word.end]
    for timing in document.times:
        if not timing.measured and (index := index_at(words, timing.span.stop)):
            words[index - 1].ends_cue = True
    for offset in document.spoken_marks:
        if index := index_at(words, offset):
            words[index - 1].has_spoken_mark, words[index - 1].doubtful_dot = True, False
    return SplitDocument(document, speech, stretches, words)
