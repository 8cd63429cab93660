"""What a user can ask of a restoration."""

from dataclasses import dataclass
from numbers import Real

from virgule.errors import InputError
from virgule.languages.table import get_language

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

    def __post_init__(self) -> None:
        if self.lang is not None:
            get_language(self.lang)
        if self.density is not None:
            check_density(self.density)
        if not isinstance(self.glossary, tuple) or set(map(type, self.glossary)) - {str}:
            raise InputError("a glossary's terms must be strings, and Options takes a tuple")


def check_density(density: object) -> None:
    """Raises `InputError` unless this is a usable density."""
    if not isinstance(density, Real) or not _DENSITIES[0] <= float(density) <= _DENSITIES[1]:
        raise InputError("density must be from {} to {}, not {!r}".format(*_DENSITIES, density))
