"""New cues, as independent libraries read them."""

import html
import io
from itertools import pairwise

import pysubs2
import pytest
import srt
import webvtt
from hypothesis import given
from hypothesis import strategies as st
from support import letters

import virgule
from virgule.languages.signs import Mark

timed_words = st.lists(
    st.tuples(
        st.sampled_from(["so", "every", "remarkable", "a<b", "R&D", "-->", "你好", "[Music]"]),
        st.sampled_from([-0.3, 0, 0.1, 0.4, 3]),
        st.sampled_from([None, 0, 0.3, 9]),
    ),
    min_size=1,
    max_size=50,
)


def spoken(text, pace=0.3):
    return [(word, index * pace, (index + 1) * pace) for index, word in enumerate(text.split())]


def texts_of(transcript, **layout):
    output = transcript.render("srt", layout=virgule.CueLayout(**layout))
    return [cue.content for cue in srt.parse(output)]


@given(timed_words, st.integers(26, 50), st.integers(1, 3), st.sampled_from([1.0, 7.0]))
def test_cues_keep_their_limits_and_never_overlap(wild, entries, length, lines, duration):
    words, clock = [("go", 0, 0.1)], 0.0
    for text, pause, lasts in entries:
        clock += abs(pause)
        start = max(clock + min(pause, 0), 0)
        words.append((text, None, None) if lasts is None else (text, start, start + lasts))
    transcript = virgule.restore_words(words, "en", restorer=wild)
    layout = virgule.CueLayout(line_length=length, lines=lines, duration=duration)
    as_srt, as_vtt = (transcript.render(to, layout=layout) for to in ("srt", "vtt"))

    cues = list(srt.parse(as_srt))
    captions = webvtt.from_buffer(io.StringIO(as_vtt)).captions
    events = pysubs2.SSAFile.from_string(as_srt, format_="srt")
    assert len(cues) == len(captions) == len(events)
    said = letters(transcript.result.text)
    assert letters("".join(cue.content for cue in cues).replace("\u2060", "")) == said
    assert letters(html.unescape("".join(caption.text for caption in captions))) == said
    assert all(before.end <= after.start for before, after in pairwise(events))
    assert all(0 < event.duration <= 1000 * duration for event in events)
    for caption in captions:
        assert len(caption.lines) <= lines
        assert max(len(html.unescape(line)) for line in caption.lines) <= length


def test_cuts_fall_at_sentences_and_then_at_clauses(scripted):
    words = spoken("it froze when the wind turned north we stayed inside all day", pace=0.5)
    transcript = virgule.restore_words(
        words, restorer=scripted(froze=Mark.PERIOD, north=Mark.COMMA)
    )
    clauses = ["When the wind turned north,", "we stayed inside all day."]
    assert texts_of(transcript) == ["It froze.", "\n".join(clauses)]
    assert texts_of(transcript, lines=1) == ["It froze.", *clauses]


def test_chinese_lines_hold_sixteen_characters(scripted):
    transcript = virgule.restore_words(
        spoken("今天 下雨 了 " * 12), restorer=scripted(了=Mark.COMMA)
    )
    lines = "\n".join(texts_of(transcript)).split("\n")
    assert max(map(len, lines)) <= 16
    assert all(line[-1] in "，。" for line in lines)


def test_a_long_silence_ends_a_cue(scripted):
    transcript = virgule.restore_words([("wait for", 0, 1), ("me now", 5, 6)], restorer=scripted())
    assert texts_of(transcript) == ["Wait for.", "Me now."]


def test_impossible_requests_name_their_cause(restored):
    with pytest.raises(virgule.InputError, match="no times"):
        restored("plain words").render("srt")
    with pytest.raises(virgule.InputError, match="such as srt"):
        restored("plain words").render(resegment=True)
    with pytest.raises(virgule.InputError, match="line count"):
        virgule.CueLayout(lines=0)


def timed_texts(transcript, **layout):
    cues = srt.parse(transcript.render("srt", layout=virgule.CueLayout(**layout)))
    return [(cue.start.total_seconds(), cue.end.total_seconds(), cue.content) for cue in cues]


@pytest.mark.parametrize(
    ("text", "speed", "seconds"),
    [
        ("Extraordinarily counterproductive ideas.", None, 2),
        ("Extraordinarily counterproductive ideas.", 10, 4),
        ("Extraordinarily counterproductive ideas.", 2, 7),
        ("今天我们一起去河边看那些新来的小船。", None, 2),
        ("No.", None, 1),
    ],
)
def test_a_cue_stays_until_it_can_be_read(scripted, text, speed, seconds):
    transcript = virgule.restore_words([(text, 10, 10.5)], restorer=scripted())
    [(start, end, _)] = timed_texts(transcript, reading_speed=speed)
    assert (start, end) == (10, pytest.approx(10 + seconds, abs=0.002))


def test_a_hurried_cue_comes_early_but_takes_no_time_from_speech(scripted):
    words = [
        ("Wait.", 1, 2.9, "A"),
        ("Unquestionably remarkable.", 3, 3.5, "B"),
        ("Yes.", 4, 5, "A"),
    ]
    cues = timed_texts(virgule.restore_words(words, restorer=scripted()))
    assert [cue[:2] for cue in cues] == [(1, 2.9), (2.9, 4), (4, 5)]


def test_short_sentences_share_a_cue_unless_speakers_or_silence_part_them(scripted):
    words = [("Yes.", 0, 0.3, "A"), ("Fine.", 0.3, 0.6, "A"), ("Go.", 0.6, 1.1, "A")]
    words += [("Now?", 1.1, 1.4, "B"), ("Good.", 3, 3.3, "B")]
    transcript = virgule.restore_words(words, restorer=scripted())
    assert texts_of(transcript) == ["Yes. Fine. Go.", "Now?", "Good."]


def test_a_speaker_who_breaks_in_is_shown_when_they_speak(scripted):
    words = [("First.", 0, 2, "A"), ("Third.", 8, 10, "A"), ("Second.", 4, 6, "B")]
    assert timed_texts(virgule.restore_words(words, restorer=scripted())) == [
        (0, 2, "First."),
        (4, 6, "Second."),
        (8, 10, "Third."),
    ]


def test_no_cue_of_a_quick_exchange_goes_by_unseen(scripted):
    words = [("Yes.", n / 10, n / 10 + 0.05, "AB"[n % 2]) for n in range(4)]
    cues = timed_texts(virgule.restore_words(words, restorer=scripted()))
    assert [end - start >= 0.5 for start, end, _ in cues] == [True] * 4


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_a_french_mark_stays_with_its_word(scripted, space):
    words = [("Vous", 0, 1), (f"partez{space}?", 1, 2)]
    transcript = virgule.restore_words(words, "fr", restorer=scripted())
    assert texts_of(transcript, line_length=4) == [f"Vous\npartez{space}?"]


@pytest.mark.parametrize("speed", [0, -1, float("nan"), float("inf")])
def test_a_reading_speed_must_be_usable(speed):
    with pytest.raises(virgule.InputError, match="reading speed"):
        virgule.CueLayout(reading_speed=speed)
