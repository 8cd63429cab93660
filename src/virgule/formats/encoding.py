"""Bytes to text: finds the encoding, or says why it cannot be sure."""

import codecs
from dataclasses import dataclass

import regex

from virgule.errors import InputError
from virgule.text.detect import detect_language

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Each legacy encoding, and the language that speaks for it. cp950 is Big5 as Windows writes it.
_LEGACY = {"cp1252": "en", "cp1254": "tr", "cp1256": "ar", "gb18030": "zh", "cp950": "zh"}
_SAMPLE_CHARACTERS = 20_000
_LEAST_FIT = 0.8
_LEAST_LEAD = 0.12
_CONTROL = regex.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NON_ASCII = regex.compile(r"[^\x00-\x7f]")
_SIGNS = r"(?<![^\x00-\x7f]{2})[‘’“”«»–—…•€£°§©®™½¼¾×¿¡\xa0]"
_WESTERN = "àáâãäåæçèéêëìíîïñòóôõöøùúûüßœšž"
_TURKISH = "çğıİöşüâîûé"
# Accents come among plain letters: a long run of them is another script, misread.
_LIKELY = {
    "cp1252": rf"{_SIGNS}|(?<![^\x00-\x7f])(?i:[{_WESTERN}]){{1,2}}(?![^\x00-\x7f’”»…])",
    "cp1254": rf"{_SIGNS}|(?<![^\x00-\x7f‘’“«])(?i:[{_TURKISH}]){{1,6}}(?![^\x00-\x7f’”»…])",
    "cp1256": rf"{_SIGNS}|[،؛؟]|(?<!\p{{L}})(?![ةى])[ء-بت-وي\u064b-\u0652]{{1,14}}"
    r"(?:[ةى][\u064b-\u0652]?)?(?!\p{L})",
}
# Both Chinese standards keep their punctuation and their common characters in these ranges.
_COMMON_PAIRS = {
    "gb2312": ((b"\xa1\xa1", b"\xa3\xfe"), (b"\xb0\xa1", b"\xd7\xf9")),
    "cp950": ((b"\xa1\x40", b"\xa2\x4f"), (b"\xa4\x40", b"\xc6\x7e")),
}


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""


def decode(data: bytes, name: str, encoding: str | None = None, lang: str | None = None) -> Decoded:
    """`name` is for messages. `lang`, a language code, settles a doubt between encodings."""
    mark, marked = byte_order_mark(data)
    encoding = marked or (encoding and check_encoding(encoding)) or _unmarked_utf16(data)
    if encoding:
        try:
            decoded = Decoded(data[len(mark) :].decode(encoding), encoding, mark)
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(
                f"{name}, line {line}: not valid {encoding}; name the right one with --encoding"
            ) from None
        _refuse_binary(decoded.text, name)
        return decoded
    _refuse_binary(data.decode("latin-1"), name)
    try:
        return Decoded(data.decode())
    except UnicodeDecodeError as error:
        if _is_mostly_utf8(data.decode(errors="replace")):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{name}, line {line}: a damaged character in UTF-8 text; mend it, or name "
                "another encoding with --encoding"
            ) from None
        return _legacy(data, name, lang)


def byte_order_mark(data: bytes) -> tuple[bytes, str]:
    """The mark that opens `data` and the encoding that it names; both empty if there is none."""
    return next((pair for pair in _BYTE_ORDER_MARKS if data.startswith(pair[0])), (b"", ""))


def encoding_of_head(head: bytes, name: str, encoding: str | None, lang: str | None) -> Decoded:
    """The encoding of a file too large to read whole. Bad bytes are left to its reader."""
    mark, marked = byte_order_mark(head)
    if known := marked or (encoding and check_encoding(encoding)) or _unmarked_utf16(head):
        return Decoded("", known, mark)
    _refuse_binary(head.decode("latin-1"), name)
    whole_lines = head[: head.rfind(b"\n") + 1] or head
    lenient = whole_lines.decode(errors="replace")
    if "\ufffd" not in lenient or _is_mostly_utf8(lenient):
        return Decoded("")
    try:
        return Decoded("", _legacy(whole_lines, name, lang).encoding)
    except InputError:
        if sum("\ufffd" in line for line in lenient.splitlines()) > 1 + lenient.count("\n") // 20:
            raise
        return Decoded("")


def _is_mostly_utf8(lenient: str) -> bool:
    return len(_NON_ASCII.findall(lenient)) > 4 * lenient.count("\ufffd")


def check_encoding(encoding: str) -> str:
    try:
        b"".decode(encoding)
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}: try utf-8, cp1252 or gb18030") from None
    return codecs.lookup(encoding).name


def _refuse_binary(text: str, name: str) -> None:
    sample = text[:_SAMPLE_CHARACTERS]
    if "\0" in text or len(_CONTROL.findall(sample)) > len(sample) / 50 + 1:
        first = _CONTROL.search(text)
        line = text.count("\n", 0, first.start() if first else 0) + 1
        raise InputError(
            f"{name} is binary, not text: line {line} has a NUL or another control byte. If it "
            "is UTF-16 with no byte order mark, add --encoding utf-16-le"
        )


def _unmarked_utf16(data: bytes) -> str | None:
    """In Latin or Arabic text, every other byte of UTF-16 is one of a few small values."""
    sample = data[:_SAMPLE_CHARACTERS]
    if len(sample) < 4 or len(data) % 2:
        return None
    for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        small = sum(byte in (0, 1, 6) for byte in sample[high::2])
        if small > 0.4 * len(sample) and sample[low::2].count(0) < 0.02 * len(sample):
            return encoding
    return None


def _legacy(data: bytes, name: str, lang: str | None) -> Decoded:
    readings: dict[str, tuple[float, str]] = {}
    for encoding, code in _LEGACY.items():
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        fit = _fit(text, encoding, lang)
        fit += 2 * _LEAST_LEAD if code == lang and fit >= _LEAST_FIT else 0
        if fit > readings.get(text, (-1.0, ""))[0]:
            readings[text] = fit, encoding
    ranked = sorted(((fit, encoding, text) for text, (fit, encoding) in readings.items()))[::-1]
    if not ranked or ranked[0][0] < _LEAST_FIT or _looks_japanese_or_korean(data, ranked[0][1]):
        raise InputError(
            f"{name} is not UTF-8, and its encoding cannot be told: name it with --encoding"
        )
    rivals = [encoding for fit, encoding, _ in ranked if fit > ranked[0][0] - _LEAST_LEAD]
    if len(rivals) > 1:
        raise InputError(
            f"{name} is not UTF-8, and could be {' or '.join(rivals)}: say which with --encoding"
        )
    return Decoded(ranked[0][2], ranked[0][1])


def _fit(text: str, encoding: str, lang: str | None) -> float:
    """The share of the non-ASCII characters that are usual in this encoding's languages."""
    first = _NON_ASCII.search(text)
    start = max(first.start() - 200, 0) if first else 0
    sample = text[start : start + _SAMPLE_CHARACTERS]
    rare = _NON_ASCII.findall(sample)
    if encoding in _LIKELY:
        usual = sum(map(len, regex.findall(_LIKELY[encoding], sample)))
        # Icelandic ð, ý and þ have the bytes of Turkish ğ, ı and ş.
        only_turkish = encoding == "cp1254" and regex.search("[ğışĞİŞ]", sample)
        if only_turkish and (lang or detect_language(sample).code) != "tr":
            return 0.0
    else:
        # An accented letter and its neighbour can pair up as one character inside a word.
        free = regex.findall(r"(?<![a-z])[^\x00-\x7f]", sample)
        usual = sum(map(_is_common_in_chinese, free))
        usual += min(len(rare) - len(free), usual // 3)
    return usual / max(len(rare), 1)


def _is_common_in_chinese(character: str) -> bool:
    return any(
        low <= character.encode(standard, "ignore") <= high
        for standard, ranges in _COMMON_PAIRS.items()
        for low, high in ranges
    )


def _looks_japanese_or_korean(data: bytes, encoding: str) -> bool:
    """Their legacy encodings use the same byte ranges as the Chinese ones."""
    if _LEGACY[encoding] != "zh":
        return False
    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=[encoding, "euc_kr", "euc_jp", "shift_jis"]).best()
    return guess is not None and guess.encoding != encoding and guess.coherence > 0
