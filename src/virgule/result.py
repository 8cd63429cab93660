"""What an analysis gives."""

import json
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, slots=True)
class Word:
    """A word of the restored text. In Chinese, a character."""

    text: str
    original: str
    """As it stood in the input."""
    offsets: tuple[int, int]
    """`Result.text[offsets[0]:offsets[1]]` is `text`."""
    mark: str
    """The mark after the word, old or new; empty if there is none."""
    added: bool
    """Whether Virgule wrote that mark."""
    confidence: float
    """The model's probability for that mark, or for none; 1 where the text left no choice."""
    case_confidence: float
    start: float | None = None
    """In seconds, if the input has times."""
    end: float | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    offsets: tuple[int, int]
    start: float | None = None
    end: float | None = None
    speaker: str | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Result:
    language: str
    text: str
    sentences: tuple[Sentence, ...]
    words: tuple[Word, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "text": self.text,
            "sentences": [_as_dict(sentence) for sentence in self.sentences],
            "words": [_as_dict(word) for word in self.words],
        }

    def to_json(self) -> str:
        """What `virgule restore --to json` prints."""
        text = json.dumps(self.to_dict(), ensure_ascii=False)
        # Half a surrogate pair can only be written as an escape.
        return text.encode(errors="backslashreplace").decode()


def _as_dict(item: Word | Sentence) -> dict[str, Any]:
    values = {field.name: getattr(item, field.name) for field in fields(item)}
    return values | {"offsets": list(item.offsets)}
