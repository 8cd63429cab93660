"""The marks and letter cases that languages write."""

from enum import IntEnum


class Mark(IntEnum):
    """The mark after a word."""

    NONE = 0
    COMMA = 1
    PERIOD = 2
    QUESTION = 3
    EXCLAMATION = 4
    COLON = 5
    SEMICOLON = 6
    ENUMERATION = 7
    HYPHEN = 8
    APOSTROPHE = 9


class Case(IntEnum):
    """A word's own case, apart from the capital that opens a sentence."""

    LOWER = 0
    FIRST = 1
    UPPER = 2
    MIXED = 3


class EarlyMark(IntEnum):
    """A sign that stands before a word, as Spanish `¿` does, or inside it, as Armenian `՞`."""

    NONE = 0
    QUESTION = 1
    EXCLAMATION = 2


SENTENCE_ENDS = frozenset({Mark.PERIOD, Mark.QUESTION, Mark.EXCLAMATION})
JOINS = frozenset({Mark.HYPHEN, Mark.APOSTROPHE})

# The three classes of the IWSLT benchmarks, and the marks that each stands for.
COARSE_CLASSES = {
    Mark.NONE: (Mark.NONE, Mark.HYPHEN, Mark.APOSTROPHE),
    Mark.COMMA: (Mark.COMMA, Mark.COLON, Mark.ENUMERATION),
    Mark.PERIOD: (Mark.PERIOD, Mark.EXCLAMATION, Mark.SEMICOLON),
    Mark.QUESTION: (Mark.QUESTION,),
}
COMMAS = list(COARSE_CLASSES[Mark.COMMA])
STOPS = [*COARSE_CLASSES[Mark.PERIOD], Mark.QUESTION]
"""Both are lists, so that they can index the columns of scores."""
COARSE = {mark: coarse for coarse, marks in COARSE_CLASSES.items() for mark in marks}

# The glyphs that mean the same wherever they stand. A language may add to them or overrule them.
MARK_OF_GLYPH = {
    glyph: mark
    for mark, glyphs in {
        Mark.COMMA: ",，،﹐፣፥",
        Mark.PERIOD: ".。．｡۔।॥৷։።…⋯",
        Mark.QUESTION: "?？؟﹖⁇⁈‽፧\u037e",
        Mark.EXCLAMATION: "!！﹗‼⁉",
        Mark.COLON: ":：﹕፦",
        Mark.SEMICOLON: ";；؛﹔፤\u0387",
        Mark.ENUMERATION: "、､﹑՝",
    }.items()
    for glyph in glyphs
}
