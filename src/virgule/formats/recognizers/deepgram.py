"""JSON from Deepgram, which keeps `word` bare and puts marks in `punctuated_word`."""

from bisect import bisect_right
from dataclasses import replace
from functools import partial

from virgule.core.edits import Edit, apply_edits
from virgule.formats.format import Content
from virgule.formats.jsonsource import Node
from virgule.formats.recognizers.shapes import JsonShape, Level, has, json_format, stated_at
from virgule.formats.speech.speech import Speech

_WORDS = Level("words", "punctuated_word|word", are_words=True)


def _channels(recording: Node) -> dict[str, Node]:
    utterances = recording.children("results.utterances")
    return {
        str(number): channel.child("alternatives.0").holding(
            language=channel.get("detected_language"),
            utterances=[each for each in utterances if each.get("channel", 0) == number],
        )
        for number, channel in enumerate(recording.children("results.channels"))
    }


_SHAPE = JsonShape(
    test=has("results.channels.0.alternatives"),
    levels=[
        Level(text="transcript", words=[_WORDS]),
        Level("utterances", "transcript", words=[_WORDS]),
        Level(text="paragraphs.transcript"),
        Level("paragraphs.paragraphs/sentences"),
    ],
    language=stated_at("language"),
    channels=_channels,
)


def _read(content: Content) -> Speech:
    speech = _SHAPE.read(content)
    bare = [
        word.raw_span("word")
        for recording in content.objects
        for channel in _channels(recording).values()
        for part in [channel, *channel["utterances"]]
        for word in part.children("words")
        if "punctuated_word" not in word and word.get("word") is not None
    ]
    speech.finish = partial(_beside_bare_words, content.text, sorted(bare))
    return speech


def _beside_bare_words(source: str, bare: list[tuple[int, int]], edits: list[Edit]) -> list[Edit]:
    """Moves the edits of each bare word into a new `punctuated_word` after it."""
    if not edits:
        return edits
    others: list[Edit] = []
    own: list[list[Edit]] = [[] for _ in bare]
    for start, end, new in edits:
        index = bisect_right(bare, start, key=lambda span: span[0]) - 1
        if index >= 0 and end <= bare[index][1]:
            own[index].append(Edit(start - bare[index][0], end - bare[index][0], new))
        else:
            others.append(Edit(start, end, new))
    added = [
        Edit(end + 1, end + 1, f', "punctuated_word": "{apply_edits(source[start:end], changes)}"')
        for (start, end), changes in zip(bare, own, strict=True)
    ]
    return sorted([*others, *added], key=lambda edit: edit[:2])


FORMAT = replace(json_format("deepgram", _SHAPE), read=_read)
