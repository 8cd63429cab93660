"""The model table: each size's name gives the folder in the package that has its head.

The command imports this module for its help, so it imports nothing that is slow to load.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Final, Literal

from virgule.errors import InputError

DEFAULT_SIZE: Final = "base"


@dataclass(frozen=True, slots=True)
class ShippedModel:
    """A model that comes with the package."""

    folder: Path
    """An adapter, which is built on first use, or a model that is built already."""
    download_megabytes: int
    """What its first use fetches from the hub."""


_HERE = Path(__file__).parent
SIZES: dict[str, ShippedModel] = {
    "small": ShippedModel(_HERE / "small", 0),
    "medium": ShippedModel(_HERE / "default", 1125),
    "base": ShippedModel(_HERE / "default", 1125),
    "large": ShippedModel(_HERE / "large", 2254),
}
"""The multilingual models, from the fastest. These are also the names of any model's heads."""
if TYPE_CHECKING:
    SizeName = str
else:
    SizeName = Literal[tuple(SIZES)]
ENGLISH: Final = "english"
MULTILINGUAL: Final = "multilingual"
"""The name for the models of `SIZES` alone, with no other model for English text."""
NAMED_MODELS: dict[str, ShippedModel] = {
    ENGLISH: ShippedModel(_HERE / ENGLISH, 502),
    "open": ShippedModel(_HERE / "open", 1125),
}
"""Models in the package that are asked for as a model, and have sizes of their own."""
DEFAULT_MODEL = SIZES[DEFAULT_SIZE].folder


def is_default(folder: Path) -> bool:
    """Returns whether `folder` holds one of the models that are used when none is named."""
    return any(folder == model.folder for model in (*SIZES.values(), NAMED_MODELS[ENGLISH]))


def shipped_model(size: str) -> ShippedModel:
    """Returns the table's row for `size`. Raises InputError if it has none."""
    if not isinstance(size, str) or size not in SIZES:
        raise InputError(f"unknown size {size!r}: use {', '.join(SIZES)}")
    return SIZES[size]
