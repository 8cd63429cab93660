"""Tells which marks end a sentence."""

import regex

from virgule.core.draft import Draft
from virgule.core.words import TextWord, is_title, written_mark
from virgule.languages.casing import is_small
from virgule.languages.signs import SENTENCE_ENDS, Mark

STOPS = (Mark.PERIOD, Mark.QUESTION, Mark.EXCLAMATION)

_CLOSERS = r"(?:\s?[\"'\p{Pi}\p{Pf}\p{Pe}](?!\w))"
_QUOTED_STOP = regex.compile(rf"\s?[.?!؟…]++{_CLOSERS}++(?:\s?[—–])?\s*+\Z|[?!]++\s?[—–]")
_STOP_THEN_COMMA = regex.compile(rf"{_CLOSERS}*+\s?[.?!؟。？！]++{_CLOSERS}*+[,，،、;]")
_NO_VOWEL = regex.compile(
    r"(?i)(?![hm]{2,}$)(?:[b-df-hj-np-tv-xz]{1,4}|[бвгджзклмнпрстфхцчшщ]{1,4})"
)
_YEARS_WITHOUT_DOT = ("de", "tr")


def end_sentences(draft: Draft) -> None:
    """Fills in whether each word ends its sentence, by an old mark or by a new one."""
    for index in draft.undecided:
        word, following, choice = draft.words[index], draft.following(index), draft.choices[index]
        choice.ends_sentence = choice.mark in SENTENCE_ENDS or already_ends(word, following)
        if word.abbreviation and following and not choice.ends_sentence and not choice.mark:
            likely = sum(draft.scores[index, stop] for stop in STOPS) > 0.5
            is_free = not word.mark and not is_title(word, word.language)
            choice.ends_sentence = bool(likely and is_free and following.text[0].isupper())


def already_ends(word: TextWord, following: TextWord | None) -> bool:
    """Whether the text itself ends a sentence after this word."""
    if word.closes:
        return True
    if not word.mark:
        return word.abbreviation and bool(written_mark(word, following, word.language))
    if word.mark not in SENTENCE_ENDS or _STOP_THEN_COMMA.match(word.gap):
        return False
    if following is None or not is_small(following.text):
        return True
    # As in `"Why?" she asked`, and after an abbreviation that no list has.
    return not (_QUOTED_STOP.match(word.gap) or (word.gap == ". " and _may_own_dot(word)))


def _may_own_dot(word: TextWord) -> bool:
    """Such as `tzv.`, and a year in `1988. godine`."""
    if word.text.isdigit():
        return word.language.dotted_ordinals and word.language.code not in _YEARS_WITHOUT_DOT
    is_long_enough = len(word.text) > 1 or word.language.code != "en"
    return is_long_enough and _NO_VOWEL.fullmatch(word.text) is not None
