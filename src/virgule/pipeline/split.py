"""Cuts a document into words, for whole texts and streams alike."""

from collections.abc import Iterable
from dataclasses import dataclass

from virgule.core.document import Document
from virgule.core.edits import Edit, apply_edits
from virgule.core.words import TextWord, close_before, split_words
from virgule.languages.detect import Stretch, find_stretches
from virgule.languages.table import get_language
from virgule.tools.progress import Progress, no_progress


@dataclass(frozen=True)
class SplitDocument:
    document: Document
    speech: str
    """The text with all that is no speech masked, as detection read it."""
    stretches: list[Stretch]
    words: list[TextWord]


def split_document(
    document: Document, lang: str | None, progress: Progress = no_progress, start: int = 0
) -> SplitDocument:
    """The words from the offset `start` on, in the language `lang` or else in those detected."""
    # A run of equals signs is one word that has no case.
    text = _masked(document.text, document.verbatim)
    speech = _masked(text, document.protected)
    cuts = [boundary.offset for boundary in document.boundaries]
    if lang is None:
        stretches = find_stretches(speech, document.language_hint, cuts, progress)
    else:
        stretches = [Stretch(0, get_language(lang))]
    changes = [(stretch.start, stretch.language) for stretch in stretches[1:]]
    words = split_words(text, stretches[0].language, changes, start, document.protected)
    close_before(words, cuts)
    for word in words if document.verbatim else ():
        word.text = document.text[word.start : word.end]
    return SplitDocument(document, speech, stretches, words)


def _masked(text: str, spans: Iterable[range]) -> str:
    return apply_edits(text, (Edit(span.start, span.stop, "=" * len(span)) for span in spans))
