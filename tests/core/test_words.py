import pytest

from virgule.core.words import split_words
from virgule.evaluation.bare import Stripping, strip_text
from virgule.languages.detect import detect_language
from virgule.languages.signs import Case, Mark
from virgule.languages.table import get_language

EN, TR, ZH = map(get_language, ("en", "tr", "zh"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("don't re-use it, ok?", ["don't", "re-use", "it", "ok"]),
        ("$1,200.50 or 8% at 10:30", ["$1,200.50", "or", "8%", "at", "10:30"]),
        ("see https://a.org/x?y=1&z, then", ["see", "https://a.org/x?y=1&z", "then"]),
        ("mail jo.b@x.io or @jo #tag", ["mail", "jo.b@x.io", "or", "@jo", "#tag"]),
        ("Dr. Wu of the U.S. at 9 a.m.", ["Dr.", "Wu", "of", "the", "U.S.", "at", "9", "a.m."]),
        ("<i>so</i> [Music] ☕ nice :D", ["so", "nice"]),
        ("米重2.5公斤见a.com/b好", ["米", "重", "2.5", "公", "斤", "见", "a.com/b", "好"]),
        ("見 https://a.org/wiki/北京 吧", ["見", "https://a.org/wiki/北京", "吧"]),
        ("ذَهَبَ الوَلَدُ، ثم", ["ذَهَبَ", "الوَلَدُ", "ثم"]),
        ("\x1b[32mgreen\x1b[0m text", ["green", "text"]),
        ("wait...what—no", ["wait", "what", "no"]),
    ],
)
def test_words_and_their_offsets(text, words):
    found = split_words(text, EN)
    assert [word.text for word in found] == words
    assert [text[word.start : word.end] for word in found] == words


def test_only_a_blank_line_closes_a_paragraph():
    words = split_words("a\r\nb\r\n \r\nc\rd\r\re", EN)
    assert [word.text for word in words if word.closes] == ["b", "d", "e"]


def test_a_turkish_ordinal_keeps_its_dot():
    words = split_words("17. yüzyılda bitti. Yıl 1923. Sonra", TR)
    assert [word.text for word in words if word.mark] == ["bitti", "1923"]


@pytest.mark.parametrize("unit", ["[", "<a", "a.", "a-", '"', " ", "\n", "http://", "&", "a "])
def test_repetitive_text_splits_without_loss(unit):
    text = "x " + unit * 50_000 + " y"
    words = split_words(text, EN)
    assert "x" + words[0].gap + "".join(word.text + word.gap for word in words[1:]) == text


def test_stripping_keeps_the_answers():
    bare, labels = strip_text('He said: "My iPhone, NASA\'s too?"', EN, lambda _: Stripping())
    assert bare == "he said my iphone nasa's too"
    assert [label.mark for label in labels] == [0, Mark.COLON, 0, Mark.COMMA, 0, Mark.QUESTION]
    assert [label.case for label in labels[3:5]] == [Case.MIXED, Case.UPPER]
    assert [label.opens for label in labels] == [True, False, True, False, False, False]


@pytest.mark.parametrize(
    ("apostrophes", "bare", "answers"),
    [
        ("drop", "ığdırda", [(Mark.PERIOD, 2)]),
        ("space", "ığdır da", [(Mark.APOSTROPHE, 0), (Mark.PERIOD, 0)]),
        ("keep", "ığdır'da", [(Mark.PERIOD, 0)]),
    ],
)
def test_stripping_turkish_apostrophes(apostrophes, bare, answers):
    text, labels = strip_text("Iğdır'da.", TR, lambda _: Stripping(apostrophes=apostrophes))
    assert (text, [(label.mark, label.suffix) for label in labels]) == (bare, answers)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("the meeting in şişli starts at noon", "en"),
        ("yarin sabah erkenden yola cikiyoruz", "tr"),
        ("BUGÜN HAVA ÇOK GÜZEL", "tr"),
        ("这个 pull request 先 merge 吧", "zh"),
        ("這個問題很難", "zh"),
        ("أين وضعت المفتاح", "ar"),
        ("je ne sais pas si vous êtes dans la salle", "fr"),
        ("где ты был вчера", "ru"),
        ("これは私の本です", "ja"),
        ("12 34", "en"),
    ],
)
def test_detection(text, code):
    assert detect_language(text).code == code
