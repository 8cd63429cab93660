"""Tells a file's format from its content, and hands it to the right reader."""

from itertools import islice
from pathlib import PurePath

import regex

from virgule.formats import ctm, nemo, srt, vosk, vtt, whisper, whispercpp, youtube
from virgule.formats.cues import is_times, split_lines
from virgule.formats.errors import FormatError
from virgule.formats.jsonsource import parse_objects
from virgule.formats.speech import Speech

HEAD_CHARACTERS = 65536
_JSON_OPENING = regex.compile(r"\s*(?:\[\s*)*+(?:\{\s*[\"}]|(?<=\[\s*)\]\s*\Z|(?<=\[\[\[))")
_LINE_READERS = {"srt": srt.read, "vtt": vtt.read, "ctm": ctm.read}
# In the order of trial: later ones have fewer keys to go by.
_JSON_READERS = {
    "whisper.cpp": (whispercpp.recognizes, whispercpp.read),
    "nemo": (nemo.recognizes, nemo.read),
    "whisper": (whisper.recognizes, whisper.read),
    "youtube": (youtube.recognizes, youtube.read),
    "vosk": (vosk.recognizes, vosk.read),
}
_FAMILY_OF_SUFFIX = {".srt": "srt", ".vtt": "vtt", ".ctm": "ctm", ".json": "json", ".jsonl": "json"}


def family_of(head: str, name: str) -> str:
    """`srt`, `vtt`, `ctm`, `json` or `txt`.

    The name counts only when the content shows nothing, so that a broken `.srt` is
    reported and is not punctuated as prose.
    """
    if vtt.HEADER.match(head):
        return "vtt"
    if _JSON_OPENING.match(head):
        return "json"
    opening = islice((line.text for line in split_lines(head) if not line.blank), 4)
    if any(map(is_times, opening)):
        return "srt"
    if ctm.recognizes(head):
        return "ctm"
    return _FAMILY_OF_SUFFIX.get(PurePath(name).suffix.lower(), "txt")


def read_speech(source: str, name: str, chosen: str | None) -> tuple[str, Speech | None]:
    """The format's name, and its speech; None for plain text, which needs no reading."""
    family = chosen or family_of(source[:HEAD_CHARACTERS], name)
    if family == "txt" or not source.strip():
        return "txt", None
    if family in _LINE_READERS:
        return family, _LINE_READERS[family](source)
    objects = parse_objects(source)
    for json_format, (recognizes, read) in _JSON_READERS.items():
        if json_format == chosen or (not chosen and (not objects or recognizes(objects[0]))):
            if objects and chosen == "whisper.cpp" and not recognizes(objects[0]):
                raise FormatError(objects[0].offset, 'whisper.cpp JSON has a "transcription"')
            return json_format, read(source, objects)
    raise FormatError(
        objects[0].offset,
        f"this JSON has none of the shapes that Virgule reads ({', '.join(_JSON_READERS)})",
    )
