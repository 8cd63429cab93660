import pytest

from virgule.languages.lexicon import Lexicon, count_lexicon
from virgule.languages.signs import Case
from virgule.languages.table import get_language

pytestmark = pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")

FIRST, UPPER, MIXED = Case.FIRST, Case.UPPER, Case.MIXED
LEXICON = Lexicon(
    spellings={"en": {"gpu": "GPU", "os": "OS"}, "fr": {"onu": "ONU"}, "tr": {"intel": "Intel"}},
    suffixes={"da", "ye", "ın", "nın", "dan", "ndan"},
    names={"en": {"illinois"}, "fr": {"italie"}, "tr": {"amerika", "amerikan", "izmir"}},
    stems={"amerika": 900, "amerikan": 4, "bankası": 200},
)


@pytest.mark.parametrize(
    ("lang", "text", "labels", "expected"),
    [
        ("en", "two llms", {"llms": MIXED}, "Two LLMs."),
        ("en", "two gpus", {"gpus": UPPER}, "Two GPUs."),
        ("en", "the irs", {"irs": UPPER}, "The IRS."),
        ("en", "the oss", {"oss": UPPER}, "The OSS."),
        ("en", "the gpu-maker", {"gpu-maker": MIXED}, "The GPU-Maker."),
        ("en", "ask o'hara or mcbride", {"o'hara": MIXED, "mcbride": FIRST},
         "Ask O'Hara or McBride."),
        ("sw", "ni mchezo", {"mchezo": FIRST}, "Ni Mchezo."),
        ("en", "the 21st 4k set", {"21st": UPPER, "4k": UPPER}, "The 21st 4K set."),
        ("fr", "vers l'europe", {"l'europe": MIXED}, "Vers l'Europe."),
        ("fr", "l'europe dort", {"l'europe": MIXED}, "L'Europe dort."),
        ("fr", "vers l'onu", {"l'onu": MIXED}, "Vers l'ONU."),
        ("fr", "vers l'italie", {"l'italie": {MIXED: 0.1}}, "Vers l'Italie."),
        ("fr", "l'eau que j'ai", {"l'eau": FIRST, "j'ai": FIRST}, "L'eau que j'ai."),
        ("it", "parla dell'umbria", {"dell'umbria": MIXED}, "Parla dell'Umbria."),
        ("tr", "bu intel ve izmir", {"intel": FIRST, "izmir": FIRST}, "Bu Intel ve İzmir."),
        ("tr", "bu illinois ve iwata", {"illinois": FIRST, "iwata": FIRST},
         "Bu Illinois ve Iwata."),
        ("tr", "bu wifi", {"wifi": UPPER}, "Bu WIFI."),
        ("tr", "bu amerikanın", {"amerikanın": {FIRST: 1, 2: 0.8, 3: 0.15}}, "Bu Amerika'nın."),
        ("tr", "bu bankasından", {"bankasından": {FIRST: 1, 3: 0.9, 4: 0.05}},
         "Bu Bankası'ndan."),
        ("tr", "saat 19.30da %20ye", {"19.30da": 2, "%20ye": 2}, "Saat 19.30'da %20'ye."),
        ("tr", "bkz a.com/19.30da", {"a.com/19.30da": 2}, "Bkz a.com/19.30da."),
    ],
)  # fmt: skip
def test_a_label_and_the_lexicon_give_a_spelling(scripted, lang, text, labels, expected):
    assert scripted({"lexicon": LEXICON}, **labels).restore(text, lang) == expected


def test_the_lexicon_counts_stems_and_looks_behind_an_elided_article():
    turkish = "Bankası'ndan " * 3 + "Intel'in " * 4 + "Seyrek'te 1990'da 1990'da 1990'da"
    french = "de l'Europe et d'eau à l'ONU " * 10
    lexicon = count_lexicon([(turkish, get_language("tr")), (french, get_language("fr"))])
    assert lexicon.stems == {"bankası": 3, "intel": 4, "ıntel": 4}
    assert lexicon.names["fr"] == {"europe", "onu"}
    assert lexicon.spellings["fr"] == {"onu": "ONU"}
