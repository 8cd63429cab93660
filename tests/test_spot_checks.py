"""The shipped model, on the kinds of text that only training can get right."""

import pytest
import regex

import virgule
from virgule.restorer import default_restorer

pytestmark = pytest.mark.real


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("mein bruder sagt dass die wohnung zu teuer ist", ["Bruder sagt, dass die Wohnung"]),
        ("мой брат сказал что квартира слишком дорогая", ["сказал, что"]),
        ("昨日は雨が降りました傘を持っていますか", ["ました。傘", "ますか？"]),
        ("llegamos ayer por la tarde dónde está el hotel", ["¿Dónde está el hotel?"]),
        ("nous allons traverser l'europe en train est-ce que tu viens", ["l'Europe", "\u00a0?"]),
        ("our two ceos want more gpus for the llms", ["CEOs", "GPUs", "LLMs"]),
        ("geçen hafta intel ile ibm yeni bir anlaşma imzaladı", ["Intel", "IBM"]),
        ("amerikanın kararını merkez bankasından öğrendik", ["Amerika'nın", "Bankası'ndan"]),
        ("call me on five five five oh one nine eight after lunch", ["five five five oh one nine"]),
        ("i dont know if its open but ill ask", ["I don't know if it's open", "I'll ask"]),
        ("он когда то жил где то на севере", ["когда-то", "где-то"]),
        ("they moved to the u k last year", ["U K"]),
    ],
)
def test_the_model_writes_each_kind_as_people_do(text, parts):
    output = virgule.restore(text)
    assert [part for part in parts if part not in output] == [], output


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", "he re entered the room and they re built the wall"),
        ("fr", "les lapins mangent des salades"),
        ("tr", "dün halamla markete gittik"),
        ("en", "her temperature was 38 5 at 11 45"),
    ],
)
def test_no_apostrophe_or_mark_damages_a_word_or_a_value(lang, text):
    output = virgule.restore(text, lang)
    assert not regex.search(r"'|\d\p{P} \d", output), output


@pytest.mark.parametrize(
    ("lang", "text", "parts"),
    [
        (
            "en",
            "my my pin is 7 7 2 2",
            [
                "My pin is 7 7 2 2",
            ],
        ),
        ("en", "it was a very very long day and she had had enough", ["very very long", "had had"]),
        ("en", "i was i was going to call the the office", ["I was going to call the office."]),
        ("en", "we did not we did not sign it", ["We did not sign it."]),
        ("en", "um the gap is 6 mm", ["The gap is 6 mm."]),
        ("pt", "eu comprei um carro", ["um carro"]),
        ("en", "one of them paid forty dollars at nine thirty a m", ["One of", "$40", "9:30 a.m."]),
        ("zh", "嗯去年有几十万人增长了百分之十五", ["几十万", "15%"]),
    ],
)
def test_clean_up_changes_each_kind_and_spares_its_likes(lang, text, parts):
    output = default_restorer().restore(text, lang, clean=True)
    # A comma between two words for emphasis is the model's choice.
    plain = output.lower().replace("very, very", "very very")
    assert [part for part in parts if part.lower() not in plain] == [], output


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("i bought a car period it is red period", "I bought a car. It is red."),
        ("it only changes the payback period", "It only changes the payback period."),
    ],
)
def test_a_spoken_mark_is_told_from_the_noun(text, expected):
    assert default_restorer().restore(text, "en", dictation=True) == expected


def test_a_stop_that_only_the_end_forced_is_less_sure():
    analyze = default_restorer().analyze
    cut, whole = (analyze(f"i would like to book a table {end}") for end in ("for", "for two"))
    assert cut.words[-1].confidence < min(whole.words[-1].confidence, 0.97)


def test_correct_prose_comes_back_as_it_was():
    text = (
        "Officials said the bridge will stay shut as engineers have asked for more time. "
        "The option --verbose is off in staging. Later that week the rain came back."
    )
    assert virgule.restore(text) == text


def test_a_stream_ends_about_as_many_sentences_as_the_text_has():
    text = (
        "thanks for having me it is good to be back my name is robin i repair old clocks "
        "first i will show you my workshop then we will take a clock apart it is easier than it "
        "looks you only need three tools let us get started"
    )
    stream = default_restorer().stream("en")
    streamed = "".join(map(stream.feed, text.split())) + stream.flush()
    # It has nine. One may be missed, or one added.
    assert 8 <= streamed.count(".") <= 10, streamed
