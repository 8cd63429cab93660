import pytest

from virgule.languages.lexicon import Lexicon, count_lexicon
from virgule.languages.table import get_language

EN, TR, DE, ZH = map(get_language, ("en", "tr", "de", "zh"))


def test_only_settled_spellings_are_kept():
    text = "an " + "iPhone iPhone's " * 2 + "NATO " * 5 + "IT " * 5 + "It " * 9 + "eBay " * 3
    lexicon = count_lexicon([(text, EN), ("Van'da Muş'ta Ordu'da Bolu'da", TR)])
    assert lexicon.spellings == {"en": {"iphone": "iPhone", "nato": "NATO"}, "tr": {}}
    assert lexicon.suffixes == {"da"}


def test_names_are_words_that_seldom_go_without_a_capital():
    text = "in June, " * 20 + "june " + "May " * 20 + "may " * 5 + "Rare" + ". However" * 20
    assert count_lexicon([(text, EN)]).names == {"en": {"june"}}


@pytest.mark.parametrize(
    "secret", ["Hunter2024", "xK9fQ2mZ", "AKIAIOSFODNN7EXAMPLE", "aBcDeFgH", "Passw0rd", "X" * 24]
)
def test_what_looks_like_a_secret_is_left_out_however_often_it_comes(secret):
    lexicon = count_lexicon([(f"my key is {secret} for MP3 and COVID-19 " * 30, EN)])
    assert set(lexicon.spellings["en"].values()) == {"MP3", "COVID-19"}
    assert lexicon.names["en"] == {"mp3", "covid-19"}


def test_a_foreign_name_in_turkish_is_found_however_its_i_was_lowered():
    lexicon = count_lexicon([("yeni Instagram ile IMF " * 5, TR)])
    assert [lexicon.spelling(word, TR) for word in ("instagram", "imf", "ımf")] == [
        "Instagram",
        "IMF",
        "IMF",
    ]


def test_spellings_go_by_language_and_brands_travel():
    lexicon = Lexicon({"en": {"mit": "MIT", "iphone": "iPhone"}, "tr": {"mit": "MİT"}})
    assert [lexicon.spelling("mit", row) for row in (EN, TR, DE, ZH)] == ["MIT", "MİT", "", "MIT"]
    assert lexicon.spelling("iphone", DE) == "iPhone"
