"""The `virgule models` command, which lists, downloads and removes models."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from virgule.cli.shared import Device, Model, complain
from virgule.errors import InputError
from virgule.models.sizes import (
    DEFAULT_SIZE,
    ENGLISH,
    MULTILINGUAL,
    NAMED_MODELS,
    SIZES,
    ShippedModel,
)
from virgule.tools.storage import cache_folder

if TYPE_CHECKING:
    from virgule.models.hub import Repository

models = typer.Typer(rich_markup_mode=None)
_MODEL_NAMES = (MULTILINGUAL, *NAMED_MODELS)


@models.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """List the sizes and what is cached; download or remove models."""
    if context.invoked_subcommand:
        return
    from virgule.models.cache import cached_builds, is_ready

    builds = cached_builds()
    rows = [("Name", "Text", "Encoder", "Download", "State")]
    shipped = {model.folder: model for model in _shipped().values()}
    for name in (name for name in _shipped() if name != ENGLISH):
        folders = _folders_of(name)
        for folder, text in zip(folders, ("other", "English"), strict=False):
            encoder = _encoder_of(folder)
            if is_ready(folder):
                state = "ready"
            else:
                state = "downloaded, not built" if _is_downloaded(encoder) else "not downloaded"
            amount = _amount(shipped[folder].download_megabytes * 10**6)
            rows.append((name, text if len(folders) > 1 else "any", encoder.name, amount, state))
    _print_table(rows)
    if builds:
        print(f"\nBuilds in {cache_folder()}:")
        _print_table([("", _amount(build.bytes), _title(build.source)) for build in builds])
    if any(build.source is None for build in builds):
        print("`virgule models remove` deletes the outdated ones.")
    if stored := sum(encoder.cached_bytes() for encoder in set(map(_encoder_of, shipped))):
        print(f"\nEncoders take {_amount(stored)}, and are needed only to build and to train.")
        print("`virgule models remove encoders` deletes them.")


@models.command()
def download(
    sizes: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SIZE]...", help=f"{', '.join((*SIZES, *_MODEL_NAMES))}. Default: base."
        ),
    ] = None,
    model: Model = None,
    device: Device = "cpu",
) -> None:
    """Fetch and build sizes now, for later use with no network."""
    from virgule.languages.identifier import identifier
    from virgule.models.cache import built_folder

    wanted = {name: _folders_of(name, model) for name in sizes or [DEFAULT_SIZE]}
    for name, folders in wanted.items():
        built = (built_folder(each, quantized=device == "cpu", thorough=True) for each in folders)
        complain(f"{name} is ready in {' and '.join(map(str, built))}")
    # It too keeps files in the cache, which may later be read-only.
    identifier()


@models.command()
def remove(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SIZE | encoders | all]...",
            help="Also a size's build, the downloaded encoders, or all builds and encoders.",
        ),
    ] = None,
) -> None:
    """Delete outdated builds, and whatever else is named."""
    from virgule.models.cache import cached_builds, remove_builds

    named, known = set(names or ()), (*SIZES, *_MODEL_NAMES)
    if unknown := named - {*known, "encoders", "all"}:
        raise InputError(f"cannot remove {min(unknown)!r}: use {', '.join(known)}, encoders or all")
    folders = {name: _folders_of(name) for name in known}
    of_sizes = {folder for name in named & SIZES.keys() for folder in folders[name]}
    sharing = [size for size in SIZES if of_sizes.intersection(folders[size])]
    if "all" not in named and not named.issuperset(sharing):
        raise InputError(
            f"sizes share a build, so name them all: `virgule models remove {' '.join(sharing)}`"
        )
    unwanted = {None, *(folder for name in named & folders.keys() for folder in folders[name])}
    builds = [build for build in cached_builds() if "all" in named or build.source in unwanted]
    freed = remove_builds(builds)
    for build in builds:
        complain(f"removed a build: {_title(build.source)}")
    if "all" in named:
        for tables in cache_folder().glob("py3langid-*"):
            shutil.rmtree(tables)
    if named & {"encoders", "all"}:
        for encoder in dict.fromkeys(_encoder_of(model.folder) for model in _shipped().values()):
            if removed := encoder.remove():
                complain(f"removed {encoder.name}")
                freed += removed
    complain(f"freed {_amount(freed)}" if freed else "nothing to remove")


def _shipped() -> dict[str, ShippedModel]:
    return SIZES | NAMED_MODELS


def _folders_of(name: str, model: str | None = None) -> list[Path]:
    """Returns the folders that a size of `model` needs, or that of the shipped model `name`."""
    from virgule.models.locate import find_models

    if model is None and name in _MODEL_NAMES:
        return [(SIZES[DEFAULT_SIZE] if name == MULTILINGUAL else NAMED_MODELS[name]).folder]
    return find_models(model, name)


def _encoder_of(folder: Path) -> "Repository":
    from virgule.models.config import ModelConfig
    from virgule.models.hub import Repository

    config = ModelConfig.load(folder)
    return Repository(config.encoder, config.revision)


def _is_downloaded(encoder: "Repository") -> bool:
    from virgule.models.encoder import WEIGHTS_FILE

    return encoder.cached(WEIGHTS_FILE) is not None


def _title(source: Path | None) -> str:
    sizes = [size for size, model in _shipped().items() if model.folder == source]
    return ", ".join(sizes) or str(source or "outdated")


def _amount(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def _print_table(rows: Sequence[tuple[str, ...]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
