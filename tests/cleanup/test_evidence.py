"""Clean-up goes by silences, turns and the model's first pass, in texts and streams alike."""

import json

import pytest

import virgule
from virgule.cleanup.numbers import library
from virgule.core.labels import LABELS
from virgule.languages.signs import Case, Mark

pytestmark = pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")

LEARNT = {"labels": frozenset(LABELS)}
LOOP = "we start with the budget of the year"


def timed(text, silence_after="", seconds=0.0):
    words, clock = [], 0.0
    for word in text.split():
        words.append((word, clock, clock + 0.3))
        clock += 0.35 + seconds * (word == silence_after)
    return words


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [
        (0, "He is 25 people came."),
        (1, "He is twenty five people came."),
        (8, "He is 20. Five people came."),
    ],
)
def test_no_number_crosses_a_silence(scripted, seconds, expected):
    words = timed("he is twenty five people came", "twenty", seconds)
    transcript = virgule.restore_words(words, "en", restorer=scripted(), clean=True)
    assert transcript.result.text == expected


def test_no_number_crosses_a_silence_between_cues(restored):
    cues = "1\n00:00:00,000 --> 00:00:02,000\n{}\n\n2\n00:00:10,000 --> 00:00:12,000\n{}\n"
    transcript = restored(
        cues.format("he is twenty", "five came"), "a.srt", {"lang": "en", "clean": True}
    )
    assert transcript.render() == cues.format("He is 20.", "Five came.")


def test_no_rewrite_crosses_a_likely_mark(scripted):
    restorer = scripted(twenty=Mark.COMMA, cooper=Mark.PERIOD)
    text, terms = "twenty five and cooper netties", ["cooper netties => Kubernetes"]
    assert restorer.analyze(text, "en", clean=True, glossary=terms).rewrites == ()


@pytest.mark.parametrize(
    ("text", "before_comma", "expected"),
    [
        ("in two thousand twenty we left", "thousand", "In two thousand, twenty we left."),
        ("in two thousand fifteen we left", "thousand", "In two thousand, fifteen we left."),
        ("in nineteen ninety five we left", "ninety", "In nineteen ninety, five we left."),
        ("in nineteen ninety forty men left", "ninety", "In 1990, 40 men left."),
    ],
)
def test_a_likely_mark_does_not_make_two_values_of_a_year(scripted, text, before_comma, expected):
    restorer = scripted(**dict.fromkeys([before_comma, "1990"], Mark.COMMA))
    assert restorer.restore(text, "en", clean=["numbers"]) == expected


def test_a_recognizers_own_token_leaves_its_file(restored):
    words = [["%HESITATION", 0, 1], ["so", 1, 2], ["%HESITATION", 2, 3], ["go", 3, 4]]
    best = {"transcript": "%HESITATION so %HESITATION go ", "timestamps": words}
    content = json.dumps({"result_index": 0, "results": [{"final": True, "alternatives": [best]}]})
    transcript = restored(content, "a.json", {"lang": "en", "clean": ["fillers"]})
    [best] = json.loads(transcript.render())["results"][0]["alternatives"]
    assert best["transcript"].strip() == "So go."
    assert [word[1:] for word in best["timestamps"]] == [[1, 2], [3, 4]]


def test_a_terms_hyphen_joins_timed_words(scripted):
    words = timed("the covid 19 test")
    result = virgule.restore_words(words, "en", restorer=scripted(), glossary=["COVID-19"]).result
    assert result.text == "The COVID-19 test."
    assert (result.words[1].start, result.words[1].end) == (0.35, 1.0)


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        ("we er left", {"we": {Mark.COMMA: 0.3}, "er": {Mark.COMMA: 0.3}}, "We left."),
        ("we er left", {"we": {Mark.COMMA: 0.3}}, "We er left."),
        ("Sizes are in mm.", {}, "Sizes are in mm."),
        ("Umm Kulthum sang.", {}, "Umm Kulthum sang."),
        ("Well, er, we left.", {}, "Well, we left."),
        ("did you sign it uh uh", {}, "Did you sign it uh uh."),
    ],
)
def test_a_filler_that_is_a_word_goes_only_if_it_is_set_off(scripted, text, labels, expected):
    assert scripted(**labels).restore(text, "en", clean=["fillers"]) == expected


@pytest.mark.parametrize(
    ("lang", "text", "taken_back", "expected"),
    [
        ("en", "It is, it was fine.", "It is", None),
        ("en", "It was, it was fine.", "It was", "It was fine."),
        ("en", "We saw Bora Bora.", "Bora", None),
        ("en", "how much tax how much fee is it", "how much tax", None),
        ("fr", "il va faire faire ça", "", None),
        ("zh", "我我们走", "", "我们走。"),
        ("zh", "告诉我我们在哪", "", None),
        ("zh", "我们讨论讨论", "讨 论", None),
        ("en", f"{LOOP} {LOOP} {LOOP} then go", "", f"{LOOP.capitalize()} then go."),
        ("en", "Thank you. Thank you. Thank you. Bye.", "", "Thank you. Bye."),
        ("en", "Thank you. Thank you. Bye.", "", None),
        ("en", "no no no no no no", "", None),
        ("en", "dial one two one two one two", "", None),
    ],
)
def test_a_repair_goes_whole_or_not_at_all(scripted, lang, text, taken_back, expected):
    restorer = scripted(LEARNT, **dict.fromkeys(taken_back.split(), "repair"))
    assert restorer.restore(text, lang, clean=["repairs"]) == (
        expected or restorer.restore(text, lang)
    )


def test_only_the_words_near_a_rewrite_are_read_again(scripted, monkeypatch):
    restorer, read = scripted(far=Case.UPPER, near=Case.UPPER), []
    score = restorer.engine.score

    def counting(passages, progress):
        read.append(sum(len(passage.words) for passage in passages))
        return score(passages, progress)

    monkeypatch.setattr(restorer.engine, "score", counting)
    text = " ".join(f"far w{n}" for n in range(150))
    output = restorer.restore(f"{text} um near {text}", "en", clean=["fillers"])
    assert output == restorer.restore(f"{text} near {text}", "en")
    assert read[0] == 602
    assert 0 < read[1] < 100


def test_numbers_stay_with_a_notice_where_their_library_is_missing(scripted, monkeypatch):
    monkeypatch.setattr(library, "is_installed", lambda: False)
    result = scripted().analyze("zwanzig äh fünf und äh dreißig", "de", clean="numbers,fillers")
    assert result.text == "Zwanzig äh fünf und dreißig."
    assert "German numbers stay in words" in result.notices[-1]
    assert "pip install text2num" in result.notices[-1]
    assert scripted().analyze("twenty", "en", clean="numbers").notices == ()


FILLING = "and so it goes on for quite a long while"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"{LOOP} {LOOP} {LOOP} {LOOP} {FILLING}", {"clean": ["repairs"]}),
        (f"he said open quote {FILLING} {LOOP} close quote {FILLING}", {"dictation": True}),
        (f"{FILLING} {LOOP} room scratch that {LOOP} {FILLING}", {"dictation": True}),
        (f"{FILLING} twenty to thirty thousand <unk> {FILLING} in twenty ten", {"clean": True}),
        (f"{FILLING} shawn's e mail or email {FILLING}", {"glossary": ["shawn => Sean", "e-mail"]}),
    ],
)
def test_a_stream_makes_the_rewrites_of_the_whole_text(scripted, text, options):
    restorer = scripted(LEARNT, room={Mark.COMMA: 0.3}, that={Mark.COMMA: 0.3})
    stream = restorer.stream("en", **options)
    whole = restorer.analyze(text, "en", **options)
    assert whole.rewrites
    assert "".join(map(stream.feed, text.split())) + stream.flush() == whole.text


def test_a_note_after_a_command_and_a_filler_stays(scripted):
    restorer = scripted(sam={Mark.COMMA: 0.3}, comma={Mark.COMMA: 0.3})
    output = restorer.restore("hi sam comma um [laughs] go", "en", clean=True, dictation=True)
    assert output == "Hi sam, [laughs] go."
