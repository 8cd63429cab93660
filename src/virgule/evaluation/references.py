"""Reads references: punctuated text, JSONL, or a token and a label on each line."""

from dataclasses import dataclass
from pathlib import Path

import regex

from virgule.errors import InputError
from virgule.evaluation.reading import Reading, read
from virgule.formats.documents import read_text, split_documents
from virgule.text.bare import Joint, Stripping, strip_text
from virgule.text.detect import detect_language
from virgule.text.labels import MARK_OF_GLYPH, Mark
from virgule.text.languages import Language, get_language
from virgule.text.words import needs_space

_LABELS = (
    {"O": Mark.NONE, "0": Mark.NONE, "QUESTION_MARK": Mark.QUESTION}
    | {mark.name: mark for mark in Mark}
    | MARK_OF_GLYPH
)
_CLITIC = regex.compile(r"(?i)['’](?:s|re|ve|ll|d|m|t)?|n['’]t")
_LINES_TO_JUDGE = 50


@dataclass(frozen=True)
class Reference:
    bare: str
    language: Language
    truth: Reading
    from_tokens: bool = False
    """Such files have three marks and no capitals to go by."""


def read_references(
    path: Path,
    lang: str | None = None,
    *,
    field: str = "text",
    encoding: str | None = None,
    apostrophes: Joint | None = None,
) -> list[Reference]:
    content = read_text(path, encoding)
    rows = _token_rows(content, path)
    texts = [" ".join(t for t, _ in rows)] if rows else split_documents(content, path, field)
    references = []
    for text in texts:
        language = get_language(lang) if lang else detect_language(text)
        if rows:
            return [_from_tokens(rows, language)]
        # A Turkish apostrophe would give away where the names are.
        usual: Joint = "drop" if language.suffix_apostrophe else "keep"
        references.append(
            reference_from_text(text, language, Stripping(apostrophes=apostrophes or usual))
        )
    return references


def reference_from_text(text: str, language: Language, stripping: Stripping) -> Reference:
    return Reference(
        strip_text(text, language, lambda _: stripping)[0], language, read(text, language)
    )


def _token_rows(content: str, path: Path) -> list[tuple[str, Mark]]:
    """Nothing if the file is of another kind."""
    lines = [(n, line) for n, line in enumerate(content.split("\n"), 1) if line.strip()]
    fields = [line.split() for _, line in lines[:_LINES_TO_JUDGE]]
    if 2 * sum(len(pair) == 2 and pair[1] in _LABELS for pair in fields) <= len(fields):
        return []
    rows = []
    for number, line in lines:
        *token, label = line.split()
        if label not in _LABELS:
            raise InputError(
                f"{path}, line {number}: {label!r} is no label; expected a token and then "
                "O, COMMA, PERIOD, QUESTION or a mark"
            )
        rows.append((" ".join(token), _LABELS[label]))
    return rows


def _from_tokens(rows: list[tuple[str, Mark]], language: Language) -> Reference:
    """Puts back together what the benchmark's tokenizer cut: `it 's`, and `T E D` in Chinese."""
    pieces: list[str] = []
    ends: list[tuple[int, Mark]] = []
    previous, previous_mark, letters = "", Mark.NONE, 0
    for token, mark in rows:
        if language.spaced:
            apart = bool(previous_mark) or not _CLITIC.fullmatch(token)
        else:
            spelled_out = len(previous) == len(token) == 1 and not previous_mark
            apart = not spelled_out and (previous + token).isascii()
        pieces.append(" " + token if apart and needs_space(previous, token) else token)
        letters += sum(map(str.isalnum, token))
        if mark and letters:
            ends.append((letters - 1, mark))
        previous, previous_mark = token or previous, mark
    # Square and angle brackets would hide the words between them from the reader.
    bare = regex.sub(r"[\[<]", "(", regex.sub(r"[\]>]", ")", "".join(pieces)))
    truth = read(bare, language)
    if len(truth.letters) != letters:
        raise InputError("some of the reference's tokens are not words that can be scored")
    truth.marks |= ends
    return Reference(bare, language, truth, from_tokens=True)
