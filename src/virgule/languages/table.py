"""The table of languages. A new language is a row here, plus training text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import regex

from virgule.errors import InputError
from virgule.languages.signs import MARK_OF_GLYPH, EarlyMark, Mark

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
_JAPANESE_GLYPHS = _CHINESE_GLYPHS | {Mark.COMMA: "、"}
_DANDA_GLYPHS = LATIN_GLYPHS | {Mark.PERIOD: "।"}
_GREEK_GLYPHS = LATIN_GLYPHS | {Mark.QUESTION: ";", Mark.SEMICOLON: "·"}
_ETHIOPIC_GLYPHS = LATIN_GLYPHS | {
    Mark.COMMA: "፣",
    Mark.PERIOD: "።",
    Mark.COLON: "፦",
    Mark.SEMICOLON: "፤",
    Mark.ENUMERATION: "፣",
}
# One sign ends every sentence, and a dot does the work of a colon.
_ARMENIAN_GLYPHS = LATIN_GLYPHS | {
    Mark.PERIOD: "։",
    Mark.QUESTION: "։",
    Mark.EXCLAMATION: "։",
    Mark.COLON: ".",
    Mark.SEMICOLON: ".",
    Mark.ENUMERATION: "՝",
}
_DOUBLED_WORDSPACE = regex.compile("፡፡|::")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True, eq=False)
class Language:
    """How one language reads and writes its marks, spaces and capitals."""

    code: str
    name: str
    """In English."""
    script: str = "Latin"
    """The Unicode name of its usual script."""
    glyphs: Mapping[Mark, str] = field(default_factory=lambda: LATIN_GLYPHS)
    """How each mark is written."""
    own_readings: Mapping[str, Mark] = field(default_factory=dict)
    """Glyphs that mean something else here than in other languages."""
    spaced_marks: frozenset[Mark] = frozenset()
    """Marks that have a space before them."""
    opening_glyphs: Mapping[EarlyMark, str] = field(default_factory=dict)
    """Written before the first word of a question or an exclamation."""
    inner_glyphs: Mapping[EarlyMark, str] = field(default_factory=dict)
    """Written inside the stressed word of a question or an exclamation, after its last vowel."""
    takes_marks: bool = True
    """False where the marks of `glyphs` would be foreign, so that none is added."""
    has_capitals: bool = True
    """False where letters are never raised, although Unicode has capitals for them."""
    joint_capitals: tuple[str, ...] = ()
    """Pairs of letters that take a capital together."""
    elides: bool = False
    """A short word is tied to the next by an apostrophe, as in `l'eau`."""
    spaced: bool = True
    """Words are set apart by spaces. If not, each Han character and each kana is a unit."""
    dotted_i: bool = False
    """i pairs with İ, and ı with I."""
    suffix_apostrophe: bool = False
    """An apostrophe parts a name from its suffixes."""
    contractions: str = ""
    """A pattern for the words, in small letters, whose apostrophe may be put back: `don't`."""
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
    emphatic: frozenset[str] = frozenset()
    """Words that people say twice for emphasis, as in `very very`."""
    doubled: frozenset[str] = frozenset()
    """Words that grammar can put twice in a row, as in `had had`."""
    line_length: int = 42
    """Characters in a subtitle line."""

    @cached_property
    def readings(self) -> Mapping[str, Mark]:
        """The mark that each glyph stands for."""
        return {**MARK_OF_GLYPH, **self.own_readings}

    @property
    def restores_apostrophes(self) -> bool:
        return self.suffix_apostrophe or bool(self.contractions)

    def marks_in(self, gap: str) -> list[Mark]:
        """The marks that stand between two words, in order."""
        if self.script == "Ethiopic":
            gap = _DOUBLED_WORDSPACE.sub("።", gap)
        return [self.readings[glyph] for glyph in gap if glyph in self.readings]

    def written(self, mark: Mark) -> str:
        """A mark with the space that goes before it, at which no line may break."""
        return "\u00a0" * (mark in self.spaced_marks) + self.glyphs[mark]


_ENGLISH = Language(
    "en",
    "English",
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
    contractions=(
        r"(?:do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|might|need|ca|wo|ai)n't"
        r"|(?:i|you|we|they|s?he|it|that|there|who|what|where|how)'(?:ll|d|ve)"
        r"|(?:you|we|they|who|what|there)'re|(?:[cw]ould|should|might|must)'ve"
        r"|i'm|\p{L}{2,}'s|o'clock|ma'am|y'all"
    ),
    emphatic=_words("very really many much far long big no yes"),
    doubled=_words("had that is do so her bye"),
)
_TURKISH = Language(
    "tr",
    "Turkish",
    dotted_i=True,
    suffix_apostrophe=True,
    dotted_ordinals=True,
    titles=_words("dr prof doç yrd av op uzm sn hz org korg tuğg alb yzb bkz örn st mr"),
    abbreviations=_words("vb vs vd ltd şti mah cad sok apt no yy"),
    openers=_words("bu bir ama ancak ve o şu ben biz daha ayrıca bunun bunlar çünkü"),
    casual_letters=("çğıöşüâîû", "cgiosuaiu"),
    emphatic=_words("çok yavaş tek ayrı sık uzun"),
)


def _row(code: str, name: str, script: str = "Latin", titles: str = "", **rest: Any) -> Language:
    return Language(code, name, script, titles=_words(titles), **rest)


def _with_ordinals(code: str, name: str, titles: str = "dr prof") -> Language:
    return _row(code, name, titles=titles, dotted_ordinals=True)


def _plain(script: str, names: str, **rest: Any) -> list[Language]:
    """Rows that differ only in code and name, given as `code Name, code Name`."""
    pairs = (pair.split(maxsplit=1) for pair in names.split(","))
    return [_row(code, name, script, **rest) for code, name in pairs]


_ROWS = (
    _ENGLISH,
    _TURKISH,
    _row(
        "zh", "Chinese", "Han", "mr mrs dr vs", glyphs=_CHINESE_GLYPHS, spaced=False, line_length=16
    ),
    _row(
        "ja",
        "Japanese",
        "Han",
        "mr mrs dr vs",
        glyphs=_JAPANESE_GLYPHS,
        own_readings=dict.fromkeys("、､", Mark.COMMA),
        spaced=False,
        line_length=16,
    ),
    _row("ko", "Korean", "Hangul", line_length=20),
    _row("ar", "Arabic", "Arabic", "د أ", glyphs=_ARABIC_GLYPHS, casual_letters=("أإآةى", "اااهي")),
    _row("ur", "Urdu", "Arabic", glyphs=_ARABIC_GLYPHS | {Mark.PERIOD: "۔"}),
    *_plain("Arabic", "fa Persian, ps Pashto, sd Sindhi, ug Uyghur", glyphs=_ARABIC_GLYPHS),
    _row(
        "es",
        "Spanish",
        titles="sr sra srta dr dra prof ud uds núm pág",
        abbreviations=_words("etc ee uu"),
        emphatic=_words("muy no sí"),
        opening_glyphs={EarlyMark.QUESTION: "¿", EarlyMark.EXCLAMATION: "¡"},
    ),
    _row(
        "fr",
        "French",
        titles="mme mlle dr cf av",
        abbreviations=_words("etc"),
        spaced_marks=frozenset({Mark.QUESTION, Mark.EXCLAMATION, Mark.COLON, Mark.SEMICOLON}),
        elides=True,
        contractions=r"(?:[cdjlmnst]|\p{L}*qu|aujourd)'[aeiouyhàâéèêîôœ]\p{L}*",
        emphatic=_words("très non oui"),
        doubled=_words("nous vous"),
    ),
    _row(
        "it",
        "Italian",
        titles="sig dott prof avv ing",
        abbreviations=_words("ecc"),
        elides=True,
        contractions=(
            r"(?:[cdlmstv]|\p{L}{1,3}ll|un|quest|anch|senz|com|dov|cos|tutt)'[aeiouhè]\p{L}*"
        ),
        emphatic=_words("molto piano"),
    ),
    _row(
        "ca",
        "Catalan",
        titles="sr sra dr dra",
        abbreviations=_words("etc"),
        elides=True,
        contractions=r"[dlmnst]'[aeiouhàéèíóòú]\p{L}*",
        emphatic=_words("molt"),
    ),
    _row("pt", "Portuguese", titles="sr sra dr dra prof", abbreviations=_words("etc")),
    _row("nl", "Dutch", titles="dr prof dhr mevr mr bijv nr", joint_capitals=("ij",)),
    _row("pl", "Polish", titles="dr prof np tzw ul św m.in", abbreviations=_words("r tys itd")),
    _row("az", "Azerbaijani", dotted_i=True),
    _row(
        "de",
        "German",
        titles="dr prof bzw ca nr st sog vgl z.b d.h",
        abbreviations=_words("usw etc mio mrd"),
        emphatic=_words("sehr ganz viel viele"),
        doubled=_words("die der das den sie"),
        dotted_ordinals=True,
    ),
    _with_ordinals("cs", "Czech", "dr prof např tzv sv ing"),
    _with_ordinals("sk", "Slovak", "dr prof napr tzv sv ing"),
    _with_ordinals("da", "Danish", "dr prof ca nr bl.a f.eks"),
    _with_ordinals("no", "Norwegian", "dr prof ca nr bl.a f.eks"),
    _with_ordinals("fi", "Finnish", "esim mm"),
    _with_ordinals("et", "Estonian"),
    _with_ordinals("lv", "Latvian"),
    _with_ordinals("hu", "Hungarian", "dr prof pl kb"),
    _with_ordinals("hr", "Croatian", "dr prof npr tzv sv"),
    _with_ordinals("bs", "Bosnian", "dr prof npr tzv sv"),
    _with_ordinals("sl", "Slovenian", "dr prof npr sv"),
    _with_ordinals("is", "Icelandic"),
    _with_ordinals("eu", "Basque"),
    _row("sr", "Serbian", "Cyrillic", "др проф нпр тзв dr prof npr tzv", dotted_ordinals=True),
    _row(
        "ru",
        "Russian",
        "Cyrillic",
        "ул проф св",
        abbreviations=_words("г гг тыс руб др"),
        emphatic=_words("очень"),
    ),
    _row("uk", "Ukrainian", "Cyrillic", "вул проф св", abbreviations=_words("р рр тис ін")),
    _row("bg", "Bulgarian", "Cyrillic", "ул проф св", abbreviations=_words("г лв др хил млн")),
    _row(
        "el",
        "Greek",
        "Greek",
        "κ δρ π.χ",
        glyphs=_GREEK_GLYPHS,
        own_readings={";": Mark.QUESTION, "·": Mark.SEMICOLON},
    ),
    _row(
        "hy",
        "Armenian",
        "Armenian",
        glyphs=_ARMENIAN_GLYPHS,
        # Keyboards give the full stop as a colon.
        own_readings={":": Mark.PERIOD, ".": Mark.COLON, "\u2024": Mark.COLON},
        inner_glyphs={EarlyMark.QUESTION: "՞", EarlyMark.EXCLAMATION: "՜"},
    ),
    _row("am", "Amharic", "Ethiopic", glyphs=_ETHIOPIC_GLYPHS),
    _row("ka", "Georgian", "Georgian", has_capitals=False),
    *_plain("Devanagari", "hi Hindi, ne Nepali, sa Sanskrit", glyphs=_DANDA_GLYPHS),
    *_plain("Bengali", "bn Bengali, as Assamese", glyphs=_DANDA_GLYPHS),
    _row("pa", "Punjabi", "Gurmukhi", glyphs=_DANDA_GLYPHS),
    _row("or", "Odia", "Oriya", glyphs=_DANDA_GLYPHS),
    _row("mr", "Marathi", "Devanagari"),
    _row("gu", "Gujarati", "Gujarati"),
    _row("kn", "Kannada", "Kannada"),
    _row("ml", "Malayalam", "Malayalam"),
    _row("si", "Sinhala", "Sinhala"),
    _row("ta", "Tamil", "Tamil"),
    _row("te", "Telugu", "Telugu"),
    _row("th", "Thai", "Thai", takes_marks=False),
    _row("lo", "Lao", "Lao", takes_marks=False),
    _row("km", "Khmer", "Khmer", takes_marks=False),
    _row("my", "Burmese", "Myanmar", takes_marks=False),
    *_plain("Hebrew", "he Hebrew, yi Yiddish"),
    *_plain("Cyrillic", "be Belarusian, kk Kazakh, ky Kyrgyz, mk Macedonian, mn Mongolian"),
    *_plain(
        "Latin",
        "af Afrikaans, br Breton, cy Welsh, eo Esperanto, fy Frisian, ga Irish, "
        "gd Scottish Gaelic, gl Galician, ha Hausa, id Indonesian, jv Javanese, ku Kurdish, "
        "la Latin, lt Lithuanian, mg Malagasy, ms Malay, om Oromo, ro Romanian, so Somali, "
        "sq Albanian, su Sundanese, sv Swedish, sw Swahili, tl Tagalog, uz Uzbek, "
        "vi Vietnamese, xh Xhosa",
        titles="dr prof",
    ),
    _row("und", "Undetermined"),
)
LANGUAGES = {row.code: row for row in _ROWS}

_ALIASES = {row.name.lower(): row.code for row in _ROWS} | {
    "eng": "en",
    "mandarin": "zh",
    "zho": "zh",
    "cmn": "zh",
    "yue": "zh",
    "tur": "tr",
    "ara": "ar",
    "nb": "no",
    "nn": "no",
    "iw": "he",
    "jw": "jv",
    "fil": "tl",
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
