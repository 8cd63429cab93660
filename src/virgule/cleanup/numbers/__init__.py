"""Number words as digits. What could stand for two values stays in words.

A reader for each language finds numerals. This module ties those that make one range, time or
price, and writes each such group whole or not at all.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import regex

from virgule.cleanup.numbers import chinese, english, library, turkish
from virgule.cleanup.numbers.values import Kind, Numeral, is_number
from virgule.cleanup.phrases import Phrase, WordMatch
from virgule.languages.language import Language
from virgule.languages.spoken import NumberStyle

__all__ = ["find_numbers", "is_number", "lacks_library"]

_READERS = {"english": english, "chinese": chinese, "turkish": turkish, "library": library}
_MILLION = 10**6
# Two numbers made one cost more than one left in words, so a mark need not be the likelier.
_POSSIBLE_MARK = 0.3
_LONGEST_LINK = 2
# An article may stand between `entre` and its number.
_OPENER_REACH = 2


def lacks_library(language: Language) -> bool:
    """Returns whether the language's numbers need `text2num`, and that is not installed."""
    style = language.spoken.numbers
    return bool(style and style.reader == "library" and not library.is_installed())


def find_numbers(phrase: Phrase) -> Iterator[WordMatch]:
    """Finds the numbers in a phrase that have one reading and should be written as digits."""
    style = phrase.language.spoken.numbers
    if not style or lacks_library(phrase.language):
        return
    phrase = replace(_with_decimals_whole(phrase), likely=_POSSIBLE_MARK)
    found = list(_READERS[style.reader].find(phrase, style))
    numerals = [
        each if _is_whole(phrase, each, following, style) else replace(each, text=None)
        for each, following in zip(found, [*found[1:], None], strict=False)
    ]
    for group in _groups(phrase, numerals, style):
        if _is_written(group):
            yield from (phrase.match_at(each.places, each.text or "") for each in group)


def _with_decimals_whole(phrase: Phrase) -> Phrase:
    """Rules out a mark after the `point` of `four point seven`.

    The model has seen few spoken decimals, and takes that word for the noun.
    """
    language, marks = phrase.language, list(phrase.marks)
    for place, key in enumerate(phrase.keys):
        if key in language.spoken.decimal_words and all(
            is_number(phrase.key(place + step), language) for step in (-1, 1)
        ):
            marks[place] = 0
    return replace(phrase, marks=marks)


def _is_whole(
    phrase: Phrase, numeral: Numeral, following: Numeral | None, style: NumberStyle
) -> bool:
    """Returns whether a numeral's words make one number, which has no part outside them."""
    start, stop = numeral.places.start, numeral.places.stop
    if phrase.is_cut(numeral.places):
        return False
    for place, side in ((start - 1, start - 1), (stop, stop - 1)):
        is_digits = phrase.key(place)[:1].isdigit() and numeral.kind != Kind.DATE
        if is_digits and not phrase.is_cut_after(side):
            return False
    # In `two million twenty seven`, with no thousands, the last words are likelier the next number.
    if numeral.value > _MILLION and 0 < numeral.value % _MILLION < 1000 and not numeral.scale_word:
        return False
    after = phrase.said(stop, stop + 3)
    if style.fractions and regex.match(rf"(?:{style.fractions})(?!\S)", after):
        return False
    # `between two thousand and five hundred` has two numbers, unless another `and` follows.
    if style.joiner in phrase.keys[start:stop] and _is_opened(phrase, numeral, style):
        return bool(following and phrase.said(stop, following.places.start) == style.joiner)
    return True


def _is_opened(phrase: Phrase, numeral: Numeral, style: NumberStyle) -> bool:
    start = numeral.places.start
    return not style.openers.isdisjoint(phrase.keys[max(start - _OPENER_REACH, 0) : start])


def _groups(
    phrase: Phrase, numerals: Sequence[Numeral], style: NumberStyle
) -> Iterator[list[Numeral]]:
    """Yields the numerals that belong together. One with no text keeps its group in words."""
    group = list(numerals[:1])
    for left, right in pairwise(numerals):
        between = range(left.places.stop, right.places.start)
        link = phrase.said(between.start, between.stop) if len(between) <= _LONGEST_LINK else None
        is_linked = link in style.links or (
            link == style.joiner and _is_opened(phrase, left, style)
        )
        if link == "":
            is_doubtful = _may_be_one(left, right)
        elif is_linked or link == style.joiner:
            # `two hundred, and five` may be one number.
            may_add = not is_linked and left.value % 100 == 0 and _has_room(left, right)
            is_doubtful = (may_add and not right.scale_word) or _may_share_scale(left, right)
        else:
            is_doubtful = False
        if is_doubtful:
            group.append(replace(right, text=None))
        elif is_linked and _are_alike(left, right):
            group.append(right)
        else:
            yield group
            group = [right]
    yield group


def _are_alike(left: Numeral, right: Numeral) -> bool:
    """Returns whether two numerals can be the ends of one range, unlike `5 million or two`."""
    has_unit = left.kind != Kind.COUNT or left.scale_word
    if Kind.DATE in (left.kind, right.kind):
        return left.kind == right.kind
    return not (has_unit and right.is_optional)


def _may_be_one(left: Numeral, right: Numeral) -> bool:
    """Returns whether two numerals in a row may be parts of one number, price or guess."""
    if left.kind == Kind.DATE:
        # The `first` of `twenty twenty first quarter` is no part of the year.
        return _has_room(left, right) and right.value < 100 and right.kind != Kind.DATE
    if left.kind == Kind.MONEY:
        return right.kind == Kind.COUNT and right.value < 100
    if left.kind == Kind.MEASURE:
        return False
    if left.scale_word:
        return right.value < _MILLION and right.kind != Kind.MEASURE
    # Halves, digits and decimals run on. Two hundreds in a row, or two thousands, cannot.
    is_large = min(left.value, right.value) >= 100 and left.value % 1 == 0
    return not is_large or _has_room(left, right) or _may_share_scale(left, right)


def _has_room(left: Numeral, right: Numeral) -> bool:
    """Returns whether the second number, or its count of thousands, fits the first one's zeros."""
    leading = f"{int(right.value):,}".partition(",")[0]
    return left.kind in (Kind.COUNT, Kind.DATE) and left.value % 10 ** len(leading) == 0


def _may_share_scale(left: Numeral, right: Numeral) -> bool:
    """Returns whether the first number may take a scale that the second's digits would hide.

    In `two to three hundred`, the two is two hundred.
    """
    scales = (scale for scale in (100, 1000, _MILLION) if right.value % scale == 0)
    is_bare = left.kind == Kind.COUNT and not (left.scale_word or right.scale_word)
    return is_bare and right.value > 0 and any(left.value < scale for scale in scales)


def _is_written(group: Sequence[Numeral]) -> bool:
    if any(each.text is None for each in group) or all(each.is_optional for each in group):
        return False
    # A one may be an article or a pronoun, unless a unit shows that it counts.
    has_unit = any(each.kind != Kind.COUNT or each.scale_word for each in group)
    return has_unit or not any(each.is_optional and each.value == 1 for each in group)
