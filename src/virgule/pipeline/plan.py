"""All that was decided about one document, and the result that follows from it."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import regex

from virgule.core.document import Document
from virgule.core.draft import Choice, Draft
from virgule.core.editing import glyph_for
from virgule.core.edits import Edit, OffsetMap, apply_edits
from virgule.core.labels import PARAGRAPH_END
from virgule.core.words import TextWord, without_notes
from virgule.errors import UntrainedLanguageWarning
from virgule.languages.detect import main_language
from virgule.languages.language import Language
from virgule.languages.signs import JOINS, MARK_OF_GLYPH
from virgule.pipeline.decide import Context, Pipeline, edits_of
from virgule.pipeline.split import SplitDocument, split_document
from virgule.result import Result, Sentence, Word
from virgule.steps.paragraphs import paragraph_breaks
from virgule.steps.pauses import measured_gaps
from virgule.steps.punctuated import has_leading_mark
from virgule.tools.progress import Progress

# Read backwards from a sentence's first word: what stands before it and belongs to it.
_OPENERS = regex.compile(
    r"(?r)(?:[\p{Ps}¿¡\u202a\u202b\u2066-\u2068]|(?<=\s)(?:[\"'*_\-–—•]+|>>+|»(?!\s))"
    r"|(?<![.?!])\p{Pi}|(?<=[。？！])\p{Pi}|<[A-Za-z][^<>]{0,200}>|\s)*+"
)
_LINE_BREAK = regex.compile(r"[\r\n\u2029]")
_START = attrgetter("start")


@dataclass(frozen=True)
class Plan:
    """A document with its words, what was chosen for each, and the edits that follow."""

    document: Document
    language: Language
    """The language of most of the text."""
    words: list[TextWord]
    choices: list[Choice]
    edits: list[Edit]
    untrained: tuple[str, ...] = ()
    """The notices about languages that the model does not know well."""
    doubts: tuple[str, ...] = ()
    """The notices about languages that were detected with little evidence."""
    breaks: Sequence[int] = ()
    """The indexes of the words that end a new paragraph. `edits` leaves those breaks out."""

    @property
    def source(self) -> str:
        return self.document.text

    @property
    def notices(self) -> tuple[str, ...]:
        return (*self.document.notices, *self.untrained, *self.doubts)

    def warn(self) -> None:
        """Gives a Python caller an `UntrainedLanguageWarning` where one is due."""
        for message in self.untrained:
            warnings.warn(message, UntrainedLanguageWarning, stacklevel=3)

    def language_at(self, offset: int) -> Language:
        """The language of the document's text at this offset."""
        index = max(bisect_right(self.words, offset, key=_START) - 1, 0)
        return self.words[index].language if self.words else self.language

    @cached_property
    def text(self) -> str:
        return apply_edits(self.source, self.edits)

    @cached_property
    def offsets(self) -> OffsetMap:
        return OffsetMap(self.edits)

    def with_breaks(self) -> "Plan":
        """This plan with a blank line between its new paragraphs, as plain text shows them."""
        if not self.breaks:
            return self
        blank_line = "\r\n\r\n" if "\r\n" in self.source else "\n\n"
        breaks = [self._break(i, blank_line) for i in self.breaks if self.choices[i].ends_sentence]
        # The sort is stable, so a stop stays before its break, and an opening mark after it.
        openers = {self.words[index + 1].start for index in self.breaks}
        edits = sorted(
            [*self.edits, *breaks],
            key=lambda edit: (edit.start, edit.start in openers and edit.text != blank_line),
        )
        return replace(self, edits=edits)

    def result(self) -> Result:
        spans = [self.offsets.forward(word.start, word.end) for word in self.words]
        starts = [*(start for start, _ in spans[1:]), len(self.text)]
        gaps = [range(end, start) for (_, end), start in zip(spans, starts, strict=False)]
        words = (self._word(index, span, gaps[index]) for index, span in enumerate(spans))
        lasts = [index for index, choice in enumerate(self.choices[:-1]) if choice.ends_sentence]
        breaks = set(self.breaks)
        closing = (n for n, i in enumerate(lasts, 1) if self.words[i].closes or i in breaks)
        return Result(
            self.language.code,
            self.text,
            tuple(self._sentences(lasts, gaps)),
            tuple(words),
            self.notices,
            (0, *closing),
        )

    def _word(self, index: int, span: tuple[int, int], gap: range) -> Word:
        word, choice = self.words[index], self.choices[index]
        following = self.words[index + 1] if index + 1 < len(self.words) else None
        mark = glyph_for(word, following, choice.mark)
        added = bool(mark)
        if word.mark and choice.mark not in JOINS:
            written = without_notes(self.text[gap.start : gap.stop])
            readings = word.language.readings
            mark = mark or next((glyph for glyph in written if glyph in readings), "")
            added = added and mark not in word.gap
        confidences = round(choice.confidence, 4), round(choice.case_confidence, 4)
        original = self.source[word.start : word.end]
        return Word(self.text[slice(*span)], original, span, mark, added, *confidences)

    def _sentences(self, lasts: list[int], gaps: list[range]) -> Iterator[Sentence]:
        cuts = [0, *(self._sentence_cut(index, gaps[index]) for index in lasts), len(self.text)]
        for first, (start, stop) in zip([-1, *lasts], pairwise(cuts), strict=True):
            piece = self.text[start:stop]
            if text := piece.strip():
                start += len(piece) - len(piece.lstrip())
                speaker = self.document.speaker_at(self.words[first + 1].start if self.words else 0)
                yield Sentence(text, (start, start + len(text)), speaker=speaker)

    def _sentence_cut(self, index: int, gap: range) -> int:
        """Where in the restored text the sentence that ends with this word gives way."""
        word, following = self.words[index : index + 2]
        cut = gap.start + _cut(self.text[gap.start : gap.stop], following)
        boundaries = self.document.boundaries
        at = bisect_right(boundaries, word.end, key=attrgetter("offset"))
        if at < len(boundaries) and (offset := boundaries[at].offset) <= following.start:
            # A label belongs to the turn that it opens.
            return min(cut, self.offsets.forward(offset, offset)[0])
        return cut

    def _break(self, index: int, blank_line: str) -> Edit:
        """The edit that puts a blank line in place of the space between two sentences."""
        word, following = self.words[index : index + 2]
        last = bisect_left(self.edits, following.start, key=_START)
        earlier = [edit.end for edit in self.edits[max(last - 1, 0) : last]]
        edited = max([word.end, *earlier])
        rest = self.source[edited : following.start]
        cut = _cut(rest, following)
        start, stop = len(rest[:cut].rstrip()), len(rest) - len(rest[cut:].lstrip())
        return Edit(edited + start, edited + stop, blank_line)


def make_plans(documents: Sequence[Document], pipeline: Pipeline, progress: Progress) -> list[Plan]:
    """Runs whole documents through the pipeline. None has any effect on another's plan."""
    splits = [split_document(each, pipeline.options.lang, progress) for each in documents]
    texts = [(split.words, _context_of(split)) for split in splits]
    decided = zip(splits, texts, pipeline.decide_each(texts, progress), strict=True)
    return [_plan(split, context, draft, pipeline) for split, (_, context), draft in decided]


def _context_of(split: SplitDocument) -> Context:
    document = split.document
    pauses = measured_gaps(split.words, document.times) if document.times else None
    return Context(fixed_spaces=document.fixed_spaces, pauses=pauses)


def _plan(split: SplitDocument, context: Context, draft: Draft, pipeline: Pipeline) -> Plan:
    words, breaks = split.words, []
    if pipeline.options.paragraphs:
        ends = [choice.ends_sentence for choice in draft.choices]
        is_learnt = "paragraph" in pipeline.traits.labels
        probabilities = draft.scores[:, PARAGRAPH_END] if is_learnt else None
        breaks = paragraph_breaks(words, ends, probabilities, context.pauses)
    language = main_language(split.stretches, len(split.speech))
    notices = pipeline.notices(split.speech, split.stretches)
    return Plan(split.document, language, words, draft.choices, edits_of(draft), *notices, breaks)


def _cut(gap: str, following: TextWord) -> int:
    """Where in a gap one sentence gives way to the next."""
    line_break = _LINE_BREAK.search(gap)
    if has_leading_mark(following):
        return len(gap.rstrip("".join(MARK_OF_GLYPH)))
    if line_break and gap[line_break.end() :][:1] not in MARK_OF_GLYPH:
        return line_break.start()
    openers = _OPENERS.match(gap)
    return openers.start() if openers else len(gap)
