"""Each row of the table reads its own marks, and writes them back."""

import unicodedata

import pytest

from virgule.evaluation.bare import Stripping, strip_text
from virgule.languages.signs import Case, EarlyMark, Mark
from virgule.languages.table import LANGUAGES

pytestmark = pytest.mark.filterwarnings("ignore::virgule.UntrainedLanguageWarning")

# Six different words in each script. The second sentence has a name in it.
WORDS = {
    "Latin": "Oda mela runo Kape Nora sule",
    "Cyrillic": "Ода мела руно Капе Нора суле",
    "Greek": "Όδα μέλα ρούνο Κάπε Νόρα σούλε",
    "Armenian": "Ոդա մելա ռունո Կապե Նորա սուլե",
    "Georgian": "ოდა მელა რუნო კაპე ნორა სულე",
    "Han": "天 地 山 川 日 月",
    "Hangul": "하늘 바다 나무 구름 바람 노을",
    "Arabic": "باب قلم نور بحر جبل سلام",
    "Hebrew": "בית ספר אור ים הר שלום",
    "Ethiopic": "ቤት ውሃ ሰላም ፀሐይ ዛፍ ልጅ",
    "Devanagari": "घर पानी नदी फूल हवा माला",
    "Bengali": "ঘর পানি নদী ফুল হাওয়া মালা",
    "Gurmukhi": "ਘਰ ਪਾਣੀ ਨਦੀ ਫੁੱਲ ਹਵਾ ਮਾਲਾ",
    "Gujarati": "ઘર પાણી નદી ફૂલ હવા માળા",
    "Oriya": "ଘର ପାଣି ନଦୀ ଫୁଲ ପବନ ମାଳା",
    "Kannada": "ಮನೆ ನೀರು ನದಿ ಹೂವು ಗಾಳಿ ಮಾಲೆ",
    "Malayalam": "വീട് വെള്ളം നദി പൂവ് കാറ്റ് മാല",
    "Sinhala": "ගෙදර වතුර ගඟ මල සුළඟ මාලය",
    "Tamil": "வீடு நீர் நதி மலர் காற்று மாலை",
    "Telugu": "ఇల్లు నీరు నది పువ్వు గాలి మాల",
}
UNMARKED = {"th": "วันนี้ อากาศดี", "lo": "ສະບາຍດີ ຕອນເຊົ້າ", "km": "សួស្តី ពិភពលោក", "my": "နေ ကောင်း"}
SHAPES = {
    "zh": "{}，{}{}。{}{}，{}？",
    "ja": "{}、{}{}。{}{}、{}？",
    "ar fa ps sd ug": "{}، {} {}. {} {}، {}؟",
    "ur": "{}، {} {}۔ {} {}، {}؟",
    "hi ne sa bn as pa or": "{}, {} {}। {} {}, {}?",
    "el": "{}, {} {}. {} {}, {};",
    "es": "¡{}, {} {}! {} {}, ¿{}?",
    "fr": "{}\u00a0: {} {}\u00a0! {} {}, {}\u00a0?",
    "am": "{}፣ {} {}። {} {}፤ {}?",
    "hy": "{}, {} {}։ {} {}՝ {}՞։",
}
MARKED = [code for code in LANGUAGES if code not in UNMARKED]


def sample(code):
    shape = next((shape for codes, shape in SHAPES.items() if code in codes.split()), None)
    words = WORDS[LANGUAGES[code].script].split()
    return (shape or "{}, {} {}. {} {}, {}?").format(*words), words


@pytest.mark.parametrize("code", MARKED)
def test_stripped_text_holds_no_trace_of_a_mark(code):
    text, words = sample(code)
    bare, _ = strip_text(text, LANGUAGES[code], lambda _: Stripping())
    assert bare == ("" if code in ("zh", "ja") else " ").join(words).lower()


@pytest.mark.parametrize("code", MARKED)
def test_the_true_labels_give_the_text_back(scripted, code):
    text, _ = sample(code)
    bare, labels = strip_text(text, LANGUAGES[code], lambda _: Stripping())
    answers = {
        bare[label.start : label.end]: (
            label.mark,
            label.early_mark,
            Case.LOWER if label.opens or label.case is None else label.case,
        )
        for label in labels
    }
    restorer = scripted(**answers | {word.capitalize(): each for word, each in answers.items()})
    assert restorer.restore(bare, code) == text
    assert restorer.restore(text, code, replace=True) == text
    stream = restorer.stream(code)
    assert stream.feed(bare) + stream.flush() == text


@pytest.mark.parametrize("code", MARKED)
def test_no_mark_is_added_beside_the_languages_own(scripted, code):
    text, words = sample(code)
    marked = (words[0], words[2], words[4], words[5])
    eager = {form: Mark.PERIOD for word in marked for form in (word, word.lower())}
    assert scripted(**eager).restore(text, code) == text


@pytest.mark.parametrize(("code", "text"), UNMARKED.items())
def test_a_language_without_our_marks_gets_none(scripted, code, text):
    restorer = scripted(**dict.fromkeys(text.split(), Mark.COMMA))
    result = restorer.analyze(text)
    assert (result.language, result.text) == (code, text)
    assert "untrained" in result.notices[0]


@pytest.mark.parametrize(
    ("code", "text", "labels", "expected"),
    [
        ("es", "vienes hoy", {"hoy": Mark.QUESTION}, "¿Vienes hoy?"),
        ("es", "¿vienes hoy", {"hoy": Mark.PERIOD}, "¿Vienes hoy?"),
        ("es", "oye vienes", {"oye": Mark.COMMA, "vienes": (Mark.QUESTION, EarlyMark.QUESTION)},
         "Oye, ¿vienes?"),
        ("fr", "il dit « viens » tu vois", {"viens": Mark.COMMA}, "Il dit « viens », tu vois."),
        ("fr", "tu viens\u202f? oui", {"viens": Mark.QUESTION}, "Tu viens\u202f? Oui."),
        ("el", "πού πας\u037e σπίτι", {"πας": Mark.QUESTION}, "Πού πας\u037e Σπίτι."),
        ("nl", "ijs is koud", {}, "IJs is koud."),
        ("nl", "'s avonds eet ik", {}, "'s Avonds eet ik."),
        ("de", "ßen ist kein wort", {}, "ßen ist kein wort."),
        ("ca", "il·lustra bé", {}, "Il·lustra bé."),
        ("az", "indi ıslaq", {"indi": Mark.PERIOD}, "İndi. Islaq."),
        ("hr", "Od 1988. godine radi.", {"1988": ()}, "Od 1988. godine radi."),
        ("lt", "Nuo 1988 m. balsuoja.", {"m": ()}, "Nuo 1988 m. balsuoja."),
        ("de", "Es war 1988. dann kam er", {}, "Es war 1988. Dann kam er."),
        ("ja", "はいそうです", {"い": Mark.COMMA}, "はい、そうです。"),
    ],
)  # fmt: skip
def test_each_languages_own_habits(scripted, code, text, labels, expected):
    assert scripted(**labels).restore(text, code) == expected


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        (None, "ÇOK İYİ BİR ŞEY"),
        (None, "ılık bir günde izmirde yürüdük"),
        ("fr", "été à l'école"),
        ("vi", "ở đây đẹp quá"),
        ("el", "ΈΝΑ ΌΜΟΡΦΟ ΣΠΊΤΙ"),
    ],
)
def test_decomposed_text_gives_what_composed_text_does(wild, lang, text):
    composed = wild.analyze(text, lang)
    decomposed = wild.analyze(unicodedata.normalize("NFD", text), lang)
    assert unicodedata.normalize("NFC", decomposed.text) == composed.text
    assert (decomposed.language, decomposed.notices) == (composed.language, composed.notices)
