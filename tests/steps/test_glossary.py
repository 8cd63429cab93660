import unicodedata

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import damage

from virgule.core.words import split_words
from virgule.languages.table import LANGUAGES
from virgule.steps.glossary import Glossary


def respelled(text, terms, lang="en", capital=None):
    """The text with the pins applied, and `_` for each space that a term keeps free of marks."""
    words = split_words(text, LANGUAGES[lang])
    capitals = None if capital is None else [capital] * len(words)
    for index, pin in sorted(Glossary(terms).find(words, capitals).items(), reverse=True):
        word, spelling = words[index], pin.spelling
        assert len(spelling) == len(word.text)
        if pin.suffix:
            spelling = f"{spelling[: -pin.suffix]}'{spelling[-pin.suffix :]}"
        rest = text[word.end :]
        text = text[: word.start] + spelling + ("_" + rest.lstrip() if pin.holds_next else rest)
    return text


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("tap esim or ESIM or Esim", ["eSIM"], "tap eSIM or eSIM or eSIM"),
        ("at van orden labs", ["Van Orden", "Van Orden Labs"], "at Van_Orden_Labs"),
        ("the van orden came", ["Van Orden Labs"], "the van orden came"),
        ("a van, orden said", ["Van Orden"], "a van, orden said"),
        ("a van\n\norden said", ["Van Orden"], "a van\n\norden said"),
        ("two esims and the esim's code", ["eSIM"], "two eSIMs and the eSIM's code"),
        ("both zipboxes", ["ZipBox"], "both ZipBoxes"),
        ("an esim-ready non-esim phone", ["eSIM"], "an eSIM-ready non-eSIM phone"),
        ("ontario wants one", ["ONT", "WAN"], "ontario wants one"),
        ("we don't know, we're new", ["Don", "RE"], "we don't know, we're new"),
        ("a fizz kola", ["Fizz-Kola"], "a Fizz_Kola"),
        ("in st. ives", ["St. Ives"], "in St._Ives"),
        ("node.js and c# and r&d", ["Node.js", "C#", "R&D"], "Node.js and C# and R&D"),
        ("see esim.org/esim or a@esim.io", ["eSIM"], "see esim.org/esim or a@esim.io"),
        ("o’neill came", ["  O'Neill\t", "", "?"], "O’Neill came"),
        ("请打开mybeam应用", ["MyBeam"], "请打开MyBeam应用"),
        ("他在北方大学", ["北方大学"], "他在北_方_大_学"),
        ("esim을 켜세요", ["eSIM"], "eSIM을 켜세요"),
        ("в мгу и на вднх", ["МГУ", "ВДНХ"], "в МГУ и на ВДНХ"),
        ("chez l'oréal", ["Oréal"], "chez l'Oréal"),
        ("we saw izmir", ["İzmir"], "we saw Izmir"),
        ("die straße", ["STRAẞE"], "die STRAßE"),
    ],
)
def test_terms_take_the_users_case(text, terms, expected):
    assert respelled(text, terms) == expected


@pytest.mark.parametrize(("text_form", "term_form"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_accents_match_however_they_are_composed(text_form, term_form):
    output = respelled(
        unicodedata.normalize(text_form, "les écoviés"),
        [unicodedata.normalize(term_form, "ÉcoViÉ")],
    )
    assert output == unicodedata.normalize(text_form, "les ÉcoViÉs")


def test_the_model_tells_a_plural_from_a_common_word():
    assert respelled("wa was", ["WA"], capital=0.001) == "WA was"
    assert respelled("ont onts", ["ONT"], capital=0.4) == "ONT ONTs"


def test_letters_outside_the_term_are_left_to_the_model():
    pin = Glossary(["eSIM"]).find(split_words("non-esim", LANGUAGES["en"]))[0]
    assert pin.over("Non-Esim") == "Non-eSIM"


names = st.text("aiIıİßẞσςΣǆǅé\u0301\u0307's -.中", max_size=5)


@given(st.lists(names, max_size=6), st.sampled_from([str.lower, str.upper, str]))
def test_no_letter_becomes_another(terms, recase):
    text = recase(" ".join(terms))
    output = respelled(text, terms).replace("_", "")
    assume(" \u0307" not in text)  # Without the space, it would join the letter before.
    assert damage(text.replace(" ", ""), output.replace(" ", ""), "en") == []
