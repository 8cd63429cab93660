"""The tags and entities that SRT, WebVTT and their kin have inside a cue."""

import html
from collections.abc import Iterable
from html.entities import codepoint2name

import regex

from virgule.core.lines import Line
from virgule.core.words import ENTITY
from virgule.formats.speech.excerpt import Excerpt
from virgule.formats.subtitles.clock import CLOCK, clock_seconds
from virgule.formats.subtitles.cues import STYLE_LETTERS, Cue, NewRun, Style

WORD_JOINER = "\u2060"
"""Invisible. Where a format has no escapes, it keeps text from being read as markup."""

_ENTITY = regex.compile(ENTITY)
_TAG = regex.compile(
    rf"<{CLOCK}>"
    r"|<v(?:\.[^\s<>]{0,100})?\s(?P<voice>[^<>]{0,200})>"
    r"|<rt>[^<]{0,200}"
    r"|(?P<line_break>(?i:<br\s?/?>|\[br\])|\\N|\r\n?|\n)"
    r"|(?P<space>\\h)"
    r"|(?i:<(?P<closes>/)?(?P<tag>[bcisuv]|em|font|lang|rt|ruby|span|strong)"
    r"(?P<attributes>[\s.][^<>]{0,300})?>)"
    r"|\{(?P<overrides>\\[^{}]{0,200})\}"
)
_TAG_STYLES = STYLE_LETTERS | {"em": Style.ITALIC, "strong": Style.BOLD, "font": Style.COLOURED}
_OVERRIDE = regex.compile(r"\\(?:(?P<letter>[ibu])(?P<weight>[0-9]{0,3})(?![a-z])|an(?P<key>\d))")


def add_tagged(cue: Cue, text: Excerpt) -> None:
    """Adds text to a cue, with its tags obeyed and its entities resolved."""
    position = 0
    for match in _TAG.finditer(text.text):
        cue.add(unescaped(text[position : match.start()]))
        position = match.end()
        if match[2]:
            cue.stamp(clock_seconds(match.groups()[:4]))
        elif match["voice"]:
            cue.speaker = html.unescape(match["voice"]).strip() or cue.speaker
        elif match["line_break"]:
            cue.break_line()
        elif match["space"]:
            cue.add(Excerpt.escaped(" ", text.starts[match.start()], text.ends[position - 1]))
        elif match["overrides"]:
            apply_overrides(cue, match["overrides"])
        elif match["tag"]:
            cue.set_style(_TAG_STYLES.get(match["tag"].lower(), Style.PLAIN), not match["closes"])
    cue.add(unescaped(text[position:]))


def add_tagged_lines(cue: Cue, lines: Iterable[Line]) -> None:
    """Adds lines of a file to a cue. A style runs on from one to the next."""
    for line in lines:
        add_tagged(cue, Excerpt.literal(line.text.rstrip("\x1a"), line.offset))
        cue.break_line()


def apply_overrides(cue: Cue, overrides: str) -> None:
    r"""Obeys ASS codes such as `\i1` and `\an8`, which SRT files borrow."""
    for match in _OVERRIDE.finditer(overrides):
        if match["key"]:
            cue.on_top = match["key"] in "789"
        else:
            weight = int(match["weight"] or 0)
            cue.set_style(STYLE_LETTERS[match["letter"]], weight == 1 or weight > 500)


def unescaped(text: Excerpt) -> Excerpt:
    """The text with its HTML entities resolved."""
    parts, position = [], 0
    for match in _ENTITY.finditer(text.text):
        shown = html.unescape(match[0])
        if len(shown) > 1 and shown.endswith(";"):
            continue  # It only looks like an entity.
        start, end = text.starts[match.start()], text.ends[match.end() - 1]
        parts += [text[position : match.start()], Excerpt.escaped(shown, start, end)]
        position = match.end()
    return Excerpt.join([*parts, text[position:]]) if parts else text


def escape_like(new: str, old: str) -> str:
    """A letter that was an entity stays one in its new case."""
    if len(old) > 1 and old.startswith("&") and len(new) == 1 and new.isalpha():
        return f"&{codepoint2name.get(ord(new), f'#{ord(new)}')};"
    return new


def defused(text: str) -> str:
    """Text that shows as it stands, even where it looks like a tag or an entity."""
    for pattern in (_TAG, _ENTITY):
        text = pattern.sub(lambda match: match[0][0] + WORD_JOINER + match[0][1:], text)
    return text


def in_tags(text: str, run: NewRun) -> str:
    """The text inside the `<i>`, `<b>` and `<u>` tags of the run's style."""
    for letter, style in STYLE_LETTERS.items():
        if style in run.style:
            text = f"<{letter}>{text}</{letter}>"
    return text
