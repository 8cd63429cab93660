"""Plain text, and lines of sentences or clauses."""

from collections.abc import Iterable

from virgule.core.words import needs_space
from virgule.formats.format import Format, Restored
from virgule.result import Sentence


def _write_text(restored: Restored) -> str:
    if restored.times:
        return _lines(restored.result.sentences, times=True)
    text = restored.result.text
    return text + ("\n" if restored.speech is not None and text else "")


def _lines(sentences: Iterable[Sentence], times: bool) -> str:
    return "".join(_line(sentence, times) for sentence in sentences)


def _line(sentence: Sentence, times: bool) -> str:
    text = ""
    for line in map(str.strip, sentence.text.splitlines()):
        text += " " + line if needs_space(text, line) else line
    if not times:
        return text + "\n"
    clock = ("" if time is None else f"{time:.3f}" for time in (sentence.start, sentence.end))
    return "\t".join([*clock, " ".join((sentence.speaker or "").split()), text]) + "\n"


TEXT = Format(
    name="txt", suffixes=(".txt", ".text", ".md"), write=_write_text, edits_in_place=False
)
SENTENCES = Format(
    name="sentences",
    suffixes=(".txt",),
    write=lambda restored: _lines(restored.result.sentences, restored.times),
)
CLAUSES = Format(
    name="clauses",
    suffixes=(".txt",),
    write=lambda restored: _lines(restored.result.clauses, restored.times),
)
