"""Speaker labels, lines as utterances, and Markdown."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from virgule.core.document import BoundaryKind
from virgule.formats.text.structure import read_text

NOTES = """\
---
title: field notes

tags: bees
---
# the hives

we open `hive --list` and [the old map](http://a.example/map "a map") first
and then we wait

> the queen was
> gone

```sh
cd hives
```

    make honey

- smoke
- two gloves

| hive | frames |
|---|---|
| east | 9 |

1. lift the lid slowly so that the bees stay calm
2. [ ] close it

![a bee](bee.png)

[map]: http://a.example/map
"""


def speech_of(text, **options):
    """The parts between boundaries, less what is protected, with their speakers."""
    document = read_text(text, **options)
    shown = list(text)
    for span in document.protected:
        shown[span.start : span.stop] = " " * len(span)
    starts = [(0, None), *((b.offset, b.speaker) for b in document.boundaries)]
    stops = [*(start for start, _ in starts[1:]), len(text)]
    parts = zip(starts, stops, strict=True)
    said = [(name, " ".join("".join(shown[start:stop]).split())) for (start, name), stop in parts]
    return [part for part in said if part[1]]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Agent: ", "Agent"),
        ("customer 2: ", "customer 2"),
        ("[SPEAKER_01]: ", "SPEAKER_01"),
        ("[SPEAKER_01] ", "SPEAKER_01"),
        ("[[SPEAKER_01]]", "SPEAKER_01"),
        ("(speaker ?) ", "speaker ?"),
        ("Speaker B: ", "Speaker B"),
        ("DR. OKAFOR: ", "DR. OKAFOR"),
        ("[10:01] mia: ", "mia"),
        ("10:01 <@mia> ", "mia"),
        ("<mia> ", "mia"),
        ("3/14/24, 9:05 PM - Mia Roth: ", "Mia Roth"),
        ("[14.03.24, 21:05:10] Mia: ", "Mia"),
        ("09:15:02 From Mia Roth to Everyone: ", "Mia Roth"),
        ("Mia Roth (00:01:12): ", "Mia Roth"),
        ("Mia Roth  0:03\n", "Mia Roth"),
        ("**Host:** ", "Host"),
        ("客服：", "客服"),
    ],
)
def test_some_labels_show_themselves_alone(label, name):
    assert speech_of(f"{label}is it on") == [(name, "is it on")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n", " \n  "])
def test_a_dialogue_shows_plain_names(line_end):
    names = ["Mia Roth (she/her)", "Wu, Di", "Piet van den Broek", "Mia’s iPad", "tom", "王芳"]
    text = line_end.join(f"{name}: is it on" for name in names)
    assert speech_of(text) == [(name, "is it on") for name in names]


@pytest.mark.parametrize(
    "text",
    [
        "Remember: we left",
        "Remember: we left\nNote: it rained\nNote: it froze",
        "one thing is sure: we left\nthe plan was this: go home",
        "He said: go\nShe said: no",
        "قال: هيا\nفقالت أمي: لا\nقال: لماذا",
        "we left\nat 10:30 it rained\nhttp://a.example/b is down\n12:15 was too late",
        "at 10:30: we left\nsee the verse (3:16)",
        "<b> is bold\n<unk> we left",
        "Paris: a city of light\nwe went there in may\nand stayed a week",
        "他对我们大家说：走吧\n原因是：下雨了",
    ],
)
def test_a_colon_in_speech_makes_no_label(text):
    assert speech_of(text) == [(None, " ".join(text.split()))]


def test_speech_with_a_colon_stays_in_its_turn():
    text = "Agent: one thing\nRemember: we close at five\nCaller: fine"
    assert speech_of(text) == [
        ("Agent", "one thing Remember: we close at five"),
        ("Caller", "fine"),
    ]


def test_a_whole_call_may_stand_on_one_line():
    text = "Agent: ask the customer: why Caller: fine [SPEAKER_02]: bye"
    assert speech_of(text) == [
        ("Agent", "ask the customer: why"),
        ("Caller", "fine"),
        ("SPEAKER_02", "bye"),
    ]


def test_a_sentence_runs_over_a_recognizers_segments_but_not_over_messages():
    assert speech_of("[SPEAKER_00]: we drove\n[SPEAKER_00]: home") == [
        ("SPEAKER_00", "we drove home")
    ]
    assert speech_of("<mia> hi\n<mia> anyone") == [("mia", "hi"), ("mia", "anyone")]


def test_by_line_makes_each_line_an_utterance():
    text = "lights off\r\n\r\nAgent: call mum\nplay jazz"
    assert speech_of(text, by_line=True) == [
        (None, "lights off"),
        ("Agent", "call mum"),
        ("Agent", "play jazz"),
    ]
    assert read_text(text, by_line=True).boundaries[-1].kind is BoundaryKind.RECORD


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_prose_of_markdown_is_read(line_end):
    text = NOTES.replace("\n", line_end)
    link = '[the old map](http://a.example/map "a map")'
    assert [said for _, said in speech_of(text)] == [
        f"we open `hive --list` and {link} first and then we wait",
        "the queen was gone",
        "lift the lid slowly so that the bees stay calm",
        "close it",
    ]
    assert [text[s.start : s.stop] for s in read_text(text).verbatim] == ["`hive --list`", link]


def test_dashes_and_indents_alone_are_no_markdown():
    text = "- why\n- rain\n\n    we left\n# 1 fan"
    assert speech_of(text) == [(None, "- why - rain we left # 1 fan")]
    assert speech_of(text, markdown=True) == []


PIECES = [
    "so",
    " ",
    "\n",
    "\r",
    "\t",
    "> ",
    "- ",
    "`",
    "[",
    "](a)",
    "Agent: ",
    "# ",
    "|",
    "\0",
    "$",
]


@given(st.lists(st.sampled_from([*PIECES, "so " * 9, "\x0b", "\xa0"])).map("".join), st.booleans())
def test_spans_are_in_order_and_apart(text, markdown):
    document = read_text(text, markdown=markdown)
    spans = sorted([*document.protected, *document.verbatim], key=lambda span: span.start)
    edges = [0, *(edge for span in spans for edge in (span.start, span.stop)), len(text)]
    assert edges == sorted(edges)
    offsets = [boundary.offset for boundary in document.boundaries]
    assert offsets == sorted(set(offsets))


def test_deeply_nested_brackets_are_prose():
    text = "[" * 300 + "so"
    assert speech_of(text, markdown=True) == [(None, text)]


def test_a_label_inside_code_is_code():
    assert speech_of("type `say\nAgent: hi` now", markdown=True) == [
        (None, "type `say Agent: hi` now")
    ]
