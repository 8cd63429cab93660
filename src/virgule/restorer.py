"""The public entry points for plain text."""

import copy
import os
import threading
from collections.abc import Iterable

from virgule.core.document import Document
from virgule.engines.engine import Engine
from virgule.engines.pdts.options import DEFAULT_MASKED_MODEL, PDTS
from virgule.engines.tagger import MapWindows, Tagger
from virgule.errors import InputError
from virgule.formats.glossaryfile import GlossarySource, glossary_terms
from virgule.formats.text.structure import read_text
from virgule.models.locate import ModelName
from virgule.models.runtime import load_model
from virgule.pipeline.decide import Pipeline
from virgule.pipeline.options import CleanSteps, Options, check_density
from virgule.pipeline.plan import Plan
from virgule.pipeline.planning import make_plans
from virgule.result import Result
from virgule.stream import DEFAULT_LOOKAHEAD, Stream
from virgule.tools.extras import require_extra
from virgule.tools.progress import Progress, no_progress
from virgule.tools.threads import usable_cores


class Restorer:
    """A loaded model. Threads may share one.

    Args:
        model: A folder, a hub id or `open`; None for the engine's default model.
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
        self.engine: Engine
        if engine == "tagger":
            self.engine = Tagger(load_model(model, size, device), threads or usable_cores())
        elif (size, threads, density, device) != ("base", None, 1, "cpu"):
            raise InputError("size, threads, density and device are for the tagger engine alone")
        else:
            self.engine = _load_pdts(model, PDTS() if engine == "pdts" else engine)

    def restore(
        self,
        text: str,
        lang: str | None = None,
        *,
        replace: bool = False,
        glossary: GlossarySource = None,
        by_line: bool = False,
        paragraphs: bool = False,
        clean: CleanSteps = False,
        dictation: bool = False,
    ) -> str:
        """Adds marks and capitals to a text.

        Args:
            lang: The language of the whole text, such as `en`. By default it is detected,
                stretch by stretch.
            replace: Redo the marks and the stray capitals that the text already has.
            glossary: Names in your own spelling, or the path of a file with one on each line.
            by_line: Each line is an utterance of its own.
            paragraphs: Put a blank line where a new paragraph begins.
            clean: True for every step of clean-up, or a list from `fillers`, `repairs`,
                `numbers`, `letters` and `spacing`. These change words.
            dictation: Turn spoken marks and line breaks into signs.

        Returns:
            The text with its marks and capitals.

        Raises:
            InputError: If the language or a step is unknown, or the glossary cannot be read.
        """
        options = Options(
            lang=lang,
            replace=replace,
            glossary=glossary_terms(glossary),
            by_line=by_line,
            paragraphs=paragraphs,
            clean=clean,
            dictation=dictation,
        )
        plan = self.plan(text, options)
        plan.warn()
        return plan.with_breaks().text

    def analyze(
        self,
        text: str,
        lang: str | None = None,
        *,
        replace: bool = False,
        glossary: GlossarySource = None,
        by_line: bool = False,
        paragraphs: bool = False,
        clean: CleanSteps = False,
        dictation: bool = False,
    ) -> Result:
        """Does what `restore` does, with the same arguments and errors.

        Returns:
            The restored text with its language, paragraphs, sentences, words, rewrites and notices.
        """
        options = Options(
            lang=lang,
            replace=replace,
            glossary=glossary_terms(glossary),
            by_line=by_line,
            paragraphs=paragraphs,
            clean=clean,
            dictation=dictation,
        )
        plan = self.plan(text, options)
        plan.warn()
        return plan.with_breaks().result()

    def stream(
        self,
        lang: str | None = None,
        *,
        lookahead: int = DEFAULT_LOOKAHEAD,
        replace: bool = False,
        partial_words: bool = False,
        glossary: GlossarySource = None,
        by_line: bool = False,
        clean: CleanSteps = False,
        dictation: bool = False,
    ) -> Stream:
        """Opens a live text. The arguments that `restore` also takes mean the same here.

        Args:
            lookahead: The most words to hold back, from 1 to 1000.
            partial_words: Join chunks exactly as they come. By default they are taken to be
                whole words, and get a space where two would touch.

        Raises:
            InputError: If an argument cannot be used, or the engine cannot stream.
        """
        options = Options(
            lang=lang,
            replace=replace,
            glossary=glossary_terms(glossary),
            by_line=by_line,
            clean=clean,
            dictation=dictation,
        )
        return self.open_stream(options, lookahead=lookahead, partial_words=partial_words)

    def open_stream(
        self, options: Options, *, lookahead: int = DEFAULT_LOOKAHEAD, partial_words: bool = False
    ) -> Stream:
        """What `stream` gives, for a front end that holds `Options`."""
        return Stream(Pipeline(self.engine, options, self.density), lookahead, partial_words)

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of the languages that the model was trained on."""
        return self.engine.traits.languages

    @property
    def sizes(self) -> tuple[str, ...]:
        """The sizes that the model's folder holds."""
        return self.engine.traits.sizes

    def scheduled_by(self, map_windows: MapWindows) -> "Restorer":
        """A restorer that shares this one's model, and runs its windows through `map_windows`."""
        twin = copy.copy(self)
        if isinstance(self.engine, Tagger):
            twin.engine = tagger = copy.copy(self.engine)
            tagger.map_windows = map_windows
        return twin

    def plan(
        self, document: Document | str, options: Options, progress: Progress = no_progress
    ) -> Plan:
        """All that is decided about a document, or about a string of plain text."""
        return self.plan_each([document], options, progress)[0]

    def plan_each(
        self, texts: Iterable[Document | str], options: Options, progress: Progress = no_progress
    ) -> list[Plan]:
        """What `plan` gives for each text. Short texts take far less time together."""
        documents = [_document_of(text, options) for text in texts]
        return make_plans(documents, Pipeline(self.engine, options, self.density), progress)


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


def restore(text: str, lang: str | None = None) -> str:
    """Adds marks and capitals to a text with the default model, which is loaded once.

    Args:
        lang: The text's language, such as `en`. By default it is detected.

    Raises:
        InputError: If the language is unknown.
        ModelError: If the default model cannot be fetched or built.
    """
    return default_restorer().restore(text, lang)


def sentences(text: str, lang: str | None = None) -> list[str]:
    """The sentences of what `restore` gives, with the same arguments and errors."""
    return [sentence.text for sentence in default_restorer().analyze(text, lang).sentences]
