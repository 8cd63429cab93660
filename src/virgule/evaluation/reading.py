"""A text's marks and case by letter position, which holds however a tool spaces its words."""

from dataclasses import dataclass, field

from virgule.text.casing import APOSTROPHES
from virgule.text.labels import Mark
from virgule.text.languages import Language
from virgule.text.words import split_words, written_mark

_INNER_MARKS = {"-": Mark.HYPHEN} | dict.fromkeys(APOSTROPHES, Mark.APOSTROPHE)


@dataclass
class Reading:
    letters: list[str] = field(default_factory=list)
    """The letters and digits, as written."""
    marks: dict[int, Mark] = field(default_factory=dict)
    """By the index of the letter before the mark."""
    words: list[range] = field(default_factory=list)
    """The letters of each word, up to an apostrophe or a hyphen."""
    chances: dict[int, tuple[float, ...]] = field(default_factory=dict)
    """Like `marks`: a model's probabilities for a comma, a period and a question mark."""

    def extend(self, other: "Reading") -> None:
        shift = len(self.letters)
        self.letters += other.letters
        self.marks |= {index + shift: mark for index, mark in other.marks.items()}
        self.words += [range(word.start + shift, word.stop + shift) for word in other.words]


def read(text: str, language: Language) -> Reading:
    reading = Reading()
    letters = reading.letters
    words = split_words(text, language)
    for word, following in zip(words, [*words[1:], None], strict=False):
        start, stem_end = len(letters), None
        for character in word.text:
            if character.isalnum():
                letters.append(character)
            elif character in _INNER_MARKS and len(letters) > start:
                reading.marks[len(letters) - 1] = _INNER_MARKS[character]
                stem_end = stem_end or len(letters)
        if len(letters) > start:
            reading.words.append(range(start, stem_end or len(letters)))
        if letters and (mark := written_mark(word, following, language)):
            reading.marks[len(letters) - 1] = mark
    return reading
