"""What Whisper, whisper.cpp and faster-whisper print: `[00:00.000 --> 00:02.750] text`.

People's own scripts print the same with other signs, as in `0.00 - 2.75: text`.
"""

import regex

from virgule.core.lines import split_lines
from virgule.formats.format import Content, Format
from virgule.formats.recognizers.pieces import Piece
from virgule.formats.recognizers.timedlines import CLOCK, clock_seconds, say_recordings
from virgule.formats.speech.excerpt import Excerpt
from virgule.formats.speech.speech import Speech

_COLOUR = r"\x1b\[[0-9;]*m"
# whisper.cpp puts two spaces of its own before a segment, which then brings a third.
_SEGMENT = regex.compile(rf"(?:\s|{_COLOUR})*+\[({CLOCK})s?\s?--?>\s?({CLOCK})s?\]\s{{0,2}}(.*)")
# Whole numbers would as likely be years or pages, and tabs make a table.
_EXACT = rf"(?=[0-9]+[.,:][0-9]){CLOCK}"
_SPACE = r"\p{Zs}"
_LOOSE_SEGMENT = regex.compile(
    rf"(?:{_SPACE}|{_COLOUR})*+[\[(]?({_EXACT})s?"
    rf"(?:{_SPACE}*+(?:--?>|[\-–—→]){_SPACE}*+|,?{_SPACE}++)"
    rf"({_EXACT})s?(?:[\])]:?|:?(?={_SPACE}|$)){_SPACE}?(.*)"
)
_LOG = regex.compile(
    r"\s*+(?:Detect(?:ing|ed) language|(?:[a-z]++_\w++|main) *:|.*Warning|warnings\.)"
)
_LANGUAGE = regex.compile(r"(?i)detected language:? '?(\w+)")
_TITLE_LINES = 3
_LOOSE_LINES = 20


def _recognizes(content: Content) -> bool:
    lines = [line for line in content.head_lines[:200] if not _LOG.match(line)]
    timed = [bool(_SEGMENT.fullmatch(line)) for line in lines]
    is_printed = any(timed[: _TITLE_LINES + 1]) and 2 * sum(timed) >= min(len(timed), 4)
    return is_printed or _is_loose(lines)


def _is_loose(lines: list[str]) -> bool:
    """With no arrow in brackets to go by, every line must have its times, in order."""
    rows = [row for line in lines[:_LOOSE_LINES] if (row := _LOOSE_SEGMENT.fullmatch(line))]
    if len(rows) < max(len(lines[:_LOOSE_LINES]), 2):
        return False
    is_spoken = any(character.isalpha() for row in rows for character in row[3])
    return is_spoken and all(clock_seconds(row[1]) <= clock_seconds(row[2]) for row in rows)


def _read(content: Content) -> Speech:
    speech = Speech(content.text)
    recordings: list[list[Piece]] = [[]]
    for line in split_lines(content.text):
        if segment := _SEGMENT.fullmatch(line.text) or _LOOSE_SEGMENT.fullmatch(line.text):
            start, end = clock_seconds(segment[1]), clock_seconds(segment[2])
            if start == 0 < end and recordings[-1] and recordings[-1][-1].end:
                recordings.append([])
            text = Excerpt.literal(segment[3], line.offset + segment.start(3))
            recordings[-1].append(Piece(text, start, end))
        elif language := _LANGUAGE.search(line.text):
            speech.language = language[1]
        elif not (line.blank or _LOG.match(line.text) or speech.notices):
            speech.notices.append((line.offset, "lines with no times are not read as speech"))
    say_recordings(speech, recordings)
    return speech


FORMAT = Format(name="whisper-console", suffixes=(".txt",), recognizes=_recognizes, read=_read)
