"""Reads plain text and Markdown into a `Document`: its turns, and what is not speech."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import regex

from virgule.core.document import Boundary, BoundaryKind, Document
from virgule.core.lines import Line, split_lines
from virgule.formats.text.markdown import find_prose, is_markdown
from virgule.formats.text.speakers import find_labels

# A backtick that stands for an apostrophe, or that opens a quotation as in TeX, starts no code.
_INLINE_CODE = regex.compile(r"(?<![\w`])`(?!\s)[^`\r\n]{1,200}+(?<!\s)`(?![\w`])")


def read_text(text: str, *, by_line: bool = False, markdown: bool | None = None) -> Document:
    """The document of a text, in which a speaker's label starts a turn and is never edited.

    Args:
        by_line: Each line is an utterance of its own.
        markdown: Whether only Markdown's prose may be edited. By default the text shows it.
    """
    is_plain = not (is_markdown(text) if markdown is None else markdown)
    paragraphs = [] if is_plain else find_prose(text)
    if is_plain:
        lines = [line for line in split_lines(text) if not line.blank]
    else:
        lines = [line for paragraph in paragraphs for line in paragraph.lines]
    openings = {paragraph.lines[0].offset for paragraph in paragraphs}
    protected = [] if is_plain else list(_between(text, lines))
    verbatim = [span for paragraph in paragraphs for span in paragraph.verbatim]
    if is_plain:
        verbatim = [range(*match.span()) for match in _INLINE_CODE.finditer(text)]
    boundaries: list[Boundary] = []
    speaker = None
    for line, labels in zip(lines, find_labels([line.text for line in lines]), strict=True):
        if by_line or line.offset in openings:
            kind = BoundaryKind.RECORD if by_line else BoundaryKind.PARAGRAPH
            boundaries.append(Boundary(line.offset, kind, speaker))
        for label in labels:
            start = line.offset + label.start
            span = range(start, line.offset + label.end)
            if _overlaps(span, verbatim):
                continue
            protected.append(span)
            if not (label.is_diarized and label.name == speaker):
                speaker = label.name
                if boundaries and boundaries[-1].offset == start:
                    boundaries.pop()
                boundaries.append(Boundary(start, BoundaryKind.TURN, speaker))
    protected.sort(key=lambda span: span.start)
    return Document(text, protected=protected, boundaries=boundaries, verbatim=verbatim)


def _overlaps(span: range, others: Sequence[range]) -> bool:
    index = bisect_left(others, span.stop, key=lambda other: other.start)
    return index > 0 and others[index - 1].stop > span.start


def _between(text: str, lines: Sequence[Line]) -> Iterator[range]:
    """All that stands outside these lines, less the space around it."""
    starts, stops = (
        [0, *(line.end for line in lines)],
        [*(line.offset for line in lines), len(text)],
    )
    for start, stop in zip(starts, stops, strict=True):
        gap = text[start:stop].rstrip()
        if gap:
            yield range(start + len(gap) - len(gap.lstrip()), start + len(gap))
