"""The model table: each size's name gives a folder in the package and one of its heads.

The command imports this module for its help, so it imports nothing that is slow to load.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal, get_args

from virgule.errors import InputError

SizeName = Literal["small", "medium", "base", "large"]
SIZE_NAMES: tuple[SizeName, ...] = get_args(SizeName)
"""What a head may be called, in any model, from the fastest to the most accurate."""
DEFAULT_SIZE: Final = "base"


@dataclass(frozen=True, slots=True)
class ShippedModel:
    folder: Path
    head: str
    download_megabytes: int
    """The size of its encoder's files on the hub."""


_HERE = Path(__file__).parent
SIZES: dict[str, ShippedModel] = {
    "small": ShippedModel(_HERE / "small", "small", 1125),
    "medium": ShippedModel(_HERE / "default", "medium", 1125),
    "base": ShippedModel(_HERE / "default", "base", 1125),
    "large": ShippedModel(_HERE / "large", "large", 2254),
}
"""The sizes that the package has."""
DEFAULT_MODEL = SIZES[DEFAULT_SIZE].folder


def shipped_model(size: str) -> ShippedModel:
    """The table's row for `size`. Raises InputError if it has none."""
    if not isinstance(size, str) or size not in SIZES:
        raise InputError(f"unknown size {size!r}: use {', '.join(SIZES)}")
    return SIZES[size]
