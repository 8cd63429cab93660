"""The transcript panel of a YouTube page, copied and pasted."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from virgule.core.lines import Line, split_lines
from virgule.formats.errors import FormatError
from virgule.formats.format import Content, Format
from virgule.formats.speech.excerpt import Excerpt
from virgule.formats.subtitles.clock import clock_seconds
from virgule.formats.subtitles.cues import Cue, CueFile, closed
from virgule.formats.subtitles.reading import Subtitles

# Browser extensions that copy the panel put each time in parentheses.
_CLOCK = r"\s*+\(?+(?:([0-9]{1,2}):)?([0-9]{1,3}):([0-5][0-9])()\)?+"
# The page spells each time out for screen readers, and a copy may hold that too.
_SPELLED = r"(?:[0-9]{1,2} (?:hours?|minutes?|seconds?)(?:, (?=[0-9]))?){1,3}"
_ALONE = regex.compile(rf"{_CLOCK}(?:{_SPELLED})?\s*+$")
_BEFORE_TEXT = regex.compile(rf"{_CLOCK}(?:{_SPELLED}|\s++(?:[\-–]\s)?|$)")
_SPELLED_LINE = regex.compile(rf"\s*+{_SPELLED}\s*+")
_LONGEST_HEAD = 3


def _recognizes(content: Content) -> bool:
    lines = content.head_lines[:40]
    stamps = [_stamp_pattern(lines).match(line) for line in lines]
    times = [clock_seconds(stamp.groups()) for stamp in stamps if stamp]
    if not any(stamps[: _LONGEST_HEAD + 1]) or 4 * len(times) < len(lines):
        return False
    if any(later < earlier for earlier, later in pairwise(times)):
        return False
    if any(map(_ALONE.match, lines)):
        return len(times) > 1 or (stamps[0] is not None and times[0] < 60)
    # A diary or a chat also has a time before its text, but it is the time of day.
    has_columns = any(line.count("\t") > 1 or "-->" in line for line in lines)
    return len(times) > 1 and times[0] < 60 and 2 * len(times) > len(lines) and not has_columns


def _stamp_pattern(lines: Sequence[str]) -> "regex.Pattern[str]":
    """Where times have lines of their own, one that opens a line of text is spoken."""
    alone, opening = (sum(map(bool, map(form.match, lines))) for form in (_ALONE, _BEFORE_TEXT))
    return _ALONE if 2 * alone >= opening else _BEFORE_TEXT


def _parse(content: Content) -> CueFile:
    pattern = _stamp_pattern(content.head_lines)
    entries: list[tuple[float, list[Line]]] = []
    head: list[Line] = []
    for line in split_lines(content.text):
        if stamp := pattern.match(line.text):
            entries.append((clock_seconds(stamp.groups()), []))
            line = Line(line.text[stamp.end() :], line.offset + stamp.end())
        if not line.blank:
            (entries[-1][1] if entries else head).append(line)
    if len(head) > _LONGEST_HEAD or not entries:
        raise FormatError(head[0].offset if head else 0, "expected a time such as 0:03")
    if all(_SPELLED_LINE.fullmatch(lines[0].text) for _, lines in entries if lines):
        entries = [(start, lines[1:]) for start, lines in entries]
    cues = [Cue(start) for start, _ in entries]
    has_titles = 3 * sum(len(lines) > 1 for _, lines in entries) <= len(entries)
    titles = head
    for cue, (_, lines) in zip(cues, entries, strict=True):
        if has_titles and cue is not cues[-1] and _ends_in_title(lines):
            titles.append(lines.pop())
        for line in lines:
            cue.add(Excerpt.literal(line.text, line.offset))
            cue.break_line()
    cause = f"{len(titles)} line(s) with no time are taken for titles, and not for speech"
    return CueFile(closed(cues), notices=[(line.offset, cause) for line in titles[:1]])


def _ends_in_title(lines: Sequence[Line]) -> bool:
    """A chapter's title stands before a time, and unlike bare speech it opens with a capital."""
    return len(lines) == 2 and lines[1].text.lstrip()[:1].isupper()


FORMAT = Format(
    name="panel",
    suffixes=(".txt",),
    recognizes=_recognizes,
    read=lambda content: Subtitles(content.text, _parse(content)),
)
