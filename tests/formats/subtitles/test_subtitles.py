import pytest

from virgule import InputError
from virgule.languages.signs import Case, Mark

SRT = """\
1
00:00:01,000 --> 00:00:02,000 X1:10 X2:20
<i>we sold</i>
the

2
00:00:02,000 --> 00:00:04,500
{\\an8}boat it leaked

3
00:00:05,000 --> 00:00:06,000
42
"""
VTT = """\
WEBVTT - a film
Language: tr

STYLE
::cue { color: red }

NOTE keep this as it is

intro
00:01.000 --> 00:02.000 align:start line:0
<v.loud Ada>ilk &amp; son

NOTE between

00:02.000 --> 00:03.000
<v Ada>gün</v> <v Bo &amp; Co>&ccedil;ok&nbsp;iyi
"""
ROLLING = """\
WEBVTT

00:00:00.000 --> 00:00:01.990
\x20
it<00:00:00.400><c> was</c><00:00:01.000><c> so</c>

00:00:01.990 --> 00:00:02.000
it was so
\x20

00:00:02.000 --> 00:00:02.990
it was so
so

00:00:02.990 --> 00:00:03.000
so
\x20

00:00:03.000 --> 00:00:05.000
so
so<00:00:03.700><c> cold</c>
"""


def srt_of(*texts):
    cues = (
        f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{t}\n" for n, t in enumerate(texts, 1)
    )
    return "\n".join(cues)


def test_srt_changes_in_its_text_alone(restored):
    transcript = restored(SRT, sold=Mark.COMMA, boat=Mark.PERIOD)
    expected = SRT.replace("we sold", "We sold,").replace("boat it", "boat. It")
    assert transcript.render() == expected.replace("42", "42.")
    assert [(s.text, s.start, s.end) for s in transcript.result.sentences] == [
        ("We sold, the boat.", 1.0, 2.714),
        ("It leaked 42.", 2.893, 6.0),
    ]


def test_vtt_keeps_all_else_and_a_new_voice_ends_the_sentence(restored):
    transcript = restored(VTT)
    expected = VTT.replace("ilk", "İlk").replace("gün", "gün.").replace("&cc", "&Cc")
    assert transcript.render() == expected.replace("iyi", "iyi.")
    assert [(s.speaker, s.text) for s in transcript.result.sentences] == [
        ("Ada", "İlk & son gün."),
        ("Bo & Co", "Çok\xa0iyi."),
    ]


def test_rolling_repeats_go_and_spoken_repeats_stay(restored):
    transcript = restored(ROLLING, so=Mark.COMMA)
    assert transcript.render("txt") == "It was so, so, so, cold.\n"
    assert [word.start for word in transcript.result.words] == [0, 0.4, 1, 2, 3, 3.7]
    assert transcript.render() == (
        ROLLING.replace("so", "so,").replace("it", "It").replace("cold", "cold.")
    )


def test_plain_cues_that_repeat_are_all_spoken(restored):
    assert restored(srt_of("no", "no", "no\nno")).render("txt") == "No no no no.\n"


def test_notes_lyrics_and_labels_are_left_alone(restored):
    cues = ["ANA: we", "[Music]", "♪ la la ♪", "(sighs)", "ANA: left", "- why\n- rain", ">> bo: oh"]
    transcript = restored(srt_of(*cues, "bo: well"), la=Mark.COMMA, sighs=Case.FIRST)
    cues[0], cues[4:] = "ANA: We.", ["ANA: Left.", "- Why.\n- Rain.", ">> bo: Oh", "bo: well."]
    assert transcript.render() == srt_of(*cues)
    assert [s.speaker for s in transcript.result.sentences] == ["ANA", "ANA", None, None, "bo"]


def test_words_are_never_joined_across_a_line_or_a_cue(restored):
    transcript = restored(srt_of("a b a\nb a", "b"), a=Mark.HYPHEN)
    assert transcript.render() == srt_of("A-b a\nb a", "b.")


def test_chinese_cues_join_without_spaces(restored):
    transcript = restored(srt_of("你好 我们今天", "去公园"), 好=Mark.COMMA)
    assert transcript.render() == srt_of("你好，我们今天", "去公园。")
    assert transcript.render("txt") == "你好，我们今天去公园。\n"


@pytest.mark.filterwarnings("ignore:.*no times of its own")
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", " \n").encode("utf-8-sig"),
        lambda text: "\n\n" + text.replace("\n\n", "\n\n\n\n") + "\n\n",
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace(",", "."),
        lambda text: text.replace(" --> ", "-->").replace("00:00:0", "0:00:0"),
        lambda text: text[2:].replace("\n2\n", "\n").replace("\n3\n", "\n"),
        lambda text: text.replace("\n2\n", "\n17\n"),
    ],
)
def test_files_as_people_save_them(restored, save):
    assert restored(save(SRT)).result.words == restored(SRT).result.words


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1254"])
def test_saving_keeps_the_encoding_and_line_ends(restored, tmp_path, encoding):
    text = srt_of("ışık çok güzel").replace("\n", "\r\n")
    restored(text.encode(encoding)).save(tmp_path / "out.srt")
    expected = text.replace("ışık", "Işık").replace("güzel", "güzel.")
    assert (tmp_path / "out.srt").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", "just words", "a.srt, line 1: expected a cue"),
        ("a", SRT.replace("04,500", "0x,500"), "a, line 7: cannot read the times"),
        ("a", SRT.replace("00:00:02,000 --> 00:00:04,500\n", ""), "line 7: cue 2 has no times"),
        ("a", SRT[: SRT.index("> 00:00:06")], "line 11: cannot read the times"),
        ("a.vtt", "just words", "line 1: a WebVTT file starts with WEBVTT"),
        ("a", "WEBVTT\n\n00:01 to 00:02\nlost words\n", "line 3: expected times"),
    ],
)
def test_a_broken_file_gets_its_name_line_and_cause(restored, name, content, cause):
    with pytest.raises(InputError, match=cause):
        restored(content, name)


def test_stray_text_is_kept_with_a_warning(restored):
    with pytest.warns(UserWarning, match="line 5: text with no times"):
        assert restored(srt_of("one\n\ntwo")).render("txt") == "One two.\n"
