"""One rule for the head of a line, on the layouts of many programs and on prose."""

import random
import re
import warnings

import pytest
from support import letters

from virgule.languages.signs import Case, Mark

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LAYOUTS = {
    "00:01:{s} {said}": (None, 65),
    "00:01:{s}.500\t{said}": (None, 65.5),
    "00:01:{s} - 00:01:59\n{said}\n": (None, 65),
    "0:1:{n}.90 --> 0:1:{n}.950\n{name}\n{said}": ("Ana Roy", 65.09),
    "00:01:{s} {name}\n{said}": ("Ana Roy", 65),
    "{name}\n  10:{s} AM\n{said}": ("Ana Roy", 36300),
    "[10:{s} PM] {name}\n{said}": ("Ana Roy", 79500),
    "[{name}] 10:01:{s}\n{said}\n": ("Ana Roy", 36065),
    "{name} — Yesterday at 10:{s} AM\n{said}": ("Ana Roy", 36300),
    "{name} 2024-03-12 10:01:{s}\n{said}": ("Ana Roy", 36065),
    "12/3/24, 9:{s} p. m. - ~ {name} 🎸: {said}": ("~ Ana Roy 🎸", 75900),
    "10:01:{s}\t From  {name} : {said}": ("Ana Roy", 36065),
    "00:01:{s}\t{name}:\t{said}": ("Ana Roy", 65),
    "{name}\t{said}": ("Ana Roy", None),
    "SPEAKER_{s} {said}": ("SPEAKER_05", None),
    "{name}: {said} #00:01:{s}-3#": ("Ana Roy", None),
    "00{s} {said}": (None, None),
    "{n}\t{said}": (None, None),
    "LJ001-00{s}|{said}": (None, None),
    "2024-03-{s} {said}": (None, None),
}


def lines_of(layout, *sayings):
    names = ["Ana Roy", "Bo Kay"]
    rows = enumerate(sayings, 5)
    return "\n".join(
        layout.format(n=n, s=f"{n:02}", name=names[n % 5], said=said) for n, said in rows
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_head_keeps_its_bytes_and_gives_its_speaker_and_time(restored, layout, line_end):
    eager = dict.fromkeys(["Ana", "Roy", "Bo", "Kay", "AM", "at", "From"], (Mark.COMMA, Case.UPPER))
    text = lines_of(layout, "we can go", "so can i").replace("\n", line_end)
    transcript = restored(text, options={"lang": "en"}, go=Mark.PERIOD, **eager)
    assert transcript.render() == lines_of(layout, "We can go.", "So can I.").replace(
        "\n", line_end
    )
    first = transcript.result.sentences[0]
    assert (first.speaker, first.start) == LAYOUTS[layout]


def test_timed_heads_make_subtitles(restored):
    transcript = restored(lines_of("00:01:{s} {name}: {said}", "we can go", "so can i"))
    cues = "00:01:05.000 --> 00:01:06.000\n<v Ana Roy>We can go.\n\n00:01:06.000 --> 00:01:07.000"
    assert transcript.render("vtt") == f"WEBVTT\n\n{cues}\n<v Bo Kay>So can I.\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "1960s fashion was bold\n1970s fashion was soft",
        "1st we boil it\n2nd we eat it",
        "see you at 10:30\nor else\nwait until 11:00\nand go",
        "the wind is cold\tthe night is long\nthe road is dark\twe sing",
        "12:15 was too late\nso we left\nand went home",
        "1999 was dry\n2000 was wet",
    ],
)
def test_prose_that_opens_like_a_head_is_speech(scripted, text):
    said = [word.original for word in scripted().analyze(text, "en").words]
    assert said == text.split()


def test_speech_after_a_time_is_no_part_of_it(scripted):
    text = "00:01:05 am i late\n00:01:09 Yes\n00:01:12 sorry"
    assert [w.original for w in scripted().analyze(text, "en").words] == [
        "am",
        "i",
        "late",
        "Yes",
        "sorry",
    ]


def test_a_stream_protects_what_a_whole_text_does(scripted):
    restorer = scripted(x=(Mark.COMMA, Case.UPPER), go=Mark.PERIOD)
    fence = "```py\n" + "x = y\nlet it be\n" * 60 + "```"
    for text in (
        f"# notes\n\nwe can go\n\n{fence}\n\ncall `f x y z a b c d e f g` and join(x, y) now\n",
        lines_of("00:01:{s} {said}", "we can go", "so can i"),
        lines_of("[10:{s}] {name}: {said}", "we can go", "so can i"),
    ):
        stream = restorer.stream("en", partial_words=True)
        assert "".join(map(stream.feed, text)) + stream.flush() == restorer.restore(text, "en")


OPENINGS = ["i need 2 1.5", "1960s", "3rd", "so i need 1.5 2", "route 66 2.5", "0:00", "10:30"]
OPENINGS += ["Ed:", "Ana", "Note:", "utt_1", "2024-03-12", "1", "main:", "Warning", "[00:01.00]"]
OPENINGS += ["a,b", ""]
SAYINGS = [
    "litre bottles",
    "we left early",
    "I grew up here",
    "it rained (smith2019)",
    "so\twe sing",
]


@pytest.mark.parametrize("seed", range(150))
def test_every_word_reaches_every_output_or_a_notice(restored, seed):
    draw = random.Random(seed)
    openings = draw.sample(OPENINGS, draw.randint(1, 2))
    between = draw.choice([" ", " ", "\t", "\n"])
    lines = [
        f"{draw.choice(openings)}{between}{draw.choice(SAYINGS)}" for _ in range(draw.randint(1, 5))
    ]
    text = draw.choice(["\n", "\n\n"]).join(lines)
    transcript = restored(text, "talk.txt", {"lang": "en"})
    is_timed = transcript.result.sentences[0].start is not None
    for to in [
        "txt",
        "md",
        "sentences",
        "clauses",
        "json",
        "jsonl",
        *["vtt", "srt", "ass", "ttml"] * is_timed,
    ]:
        with warnings.catch_warnings(record=True) as told:
            warnings.simplefilter("always")
            output = letters(re.sub(r"\\[Nnt]|<br/>", " ", transcript.render(to)))
        lost = [word for word in re.findall(r"[A-Za-z]{2,}", text) if letters(word) not in output]
        assert not lost or told or transcript.notices, (to, text)
