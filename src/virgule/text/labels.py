"""What a model predicts at each word. The numbers are part of the model format."""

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


# Class n puts an apostrophe n letters from the word's end; class 0 puts none.
SUFFIX_CLASSES = 16

# One row of scores holds the three groups side by side.
MARK_COLUMNS = slice(0, len(Mark))
CASE_COLUMNS = slice(MARK_COLUMNS.stop, MARK_COLUMNS.stop + len(Case))
SUFFIX_COLUMNS = slice(CASE_COLUMNS.stop, CASE_COLUMNS.stop + SUFFIX_CLASSES)
COLUMN_GROUPS = (MARK_COLUMNS, CASE_COLUMNS, SUFFIX_COLUMNS)
COLUMNS = SUFFIX_COLUMNS.stop

SENTENCE_ENDS = frozenset({Mark.PERIOD, Mark.QUESTION, Mark.EXCLAMATION})
JOINS = frozenset({Mark.HYPHEN, Mark.APOSTROPHE})

# The three classes of the IWSLT benchmarks, and the marks that each stands for.
COARSE_CLASSES = {
    Mark.NONE: (Mark.NONE, Mark.HYPHEN, Mark.APOSTROPHE),
    Mark.COMMA: (Mark.COMMA, Mark.COLON, Mark.ENUMERATION),
    Mark.PERIOD: (Mark.PERIOD, Mark.EXCLAMATION, Mark.SEMICOLON),
    Mark.QUESTION: (Mark.QUESTION,),
}
COARSE = {mark: coarse for coarse, marks in COARSE_CLASSES.items() for mark in marks}

MARK_OF_GLYPH = {
    glyph: mark
    for mark, glyphs in {
        Mark.COMMA: ",，،﹐",
        Mark.PERIOD: ".。．｡۔।॥։።…⋯",
        Mark.QUESTION: "?？؟﹖⁇⁈‽",
        Mark.EXCLAMATION: "!！﹗‼⁉",
        Mark.COLON: ":：﹕",
        Mark.SEMICOLON: ";；؛﹔",
        Mark.ENUMERATION: "、､﹑",
    }.items()
    for glyph in glyphs
}
