"""The table of languages. A new language is a row here, plus training text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from virgule.errors import InputError
from virgule.text.labels import Mark

LATIN_GLYPHS = {
    Mark.COMMA: ",",
    Mark.PERIOD: ".",
    Mark.QUESTION: "?",
    Mark.EXCLAMATION: "!",
    Mark.COLON: ":",
    Mark.SEMICOLON: ";",
    Mark.ENUMERATION: ",",
    Mark.HYPHEN: "-",
    Mark.APOSTROPHE: "'",
}
_CHINESE_GLYPHS = LATIN_GLYPHS | {
    Mark.COMMA: "，",
    Mark.PERIOD: "。",
    Mark.QUESTION: "？",
    Mark.EXCLAMATION: "！",
    Mark.COLON: "：",
    Mark.SEMICOLON: "；",
    Mark.ENUMERATION: "、",
}
_ARABIC_GLYPHS = LATIN_GLYPHS | {
    Mark.COMMA: "،",
    Mark.QUESTION: "؟",
    Mark.SEMICOLON: "؛",
    Mark.ENUMERATION: "،",
}
_DANDA_GLYPHS = LATIN_GLYPHS | {Mark.PERIOD: "।"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, eq=False)
class Language:
    """How one language writes its marks, spaces and capitals."""

    code: str
    glyphs: Mapping[Mark, str] = field(default_factory=lambda: LATIN_GLYPHS)
    spaced: bool = True
    """Words are set apart by spaces."""
    dotted_i: bool = False
    """i pairs with İ, and ı with I."""
    suffix_apostrophe: bool = False
    """An apostrophe parts a name from its suffixes."""
    dotted_ordinals: bool = False
    """A dot after a small number makes an ordinal."""
    titles: frozenset[str] = frozenset()
    """Abbreviations that lead into the next word, so never end a sentence."""
    abbreviations: frozenset[str] = frozenset()
    openers: frozenset[str] = frozenset()
    """Common words whose capital, after an abbreviation, shows a new sentence."""
    always_capital: frozenset[str] = frozenset()
    casual_letters: tuple[str, str] = ("", "")
    """Letters, and what people type in their place when they are in a hurry."""
    line_length: int = 42
    """Characters in a subtitle line."""


_ENGLISH = Language(
    "en",
    titles=_words("mr mrs ms dr prof rev sen gov lt col sgt capt mt messrs vs v e.g i.e cf"),
    abbreviations=_words(
        "etc inc ltd corp co jr sr st ave blvd dept approx vol ph.d gen rep hon "
        "jan feb aug sept oct nov dec"
    ),
    openers=_words(
        "the a an and but so it it's we we're they he she you this that that's there these "
        "in if what when how why now then well our yes no as for"
    ),
    always_capital=_words("i"),
)
_TURKISH = Language(
    "tr",
    dotted_i=True,
    suffix_apostrophe=True,
    dotted_ordinals=True,
    titles=_words("dr prof doç yrd av op uzm sn hz org korg tuğg alb yzb bkz örn st mr"),
    abbreviations=_words("vb vs vd ltd şti mah cad sok apt no yy"),
    openers=_words("bu bir ama ancak ve o şu ben biz daha ayrıca bunun bunlar çünkü"),
    casual_letters=("çğıöşüâîû", "cgiosuaiu"),
)
_CHINESE = Language(
    "zh", _CHINESE_GLYPHS, spaced=False, titles=_words("mr mrs dr vs"), line_length=16
)
_ARABIC = Language("ar", _ARABIC_GLYPHS, titles=_words("د أ"), casual_letters=("أإآةى", "اااهي"))

_ROWS = (
    _ENGLISH,
    _TURKISH,
    _CHINESE,
    _ARABIC,
    replace(_CHINESE, code="ja", glyphs=_CHINESE_GLYPHS | {Mark.COMMA: "、"}),
    Language("az", dotted_i=True),
    Language("de", dotted_ordinals=True, titles=_words("dr prof bzw ca nr")),
    Language("ur", _ARABIC_GLYPHS | {Mark.PERIOD: "۔"}),
    *(Language(code, _ARABIC_GLYPHS) for code in ("fa", "ps", "sd", "ug")),
    *(Language(code, _DANDA_GLYPHS) for code in ("as", "bn", "hi", "ne", "or", "pa", "sa")),
)
# The rest of XLM-R's languages, and "und" for text whose language is not known.
_PLAIN_CODES = _words(
    "af am be bg br bs ca cs cy da el eo es et eu fi fr fy ga gd gl gu ha he hr hu hy id is "
    "it jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nl no om pl pt ro ru si sk "
    "sl so sq sr su sv sw ta te th tl uk uz vi xh yi und"
)
LANGUAGES = {code: Language(code) for code in _PLAIN_CODES} | {row.code: row for row in _ROWS}

_ALIASES = {
    "english": "en",
    "eng": "en",
    "chinese": "zh",
    "mandarin": "zh",
    "zho": "zh",
    "cmn": "zh",
    "yue": "zh",
    "turkish": "tr",
    "tur": "tr",
    "arabic": "ar",
    "ara": "ar",
    "nb": "no",
    "nn": "no",
    "iw": "he",
    "jw": "jv",
}


def find_language(name: str) -> Language | None:
    """The row for a code such as `en`, `zh-TW` or `Turkish`, if there is one."""
    code = name.strip().replace("İ", "i").lower().replace("_", "-").partition("-")[0]
    return LANGUAGES.get(_ALIASES.get(code, code))


def get_language(name: str) -> Language:
    language = find_language(name) if isinstance(name, str) else None
    if language is None:
        raise InputError(f"unknown language {name!r}: use en, zh, tr, ar or another ISO 639-1 code")
    return language
