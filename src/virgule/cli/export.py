"""`virgule export`."""

from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.shared import Model, complain


def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    model: Model = None,
    float32: Annotated[
        bool, typer.Option("--float32", help="Do not quantize: four times the size, and slower.")
    ] = False,
) -> None:
    """Write a self-contained model folder for offline use."""
    from virgule.models import cache
    from virgule.models.locate import find_model

    cache.export(find_model(model), folder, quantized=not float32)
    complain(f"exported; use it with --model {folder}")
