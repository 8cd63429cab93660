"""Gives a result the times and speakers of the speech that it came from."""

from bisect import bisect_left
from dataclasses import replace
from typing import TypeVar

from virgule.formats.speech.speech import Speech
from virgule.pipeline.plan import Plan
from virgule.result import Result, Sentence, Word

Part = TypeVar("Part", Word, Sentence)

_MOST_CLINGING = 6


def with_times(plan: Plan, speech: Speech) -> Result:
    result, timeline = plan.result(), speech.timeline
    words = list(result.words)
    if timeline:
        for index, source in enumerate(plan.words):
            words[index] = _timed(words[index], speech, source.start, source.end)
    sentences: list[Sentence] = []
    for sentence in result.sentences:
        first, stop = (bisect_left(words, offset, key=_offset) for offset in sentence.offsets)
        span = [plan.offsets.backward(offset) for offset in sentence.offsets]
        if first < stop:
            span = [plan.words[first].start, plan.words[stop - 1].end]
        sentence = replace(sentence, speaker=speech.speaker_at(span[0]))
        if timeline:
            sentence = _timed(sentence, speech, *span)
            if sentences and speech.is_one_track:
                sentences[-1], sentence = _apart(sentences[-1], sentence)
        sentences.append(sentence)
    return replace(result, sentences=tuple(sentences), words=tuple(words))


def _timed(part: Part, speech: Speech, first: int, stop: int) -> Part:
    first, stop = _pinned_edge(speech, first, -1), _pinned_edge(speech, stop, 1)
    start, end = speech.timeline.span(first, stop)
    return replace(part, start=start, end=end, estimated=speech.timeline.is_estimated(first, stop))


def _pinned_edge(speech: Speech, edge: int, step: int) -> int:
    """A word's time is pinned outside the marks and quotes that came with it."""
    for offset in range(edge, edge + step * _MOST_CLINGING, step):
        if speech.timeline.is_pinned(offset):
            return offset
        passed = speech.text[min(offset, offset + step) : max(offset, offset + step)]
        if not passed.strip() or passed.isalnum():
            break
    return edge


def _offset(word: Word) -> int:
    return word.offsets[0]


def _apart(earlier: Sentence, later: Sentence) -> tuple[Sentence, Sentence]:
    """Cues may overlap on screen, and sentences must not."""
    if earlier.start is None or earlier.end is None or later.start is None or later.end is None:
        return earlier, later
    if later.start >= earlier.end or later.end <= earlier.start:
        return earlier, later
    border = later.start if later.start > earlier.start else min(earlier.end, later.end)
    if border != earlier.end:
        earlier = replace(earlier, end=border, estimated=True)
    if border != later.start:
        later = replace(later, start=border, estimated=True)
    return earlier, later
