"""Spellings that a label cannot hold, counted in the training text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import regex

from virgule.text.casing import case_of, lower, split_suffix
from virgule.text.labels import Case
from virgule.text.languages import Language

_TOKEN = regex.compile(r"[\p{Lu}\p{Ll}\d]+(?:['’\-][\p{Lu}\p{Ll}\d]+)*")
_MIN_COUNT = 2


@dataclass
class Lexicon:
    spellings: dict[str, str] = field(default_factory=dict)
    """Words of mixed case by their lower case: `iphone` gives `iPhone`."""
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
    commonest: dict[str, str] = {}
    for (key, stem), count in stems.most_common():
        if count >= _MIN_COUNT:
            commonest.setdefault(key, stem)
    return Lexicon(
        {key: stem for key, stem in commonest.items() if case_of(stem) == Case.MIXED},
        {suffix for suffix, count in suffixes.items() if count >= _MIN_COUNT},
    )
