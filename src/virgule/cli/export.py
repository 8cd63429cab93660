"""The `virgule export` command, which writes a self-contained model folder."""

from pathlib import Path
from typing import Annotated

import typer

from virgule.cli.shared import Model, complain
from virgule.models.sizes import SizeName


def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    model: Model = None,
    size: Annotated[
        SizeName | None,
        typer.Option(help="Default: small, medium and base."),
    ] = None,
    float32: Annotated[
        bool, typer.Option("--float32", help="Do not quantize: four times the size, and slower.")
    ] = False,
) -> None:
    """Write a self-contained model folder for offline use."""
    from virgule.models.export import export_model

    export_model(model, size, folder, quantized=not float32)
    complain(f"exported; use it with --model {folder}" + (f" --size {size}" if size else ""))
