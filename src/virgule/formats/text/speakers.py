"""Tells speaker labels (`Agent:`, `<ana>`) from speech (`Remember: we left`)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from virgule.languages.table import LANGUAGES

_CLOCK = r"\d{1,3}[:.]\d\d(?:[:.]\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_DATE = r"\d{1,4}[./\-]\d{1,2}[./\-]\d{1,4},?[\sT]"
_TIME = rf"(?:{_DATE})?{_CLOCK}(?:\s?(?:-->|[\-–])\s?{_CLOCK})?"
_STAMP = rf"(?:\[{_TIME}\]|\({_TIME}\)|(?=\d++[:/\-]|\d++\.\d++\.){_TIME})"
_SPEAKER = "|".join(filter(None, (row.numbered_speaker for row in LANGUAGES.values())))
_NUMBERED = rf"(?i:{_SPEAKER})[ _\-]?(?:\d{{1,3}}|[A-Z]\b|\?)"
_TOKEN = r"[\p{L}\p{N}@#+][\w.'’\-+@#|&/]{0,30}+"
_NAME = rf"{_TOKEN}(?:,? (?:[\-–|] )?{_TOKEN}){{0,7}}?(?: ?\((?!\d+:)[^()]{{1,40}}\))?"
_COLON = r"(?: ?:(?![^\s*\p{L}])(?!(?<=\d:)\d)|：)"
_LABEL = regex.compile(
    rf"[\s\p{{Cf}}]*+(?:(?P<stamp>{_STAMP})\s*+(?:[\-–]\s++)?)?(?:"
    rf"(?P<sure>\[\[(?P<name>[^\[\]]{{1,60}})\]\]:?|\[(?P<name>[^\[\]]{{1,60}})\]{_COLON})"
    rf"|(?P<sure>\[(?P<name>{_NUMBERED})\]|\((?P<name>{_NUMBERED})\):?)"
    r"|(?P<nick><[@+% ]?(?P<name>[\p{L}\p{N}_][\w.\-|^`\[\]]{0,30})>:?)(?!\S)"
    rf"|(?P<bold>\*\*)?(?P<name>{_NAME})(?:\s*+(?P<stamp>{_STAMP}))?"
    rf"(?(bold)(?:{_COLON}\*\*|\*\*{_COLON})|{_COLON})"
    rf"|(?P<name>{_NAME})(?:\s{{2,}}+|\t|\s(?=[\[(])|(?<={_NUMBERED})\s)(?P<stamp>{_STAMP})\s*+$"
    r")\s*+"
)
_ROLES = "|".join(role for row in LANGUAGES.values() for role in sorted(row.roles))
_ROLE = regex.compile(rf"(?i:(?:{_ROLES})(?:[ _]?\d{{1,3}})?)|{_NUMBERED}|[QA]")
_DIARIZED = regex.compile(_NUMBERED)
_INNER_LABEL = regex.compile(
    rf"(?<=\s)(?:\[(?P<name>{_NUMBERED})\]:?"
    rf"|(?=\p{{Lu}})(?P<name>{_NUMBERED}|(?i:{_ROLES})(?: ?\d{{1,3}})?):(?!\S))\s*+"
)
_LEAD_IN = regex.compile("(?i)" + "|".join(filter(None, (r.lead_ins for r in LANGUAGES.values()))))
_PARTICLE = regex.compile(
    r"al|and|bin|da|das|de|del|della|den|der|di|do|dos|du|el|ibn|la|le|of|te[nr]|to|v[ao]n|y|zu|-"
)
_NOT_LOWER = regex.compile(r"[^\p{Ll}'’.\-]")
_CASELESS = regex.compile(r"\p{Lo}")
_UNSPACED_PHRASE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}]{7}")
_TAG = regex.compile(r"(?i)[abipsu]|br|div|em|h[1-6r]|li|span|strong|su[bp]|t[dr]|ul|unk|sil|noise")


@dataclass(frozen=True, slots=True)
class Label:
    """A speaker's name in a line, with its brackets, time stamp, colon and the space after."""

    start: int
    end: int
    name: str
    is_diarized: bool
    """A recognizer numbered the speaker, and labels each segment whether or not a sentence ends."""


@dataclass(frozen=True, slots=True)
class _Candidate:
    label: Label
    is_sure: bool


def find_labels(lines: Sequence[str], *, captions: bool = False) -> list[list[Label]]:
    """The labels in each line.

    Brackets, a time stamp, a numbered speaker or a role such as `Agent` show a label alone. A
    plain name needs a dialogue around it.

    Args:
        lines: All the lines of one text, since the others decide about a doubtful one.
        captions: The lines are subtitles, where a speaker is often named only once.
    """
    candidates = [_candidate(line) for line in lines]
    counts = Counter(found.label.name for found in candidates if found)
    labelled = counts.total()
    is_dialogue = (
        sum(count > 1 for count in counts.values()) > 1
        or sum(found.is_sure for found in candidates if found) > 1
        or (labelled > 1 and 2 * labelled >= sum(bool(line.strip()) for line in lines))
    )

    def is_label(found: _Candidate) -> bool:
        name = found.label.name
        named_once = captions and name[0].isupper() and _is_name(name)
        if found.is_sure or named_once:
            return True
        if counts[name] > 1:
            return (is_dialogue or captions or counts[name] > 2) and len(name.split()) <= 5
        return is_dialogue and _is_name(name)

    return [
        [found.label, *_inner_labels(line, found.label.end)] if found and is_label(found) else []
        for line, found in zip(lines, candidates, strict=True)
    ]


def _candidate(line: str) -> _Candidate | None:
    match = _LABEL.match(line)
    if match is None:
        return None
    name = match["name"].strip()
    label = Label(0, match.end(), name, _DIARIZED.fullmatch(name) is not None)
    if match["nick"]:
        is_tag = _TAG.fullmatch(name) or f"</{name}>" in line
        return None if is_tag else _Candidate(label, is_sure=True)
    if match["sure"] or _ROLE.fullmatch(name):
        return _Candidate(label, is_sure=True)
    if _LEAD_IN.fullmatch(name) or not (match["stamp"] or any(map(str.isalpha, name))):
        return None
    if match["stamp"]:
        if match.start("stamp") < match.start("name"):
            return _Candidate(label, is_sure=_is_name(name) or len(name.split()) < 3)
        return _Candidate(label, is_sure=not name.islower()) if _is_name(name) else None
    if line[match.end() - 1] == ":" and match.end() < len(line):
        # With no space after the colon, only a dialogue tells `ana:hi` from `mailto:ana`.
        return _Candidate(label, is_sure=False) if name[0].isupper() else None
    shouted = name.isupper() and len(name) > 1 and not line[match.end() :].isupper()
    return _Candidate(label, is_sure=shouted and len(name.split()) <= 3)


def _is_name(name: str) -> bool:
    """One word, or several that each have a capital but for particles such as `van`."""
    words = name.partition("(")[0].split()
    if _CASELESS.search(name):
        return len(words) <= 3 and not _UNSPACED_PHRASE.search(name)
    return len(words) == 1 or (
        not _PARTICLE.fullmatch(words[-1])
        and all(_PARTICLE.fullmatch(word) or _NOT_LOWER.search(word) for word in words)
    )


def _inner_labels(line: str, start: int) -> Iterator[Label]:
    """A whole call may stand on one line."""
    for match in _INNER_LABEL.finditer(line, start):
        name = match["name"]
        yield Label(match.start(), match.end(), name, _DIARIZED.fullmatch(name) is not None)
