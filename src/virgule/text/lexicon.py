"""What the training text says about single words, beyond what a label can hold."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import regex

from virgule.text.casing import case_of, lower, split_suffix
from virgule.text.labels import Case
from virgule.text.languages import Language

_TOKEN = regex.compile(r"[\p{Lu}\p{Ll}\d]+(?:['’\-][\p{Lu}\p{Ll}\d]+)*")
# A word may be in capitals by chance, as in a heading; mixed case is seldom chance.
_LEAST_COUNT: dict[Case | None, int] = {Case.MIXED: 2, Case.UPPER: 5}
_LEAST_SHARE = 0.6
_LEAST_NAME_COUNT = 10
_MOST_LOWER_SHARE = 0.05


@dataclass
class Lexicon:
    spellings: dict[str, str] = field(default_factory=dict)
    """Acronyms and words of mixed case, by their lower case: `iphone` gives `iPhone`."""
    suffixes: set[str] = field(default_factory=set)
    """What has been seen after a name's apostrophe."""
    names: dict[str, set[str]] = field(default_factory=dict)
    """By language, the words that nearly always have a capital, in lower case."""

    def merged(self, newer: "Lexicon") -> "Lexicon":
        names = {
            code: self.names.get(code, set()) | newer.names.get(code, set())
            for code in self.names | newer.names
        }
        return Lexicon(self.spellings | newer.spellings, self.suffixes | newer.suffixes, names)


def count_lexicon(documents: Iterable[tuple[str, Language]]) -> Lexicon:
    chunks: dict[Language, Counter[str]] = {}
    for text, language in documents:
        chunks.setdefault(language, Counter()).update(text.split())
    stems: Counter[tuple[str, str]] = Counter()
    suffixes: Counter[str] = Counter()
    names = {}
    for language, counts in chunks.items():
        small: Counter[str] = Counter()
        capital: Counter[str] = Counter()
        for chunk, count in counts.items():
            for token in _TOKEN.findall(chunk):
                stem, suffix = split_suffix(token)
                if suffix and language.suffix_apostrophe:
                    suffixes[suffix] += count
                if stem.islower():
                    small[stem] += count
                elif not stem.isdigit():
                    key = lower(stem, language)
                    stems[key, stem] += count
                    capital[key] += count
        names[language.code] = {
            key
            for key, count in capital.items()
            if count >= _LEAST_NAME_COUNT and small[key] <= _MOST_LOWER_SHARE * count
        }
    known_suffixes = {suffix for suffix, count in suffixes.items() if count > 1}
    return Lexicon(_settled_spellings(stems), known_suffixes, names)


def _settled_spellings(stems: Counter[tuple[str, str]]) -> dict[str, str]:
    totals: Counter[str] = Counter()
    for (key, _), count in stems.items():
        totals[key] += count
    return {
        key: stem
        for (key, stem), count in stems.items()
        if count >= _LEAST_COUNT.get(case_of(stem), math.inf)
        and count >= _LEAST_SHARE * totals[key]
    }
