"""Finds candidate marks in a text, and chooses among them."""

from collections.abc import Iterator, Sequence

from virgule.engines.pdts.masked import Gap, MaskedModel
from virgule.engines.pdts.options import PDTS
from virgule.engines.pdts.selection import Candidate, select
from virgule.engines.pdts.wordclasses import classify
from virgule.engines.tokens import Tokens, tokenize
from virgule.errors import InputError
from virgule.progress import Progress
from virgule.text.choices import Choice, already_ends, takes_mark
from virgule.text.labels import MARK_OF_GLYPH, SENTENCE_ENDS, Mark
from virgule.text.languages import Language
from virgule.text.words import Word, paragraphs


class PdtsEngine:
    def __init__(self, model: MaskedModel, options: PDTS) -> None:
        self.model, self.options = model, options
        self._marks = set(options.marks) & MARK_OF_GLYPH.keys()

    def choose(self, words: list[Word], language: Language, progress: Progress) -> Iterator[Choice]:
        if self.options.rules and language.code != "ar" and any(w.text.isalpha() for w in words):
            raise InputError(
                f"PDTS's rules know only Arabic nouns and verbs, and the text is in "
                f"{language.code!r}: give --lang ar, or turn them off with --no-rules"
            )
        for span in paragraphs(words):
            paragraph = words[span]
            candidates, no_mark = [], {}
            for index, candidate, chance in self._ask(paragraph, language):
                candidates += [candidate] if candidate else []
                no_mark[index] = 1 - chance
                progress((span.start + index + 1) / len(words))
            if self.options.rules:
                marked = (index for index, word in enumerate(paragraph) if word.mark)
                candidates = select(candidates, classify([w.text for w in paragraph]), marked)
            accepted = {found.word: (found.mark, found.probability) for found in candidates}
            for index, (word, following) in enumerate(_pairs(paragraph)):
                mark, confidence = accepted.get(index, (Mark.NONE, no_mark.get(index, 1.0)))
                ends = word.closes or mark in SENTENCE_ENDS or already_ends(word, following)
                yield Choice(mark, confidence, ends, word.text, 1.0, 0)

    def _ask(
        self, words: Sequence[Word], language: Language
    ) -> Iterator[tuple[int, Candidate | None, float]]:
        """Each open gap's word, its candidate, and the probability of its likeliest mark."""
        tokens = tokenize(words, self.model.tokenizer)
        asked = [
            index
            for index, (word, following) in enumerate(_pairs(words))
            if takes_mark(word, following, language) and not tokens.inside[index]
        ]
        gaps = (gap_after(index, tokens, self.options.alpha) for index in asked)
        for index, guesses in zip(asked, self.model.guesses(gaps, self.options.top_k), strict=True):
            glyph, chance = next((guess for guess in guesses if guess[0] in self._marks), ("", 0.0))
            if glyph and chance >= self.options.theta:
                yield index, Candidate(index, MARK_OF_GLYPH[glyph], chance), chance
            else:
                yield index, None, chance


def window_around(index: int, count: int, alpha: int) -> range:
    """The `alpha` words around the gap after a word, slid inward at the ends of `count` words."""
    start = max(min(index + 1 - (alpha + 1) // 2, count - alpha), 0)
    return range(start, min(start + alpha, count))


def gap_after(index: int, tokens: Tokens, alpha: int) -> Gap:
    window = window_around(index, len(tokens.first), alpha)
    stop = tokens.first[window.stop] if window.stop < len(tokens.first) else len(tokens.ids)
    mask = tokens.last[index] + 1
    ids = tokens.ids
    return Gap(tuple(ids[tokens.first[window.start] : mask]), tuple(ids[mask:stop]))


def _pairs(words: Sequence[Word]) -> Iterator[tuple[Word, Word | None]]:
    return zip(words, [*words[1:], None], strict=True)
