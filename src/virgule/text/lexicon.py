"""Spellings that a label cannot hold, counted in the training text."""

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


@dataclass
class Lexicon:
    spellings: dict[str, str] = field(default_factory=dict)
    """Acronyms and words of mixed case, by their lower case: `iphone` gives `iPhone`."""
    suffixes: set[str] = field(default_factory=set)
    """What has been seen after a name's apostrophe."""

    def merged(self, newer: "Lexicon") -> "Lexicon":
        return Lexicon(self.spellings | newer.spellings, self.suffixes | newer.suffixes)


def count_lexicon(documents: Iterable[tuple[str, Language]]) -> Lexicon:
    chunks: dict[Language, Counter[str]] = {}
    for text, language in documents:
        chunks.setdefault(language, Counter()).update(text.split())
    stems: Counter[tuple[str, str]] = Counter()
    suffixes: Counter[str] = Counter()
    for language, counts in chunks.items():
        for chunk, count in counts.items():
            if chunk == chunk.lower() and not language.suffix_apostrophe:
                continue
            for token in _TOKEN.findall(chunk):
                stem, suffix = split_suffix(token)
                if suffix and language.suffix_apostrophe:
                    suffixes[suffix] += count
                if not stem.islower():
                    stems[lower(stem, language), stem] += count
    totals: Counter[str] = Counter()
    for (key, _), count in stems.items():
        totals[key] += count
    spellings = {
        key: stem
        for (key, stem), count in stems.items()
        if count >= _LEAST_COUNT.get(case_of(stem), math.inf)
        and count >= _LEAST_SHARE * totals[key]
    }
    return Lexicon(spellings, {suffix for suffix, count in suffixes.items() if count > 1})
