"""Turns choices into edits, and sets aside the marks and capitals that are to be redone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from virgule.text.casing import case_of, lower, same_letter
from virgule.text.choices import Choice
from virgule.text.edits import Edit, apply_edits
from virgule.text.labels import JOINS, MARK_OF_GLYPH, SENTENCE_ENDS, Case, Mark
from virgule.text.languages import LATIN_GLYPHS, Language
from virgule.text.words import NOTE, Word

_GLYPHS = regex.escape("".join(MARK_OF_GLYPH))
_OLD_MARKS = regex.compile(rf"(?:{NOTE})(*SKIP)(*FAIL)|(?: (?=[{_GLYPHS}]+(?!\S)))?[{_GLYPHS}]+")
_PAUSE_SPACES = (" ", "\u3000")


def unwritten(
    words: Sequence[Word], language: Language, *, marks: bool, capitals: bool, opens: bool = True
) -> list[Word]:
    """The words as the engine should read them, less their old `marks` or `capitals`.

    A capital that only opened a sentence goes with the marks.
    """
    if not marks and not capitals:
        return list(words)
    plain = []
    for word, following in zip(words, [*words[1:], None], strict=False):
        text, gap, mark = word.text, word.gap, word.mark
        if not word.verbatim and (capitals or (opens and case_of(text) == Case.FIRST)):
            text = lower(text, language)
        if marks and (removals := old_marks(word, following)):
            moved = (Edit(e.start - word.end, e.end - word.end, e.text) for e in removals)
            gap, mark = apply_edits(gap, moved), Mark.NONE
        plain.append(replace(word, text=text, gap=gap, mark=mark))
        opens = word.closes or word.mark in SENTENCE_ENDS
    return plain


def glyph_for(word: Word, following: Word | None, mark: Mark, language: Language) -> str:
    """How a new mark is written after this word; empty if it needs no character."""
    if not mark or (mark == Mark.PERIOD and word.abbreviation):
        return ""
    in_latin_run = following is not None and word.text.isascii() and following.text.isascii()
    if not language.spaced and in_latin_run and not word.closes and word.text.isalpha():
        return LATIN_GLYPHS[mark]
    return language.glyphs[mark]


def edits_for(
    word: Word, following: Word | None, choice: Choice, language: Language, replaces: bool
) -> list[Edit]:
    """The edits to a word and its gap, in order."""
    edits = list(_spelling_edits(word, choice, language))
    glyph = glyph_for(word, following, choice.mark, language)
    removals = old_marks(word, following) if replaces else []
    if removals:
        first, *rest = removals
        if choice.mark in JOINS:
            return [*edits, Edit(word.end, word.end + len(word.gap), glyph)]
        # The new mark takes the old one's place, inside or outside a closing quote.
        new = glyph if glyph and not glyph.isascii() and not language.spaced else glyph + first.text
        unchanged = new == word.gap[first.start - word.end : first.end - word.end]
        return [*edits, *([] if unchanged else [first._replace(text=new)]), *rest]
    if not glyph:
        return edits
    tail = word.tail
    rest_of_gap = word.gap[tail - word.end :]
    # A full-width mark brings its own space, but words in Latin letters stay apart.
    takes_space = choice.mark in JOINS or (
        not language.spaced
        and rest_of_gap in _PAUSE_SPACES
        and following is not None
        and (word.han or following.han)
    )
    return [*edits, Edit(tail, tail + takes_space, glyph)]


def _spelling_edits(word: Word, choice: Choice, language: Language) -> Iterator[Edit]:
    if choice.spelling == word.text and not choice.suffix:
        return
    for offset, (old, new) in enumerate(zip(word.text, choice.spelling, strict=True), word.start):
        if offset == word.end - choice.suffix:
            yield Edit(offset, offset, language.glyphs[Mark.APOSTROPHE])
        # A decomposed İ is I and a dot, in every language.
        dotted = old + new in ("iI", "Ii") and word.text.startswith(
            "\u0307", offset - word.start + 1
        )
        if old != new and (dotted or same_letter(old, new, language)):
            yield Edit(offset, offset + 1, new)


def old_marks(word: Word, following: Word | None) -> list[Edit]:
    """The edits that take away the marks after a word."""
    if not word.mark:
        return []
    edits = [
        Edit(word.end + match.start(), word.end + match.end(), "")
        for match in _OLD_MARKS.finditer(word.gap)
    ]
    apart = following is None or word.han or following.han or regex.search(r"\s", word.gap)
    if edits and not apart:
        edits[0] = edits[0]._replace(text=" ")
    return edits
