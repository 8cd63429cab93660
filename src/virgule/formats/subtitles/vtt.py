"""WebVTT, with YouTube's rolling captions and the joined segments of an HLS stream."""

import html
from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from virgule.core.lines import Line
from virgule.formats.errors import FormatError
from virgule.formats.format import Content, Format, Restored
from virgule.formats.subtitles.blocks import VTT_BLOCK, Block, find_blocks, is_times
from virgule.formats.subtitles.clock import CLOCK, clock_seconds, format_clock
from virgule.formats.subtitles.cues import Cue, CueFile, NewCue
from virgule.formats.subtitles.markup import WORD_JOINER, add_tagged_lines, escape_like, in_tags
from virgule.formats.subtitles.reading import Subtitles
from virgule.formats.subtitles.writing import cues_of

_HEADER = regex.compile(r"\s*WEBVTT(?!\S)")
_SETTING = regex.compile(r"[A-Za-z][\w\-]*[:=]|::cue|[\s}]*$|##")
_LANGUAGE = regex.compile(r"(?i)\s*Language\s*:\s*(\S+)\s*")
_TIMESTAMP_MAP = regex.compile(
    rf"X-TIMESTAMP-MAP=(?=.*LOCAL:{CLOCK})(?=.*MPEGTS:(?P<ticks>[0-9]{{1,12}}))"
)
_MPEG_TICKS_PER_SECOND = 90_000
_ON_TOP = regex.compile(r"\sline:(?:[0-5]|[0-3]?[0-9](?:\.[0-9]+)?%)(?![^\s,])")
# What a metadata track holds: JSON, or the address of a page or a thumbnail.
_METADATA = regex.compile(
    r"""\s*+(?:(?:\[\s*+)?\{\s*+["'}]|(?:https?://|data:)\S++\s*+\Z"""
    r"|\S{1,2000}\.(?i:jpe?g|png|webp|avif|gif|svg)(?:[?#]\S*+)?\s*+\Z)"
)


def _parse(content: Content) -> CueFile:
    if not _HEADER.match(content.text):
        raise FormatError(0, "a WebVTT file starts with WEBVTT")
    notices: list[tuple[int, str]] = []
    head, blocks = find_blocks(content.text, notices, vtt=True)
    _refuse_stray_text(head)
    stated = (_LANGUAGE.fullmatch(line.text) for line in head)
    language = next((match[1] for match in stated if match), None)
    return CueFile(list(_cues(head, blocks)), language, notices)


def _cues(head: list[Line], blocks: list[Block]) -> Iterator[Cue]:
    origin = zero = _clock_zero(head, 0.0)
    for block in blocks:
        cue = Cue(block.start, block.end)
        cue.on_top = _ON_TOP.search(block.settings) is not None
        cue.is_spoken = not _METADATA.match("\n".join(line.text for line in block.lines))
        add_tagged_lines(cue, block.lines)
        cue.shift(round(zero - origin, 3))
        yield cue
        zero = _clock_zero(block.trailer, zero)


def _clock_zero(header: Sequence[Line], default: float) -> float:
    """Where on the stream's clock a segment's own times begin."""
    for line in reversed(header):
        if match := _TIMESTAMP_MAP.match(line.text):
            return int(match["ticks"]) / _MPEG_TICKS_PER_SECOND - clock_seconds(match.groups()[:4])
    return default


def _refuse_stray_text(head: list[Line]) -> None:
    """Before the first cue there may be settings and comment blocks, and no speech."""
    for before, line in pairwise(head):
        if VTT_BLOCK.fullmatch(line.text):
            return
        if before.blank and not (
            line.blank or _HEADER.match(line.text) or _SETTING.match(line.text)
        ):
            raise FormatError(line.offset, "expected times such as 00:01.000 --> 00:02.500")


def _write(restored: Restored) -> str:
    blocks = ["WEBVTT\n\n"]
    for cue in cues_of(restored):
        times = f"{format_clock(cue.start)} --> {format_clock(cue.end)}"
        blocks.append(f"{times}{' line:0' if cue.on_top else ''}\n{''.join(_lines(cue))}\n")
    return "".join(blocks)


def _lines(cue: NewCue) -> Iterator[str]:
    speaker = ""
    for runs in cue.lines:
        line = ""
        for run in runs:
            if (name := " ".join((run.speaker or "").split())) and name != speaker:
                line += f"{'</v>' if speaker else ''}<v {html.escape(name, quote=False)}>"
                speaker = name
            line += in_tags(html.escape(run.text, quote=False), run)
        yield (WORD_JOINER if is_times(line) or _HEADER.match(line) else "") + line + "\n"


FORMAT = Format(
    name="vtt",
    suffixes=(".vtt",),
    recognizes=lambda content: _HEADER.match(content.head) is not None,
    read=lambda content: Subtitles(content.text, _parse(content), escape_like),
    write=_write,
    has_cues=True,
)
