"""What is particular to each subtitle format, and to the programs that write them."""

import json
from xml.etree import ElementTree

import pysubs2
import pytest
import subtitle_files

from virgule import CueLayout, InputError
from virgule.languages.signs import Mark

ASS = r"""[Script Info]
; written by nobody
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Italic, Alignment
Style: Main,Arial,0,2
Style: Thought,Arial,-1,8
Style: Signs,Arial,0,5

[Events]
Format: Start, End, Name, Style, Text
Dialogue: 0:00:04.00,0:00:05.00,Bo,Thought,no {\i0}idea
Comment: 0:00:00.00,0:00:01.00,,Main,check this line
Dialogue: 0:00:01.00,0:00:03.00,Ada,Main,well, {a note}where\Nis {\i1}it
Dialogue: 0:00:01.00,0:00:03.00,Ada,Main,{\blur3}well, where\Nis it
Dialogue: 0:00:02.00,0:00:06.00,,Signs,{\pos(9,9)}no entry
Dialogue: 0:00:02.00,0:00:06.00,,Main,{\p1}m 0 0 l 9 9{\p0}
"""
TTML = """<?xml version="1.0" encoding="UTF-8"?>
<!-- a <p>comment</p> -->
<t:tt xmlns:t="http://www.w3.org/ns/ttml" xmlns:s="http://www.w3.org/ns/ttml#styling"
 xmlns:m="http://www.w3.org/ns/ttml#metadata" xmlns:p="http://www.w3.org/ns/ttml#parameter"
 p:frameRate="25" p:tickRate="1000" xml:lang="en">
<t:head><m:title>a 😀 walk</m:title>
<m:agent xml:id="a" type="person"><m:name type="full">Ada</m:name></m:agent>
<t:styling><t:style xml:id="i" s:fontStyle="italic"/><t:style xml:id="j" style="i"/></t:styling>
</t:head>
<t:body><t:div begin="10s">
<t:p begin="00:00:01:05" dur="800ms" m:agent="a" x="😀">&#233;lan
   is <t:span style="j">not</t:span><t:br/><![CDATA[a & b]]></t:p>
<t:p begin="3000t" end="100f"><t:metadata>skip me</t:metadata>today</t:p>
</t:div></t:body></t:tt>
"""


def srt_of(*texts):
    times = (f"00:00:{n:02},000 --> 00:00:{n + 1:02},000" for n in range(len(texts)))
    cues = enumerate(zip(times, texts, strict=True), 1)
    return "".join(f"{number}\n{time}\n{text}\n\n" for number, (time, text) in cues)


def said(transcript):
    return [(sentence.speaker, sentence.text) for sentence in transcript.result.sentences]


def events(transcript, to="ass", **options):
    read_back = pysubs2.SSAFile.from_string(transcript.render(to, **options))
    return [(event.start, event.end, event.text) for event in read_back]


def test_ass_is_read_by_its_format_line_and_in_order_of_time(restored):
    transcript = restored(ASS, it=Mark.QUESTION)
    assert said(transcript) == [("Ada", "Well, where is it?"), ("Bo", "No idea.")]
    expected = ASS.replace("well", "Well").replace("it\n", "it?\n")
    assert transcript.render() == expected.replace(r"no {\i0}idea", r"No {\i0}idea.")
    assert transcript.render("vtt") == (
        "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\n<v Ada>Well, where\nis <i>it?</i>\n\n"
        "00:00:02.000 --> 00:00:06.000 line:50%\nno entry\n\n"
        "00:00:04.000 --> 00:00:05.000 line:0\n<v Bo><i>No </i>idea.\n\n"
    )


def test_ssa_that_pysubs2_writes(restored):
    file = pysubs2.SSAFile()
    file.append(pysubs2.SSAEvent(500, 2000, r"{\k50}sing {\k30}a{\k20}long", name="Ada"))
    transcript = restored(file.to_string("ssa"))
    assert events(transcript, None) == [(500, 2000, r"{\k50}Sing {\k30}a{\k20}long.")]
    assert [word.start for word in transcript.result.words] == [0.5, 1.0]


def test_ttml_times_styles_agents_and_references(restored):
    transcript = restored(TTML)
    assert said(transcript) == [("Ada", "Élan is not a & b."), (None, "Today.")]
    expected = TTML.replace("&#233;", "&#201;").replace("today", "Today.")
    assert transcript.render().replace("b.", "b") == expected.replace("b.", "b")
    assert events(transcript) == [
        (11200, 12000, r"Élan is {\i1}not{\i0}\Na & b."),
        (13000, 14000, "Today."),
    ]


def test_each_language_of_a_ttml_file_is_a_text(restored):
    divisions = (
        f'<div xml:lang="{code}"><p begin="1s" end="2s">{a}</p><p begin="2s" end="3s">{b}</p></div>'
        for code, a, b in (("en", "we", "left"), ("de", "wir", "gingen"))
    )
    transcript = restored(f"<tt><body>{''.join(divisions)}</body></tt>")
    assert [text for _, text in said(transcript)] == ["We left.", "Wir gingen."]


def test_lrc_tags_offsets_choruses_and_word_times(restored):
    text = (
        "[ar:some band]\n[offset:+500]\n[00:09.50][00:01.50]we sail\n[00:04.50]on <00:06.00>tide\n"
    )
    transcript = restored(text)
    assert transcript.render() == text.replace("we", "We").replace("tide", "tide.")
    assert transcript.result.words[-1].start == 5.5
    assert events(transcript) == [
        (1000, 4000, "We sail"),
        (4000, 9000, "on tide."),
        (9000, 12000, "We sail"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "0:01\nwe met at\n0:04\n9:30 sharp\n0:09\nand\n1:02\nleft\n",
        "0:01\n1 second\nwe met at\n0:04\n4 seconds\n9:30 sharp and\n"
        "1:02\n1 minute, 2 seconds\nleft",
        "0:011 secondwe met at\n0:044 seconds9:30 sharp and\n1:021 minute, 2 secondsleft",
        "0:01 we met at\n0:04 9:30 sharp and\n1:02 left",
    ],
)
def test_copies_of_youtubes_panel(restored, text):
    transcript = restored(text)
    # Most of a minute of silence ends a sentence.
    assert said(transcript) == [(None, "We met at 9:30 sharp and."), (None, "Left.")]
    expected = text.replace("we ", "We ").replace("and", "and.").replace("left", "Left.")
    assert transcript.render() == expected
    assert transcript.result.words[-1].start == 62


@pytest.mark.parametrize(
    "text",
    ["[10:01] mia: hi\n[10:02] tom: hello", "9:30 we met\n10:15 we left", "we met at\n9:30\nsharp"],
)
def test_the_time_of_day_makes_no_subtitle(restored, text):
    assert restored(text).format == "txt"


def test_each_video_is_a_text_of_its_own(restored):
    videos = [[{"text": text, "start": 0, "duration": 1}] for text in ("we left", "it rained")]
    transcript = restored(json.dumps(videos))
    assert [text for _, text in said(transcript)] == ["We left.", "It rained."]
    with pytest.raises(InputError, match="holds 2 recordings"):
        transcript.render("srt")


def test_youtubes_pens_and_word_times(restored):
    segments = [{"utf8": "so"}, {"utf8": " cold", "tOffsetMs": 400, "pPenId": 1}]
    event = {"tStartMs": 1000, "dDurationMs": 9000, "segs": segments}
    transcript = restored(json.dumps({"pens": [{}, {"iAttr": 1}], "events": [event]}))
    assert events(transcript) == [(1000, 10000, r"So{\i1} cold.{\i0}")]
    last = transcript.result.words[-1]
    assert last.start == 1.4 and last.end < 3


def test_joined_hls_segments_keep_their_headers_and_their_clocks(restored):
    header = "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:{},LOCAL:00:00:00.000\n\n"
    text = (
        header.format(90_000)
        + "00:05.000 --> 00:07.000\nwe left\n"
        + header.format(630_000)
        + "00:01.000 --> 00:02.000\nat dawn\n\n"
        + header.format(630_000)
        + "00:01.000 --> 00:02.000\nat dawn\n"
    )
    transcript = restored(text)
    assert transcript.render() == text.replace("we", "We").replace("dawn", "dawn.")
    assert events(transcript) == [(5000, 7000, "We left"), (7000, 8000, "at dawn.")]


@pytest.mark.parametrize("payload", ['{\n"kind": "advert"\n}', "strip.png#xywh=0,0,8,8"])
def test_a_metadata_track_is_no_speech(restored, payload):
    text = f"WEBVTT\n\n00:01.000 --> 00:02.000\n{payload}\n"
    with pytest.warns(UserWarning, match="holds no speech"):
        assert restored(text).render() == text


def test_a_line_that_stands_again_for_each_lit_word_is_spoken_once(restored):
    bare = ["<u>go</u> on", "go on", "go <u>on</u>", "<u>go</u> on", "go <u>on</u>", "<u>now</u>"]
    transcript = restored(srt_of(*bare), on=Mark.COMMA)
    assert [(word.text, word.start, word.end) for word in transcript.result.words] == [
        ("Go", 0, 1),
        ("on", 2, 3),
        ("go", 3, 4),
        ("on", 4, 5),
        ("now", 5, 6),
    ]
    first = ["<u>Go</u> on,", "Go on,", "Go <u>on,</u>"]
    assert transcript.render() == srt_of(*first, "<u>go</u> on,", "go <u>on,</u>", "<u>now.</u>")


@pytest.mark.parametrize(
    "labels",
    [
        ("(speaker 0) ", "(speaker 1) "),
        ("Mia Roth (she/her): ", "Wu, Di: "),
        ("Piet van den Broek: ", "Mia’s iPad: "),
    ],
)
def test_labels_of_meetings_and_of_diarization(restored, labels):
    a, b = labels
    transcript = restored(srt_of(a + "we", a + "left", b + "why"))
    assert transcript.render() == srt_of(a + "We", a + "left.", b + "Why.")
    assert [
        (s.speaker in label, s.start)
        for s, label in zip(transcript.result.sentences, labels, strict=True)
    ] == [(True, 0), (True, 2)]


def test_marks_stored_first_in_right_to_left_lines_are_read_last(restored):
    text = srt_of(".جاء الشتاء", "؟هل تراه", ".نعم أراه")
    transcript = restored(text, options={"lang": "ar"})
    assert transcript.render() == text
    assert [text for _, text in said(transcript)] == ["جاء الشتاء.", "هل تراه؟", "نعم أراه."]


@pytest.mark.parametrize(
    "upper",
    [
        ["我们用 USB 线", "给船上的灯", "充电"],
        ["мы заряжаем", "лампы на лодке", "через кабель"],
        ["wir laden die lampen auf", "unserem kleinen boot immer", "mit einem langen kabel"],
    ],
)
@pytest.mark.parametrize("shares_cues", [True, False])
def test_two_languages_are_two_texts(restored, upper, shares_cues):
    lower = ["we always charge the lamps", "on our little boat", "with a very long cable"]
    pairs = [f"{a}\n{b}" for a, b in zip(upper, lower, strict=True)]
    transcript = restored(srt_of(*pairs) if shares_cues else srt_of(*upper) + srt_of(*lower))
    first, second = transcript.result.sentences
    assert first.text[:-1].lower().replace(" ", "") == "".join(upper).lower().replace(" ", "")
    assert second.text == "We always charge the lamps on our little boat with a very long cable."
    assert (first.start, first.end, second.start, second.end) == (0, 3, 0, 3)
    assert [start for start, _, _ in events(transcript, resegment=True)][:2] == [0, 0]


def test_two_lines_of_one_language_are_one_text(restored):
    lines = ["we always charge the lamps\non our little boat", "with a long cable from\nthe pier"]
    lines += ["because the sun in oslo\nis too weak for them in winter"]
    assert restored(srt_of(*lines)).result.text.lower()[:-1].split() == " ".join(lines).split()


def test_conversion_keeps_lines_styles_places_and_overlaps(restored):
    text = srt_of("{\\an8}<i>we sold\nthe</i> <b>boat</b>", "<font color=red>a < b</font>")
    transcript = restored(text.replace("--> 00:00:01,000", "--> 00:00:01,500"))
    assert transcript.render("vtt") == (
        "WEBVTT\n\n00:00:00.000 --> 00:00:01.500 line:0\n<i>We sold</i>\n<i>the</i> <b>boat</b>\n\n"
        "00:00:01.000 --> 00:00:02.000\n<c.red>a &lt; b.</c>\n\n"
    )
    for to in ("ass", "ttml"):
        assert restored(transcript.render(to)).render("vtt") == transcript.render("vtt")
    assert events(transcript)[0] == (
        0,
        1500,
        r"{\an8}{\i1}We sold{\i0}\N{\i1}the{\i0} {\b1}boat{\b0}",
    )
    spans = ElementTree.fromstring(transcript.render("ttml")).findall(".//{*}span")
    assert (spans[0].text, *spans[0].attrib.values()) == ("We sold", "italic")


@pytest.mark.parametrize("to", ["srt", "ass", "ttml"])
def test_text_that_looks_like_markup_stays_text(restored, to):
    words = ["Type", "<i>", "&amp;", r"{\b1}", r"C:\New", "-->", "here."]
    transcript = restored(subtitle_files.vtt([words]).replace("\\", "&#92;"))
    assert restored(transcript.render(to)).plan.source.replace("\u2060", "").split() == words


def test_limits_on_cues_that_are_kept_are_refused(restored):
    with pytest.raises(InputError, match="only when they are cut anew"):
        restored(srt_of("we left")).render("vtt", layout=CueLayout(lines=1))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a", ASS.replace("0:00:05.00", "soon"), "line 13: cannot read the time 'soon'"),
        ("a", ASS + "Dialogue: 0:00:07.00,hi", "line 19: this event has 2 fields"),
        ("a.ass", "just words", "line 1: an ASS or SSA file starts with"),
        ("a", TTML.replace("</t:span>", ""), "line 12: not valid XML: mismatched tag"),
        ("a", TTML.replace("100f", "late"), "line 13: cannot read the time 'late'"),
        ("a", TTML.replace('"25"', '"0"'), "line 3: a rate must be above 0"),
        ("a", "<tt>" + "<div>" * 99, "line 1: XML nested deeper than 64"),
        ("a", '<!DOCTYPE tt [<!ENTITY a "b">]><tt>&a;</tt>', "entity of its own, &a;"),
        ("a", '<!DOCTYPE tt [<!ENTITY a SYSTEM "a.txt">]><tt>&a;</tt>', "entity of its own"),
        ("a", '<!DOCTYPE tt SYSTEM "a.dtd"><tt>&a;</tt>', "entity of its own"),
        ("a", '<timedtext><p t="x">hi</p></timedtext>', 'line 1: "t" is not a time'),
        ("a", "0:00:01.000,0:00:02.000\nhi\n\n0:00:02.000,0:0x\nyou", "line 4: expected times"),
        ("a", "[00:01.00]hi\n[00:0x.00]you", "line 2: expected a time"),
    ],
)
def test_a_broken_file_gets_its_line_and_cause(restored, name, content, cause):
    with pytest.raises(InputError, match=cause):
        restored(content, name)
