"""WebVTT, with YouTube's rolling captions."""

import html
from collections.abc import Iterable

import regex

from virgule.formats.cues import find_cues, format_clock
from virgule.formats.cuetext import escape_like, say_cues
from virgule.formats.errors import FormatError
from virgule.formats.recut import NewCue
from virgule.formats.speech import Speech

HEADER = regex.compile(r"\s*WEBVTT(?!\S)")
_LANGUAGE = regex.compile(r"(?i)\s*Language\s*:\s*(\S+)\s*")


def read(source: str) -> Speech:
    if not HEADER.match(source):
        raise FormatError(0, "a WebVTT file starts with WEBVTT")
    speech = Speech(source, escape_like)
    head, cues = find_cues(source, speech.notices, vtt=True)
    stated = (_LANGUAGE.fullmatch(line.text) for line in head)
    speech.language = next((match[1] for match in stated if match), None)
    say_cues(speech, cues)
    return speech


def write(cues: Iterable[NewCue]) -> str:
    blocks = ["WEBVTT\n\n"]
    for cue in cues:
        text = html.escape("\n".join(cue.lines), quote=False)
        if name := " ".join((cue.speaker or "").split()):
            text = f"<v {html.escape(name, quote=False)}>{text}"
        blocks.append(
            f"{format_clock(cue.start, '.')} --> {format_clock(cue.end, '.')}\n{text}\n\n"
        )
    return "".join(blocks)
