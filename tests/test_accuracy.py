"""Floors for each size, on a short story of our own in each main language.

They catch a broken build, tokenizer or decoder. They are far too short to compare models by.
"""

import unicodedata
from pathlib import Path

import pytest
from oracle import damage

import virgule

pytestmark = [
    pytest.mark.real,
    pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning"),
]

CLASSES = (
    dict.fromkeys(",，،、:：", ",") | dict.fromkeys(".。!！;", ".") | dict.fromkeys("?？؟", "?")
)
SIZES = ("small", "medium", "base", "large", "open")
# For each size, the least F1 of marks, and of capitals where the language has them. Each is five
# points under the score, since another processor may tip a close call or two.
FLOORS = {
    "en": ((84, 95), (86, 95), (86, 95), (89, 95), (83, 95)),
    "zh": ((82,), (87,), (90,), (90,), (58,)),
    "tr": ((83, 88), (83, 85), (83, 85), (83, 91), (80, 82)),
    "ar": ((77,), (88,), (85,), (84,), (91,)),
    "de": ((91, 90), (95, 95), (95, 95), (91, 93), (91, 93)),
    "es": ((67, 70), (69, 75), (83, 85), (71, 73), (77, 82)),
    "fr": ((66, 73), (73, 76), (73, 76), (81, 82), (73, 76)),
    "ru": ((89, 95), (86, 86), (95, 95), (95, 95), (92, 90)),
    "ja": ((88,), (88,), (88,), (88,), (91,)),
}


def stripped(text, lang):
    if lang == "tr":
        text = text.replace("I", "ı").replace("İ", "i").replace("'", "")
    kept = (c for c in text.lower() if c in "'-" or not unicodedata.category(c).startswith("P"))
    return " ".join("".join(kept).split())


def marks_and_capitals(text):
    """Each by the number of letters before it."""
    marks, capitals, letters = set(), set(), 0
    for character in text:
        if character in CLASSES:
            marks.add((letters, CLASSES[character]))
        elif character.isupper():
            capitals.add(letters)
        letters += character.isalnum()
    return marks, capitals


def f1(true, found):
    return 200 * len(true & found) / (len(true) + len(found))


@pytest.fixture(
    scope="module",
    params=["small", "medium", "base", "open", pytest.param("large", marks=pytest.mark.slow)],
)
def size(request):
    name = request.param
    return name, virgule.Restorer(name) if name == "open" else virgule.Restorer(size=name)


def scores(restorer, lang):
    text = (Path(__file__).parent / "texts" / f"{lang}.txt").read_text(encoding="utf-8")
    bare = stripped(text, lang)
    result = restorer.analyze(bare)
    assert result.language == lang
    assert damage(bare, result.text, lang) == []
    pairs = zip(marks_and_capitals(text), marks_and_capitals(result.text), strict=True)
    return [f1(true, found) for true, found in pairs if true]


@pytest.mark.parametrize("lang", FLOORS)
def test_each_size_reaches_its_floor(size, lang):
    name, restorer = size
    found, floors = scores(restorer, lang), FLOORS[lang][SIZES.index(name)]
    assert all(score >= floor for score, floor in zip(found, floors, strict=True)), found
