"""YouTube's timed text in XML: srv1, srv2 and srv3."""

import math

import regex

from virgule.formats.errors import FormatError
from virgule.formats.format import Content, Format
from virgule.formats.speech.excerpt import Excerpt
from virgule.formats.subtitles.cues import STYLE_LETTERS, Cue, CueFile, Style, closed
from virgule.formats.subtitles.markup import add_tagged
from virgule.formats.subtitles.reading import Subtitles
from virgule.formats.subtitles.xmlsource import Element, parse_xml, root_name, xml_escape

_NUMBER = regex.compile(r"\s*-?[0-9]{1,12}(?:\.[0-9]{1,20})?\s*")
_SRV1_TEXT = regex.compile(r"<text\s[^<>]*start=|<transcript\s*/>|<transcript>\s*</")


def _recognizes(content: Content) -> bool:
    root = root_name(content.head)
    return root == "timedtext" or (root == "transcript" and bool(_SRV1_TEXT.search(content.head)))


def _parse(content: Content) -> CueFile:
    root = parse_xml(content.text)
    if root.name not in ("transcript", "timedtext"):
        raise FormatError(root.offset, "YouTube's XML opens with <transcript> or <timedtext>")
    pens = {pen.attributes.get("id"): _style(pen) for pen in root.find_all("pen")}
    keys, unit = (("start", "dur"), 1.0) if root.name == "transcript" else (("t", "d"), 0.001)
    cues = []
    for element in root.find_all("text", "p"):
        start = _number(element, keys[0], 0.0) * unit
        cue = Cue(start, start + _number(element, keys[1], math.inf) * unit)
        _fill(cue, element, pens, Style.PLAIN)
        cues.append(cue)
    return CueFile(closed([cue for cue in cues if cue.shown], rolling=True))


def _fill(cue: Cue, element: Element, pens: dict[str | None, Style], inherited: Style) -> None:
    style = cue.style = pens.get(element.attributes.get("p", ""), inherited)
    if element.name == "text" and all(isinstance(part, Excerpt) for part in element.content):
        add_tagged(cue, element.text)  # It holds HTML, so its entities are escaped twice.
        return
    for part in element.content:
        cue.style = style
        if isinstance(part, Excerpt):
            cue.add_lines(part)
        elif part.name == "br":
            cue.break_line()
        else:
            if "t" in part.attributes:
                cue.stamp(cue.start + _number(part, "t", 0.0) / 1000)
            _fill(cue, part, pens, style)


def _style(pen: Element) -> Style:
    flags = (flag for key, flag in STYLE_LETTERS.items() if pen.attributes.get(key) == "1")
    return Style(sum(flag.value for flag in flags))


def _number(element: Element, key: str, default: float) -> float:
    text = element.attributes.get(key)
    if text is not None and not _NUMBER.fullmatch(text):
        raise FormatError(element.offset, f'"{key}" is not a time: {text[:40]!r}')
    return default if text is None else float(text)


FORMAT = Format(
    name="srv",
    suffixes=(".srv3", ".srv2", ".srv1", ".ytt"),
    recognizes=_recognizes,
    read=lambda content: Subtitles(content.text, _parse(content), xml_escape(content.text)),
)
