"""Tells a text's language: by its script, and in Latin letters by common words and endings."""

from collections import Counter

import regex

from virgule.text.casing import lower
from virgule.text.languages import LANGUAGES, Language
from virgule.text.words import split_words

_SAMPLE_CHARACTERS = 2000
_SCRIPTS = {
    "Latin": "en",
    "Han": "zh",
    "Arabic": "ar",
    "Hiragana": "ja",
    "Katakana": "ja",
    "Hangul": "ko",
    "Cyrillic": "ru",
    "Greek": "el",
    "Hebrew": "he",
    "Devanagari": "hi",
    "Bengali": "bn",
    "Thai": "th",
    "Tamil": "ta",
    "Telugu": "te",
    "Georgian": "ka",
    "Armenian": "hy",
}
_SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{{name}}})" for name in _SCRIPTS) + r"|\p{L}")
_COMMON_WORDS = {
    code: frozenset(words.split())
    for code, words in {
        "en": "the of and to a in is it you that i was for are with they be this have not but we "
        "can so do my me if at on or an as he she no yes go up by am us did get has had all our "
        "your from just like one some see let's i'm it's don't hello please there here will",
        "tr": "bir ve bu da de ne ben sen biz siz o mi mu ama ile gibi daha en var yok evet ki "
        "bana beni benim sana seni senin onu ona onun bunu buna kadar sonra olarak olan her iyi "
        "neden nerede nereye kim zaman ya veya ise tamam merhaba selam hadi gel git bile gerek "
        "lazim cok icin degil nasil simdi hayir iki beri dedi oldu geldi yeni biraz hemen burada",
        "de": "der die das und ist nicht ich sie es ein eine zu den mit auf für wir von sich dem "
        "auch wie aber haben sind wird in was du heute",
        "fr": "le la les de des et est un une je vous nous pas que qui dans pour ce il elle du "
        "au avec sur c'est à en ne mais suis bonjour",
        "es": "el la los las de que y en un una es por con para no se del lo como pero más está "
        "muy yo qué a al hola estás",
        "it": "il la di che e è un una per non sono con del della gli le in ma come anche più",
        "pt": "o a os as de que e do da em um uma não para com é por mais você eu na no",
        "nl": "de het een en van ik je dat is niet op te zijn voor met maar ook wij er in",
        "id": "yang dan di ini itu dengan untuk tidak dari saya kami akan ada ke kita",
        "pl": "nie się w na że jest i z do to jak ale co czy tak jestem",
        "sv": "och att det är som en på jag inte för med har av till vi i",
        "vi": "và của là không có tôi một những được người này cho",
    }.items()
}
_SPELLING_HINTS = (
    ("tr", 1.5, regex.compile("[ğış]")),
    ("tr", 0.7, regex.compile("[çöü]")),
    ("tr", 1.0, regex.compile(r"[iu]yor|[ae]c[ae][kg]|(?<=...)l[ae]r[idn]")),
    (
        "tr",
        0.6,
        regex.compile(
            r"(?<=..)(?:lar|[dt][iu][mkr]?|[dt][ae]n|d[ae]|m[ae][kz]|[iu]z|s[iu]n?|n[iu]n?|"
            r"[iu]m|y[aeiu]|l[iu]k?|m[iu]s|yl[ae])$"
        ),
    ),
    ("en", 0.8, regex.compile(r"[wqx]|th|sh|ch|ck|ph|gh|ee|oo|ou|ea|(?:ing|ed|ly|ion|[^aeiu]s)$")),
)
# Another language must prove itself, since a few of its words turn up in any short text.
_PROOF = 1.5
_PERSIAN = regex.compile("[پچژگکی]")
_URDU = regex.compile("[ٹڈڑںےہ]")
_ONLY_ARABIC = regex.compile("[ةيك]")


def detect_language(text: str) -> Language:
    """English when nothing speaks for another language."""
    sample = _sample(text)
    words = [word.text for word in split_words(sample, LANGUAGES["en"]) if not word.verbatim]
    codes = [_script_code(word) for word in words]
    counts = Counter(code for code in codes if code)
    if not counts:
        return LANGUAGES["en"]
    code = counts.most_common(1)[0][0]
    # Chinese and Arabic speakers borrow Latin words far more than the other way round.
    if code == "en":
        code = next((other for other in ("zh", "ar") if 2 * counts[other] > counts["en"]), code)
    if code == "zh" and 5 * counts["ja"] > counts["zh"]:
        code = "ja"
    elif code == "ar" and len(_PERSIAN.findall(sample)) > 2 * len(_ONLY_ARABIC.findall(sample)) + 1:
        code = "ur" if _URDU.search(sample) else "fa"
    elif code == "ru" and regex.search("[іїєґ]", sample):
        code = "uk"
    elif code == "en":
        code = _latin_code([word for word, c in zip(words, codes, strict=True) if c == "en"])
    return LANGUAGES[code]


def _sample(text: str) -> str:
    if len(text) <= 3 * _SAMPLE_CHARACTERS:
        return text
    starts = (0, len(text) // 2, len(text) - _SAMPLE_CHARACTERS)
    return "\n".join(text[start : start + _SAMPLE_CHARACTERS] for start in starts)


def _script_code(word: str) -> str | None:
    match = _SCRIPT.search(word)
    return None if match is None else _SCRIPTS.get(match.lastgroup or "", "und")


def _latin_code(words: list[str]) -> str:
    votes = dict.fromkeys(_COMMON_WORDS, 0.0)
    for written, count in Counter(words).items():
        word = lower(written, LANGUAGES["en"])
        known = [code for code, common in _COMMON_WORDS.items() if word in common]
        for code in known:
            votes[code] += 1.5 * count
        if not known:
            for code, weight, pattern in _SPELLING_HINTS:
                votes[code] += weight * count * bool(pattern.search(word))
    for code in votes.keys() - {"en", "tr"}:
        votes[code] -= _PROOF
    best = max(votes, key=votes.__getitem__)
    foreign = sum(not word.isascii() for word in words) > len(words) / 5
    unlike_both = len(words) >= 20 and votes[best] < len(words) * (0.4 if foreign else 0.15)
    return "und" if unlike_both and best in ("en", "tr") else best
