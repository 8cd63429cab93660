"""The public entry points for plain text."""

import threading
import warnings
from collections.abc import Container

from virgule.engines.tagger import Passage, Tagger
from virgule.errors import InputError, UntrainedLanguageWarning
from virgule.models.cache import built_folder
from virgule.models.config import SIZES
from virgule.models.locate import ModelName, find_model
from virgule.models.runtime import Model
from virgule.plan import Plan
from virgule.progress import Progress, no_progress
from virgule.result import Result
from virgule.stream import DEFAULT_LOOKAHEAD, Stream
from virgule.text.casing import is_all_capitals
from virgule.text.choices import Chooser
from virgule.text.detect import detect_language
from virgule.text.languages import Language, get_language
from virgule.text.rewrite import edits_for, unwritten
from virgule.text.words import paragraphs, split_words
from virgule.threads import usable_cores

_WORDS_PER_REPORT = 100


class Restorer:
    """A loaded model. Threads may share one.

    Args:
        model: A folder or a hub id; None for the default model.
        size: `small`, `medium` or `base`.
        threads: How many to use on one long text; all cores by default.
    """

    def __init__(
        self, model: ModelName = None, size: str = "base", *, threads: int | None = None
    ) -> None:
        if size not in SIZES:
            raise InputError(f"unknown size {size!r}: use {', '.join(SIZES)}")
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}")
        loaded = Model(built_folder(find_model(model)), size)
        self._tagger = Tagger(loaded, threads or usable_cores())

    def restore(self, text: str, lang: str | None = None, *, replace: bool = False) -> str:
        """The text with its marks and capitals. `replace` redoes the marks that it has."""
        return self._plan(text, lang, replace=replace).text

    def analyze(self, text: str, lang: str | None = None, *, replace: bool = False) -> Result:
        """The restored text with its language, sentences and words."""
        return self._plan(text, lang, replace=replace).result()

    def stream(
        self,
        lang: str | None = None,
        *,
        lookahead: int = DEFAULT_LOOKAHEAD,
        replace: bool = False,
        partial_words: bool = False,
    ) -> Stream:
        """A live text, which holds back `lookahead` words at most.

        Chunks are taken to be whole words, and get a space where two would touch. With
        `partial_words` they are joined exactly as they come.
        """
        if lang is not None:
            get_language(lang)
        return Stream(
            self._tagger, lambda text: self._language(text, lang), lookahead, replace, partial_words
        )

    def _language(self, text: str, lang: str | None) -> Language:
        language = detect_language(text) if lang is None else get_language(lang)
        trained = self._tagger.model.config.languages
        if language.code not in trained and any(map(str.isalpha, text)):
            name = "this text's language" if language.code == "und" else repr(language.code)
            message = (
                f"the model is untrained for {name}, so expect more errors "
                f"(it knows {', '.join(trained)})"
            )
            warnings.warn(message, UntrainedLanguageWarning, stacklevel=4)
        return language

    def _plan(
        self,
        text: str,
        lang: str | None,
        *,
        replace: bool = False,
        fixed_spaces: Container[int] = (),
        progress: Progress = no_progress,
    ) -> Plan:
        """No join may take the place of a space whose offset is in `fixed_spaces`."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        language = self._language(text, lang)
        words = split_words(text, language)
        plain = unwritten(words, language, marks=replace, capitals=is_all_capitals(words))
        passages = (Passage(plain[p], range(p.stop - p.start)) for p in paragraphs(plain))
        chooser = Chooser(language, self._tagger.model.lexicon)
        plan = Plan(text, language, words, [], [])
        for index, row in enumerate(self._tagger.score(passages)):
            word, is_last = words[index], index == len(words) - 1
            following = None if is_last else plain[index + 1]
            choice = chooser.choose(plain[index], following, row, word.end not in fixed_spaces)
            plan.choices.append(choice)
            plan.edits.extend(edits_for(word, following, choice, language, replace))
            if is_last or index % _WORDS_PER_REPORT == 0:
                progress((index + 1) / len(words))
        return plan


_default: Restorer | None = None
_default_lock = threading.Lock()


def default_restorer() -> Restorer:
    global _default
    with _default_lock:
        if _default is None:
            _default = Restorer()
        return _default


def restore(text: str, lang: str | None = None) -> str:
    """The text with its marks and capitals, from the default model."""
    return default_restorer().restore(text, lang)


def sentences(text: str, lang: str | None = None) -> list[str]:
    """The restored text's sentences, from the default model."""
    return [sentence.text for sentence in default_restorer().analyze(text, lang).sentences]
