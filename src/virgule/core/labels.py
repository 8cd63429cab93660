"""What a model predicts at each word, and where each label stands in a row of scores."""

from itertools import accumulate, pairwise

from virgule.languages.signs import Case, EarlyMark, Mark

# Class n puts an apostrophe n letters from the word's end; class 0 puts none.
SUFFIX_CLASSES = 16

# A model's folder names its own groups and classes, which are matched to these by name.
LABELS = {
    "mark": [mark.name.lower() for mark in Mark],
    "case": [case.name.lower() for case in Case],
    "suffix": [str(length) for length in range(SUFFIX_CLASSES)],
    # Stored folders call the early marks by this name.
    "tone": [mark.name.lower() for mark in EarlyMark],
    "paragraph": ["goes-on", "ends"],
    "repair": ["stays", "taken-back"],
}
_STOPS = list(accumulate(map(len, LABELS.values())))
COLUMN_GROUPS = tuple(slice(start, stop) for start, stop in pairwise([0, *_STOPS]))
MARK_COLUMNS, CASE_COLUMNS, SUFFIX_COLUMNS = COLUMN_GROUPS[:3]
EARLY_MARK_COLUMNS, PARAGRAPH_COLUMNS, REPAIR_COLUMNS = COLUMN_GROUPS[3:]
COLUMNS = _STOPS[-1]
PARAGRAPH_END = PARAGRAPH_COLUMNS.start + 1
"""The column of the probability that a paragraph ends here, given that a sentence does."""
TAKEN_BACK = REPAIR_COLUMNS.start + 1
"""The column of the probability that the speaker took this word back, or said it again."""
