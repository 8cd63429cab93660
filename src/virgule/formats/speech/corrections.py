"""Turns a text whose marks and capitals a user has corrected into edits of the input."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

import regex
from rapidfuzz.distance import Levenshtein

from virgule.core.align import fold
from virgule.core.edits import Edit
from virgule.core.words import has_blank_line, needs_space, without_notes
from virgule.errors import InputError
from virgule.languages.signs import SENTENCE_ENDS, Mark
from virgule.pipeline.plan import Plan

# A decomposed İ loses its dot when it becomes small, so the two count as one letter.
_LETTER = regex.compile(r"[Ii]\u0307|[^\s\p{P}]")
_SPACE = regex.compile(r"\s+")
_LINE_END = regex.compile(r"[\r\n]")
_BREAK = regex.compile(r"(?<!\s)[^\S\r\n]*+[\r\n]\s*+")


def corrected_plan(plan: Plan, text: str) -> Plan:
    """The plan that gives `text`. Its new paragraph breaks stay out of the edits, as in any plan.

    Raises:
        InputError: If `text` differs from the input in more than marks and case.
    """
    corrected = replace(plan, edits=list(_edits(plan.source, text)))
    choices = list(plan.choices)
    for index, word in enumerate(plan.words):
        marks = _marks_after(corrected, index)
        if marks != _marks_after(plan, index):
            ends = word.closes or not SENTENCE_ENDS.isdisjoint(marks)
            mark = next(iter(marks), Mark.NONE)
            choices[index] = replace(choices[index], mark=mark, ends_sentence=ends, confidence=1.0)
    return replace(corrected, choices=choices)


def _marks_after(plan: Plan, index: int) -> list[Mark]:
    word, *following = plan.words[index : index + 2]
    start = plan.offsets.forward(word.start, word.end)[1]
    stop = plan.offsets.forward(following[0].start, following[0].end)[0] if following else None
    # What stands on the next line, such as a label's colon, is not this word's.
    own = _LINE_END.split(plan.text[start:stop], maxsplit=1)[0]
    return plan.language_at(word.start).marks_in(without_notes(own))


def _edits(source: str, text: str) -> Iterator[Edit]:
    own = other = 0
    for old, new in zip_longest(_LETTER.finditer(source), _LETTER.finditer(text)):
        if old is None or new is None or fold(old[0][0]) != fold(new[0][0]):
            raise _changed_word(source, own)
        gap, new_gap = source[own : old.start()], text[other : new.start()]
        if gap != new_gap:
            new_gap = _without_new_break(gap, new_gap, new[0])
            glued = own and _SPACE.search(gap) and not new_gap
            if glued or (not gap and new_gap.isspace()):
                raise _changed_word(source, own)
            yield from _gap_edits(source, own, gap, new_gap)
        if old[0] != new[0]:
            yield Edit(old.start(), old.end(), new[0])
        own, other = old.end(), new.end()
    yield from _gap_edits(source, own, source[own:], text[other:])


def _without_new_break(gap: str, new: str, following: str) -> str:
    found = _BREAK.search(new)
    if found is None or has_blank_line(gap) or not has_blank_line(found[0]):
        return new
    before, after = new[: found.start()], new[found.end() :]
    old_space = _BREAK.search(gap) or (
        needs_space(before or following, following) and _SPACE.search(gap)
    )
    return before + (old_space[0] if old_space else "") + after


def _gap_edits(source: str, offset: int, gap: str, new: str) -> Iterator[Edit]:
    if _LINE_END.findall(gap) != _LINE_END.findall(new):
        raise _changed_word(source, offset)
    for step in Levenshtein.opcodes(gap, new):
        if step.tag != "equal":
            text = new[step.dest_start : step.dest_end]
            yield Edit(offset + step.src_start, offset + step.src_end, text)


def _changed_word(source: str, offset: int) -> InputError:
    near = " ".join(source[max(offset - 20, 0) : offset + 20].split())
    return InputError(f"a correction may change only marks and capitals, and not {near!r}")
