"""The public entry points for plain text."""

import copy
import os
import threading
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, Unpack

from virgule.core.document import Document
from virgule.engines.engine import Engine
from virgule.engines.pdts.options import DEFAULT_MASKED_MODEL, PDTS
from virgule.engines.tagger import MapWindows, Tagger
from virgule.errors import InputError, UntrainedLanguageWarning
from virgule.formats.columns import column_texts
from virgule.formats.glossaryfile import glossary_terms
from virgule.formats.text.structure import read_text
from virgule.languages.table import get_language
from virgule.models.config import CONFIG_FILE
from virgule.models.locate import ModelName, find_english
from virgule.models.runtime import LazyModel
from virgule.pipeline.decide import Pipeline
from virgule.pipeline.options import KEYWORDS, OptionKeywords, Options, check_density, lists_options
from virgule.pipeline.plan import Plan
from virgule.pipeline.planning import plan_documents
from virgule.pipeline.split import split_document
from virgule.pipeline.turns import end_of_turn
from virgule.result import Result
from virgule.stream import DEFAULT_LOOKAHEAD, Stream
from virgule.tools.bundles import bundled
from virgule.tools.extras import require_extra
from virgule.tools.progress import Progress, no_progress, row_counter
from virgule.tools.threads import map_in_order, usable_cores

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# More than the words that tell the end of a turn can take.
_TURN_CHARACTERS = 2000


class Restorer:
    """Restores text with a model. Threads may share one, and it pickles as its arguments.

    By default, `medium` and `base` have one model for English text and one for all other text,
    and each is loaded when a text first needs it. A single model is loaded at once.

    Args:
        model: `english`, `multilingual`, `open`, a folder or a hub id; None for the default.
        size: `small`, `medium`, `base` or `large`, or a size that `model` has.
        threads: How many to use on one long text; all cores by default.
        engine: `tagger`, `pdts`, or a `PDTS` with its options.
        density: Above 1 for more marks, below 1 for fewer; it multiplies the odds of each.
        device: `cpu`, or `cuda` where onnxruntime-gpu is installed.

    Raises:
        InputError: If an argument is unknown or out of range.
        ModelError: If the model cannot be found, built or read.
    """

    def __init__(
        self,
        model: ModelName = None,
        size: str = "base",
        *,
        threads: int | None = None,
        engine: str | PDTS = "tagger",
        density: float = 1.0,
        device: str = "cpu",
    ) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"threads must be 1 or more, not {threads}")
        check_density(density)
        self.density = density
        is_folder = model is not None and Path(model, CONFIG_FILE).is_file()
        self._arguments: dict[str, Any] = {
            # Another process may start in another folder.
            "model": os.fspath(Path(model).resolve()) if model and is_folder else model,
            "size": size,
            "threads": threads,
            "engine": engine,
            "device": device,
        }
        self.engine: Engine
        self.english_engine: Tagger | None = None
        if engine == "tagger":
            cores = threads or usable_cores()
            self.engine = Tagger(LazyModel(model, size, device), cores)
            if english := find_english(model, size):
                self.english_engine = Tagger(LazyModel(english, size, device), cores)
            else:
                load_models(self)
        elif (size, threads, density, device) != ("base", None, 1, "cpu"):
            raise InputError("size, threads, density and device are for the tagger engine alone")
        else:
            self.engine = _load_pdts(model, PDTS() if engine == "pdts" else engine)

    def __getstate__(self) -> dict[str, Any]:
        return self._arguments | {"density": self.density}

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        Restorer.__init__(self, **arguments)

    def __copy__(self) -> "Restorer":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    @lists_options
    def restore(
        self,
        text: str,
        lang: str | None = None,
        *,
        before: str = "",
        **options: Unpack[OptionKeywords],
    ) -> str:
        """Adds marks and capitals to a text.

        Args:
            lang: The language of the whole text, such as `en`. By default it is detected,
                stretch by stretch.
            before: The text that this one continues. It is context, and is not returned.

        Returns:
            The text with its marks and capitals.

        Raises:
            InputError: If the language or a step is unknown, or the glossary cannot be read.
        """
        plan = make_plan(self, text, make_options(lang, options, before), needs_confidence=False)
        plan.warn()
        return plan.with_breaks().text

    @lists_options
    def analyze(
        self,
        text: str,
        lang: str | None = None,
        *,
        before: str = "",
        **options: Unpack[OptionKeywords],
    ) -> Result:
        """Restores a text as `restore` does, and gives the details.

        Returns:
            The restored text with its language, paragraphs, sentences, words, rewrites and notices.
        """
        plan = make_plan(self, text, make_options(lang, options, before))
        plan.warn()
        return plan.with_breaks().result()

    @lists_options
    def restore_many(
        self,
        texts: Iterable[Any],
        lang: str | None = None,
        *,
        progress: bool = False,
        **options: Unpack[OptionKeywords],
    ) -> list[str | None]:
        """Gives what `restore` gives for each text, in far less time if the texts are short.

        Args:
            texts: Strings and nulls, such as a list or a column of pandas, Polars or Arrow.
            progress: Show a progress bar.

        Returns:
            The restored texts in order, with None for each null.

        Raises:
            InputError: If a row is neither text nor null. Nothing has been restored by then.
        """
        checked = make_options(lang, options)
        return self._each(texts, checked, progress, lambda plan: plan.text, needs_confidence=False)

    @lists_options
    def analyze_many(
        self,
        texts: Iterable[Any],
        lang: str | None = None,
        *,
        progress: bool = False,
        **options: Unpack[OptionKeywords],
    ) -> list[Result | None]:
        """Gives what `analyze` gives for each text. It takes the arguments of `restore_many`."""
        checked = make_options(lang, options)
        return self._each(texts, checked, progress, Plan.result, needs_confidence=True)

    def _each(
        self,
        column: Iterable[Any],
        options: Options,
        shows_progress: bool,
        outcome_of: Callable[[Plan], Outcome],
        needs_confidence: bool,
    ) -> list[Outcome | None]:
        cells = column_texts(column)
        texts = [cell for cell in cells if cell is not None]
        untrained: set[str] = set()

        def restore(restorer: Restorer, bundle: Sequence[str]) -> list[Outcome]:
            plans = make_plans(restorer, bundle, options, needs_confidence=needs_confidence)
            untrained.update(*(plan.untrained for plan in plans))
            return [outcome_of(plan.with_breaks()) for plan in plans]

        outcomes: list[Outcome] = []
        with row_counter(len(texts), shows_progress) as count:
            for found in map_bundles(self, restore, texts, list(map(len, texts))):
                outcomes += found
                count(len(found))
        for message in sorted(untrained):
            warnings.warn(message, UntrainedLanguageWarning, stacklevel=3)
        rest = iter(outcomes)
        return [None if cell is None else next(rest) for cell in cells]

    def end_of_turn(self, text: str, lang: str | None = None) -> float:
        """Returns the probability that a speaker who has said this has finished.

        Args:
            text: What the speaker has said so far. Its marks and capitals are ignored.

        Returns:
            A probability, where 0.5 decides. It is 0 for a text with no words.

        Raises:
            InputError: If the language is unknown, or the engine cannot tell.
        """
        options = Options(lang=lang)
        tail = text[-_TURN_CHARACTERS:] if isinstance(text, str) else text
        split = split_document(_document_of(tail, options), lang)
        return end_of_turn(engine_for(self, split.codes), split.words)

    @lists_options
    def stream(
        self,
        lang: str | None = None,
        *,
        lookahead: int = DEFAULT_LOOKAHEAD,
        partial_words: bool = False,
        before: str = "",
        **options: Unpack[OptionKeywords],
    ) -> Stream:
        """Opens a live text. It takes the options of `restore`, except for `paragraphs`.

        Args:
            lang: A stream keeps one model throughout, which is the English one only for `en`.
            lookahead: The most words to hold back, from 1 to 1000.
            partial_words: Join chunks exactly as they come. By default they are taken to be
                whole words, and get a space where two would touch.

        Raises:
            InputError: If an argument cannot be used, or the engine cannot stream.
        """
        pipeline = make_pipeline(self, make_options(lang, options, before))
        return Stream(pipeline, lookahead, partial_words)

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of the languages that the model was trained on."""
        if isinstance(self.engine, Tagger):
            return tuple(self.engine.source.config.languages)
        return self.engine.traits.languages

    @property
    def sizes(self) -> tuple[str, ...]:
        """The sizes that the model's folder holds."""
        return tuple(self.engine.source.config.depths) if isinstance(self.engine, Tagger) else ()


def make_options(lang: str | None, keywords: OptionKeywords, before: str = "") -> Options:
    """Validates a public function's keywords, and reads the glossary if they name a file."""
    if unknown := keywords.keys() - KEYWORDS.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    values: dict[str, Any] = {**keywords, "glossary": glossary_terms(keywords.get("glossary"))}
    return Options(lang=lang, before=before, **values)


def make_pipeline(restorer: Restorer, options: Options) -> Pipeline:
    """Joins the options of a stream with the model for the language that they name."""
    codes = {get_language(options.lang).code} if options.lang is not None else set()
    return Pipeline(engine_for(restorer, codes), options, restorer.density)


def engine_for(restorer: Restorer, codes: Collection[str]) -> Engine:
    """Returns the English engine for a text that is all English, and else the general one."""
    return (set(codes) == {"en"} and restorer.english_engine) or restorer.engine


def load_models(restorer: Restorer) -> None:
    """Loads every model that a restorer may need, so that no text waits for one."""
    for engine in (restorer.engine, restorer.english_engine):
        if isinstance(engine, Tagger):
            engine.source.load()


def make_plan(
    restorer: Restorer,
    text: Document | str,
    options: Options,
    progress: Progress = no_progress,
    needs_confidence: bool = True,
) -> Plan:
    """Decides every edit of a document, or of a string of plain text."""
    return make_plans(restorer, [text], options, progress, needs_confidence)[0]


def make_plans(
    restorer: Restorer,
    texts: Iterable[Document | str],
    options: Options,
    progress: Progress = no_progress,
    needs_confidence: bool = True,
) -> list[Plan]:
    """Does what `make_plan` does for each text. Short texts take far less time together."""
    documents = [_document_of(text, options) for text in texts]
    choose = partial(engine_for, restorer)
    return plan_documents(documents, choose, options, restorer.density, progress, needs_confidence)


def map_bundles(
    restorer: Restorer,
    work: Callable[[Restorer, Sequence[Item]], Outcome],
    items: Sequence[Item],
    sizes: Sequence[int],
) -> Iterator[Outcome]:
    """Does the work on bundles of items in the restorer's threads, and yields it in order.

    Args:
        sizes: The length of each item's text.
    """
    threads = restorer.engine.threads if isinstance(restorer.engine, Tagger) else 1
    bundles = bundled(items, sizes, threads)
    # Many bundles get a thread each, and a few long texts share the threads out.
    at_once = min(threads, len(bundles)) or 1
    shared = with_scheduler(restorer, partial(map_in_order, threads=threads // at_once))
    return map_in_order(partial(work, shared), bundles, at_once)


def with_scheduler(restorer: Restorer, map_windows: MapWindows) -> Restorer:
    """Returns a restorer that shares this one's models, and runs windows through `map_windows`."""
    twin = copy.copy(restorer)
    if isinstance(restorer.engine, Tagger):
        twin.engine = restorer.engine.with_scheduler(map_windows)
    if restorer.english_engine:
        twin.english_engine = restorer.english_engine.with_scheduler(map_windows)
    return twin


def _document_of(text: Document | str, options: Options) -> Document:
    if isinstance(text, str):
        return read_text(text, by_line=options.by_line)
    if not isinstance(text, Document):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    return text


def _load_pdts(model: ModelName, options: object) -> Engine:
    if not isinstance(options, PDTS):
        raise InputError(f"unknown engine {options!r}: use tagger or pdts")
    require_extra("pdts", "torch", "transformers", "sortedcontainers")
    from virgule.engines.pdts.engine import PdtsEngine
    from virgule.engines.pdts.masked import MaskedModel

    return PdtsEngine(MaskedModel(os.fspath(model or DEFAULT_MASKED_MODEL)), options)


_default: Restorer | None = None
_default_lock = threading.Lock()


def default_restorer() -> Restorer:
    global _default
    with _default_lock:
        if _default is None:
            _default = Restorer()
        return _default


@lists_options
def restore(
    text: str, lang: str | None = None, *, before: str = "", **options: Unpack[OptionKeywords]
) -> str:
    """Adds marks and capitals to a text with the default model, which is loaded once.

    Args:
        lang: The text's language, such as `en`. By default it is detected.
        before: The text that this one continues. It is context, and is not returned.

    Raises:
        InputError: If the language or a step is unknown, or the glossary cannot be read.
        ModelError: If the default model cannot be fetched or built.
    """
    return default_restorer().restore(text, lang, before=before, **options)


@lists_options
def sentences(
    text: str, lang: str | None = None, *, before: str = "", **options: Unpack[OptionKeywords]
) -> list[str]:
    """Returns the sentences of what `restore` gives, with the same arguments and errors."""
    checked = make_options(lang, options, before)
    plan = make_plan(default_restorer(), text, checked, needs_confidence=False)
    plan.warn()
    return [sentence.text for sentence in plan.with_breaks().result().sentences]
