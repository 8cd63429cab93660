"""Restores text as it arrives."""

from collections.abc import Callable
from dataclasses import replace

import regex

from virgule.engines.tagger import Passage, Tagger
from virgule.errors import InputError
from virgule.text.casing import is_all_capitals
from virgule.text.choices import Chooser
from virgule.text.edits import Edit, apply_edits
from virgule.text.labels import COARSE_CLASSES, SENTENCE_ENDS, Mark
from virgule.text.languages import LANGUAGES, Language
from virgule.text.rewrite import edits_for, unwritten
from virgule.text.words import Word, has_blank_line, needs_space, split_words

DEFAULT_LOOKAHEAD = 8
_LONGEST_LOOKAHEAD = 1000
_CONTEXT_WORDS = 28
# Sizes are counted in halves of a word, since a Chinese character is about that.
_HALVES = 2
_SURELY_NO_MARK = 0.9
_LEAST_WAIT = 3
_UNFINISHED_NOTE = regex.compile(r"(?r)(?:\[[^\[\]\n]{0,60}|</?(?:[A-Za-z0-9][^<>\n]{0,200})?)\Z")
_UNFINISHED_WORD = regex.compile(r"(?r)[^\s\p{Script=Han}，。！？；：、]{0,2000}\Z")
_LONGEST_LEAD = 4096


class Stream:
    """A live text, from `Restorer.stream`. What it gives out is final.

    The result does not depend on how the text is cut into chunks. Use a stream from one
    thread at a time.
    """

    def __init__(
        self,
        tagger: Tagger,
        language_of: Callable[[str], Language],
        lookahead: int,
        replaces: bool,
        partial_words: bool,
    ) -> None:
        if not isinstance(lookahead, int) or not 1 <= lookahead <= _LONGEST_LOOKAHEAD:
            raise InputError(f"lookahead must be 1 to {_LONGEST_LOOKAHEAD} words, not {lookahead}")
        self._tagger, self._language_of = tagger, language_of
        self._replaces, self._partial_words = replaces, partial_words
        self._lookahead = _HALVES * lookahead
        # Deciding several words in each run of the model keeps a long look-ahead cheap.
        self._wait_in_doubt = _HALVES * (lookahead - max(lookahead - DEFAULT_LOOKAHEAD, 0) // 4)
        self._wait_if_sure = _HALVES * max(lookahead // 3, _LEAST_WAIT)
        # With the next clause cut short, the model takes many Chinese stops for commas.
        # The weight that offsets this was fitted on dev, at the default look-ahead.
        self._stop_weight = 1 + min(DEFAULT_LOOKAHEAD / lookahead, 2)
        self._last_character = ""
        self._reset()

    def feed(self, chunk: str) -> str:
        """Takes more text, and returns the text that is now settled, which may be none."""
        if not isinstance(chunk, str):
            raise TypeError(f"a chunk must be a str, not {type(chunk).__name__}")
        if not self._partial_words and needs_space(self._last_character, chunk):
            chunk = " " + chunk
        self._pending += chunk
        self._last_character = chunk[-1:] or self._last_character
        return self._advance(final=False)

    def flush(self) -> str:
        """Closes the text and returns the rest of it. Feeding more starts a new sentence."""
        rest = self._advance(final=True) + self._pending
        self._reset()
        return rest

    def _reset(self) -> None:
        self._pending = ""
        self._chooser: Chooser | None = None
        self._context: list[Word] = []
        """The paragraph's last settled words, as the model read them."""
        self._context_opens = self._opens_sentence = self._all_capitals = True

    def _advance(self, final: bool) -> str:
        text = self._pending if final else self._finished_part()
        language = self._chooser.language if self._chooser else LANGUAGES["en"]
        words = self._split(text, language, final)
        step = self._next_step(words, 0)
        if step is None:
            return "" if words or len(text) < _LONGEST_LEAD else self._take(len(text), [])
        if self._chooser is None:
            language = self._language_of(text[: step[0][-1].end])
            self._chooser = self._tagger.chooser(language)
            words = self._split(text, language, final)

        start = 0
        edits: list[Edit] = []
        while step := self._next_step(words, start):
            for word_edits in self._settle(*step, self._chooser):
                edits += word_edits
                start += 1
        return self._take(words[start].start if start < len(words) else len(text), edits)

    def _finished_part(self) -> str:
        """The pending text, less an end that more text could give another meaning."""
        text = self._pending
        if self._partial_words and (word := _UNFINISHED_WORD.match(text)):
            text = text[: word.start()]
        note = _UNFINISHED_NOTE.match(text)
        return text[: note.start()] if note else text

    @staticmethod
    def _split(text: str, language: Language, final: bool) -> list[Word]:
        words = split_words(text, language)
        if words and not final:
            words[-1].closes = has_blank_line(words[-1].gap)
        return words

    def _next_step(self, words: list[Word], start: int) -> tuple[list[Word], bool] | None:
        """The words that the model must read now, if any, and whether they close a paragraph."""
        held = 0
        for index in range(start, len(words)):
            word = words[index]
            held += _size(word)
            if held > self._lookahead and start < index:
                # What follows the newest word may not have come yet, so it never counts.
                newest = replace(word, gap="", mark=Mark.NONE, closes=False)
                return [*words[start:index], newest], False
            if word.closes:
                return words[start : index + 1], True
        return None

    def _settle(self, words: list[Word], closes: bool, chooser: Chooser) -> list[list[Edit]]:
        """Runs the model once, and gives the edits of each word that need wait no longer."""
        if any(word.text != word.text.upper() and not word.verbatim for word in words):
            self._all_capitals = False
        language = chooser.language
        plain = unwritten(
            words,
            language,
            marks=self._replaces,
            capitals=self._all_capitals and is_all_capitals(words),
            opens=self._opens_sentence,
        )
        read = self._context + plain
        passage = Passage(read, range(len(self._context), len(read)), self._context_opens, closes)
        rows = list(self._tagger.score([passage]))
        if not closes and not language.spaced:
            rows = [_favour_stops(row, self._stop_weight) for row in rows]
        count = len(words) if closes else self._count_ready(plain, rows)
        edits = []
        for index, word in enumerate(words[:count]):
            following = plain[index + 1] if index + 1 < len(plain) else None
            choice = chooser.choose(plain[index], following, rows[index])
            edits.append(edits_for(word, following, choice, language, self._replaces))
        self._opens_sentence = closes or words[count - 1].mark in SENTENCE_ENDS
        self._remember(plain[:count], closes)
        return edits

    def _count_ready(self, words: list[Word], rows: list[list[float]]) -> int:
        """The oldest word is due. A later one waits its turn too if it may take a mark."""
        ahead = sum(map(_size, words[1:]))
        for index in range(1, len(words) - 1):
            ahead -= _size(words[index])
            is_sure = words[index].mark or rows[index][Mark.NONE] >= _SURELY_NO_MARK
            if ahead < (self._wait_if_sure if is_sure else self._wait_in_doubt):
                return index
        return len(words) - 1

    def _remember(self, settled: list[Word], closes: bool) -> None:
        self._context = [] if closes else self._context + settled
        self._context_opens |= closes
        while sum(map(_size, self._context)) > _HALVES * _CONTEXT_WORDS:
            del self._context[0]
            self._context_opens = False

    def _take(self, length: int, edits: list[Edit]) -> str:
        settled, self._pending = self._pending[:length], self._pending[length:]
        return apply_edits(settled, edits)


def _size(word: Word) -> int:
    return 1 if word.han else _HALVES


def _favour_stops(row: list[float], weight: float) -> list[float]:
    """Moves probability from commas to stops, and leaves that of having a mark as it is."""
    stops = (*COARSE_CLASSES[Mark.PERIOD], Mark.QUESTION)
    weights = dict.fromkeys(COARSE_CLASSES[Mark.COMMA], 1.0) | dict.fromkeys(stops, weight)
    weighted = sum(row[mark] * factor for mark, factor in weights.items())
    scale = sum(row[mark] for mark in weights) / weighted if weighted else 1.0
    moved = list(row)
    for mark, factor in weights.items():
        moved[mark] *= factor * scale
    return moved
