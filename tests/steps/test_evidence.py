"""Languages, glossaries, pauses and paragraphs, as they reach a user through the public API."""

import json
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import damage

import virgule
from virgule.languages.signs import Case, Mark

pytestmark = pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")

ENGLISH = "we left the harbour before sunrise and the wind was already strong"
TALK = "one more thing that we have learned from this is worth saying here " * 40


def streamed(stream, text):
    return "".join(stream.feed(f"{word} ") for word in text.split()) + stream.flush()


@pytest.mark.parametrize(
    ("other", "end"),
    [("我们明天一早就出发", "。"), ("हम कल सुबह जल्दी निकलेंगे", "।"), ("մենք վաղը կմեկնենք", "։")],
)
def test_each_stretch_gets_its_own_marks(scripted, other, end):
    output = scripted().restore(f"{ENGLISH}\n\n{other}\n\n{ENGLISH}")
    assert [part[-1] for part in output.split("\n\n")] == [".", end, "."]


def test_a_named_language_is_never_overruled(scripted):
    assert scripted().analyze(ENGLISH, "tr").language == "tr"


def test_a_files_language_is_only_a_hint(restored):
    def language(text, named):
        segments = [{"start": 0, "end": 2, "text": text}]
        return restored(json.dumps({"language": named, "segments": segments})).result.language

    assert language("yarın sabah erkenden yola çıkacağız", "en") == "tr"
    assert language("super", "de") == "de"


def test_an_unsure_language_is_a_notice_and_not_a_warning(scripted):
    with warnings.catch_warnings(action="error"):
        assert "unsure" in " ".join(scripted().analyze("ok").notices)
    assert scripted().analyze("ok", "en").notices == scripted().analyze(ENGLISH).notices == ()


def test_a_streams_first_words_do_not_settle_its_language(scripted):
    text = "ok ok pizza ok ok ok 我们明天一早就出发因为天黑以前要赶到村子里"
    assert streamed(scripted().stream(lookahead=2), text).rstrip().endswith("里。")


@pytest.mark.parametrize("lookahead", [None, 3, 8])
def test_a_glossary_wins_over_the_model(scripted, lookahead):
    restorer = scripted(esim=Case.UPPER, van=Mark.PERIOD, orden=Mark.COMMA, labs=Mark.COMMA)
    text, terms = "esim from van orden labs is what we use", ["eSIM", "Van Orden Labs"]
    if lookahead:
        output = streamed(restorer.stream("en", lookahead=lookahead, glossary=terms), text)
    else:
        output = restorer.restore(text, "en", glossary=terms)
    assert output.rstrip() == "eSIM from Van Orden Labs, is what we use."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("homehubdan", "HomeHub'dan"),
        ("homehub'ın", "HomeHub'ın"),
        ("homehublar", "HomeHublar"),
        ("homehubsız", "HomeHubsız"),
        ("ibmin", "IBM'in"),
        ("ışıknete", "IşıkNet'e"),
        ("iyinet", "İyiNet"),
        ("sık", "sık"),
    ],
)
def test_a_glossary_follows_turkish_suffixes_and_letters(scripted, text, expected):
    restorer = scripted(**{text: Case.LOWER if text == expected else Case.FIRST})
    terms = ["HomeHub", "IBM", "IşıkNet", "İyiNet", "SİK"]
    assert restorer.restore(f"bu {text} oldu", "tr", glossary=terms) == f"Bu {expected} oldu."


def test_a_glossary_applies_to_punctuated_text_but_not_to_code_or_labels(scripted):
    text = "# On esim\n\nesim: Scan the esim, or run `esim` at esim.org.\nbo: Fine.\nesim: Good."
    expected = text.replace("the esim", "the eSIM")
    assert scripted().restore(text, "en", glossary=["eSIM"]) == expected


def test_a_glossary_reaches_across_cues(restored):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:02,000 --> 00:00:03,000\n{}\n"
    options = {"glossary": ["Van Orden Labs", "5G"]}
    transcript = restored(cues.format("at van", "orden labs 5g"), options=options, van=Mark.PERIOD)
    assert transcript.render() == cues.format("At Van", "Orden Labs 5G.")


def test_a_long_measured_silence_ends_a_sentence(scripted):
    words = [("we", 0, 0.2), ("ship", 0.2, 0.5), ("call", 6, 6.2), ("me", 6.2, 6.4)]
    assert virgule.restore_words(words, restorer=scripted()).result.text == "We ship. Call me."


def test_estimated_times_are_no_evidence(restored):
    cues = "1\n00:00:01,000 --> 00:00:02,000\nwe ship\n\n2\n00:00:02,000 --> 00:00:27,000\nit now\n"
    assert restored(cues).result.text == "We ship it now."


def test_paragraphs_hold_whole_sentences_and_change_nothing_else(scripted):
    restorer = scripted(here={Mark.PERIOD: 1.0, "paragraph": 0.2})
    plain, result = restorer.analyze(TALK), restorer.analyze(TALK, paragraphs=True)
    assert len(plain.paragraphs) == 1
    assert 3 <= len(result.paragraphs) <= 12
    assert " ".join(paragraph.text for paragraph in result.paragraphs) == plain.text.strip()
    article = restorer.restore(TALK, paragraphs=True)
    assert article.strip().split("\n\n") == [paragraph.text for paragraph in result.paragraphs]


def test_only_plain_text_shows_paragraph_breaks(restored):
    cues = f"1\n00:00:01,000 --> 00:03:00,000\n{TALK.strip()}\n"
    plain = restored(cues, here=Mark.PERIOD)
    broken = restored(cues, options={"paragraphs": True}, here=Mark.PERIOD)
    assert broken.render() == plain.render()
    assert broken.render("vtt") == plain.render("vtt")
    assert broken.render("txt").replace("\n\n", " ") == plain.render("txt") != broken.render("txt")


WORDS = [
    "we",
    "I",
    "ırmak",
    "İzmir",
    "straße",
    "e\u0301",
    "don't",
    "a-b",
    "2.5",
    "好",
    "x.io",
    "Σς",
]
seconds = st.none() | st.floats() | st.floats(0, 20)


@given(
    st.lists(st.tuples(st.sampled_from(WORDS), seconds, seconds, st.sampled_from("AAAB"))),
    st.lists(st.sampled_from(WORDS).map(str.upper) | st.text(max_size=3), max_size=4),
    st.sampled_from(["en", "tr", "de"]),
)
def test_any_times_and_terms_leave_the_words_alone(wild, words, terms, lang):
    options = {"restorer": wild, "glossary": terms, "paragraphs": True}
    result = virgule.restore_words(words, lang, **options).result
    assert len(result.words) == len(words)
    for (old, *_), new in zip(words, result.words, strict=True):
        # A term may ask for a capital that the text's language lacks, as IRMAK does in English.
        assert damage(old, new.text, "any" if terms else lang) == []
        assert 0 <= new.confidence <= 1
