import dataclasses
import json
import subprocess
import sys

import psutil
import pytest

import virgule
from virgule.languages.signs import Case, Mark

COMMA, PERIOD, QUESTION = Mark.COMMA, Mark.PERIOD, Mark.QUESTION


@pytest.mark.parametrize(
    ("lang", "text", "labels", "expected"),
    [
        ("en", "well i'm in is it on", {"well": COMMA, "in": PERIOD, "on": QUESTION},
         "Well, I'm in. Is it on?"),
        ("en", "one\ntwo\n\nthree", {}, "One\ntwo.\n\nThree."),
        ("en", 'a "big" one', {"big": COMMA}, 'A "big", one.'),
        ("en", "a <i>big</i> one", {"big": COMMA}, "A <i>big,</i> one."),
        ("en", "un<b>real</b> stuff", {"un": PERIOD, "real": Case.FIRST}, "Un<b>real</b> stuff."),
        ("en", "an iphone of nato's", {"iphone": Case.FIRST, "nato's": Case.UPPER},
         "An iPhone of NATO's."),
        ("en", "a well worn mug", {"well": Mark.HYPHEN}, "A well-worn mug."),
        ("en", "about 12 000 or 8 % more", {"12": COMMA, "8": COMMA}, "About 12 000 or 8 % more."),
        ("en", "ask dr. wu at 9 a.m. today", {"dr.": PERIOD}, "Ask dr. wu at 9 a.m. today."),
        ("en", "at 9 a.m. we left the u.s.", {"a.m.": PERIOD}, "At 9 a.m. We left the u.s."),
        ("en", "It rained, so. then McKay left", {"rained": PERIOD, "McKay": Case.UPPER},
         "It rained, so. Then McKay left."),
        ("en", '"Why?" she asked', {}, '"Why?" she asked.'),
        ("en", "WE MET ANA IN İZMIR", {"ana": Case.FIRST}, "We met Ana in İzmir."),
        ("en", "example.com/rice is up", {}, "example.com/rice is up."),
        ("tr", "ılık bir gün izmirde", {"izmirde": (Case.FIRST, 2)}, "Ilık bir gün İzmir'de."),
        ("tr", "bu chpnin işi", {"chpnin": (Case.UPPER, 3)}, "Bu CHP'nin işi."),
        ("tr", "türkiye nin yolu", {"türkiye": Mark.APOSTROPHE, "nin": Case.FIRST},
         "Türkiye'nin yolu."),
        ("tr", "IŞIK İYİ", {}, "Işık iyi."),
        ("zh", "你好我是NBA迷", {"好": COMMA}, "你好，我是NBA迷。"),
        ("zh", "你好 我们 走 吧", {"好": COMMA}, "你好，我们 走 吧。"),
        ("zh", "他说 well done 了", {"well": COMMA, "done": COMMA}, "他说 well, done，了。"),
        ("ar", "نَعَمْ هل جئت", {"نَعَمْ": COMMA, "جئت": QUESTION}, "نَعَمْ، هل جئت؟"),
    ],
)  # fmt: skip
def test_labels_become_text(scripted, lang, text, labels, expected):
    assert scripted(**labels).restore(text, lang) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We left. Then, it rained!", "We left, then it rained."),
        ('We "left." Paris , 2.5 U.S. miles', 'We "left," Paris 2.5 U.S. miles.'),
        ("we left，then [a, b] ran", "We left, then [a, b] ran."),
    ],
)
def test_replace_redoes_marks_and_the_capitals_they_caused(scripted, text, expected):
    assert scripted(left=COMMA, paris=Case.FIRST).restore(text, "en", replace=True) == expected


def test_abbreviations_end_no_sentence(scripted):
    result = scripted().analyze('Dr. Wu left the U.S. at 9 a.m. today. "Why?" Nobody knows')
    assert [str(sentence) for sentence in result.sentences] == [
        "Dr. Wu left the U.S. at 9 a.m. today.",
        '"Why?"',
        "Nobody knows.",
    ]


def test_result_is_frozen_and_tells_old_marks_from_new(scripted):
    result = scripted().analyze("yes, go")
    assert [(w.text, w.original, w.offsets, w.mark, w.added) for w in result.words] == [
        ("Yes", "yes", (0, 3), ",", False),
        ("go", "go", (5, 7), ".", True),
    ]
    sentence = {"text": "Yes, go.", "offsets": [0, 8], "start": None, "end": None, "speaker": None}
    assert json.loads(result.to_json())["sentences"] == [
        sentence | {"estimated": False, "confidence": 0}
    ]
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.text = ""


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_empty_text_gains_nothing(wild, text):
    result = wild.analyze(text)
    assert (result.text, result.sentences, result.words) == (text, (), ())


def test_an_untrained_language_warns_and_gets_its_own_marks(scripted):
    with pytest.warns(virgule.UntrainedLanguageWarning, match="'bn'"):
        assert scripted().restore("আমি ভাত খাই") == "আমি ভাত খাই।"


def test_bad_arguments_name_their_cause(wild, tiny_model):
    with pytest.raises(virgule.InputError, match="klingon"):
        wild.restore("hi", "klingon")
    with pytest.raises(TypeError, match="bytes"):
        wild.restore(b"hi")
    with pytest.raises(virgule.InputError, match="huge"):
        virgule.Restorer(tiny_model, "huge")


def test_restoring_never_imports_pytorch(tiny_adapter):
    code = (
        "import sys, virgule; assert 'onnxruntime' not in sys.modules;"
        f"virgule.Restorer({str(tiny_adapter)!r}).restore('hi'); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_memory_levels_off_over_thousands_of_calls(wild):
    def resident_after(calls):
        for call in range(calls):
            wild.restore("天雨你好吗" * (1 + call % 23), "zh")
        return psutil.Process().memory_info().rss

    warm = resident_after(300)
    assert resident_after(2000) - warm < 5e6


def test_clauses_end_at_every_mark_and_keep_their_times(scripted):
    restorer = scripted(well=Mark.COMMA, left=Mark.PERIOD)
    result = restorer.analyze('well he said "go," (and so) left then 1,000 came', "en")
    clauses = ["Well,", 'he said "go,"', "(and so) left.", "Then 1,000 came."]
    assert [result.text[slice(*clause.offsets)] for clause in result.clauses] == clauses
    words = [("well", 0, 1), ("we", 2, 3), ("left", 3, 4)]
    lines = virgule.restore_words(words, "en", restorer=restorer).render("clauses", times=True)
    assert lines == "0.000\t1.000\t\tWell,\n2.000\t4.000\t\twe left.\n"
