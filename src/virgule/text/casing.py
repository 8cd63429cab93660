"""Letter case that keeps a word's length and ignores the process locale."""

from collections.abc import Sequence

import regex

from virgule.text.labels import Case
from virgule.text.languages import Language
from virgule.text.words import Word

APOSTROPHES = "'’ʼ"
_SUFFIX = regex.compile(rf"(?<=.)[{APOSTROPHES}](\p{{Ll}}+)$")


def lower(text: str, language: Language) -> str:
    if language.dotted_i:
        # An I with a combining dot is a decomposed İ.
        text = regex.sub("I(?!\u0307)", "ı", text) if "I" in text else text
    text = text.replace("İ", "i")
    return text.lower()


def upper(text: str, language: Language) -> str:
    return "".join(_upper_letter(letter, language) for letter in text)


def capitalize(text: str, language: Language) -> str:
    if text.startswith("i\u0307"):
        return "I" + text[1:]
    return _upper_letter(text[0], language) + text[1:] if text else text


def split_suffix(text: str) -> tuple[str, str]:
    """`CHP'nin` gives `CHP` and `nin`; a word with no such suffix gives itself and nothing."""
    match = None if text.isalpha() else _SUFFIX.search(text)
    return (text[: match.start()], match[1]) if match else (text, "")


def case_of(text: str) -> Case | None:
    """The case of a word's stem, or None if its letters have no case."""
    stem = split_suffix(text)[0]
    if stem.islower():
        return Case.LOWER
    if stem == stem.lower():
        return None
    if stem[0].isupper() and stem[1:] == stem[1:].lower():
        return Case.FIRST
    return Case.UPPER if stem.isupper() else Case.MIXED


def is_all_capitals(words: Sequence[Word]) -> bool:
    """Whether the capitals say nothing. An acronym in Chinese or Arabic text does not count."""
    capitals = caseless = 0
    for word in words:
        if word.verbatim:
            continue
        if word.text.isupper():
            capitals += 1
        elif word.text.replace("ß", "") != word.text.replace("ß", "").upper():
            return False
        elif word.text[0].isalpha():
            caseless += 1
    return capitals > caseless


def same_letter(old: str, new: str, language: Language) -> bool:
    """Whether two characters differ in case alone."""
    if {old, new} in ({"i", "İ"}, {"ı", "I"}):
        return language.dotted_i
    if {old, new} == {"i", "I"}:
        return not language.dotted_i
    return old.casefold() == new.casefold()


def _upper_letter(letter: str, language: Language) -> str:
    if language.dotted_i and letter in "iı":
        return "İ" if letter == "i" else "I"
    raised = letter.upper()
    # ß, ﬁ and µ would come back as other letters.
    return raised if raised.lower() == letter or letter == "ς" else letter
