"""Each kind of rewrite, and ordinary text that only looks like its case."""

import random

import pytest
from num2words import num2words
from support import letters, undone

import virgule
from virgule.core.labels import LABELS
from virgule.languages.lexicon import Lexicon
from virgule.languages.signs import Case, Mark

pytestmark = pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")

LEXICON = Lexicon({"en": {"ceo": "CEO", "atm": "ATM", "covid-19": "COVID-19"}})
KNOWING = {"labels": frozenset(LABELS), "lexicon": LEXICON}


@pytest.fixture
def cleaned(scripted):
    """The text as clean-up leaves it, without the sentence's capital and stop."""

    def clean(text, lang="en", steps=True, **labels):
        result = scripted(KNOWING, **labels).analyze(f"zz {text} zz", lang, clean=steps)
        assert letters(undone(result)) == letters(f"zz {text} zz")
        return result.text[2:].rstrip(".。").removesuffix("zz").strip(" ")

    return clean


def rows(listing):
    """A line is a language, what is said and, after a bar, what is written if that differs."""
    found = [line.strip().split(" ", 1) for line in listing.strip().splitlines()]
    return [(lang, rest.split(" | ")[0], rest.split(" | ")[-1]) for lang, rest in found]


@pytest.mark.parametrize(("lang", "said", "written"), rows("""
    en we um sold uh uh them | we sold them
    en we think, um, that it holds | we think that it holds
    en drill a 6 mm hole
    en a six mm hole
    en uh oh and uh-oh and uh huh
    en we went to the ER today
    en it was like you know fine
    pt comprei um livro
    de er kommt äh um acht | er kommt um acht
    fr je euh pense | je pense
    tr bu ııı güzel | bu güzel
    zh 我呃觉得嗯不错 | 我觉得不错
    ja これはえーとペンです | これはペンです
"""))  # fmt: skip
def test_fillers(cleaned, lang, said, written):
    assert cleaned(said, lang, ["fillers"]) == written


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Um, we left. That is all, uh.", "We left. That is all."),
        ("So, um, we left.", "So, we left."),
        ("we left um\num\nat noon", "We left\nat noon."),
        (
            "Agent: is it on\nCaller: hmm\nHost: um good",
            "Agent: Is it on.\nCaller: Hmm.\nHost: Good.",
        ),
        ("we left (um at noon) uh", "We left (at noon)."),
    ],
)
def test_a_dropped_word_takes_its_marks_and_its_space_along(scripted, text, expected):
    assert scripted().restore(text, "en", clean=["fillers"]) == expected


@pytest.mark.parametrize(("lang", "said", "written"), rows("""
    en twenty five chairs and three desks | 25 chairs and three desks
    en twenty-five thousand two hundred and six | 25,206
    en one of them waited a second
    en three point two million dollars | $3.2 million
    en two dollars and five cents | $2.05
    en fifteen percent or point five per cent | 15% or 0.5%
    en five to ten percent | 5 to 10%
    en since twenty nineteen and nineteen oh five | since 2019 and 1905
    en in two thousand and eight | in 2008
    en the nineteen nineties | the 1990s
    en june thirty two thousand nineteen | june 30 2019
    en april third and the twenty first floor | april 3rd and the 21st floor
    en at seven forty five p m or nine am | at 7:45 p.m. or 9 a.m.
    en on eight three five oh two | on 83502
    en double four nine | 449
    en between two hundred and six hundred | between 200 and 600
    en twenty twenty first quarter | 2020 first quarter
    en with covid nineteen | with COVID-19
    en two to three hundred people
    en fifteen twenty minutes
    en two twenty dollar bills
    en at seven thirty
    en a twenty second delay
    en at this point five people left
    en at one point two people left
    en two three four times
    en twenty five hundredths
    en in two thousand, three people died
    en we may second that
    en one in a million
    en fifty fifty
    zh 一共三百二十五个人 | 一共325个人
    zh 增长了百分之十五点二 | 增长了15.2%
    zh 二零一九年五月三日下午三点十五分 | 2019年5月3日下午3点15分
    zh 三千万和一点五亿 | 3000万和1.5亿
    zh 电话幺三八零零 | 电话13800
    zh 几十万人三四十个
    zh 十分满意千万别三十而立一五一十
    zh 快一点三分之一星期三十个人
    tr iki yüz elli kişi | 250 kişi
    tr yüzde on iki virgül beş | %12,5
    tr üç milyon lira | 3 milyon lira
    tr yüz yüze bir gün
    tr yirmi beşte gel
    de dreiundzwanzig leute und drei komma fünf prozent | 23 leute und 3,5\u00a0%
    de zwei millionen häuser | 2 millionen häuser
    de zwei millionen und ein haus
    fr quatre-vingt-dix personnes et dix pour cent | 90 personnes et 10\u00a0%
    fr un livre neuf
    es ciento veinte casas | 120 casas
"""))  # fmt: skip
def test_numbers(cleaned, lang, said, written):
    assert cleaned(said, lang, ["numbers"]) == written


@pytest.mark.parametrize("lang", ["en", "tr", "de", "es", "fr", "it", "nl", "pt", "da"])
def test_no_value_changes(cleaned, lang):
    draw, converted = random.Random(1), 0
    for value in (draw.randrange(10, 10 ** draw.randint(2, 6)) for _ in range(60)):
        said = num2words(value, lang=lang).replace(",", "").lower()
        written = cleaned(said, lang, ["numbers"])
        if written != said:
            converted += 1
            assert int("".join(filter(str.isdigit, written))) == value, said
    assert converted > 25


@pytest.mark.parametrize(("lang", "said", "written"), rows("""
    en the s e c filing | the SEC filing
    en she is a c e o with two a t m s | she is a CEO with two ATMs
    en in q three | in Q3
    en a q and a session | a Q&A session
    en am I a fool and I I think x and y
    en write to ana dot silva at example dot org | write to ana.silva@example.org
    en email bo at example dot com | email bo@example.com
    en look at example dot com slash help | look at example.com/help
    en see w w w dot example dot co dot uk | see www.example.co.uk
    en the dot com bubble
    es va a y viene
    cs šel k a v lese
"""))  # fmt: skip
def test_letters(cleaned, lang, said, written):
    assert cleaned(said, lang, ["letters"]) == written


@pytest.mark.parametrize(("lang", "said", "written"), rows("""
    ja 明日 は 雨 が 降る | 明日は雨が降る
    zh 我要出差, 能改吗?好 | 我要出差，能改吗？好
    zh 版本2.5, iOS, Android
    en it rained.We left,they stayed | it rained. We left, they stayed
    en it rained，we left | it rained, we left
    en see example.com at 1,000
    ar هل وصلت? نعم, وصلت | هل وصلت؟ نعم، وصلت
"""))  # fmt: skip
def test_spacing(cleaned, lang, said, written):
    assert cleaned(said, lang, ["spacing"]) == written


@pytest.mark.parametrize(
    ("said", "taken_back", "written"),
    [
        ("we th- think so", "th", "we think so"),
        ("it is was fine", "is", "it was fine"),
        ("we can not not go", "can", "we not not go"),
        ("we will not go", "not", None),
        ("ask ana to come", "ana", None),
        ("take five boxes", "five", None),
        ("in twenty nineteen", "twenty", None),
        ("take five no six boxes", "five", "take no six boxes"),
        ("ask ana or bo", "ana", "ask or Bo"),
    ],
)
def test_repairs_keep_what_carries_the_meaning(cleaned, said, taken_back, written):
    names = {"ana": (Case.FIRST,), "bo": (Case.FIRST,)}
    labels = names | {taken_back: ("repair", *names.get(taken_back, ()))}
    expected = written or said.replace("ana", "Ana")
    assert cleaned(said, "en", ["repairs"], **labels) == expected


def test_a_doubtful_repair_stays(cleaned):
    assert (
        cleaned("it is was fine", "en", ["repairs"], **{"is": {"repair": 0.4}}) == "it is was fine"
    )


def test_what_is_asked_in_vain_gets_a_notice(scripted):
    restorer = scripted({"languages": ("en", "is")})
    with pytest.warns(virgule.UntrainedLanguageWarning, match="has not learnt repairs"):
        restorer.restore("we we left", "en", clean=["repairs"])
    assert (
        "numbers of Icelandic" in restorer.analyze("tveir menn", "is", clean="numbers").notices[0]
    )
    assert restorer.analyze("we um left", "en", clean="fillers,numbers").notices == ()
    with pytest.raises(virgule.InputError, match="unknown clean-up step 'filers'"):
        restorer.restore("so", clean=["filers"])


def test_nothing_changes_unless_it_is_asked_for(scripted):
    result = scripted(KNOWING, we="repair").analyze("um we we sold twenty five comma", "en")
    assert (result.text, result.rewrites) == ("Um we we sold twenty five comma.", ())


ENDS = dict.fromkeys(["sam", "invoice", "it", "friday", "你", "来"], Mark.PERIOD)


@pytest.mark.parametrize(
    ("lang", "said", "written"),
    [
        ("en", "dear sam comma new line thanks for the invoice period resend it question mark",
         "Dear sam,\nThanks for the invoice. Resend it?"),
        ("en", "the trial period ends on friday period", "The trial period ends on friday."),
        ("en", "add a comma here", "Add a comma here."),
        ("en", "Send it. Question mark. Now.", "Send it? Now."),
        ("en", "he said open quote stop it close quote new paragraph we did",
         "He said “stop it”.\n\nWe did."),
        ("en", "pay open bracket today close bracket or go", "Pay (today) or go."),
        ("zh", "谢谢你逗号请来句号", "谢谢你，请来。"),
        ("fr", "on ouvre une nouvelle ligne de bus", "On ouvre une nouvelle ligne de bus."),
        ("fr", "merci sam point d'exclamation", "Merci sam\u00a0!"),
        ("de", "hallo sam komma das ist der punkt", "Hallo sam, das ist der punkt."),
        ("es", "hola sam punto y aparte ven", "Hola sam.\n\nVen."),
        ("tr", "merhaba sam virgül gel", "Merhaba sam, gel."),
        ("ar", "مرحبا sam علامة استفهام تعال", "مرحبا sam؟ تعال."),
    ],
)  # fmt: skip
@pytest.mark.parametrize("replace", [False, True])
def test_dictation(scripted, lang, said, written, replace):
    result = scripted(**ENDS).analyze(said, lang, dictation=True, replace=replace)
    assert result.text == written
    assert letters(undone(result)) == letters(said)


@pytest.mark.parametrize(
    ("terms", "clean", "said", "written"),
    [
        (["Wi-Fi", "McDonald's"], False, "the wi fi at mcdonalds", "The Wi-Fi at McDonald's."),
        (["We'll"], False, "all is well", "All is well."),
        (["cooper netties => Kubernetes"], False, "on cooper netties or kubernetes",
         "On Kubernetes or Kubernetes."),
        (["HomeHub", "Q&A"], False, "a home hub", "A home hub."),
        (["HomeHub", "B&Q"], ["fillers"], "a home hub from b and q", "A HomeHub from B&Q."),
        (["New York"], ["fillers"], "in new york", "In New York."),
    ],
)  # fmt: skip
def test_a_glossary_mends(scripted, terms, clean, said, written):
    assert scripted().restore(said, "en", glossary=terms, clean=clean) == written


def test_a_glossary_line_needs_both_its_sides(scripted):
    with pytest.raises(virgule.InputError, match="heard => Written"):
        scripted().restore("so", glossary=["um =>"])
