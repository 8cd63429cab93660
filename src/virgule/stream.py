"""Restores text as it arrives."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import regex

from virgule.engines.tagger import Passage, Tagger
from virgule.errors import InputError
from virgule.text.casing import is_all_capitals
from virgule.text.choices import Chooser
from virgule.text.edits import Edit, apply_edits
from virgule.text.labels import SENTENCE_ENDS, Mark
from virgule.text.languages import LANGUAGES, Language
from virgule.text.rewrite import edits_for, unwritten
from virgule.text.words import Word, has_blank_line, needs_space, split_words

DEFAULT_LOOKAHEAD = 8
_LONGEST_LOOKAHEAD = 1000
_CONTEXT_WORDS = 28
# Sizes are counted in halves of a word, since a Chinese character is about that.
_HALVES = 2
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
        # Deciding a few words in each run of the model keeps a long look-ahead cheap.
        self._stride = _HALVES * max(lookahead // 4, 1)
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
        step = next(self._steps(words), None)
        if step is None:
            return "" if words or len(text) < _LONGEST_LEAD else self._take(len(text), [])
        if self._chooser is None:
            language = self._language_of(text[: words[step[1] - 1].end])
            self._chooser = self._tagger.chooser(language)
            words = self._split(text, language, final)

        passages, start = [], 0
        for stop, horizon in self._steps(words):
            passages.append(self._passage(words[start:horizon], stop - start, language))
            start = stop
        rows = self._tagger.score(passages)
        read = ((passage.words, index) for passage in passages for index in passage.wanted)
        edits: list[Edit] = []
        for word, (plain, index), row in zip(words, read, rows, strict=False):
            following = plain[index + 1] if index + 1 < len(plain) else None
            choice = self._chooser.choose(plain[index], following, row)
            edits += edits_for(word, following, choice, language, self._replaces)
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

    def _steps(self, words: list[Word]) -> Iterator[tuple[int, int]]:
        """For each run of the model: the end of the words it settles, and of those it reads."""
        start = held = 0
        for index, word in enumerate(words):
            held += _size(word)
            while held > self._lookahead and start < index:
                settled = 0
                while settled < self._stride and start < index:
                    settled += _size(words[start])
                    start += 1
                held -= settled
                yield start, index + 1
            if word.closes:
                start, held = index + 1, 0
                yield start, start

    def _passage(self, words: list[Word], count: int, language: Language) -> Passage:
        """The first `count` of `words` in their context, which they then join."""
        closes = count == len(words)
        if not closes:
            # What follows the newest word may not have come yet, so it never counts.
            words[-1] = replace(words[-1], gap="", mark=Mark.NONE, closes=False)
        if any(word.text != word.text.upper() and not word.verbatim for word in words):
            self._all_capitals = False
        plain = unwritten(
            words,
            language,
            marks=self._replaces,
            capitals=self._all_capitals and is_all_capitals(words),
            opens=self._opens_sentence,
        )
        context = self._context
        wanted = range(len(context), len(context) + count)
        passage = Passage(context + plain, wanted, self._context_opens, closes)
        self._opens_sentence = closes or words[count - 1].mark in SENTENCE_ENDS
        self._context = [] if closes else context + plain[:count]
        self._context_opens |= closes
        while sum(map(_size, self._context)) > _HALVES * _CONTEXT_WORDS:
            del self._context[0]
            self._context_opens = False
        return passage

    def _take(self, length: int, edits: list[Edit]) -> str:
        settled, self._pending = self._pending[:length], self._pending[length:]
        return apply_edits(settled, edits)


def _size(word: Word) -> int:
    return 1 if word.han else _HALVES
