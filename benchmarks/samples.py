"""The texts that the report scores, from the dev or the test split of a corpus."""

import gzip
import json
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from virgule.core.words import split_words
from virgule.evaluation.bare import Stripping
from virgule.evaluation.corpora import read_documents
from virgule.evaluation.references import Reference, read_references, reference_from_text
from virgule.languages.language import Language
from virgule.languages.signs import SENTENCE_ENDS
from virgule.languages.table import get_language

_HEADLINE = {
    "test": {
        "en IWSLT2011 Ref": "benchmarks/iwslt-en/test2011.gz",
        "en IWSLT2011 ASR": "benchmarks/iwslt-en/test2011asr.gz",
        "zh IWSLT2012": "benchmarks/iwslt-zh/test.gz",
    },
    "dev": {"en ted": "en/ted.dev.jsonl.gz", "zh ted": "zh/ted.dev.jsonl.gz"},
}
_SOURCES = {
    "tr news42": "tr/news42.{}.jsonl.gz",
    "ar hindawi": "ar/hindawi.{}.jsonl.gz",
    "ar pdts-ar": "benchmarks/pdts-ar/{}.jsonl.gz",
    "ar daheeh": "ar/daheeh.{}.jsonl.gz",
    "zh alimeeting": "zh/alimeeting.{}.jsonl.gz",
}
TALKS = {"en": "ted", "zh": "ted", "de": "ted"}
NEWS = {"en": "abc-news", "zh": "xinwenlianbo", "tr": "news42", "ar": "bbc", "de": "wmtnews"}
_LEAST_WORDS_OF_A_FILE = 300
_WORDS_OF_A_DOCUMENT = 500


@dataclass(frozen=True)
class Split:
    corpus: Path
    name: str

    def headline(self) -> dict[str, Path]:
        """By title, which begins with the language's code."""
        paths = _HEADLINE[self.name] | {t: p.format(self.name) for t, p in _SOURCES.items()}
        return {title: self.corpus / path for title, path in paths.items()}

    def file(self, code: str, source: str) -> Path:
        return self.corpus / code / f"{source}.{self.name}.jsonl.gz"

    def task(self, folder: str, name: str) -> Path:
        return self.corpus / folder / f"{name}.{self.name}.jsonl.gz"

    def languages(self) -> list[str]:
        return sorted({path.parent.name for path in self.corpus.glob(f"??/*.{self.name}.*")})

    def language_sample(self, code: str, words: int) -> list[Reference]:
        """About so many words, shared evenly among the language's sources."""
        files = sorted(self.corpus.glob(f"{code}/*.{self.name}.jsonl.gz"))
        share = max(words // len(files), _LEAST_WORDS_OF_A_FILE)
        return [each for file in files for each in bare_openings(file, code, share)]


def sentences_of(text: str, language: Language) -> list[str]:
    """The text in pieces that add up to it, cut in the space after each sentence's last mark."""
    cuts = [
        following.start - len(word.gap.split(" ")[-1] if " " in word.gap else "")
        for word, following in pairwise(split_words(text, language))
        if word.mark in SENTENCE_ENDS and not following.text[0].islower()
    ]
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]


def openings(path: Path, code: str, words: int) -> list[str]:
    """Whole sentences from the start of each document in turn, until there are so many words."""
    language, found = get_language(code), []
    # Two Chinese or Japanese characters say about as much as a word.
    scale = 1 if language.spaced else 2
    left, documents = words * scale, read_documents(path)
    most = max(_WORDS_OF_A_DOCUMENT * scale, left // len(documents) + 1)
    for text in documents:
        taken, count = [], 0
        for sentence in sentences_of(text[: most * 20], language):
            taken.append(sentence)
            count += len(split_words(sentence, language))
            if count >= min(most, left):
                break
        found.append("".join(taken).strip())
        if (left := left - count) <= 0:
            break
    return found


def bare_openings(path: Path, code: str, words: int) -> list[Reference]:
    language = get_language(code)
    stripping = Stripping(apostrophes="drop" if language.suffix_apostrophe else "keep")
    return [reference_from_text(text, language, stripping) for text in openings(path, code, words)]


def whole_file(path: Path, code: str, words: int | None) -> list[Reference]:
    return bare_openings(path, code, words) if words else read_references(path, code)


def correct_sentences(path: Path, code: str, count: int) -> list[str]:
    """Sentences as they were published, of at least four words and with a closing mark."""
    language = get_language(code)
    lines = (line for text in read_documents(path) for line in text.split("\n"))
    sentences = (each.strip() for line in lines for each in sentences_of(line, language))
    closed = (
        sentence
        for sentence in sentences
        if len(words := split_words(sentence, language)) >= 4
        and words[-1].mark in SENTENCE_ENDS
        and not words[0].text[0].islower()
    )
    return list(islice(closed, count))


def half_punctuated(path: Path, code: str, words: int) -> list[Reference]:
    """Two sentences as they were written, then two bare ones, and so on."""
    language, references = get_language(code), []
    for text in openings(path, code, words):
        pieces = sentences_of(text.replace("\n", " " * language.spaced), language)
        pairs = ["".join(pieces[start : start + 2]) for start in range(0, len(pieces), 2)]
        mixed = [
            reference_from_text(pair, language, Stripping()).bare if index % 2 else pair.strip()
            for index, pair in enumerate(pairs)
        ]
        truth = reference_from_text(text, language, Stripping()).truth
        references.append(Reference((" " * language.spaced).join(mixed), language, truth))
    return references


def rows_in(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))
