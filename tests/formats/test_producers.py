"""Every recognizer's file is read with its times and speakers, and written back in place."""

import json

import pytest
from producers import PRODUCERS

import virgule
from virgule.languages.signs import Mark

BARE = [["well", "it", "hurts"], ["we", "can", "go"]]
RESTORED = [["Well,", "it", "hurts."], ["We", "can", "go."]]
LABELS = {"well": Mark.COMMA, "hurts": Mark.PERIOD}

pytestmark = pytest.mark.parametrize("producer", PRODUCERS.values(), ids=PRODUCERS)


@pytest.mark.parametrize("style", [{}, {"indent": 1}])
def test_every_copy_of_the_text_is_edited_and_nothing_else(restored, producer, style):
    transcript = restored(producer.write(BARE, **style), **LABELS)
    assert transcript.format == producer.format
    assert transcript.render() == producer.write(RESTORED, **style)


def test_times_and_speakers(restored, producer):
    transcript = restored(producer.write(BARE), **LABELS)
    sentences, words = transcript.result.sentences, transcript.result.words
    assert [s.speaker for s in sentences] == (["A", "B"] if producer.has_speakers else [None] * 2)
    if producer.times == "none":
        assert {word.start for word in words} == {None}
        return
    assert [s.start for s in sentences] == [0, 3]
    assert [w.estimated for w in words] == [producer.times != "words"] * 6
    measured = [(t.start, t.end) for t in transcript.plan.document.times if t.measured]
    if producer.times == "words":
        assert [(w.start, w.end) for w in words] == measured == [(n, n + 0.5) for n in range(6)]
    elif producer.times == "starts":
        assert measured == [(n, None) for n in range(6)]
    else:
        assert [(s.end, s.estimated) for s in sentences] == [(2.5, False), (5.5, False)]
        assert measured == []


def test_a_users_corrections_reach_every_copy(restored, producer):
    transcript = restored(producer.write(BARE), **LABELS)
    text = transcript.result.text.replace("Well, it", "Well. It").replace(
        "We can go.", "¿We can go?"
    )
    corrected = transcript.corrected(text)
    assert corrected.result.text == text
    assert len(corrected.result.sentences) == 3
    output = corrected.render().replace("\\u00bf", "¿").replace("\\u2581", "▁")
    expected = producer.write([["Well.", "It", "hurts."], ["¿We", "can", "go?"]])
    expected = expected.replace("\\u00bf", "¿").replace("\\u2581", "▁")
    # The bare copies, which take no edits, are written here from the corrected words.
    assert output == expected.replace("¿we", "we")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\r\n", "\n").replace("\n", "\r").encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
        lambda text: text.rstrip().encode(),
    ],
    ids=["windows", "utf-16", "empty rows", "no last line end"],
)
def test_files_as_people_save_them(restored, producer, save, tmp_path):
    restored(save(producer.write(BARE, indent=1)), **LABELS).save(tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == save(producer.write(RESTORED, indent=1))


@pytest.mark.parametrize(("to", "times"), [("json", False), ("sentences", True), ("vtt", False)])
def test_virgule_reads_what_it_writes(restored, producer, to, times):
    first = restored(producer.write(BARE), **LABELS)
    if producer.times == "none" and to == "vtt":
        with pytest.raises(virgule.InputError, match="no times"):
            first.render(to)
        return
    written = first.render(to, times=times)
    again = restored(written)
    assert [w.text for w in again.result.words] == [w.text for w in first.result.words]
    if to == "json":
        keys = ["text", "start", "end", "estimated"]
        before, after = (json.loads(text) for text in (written, again.render()))
        assert after["text"] == before["text"]
        assert [[w[k] for k in keys] for w in after["words"]] == [
            [w[k] for k in keys] for w in before["words"]
        ]
    else:
        assert again.render() == written
    if to != "vtt":
        assert [(s.start, s.speaker) for s in again.result.sentences] == [
            (s.start, s.speaker) for s in first.result.sentences
        ]
