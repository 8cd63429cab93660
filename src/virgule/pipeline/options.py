"""What a user can ask of a restoration."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real

from virgule.cleanup.cleaner import STEPS
from virgule.cleanup.terms import ARROW
from virgule.errors import InputError
from virgule.languages.table import get_language

CleanSteps = bool | str | Sequence[str]
"""True or `all`; or the names of steps, in a list or with commas between them."""

_DENSITIES = (0.01, 100)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The settings of one restoration. Each front end builds one and passes it on whole.

    Raises:
        InputError: If the language is unknown, the density is out of range, or the glossary
            is not a tuple of strings.
    """

    lang: str | None = None
    """The language of the whole text. None detects it, stretch by stretch."""
    replace: bool = False
    """Redo the marks and stray capitals that the text already has."""
    density: float | None = None
    """Multiplies the odds of each mark. None takes the restorer's own."""
    glossary: tuple[str, ...] = ()
    """Terms in the user's spelling, as `glossary_terms` gives them."""
    by_line: bool = False
    """Each line of plain text is an utterance of its own."""
    paragraphs: bool = False
    """Break long passages into paragraphs."""
    clean: CleanSteps = ()
    """The steps of clean-up, or True for all. It is kept as a tuple, in the order of `STEPS`."""
    dictation: bool = False
    """Turn spoken marks and line breaks into signs."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "clean", _steps_of(self.clean))
        if self.lang is not None:
            get_language(self.lang)
        if self.density is not None:
            check_density(self.density)
        if not isinstance(self.glossary, tuple) or set(map(type, self.glossary)) - {str}:
            raise InputError("a glossary's terms must be strings, and Options takes a tuple")
        for line in self.glossary:
            if (ARROW in line and not all(map(str.strip, line.split(ARROW)))) or line.count(
                ARROW
            ) > 1:
                raise InputError(f"the glossary's line {line[:60]!r} should read: heard => Written")

    @property
    def steps(self) -> tuple[str, ...]:
        return _steps_of(self.clean)

    @property
    def changes_words(self) -> bool:
        return bool(self.clean or self.dictation or any(ARROW in line for line in self.glossary))


def _steps_of(clean: object) -> tuple[str, ...]:
    if isinstance(clean, bool) or clean is None:
        return STEPS if clean else ()
    items = clean if isinstance(clean, Iterable) and not isinstance(clean, str) else [clean]
    names = {name.strip().lower() for item in items for name in str(item).split(",")} - {
        "",
        "false",
    }
    if unknown := names - {*STEPS, "all", "true"}:
        raise InputError(
            f"unknown clean-up step {min(unknown)!r:.40}: use all, or some of {', '.join(STEPS)}"
        )
    return tuple(step for step in STEPS if step in names or names & {"all", "true"})


def check_density(density: object) -> None:
    """Raises `InputError` unless this is a usable density."""
    if not isinstance(density, Real) or not _DENSITIES[0] <= float(density) <= _DENSITIES[1]:
        raise InputError("density must be from {} to {}, not {!r}".format(*_DENSITIES, density))
