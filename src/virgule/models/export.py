"""Writes a built model into a folder that can be taken to another machine."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from virgule.errors import InputError
from virgule.models.build import build
from virgule.models.cache import built_folder
from virgule.models.config import (
    ADAPTER_FILE,
    CONFIG_FILE,
    LEXICON_FILE,
    ModelConfig,
    model_file,
    read_json,
)
from virgule.models.folder import BUILD_FILE, TOKENIZER_FILE
from virgule.models.locate import ModelName, find_english, find_head, find_model, sizes_of
from virgule.models.sizes import DEFAULT_SIZE, ENGLISH
from virgule.tools.storage import atomic_folder

_MODEL_CARD = "README.md"


def export_model(name: ModelName, size: str | None, target: Path, *, quantized: bool) -> None:
    """Exports the models that `size` needs; with None, also the other sizes on their encoder."""
    if size is not None:
        find_head(name, size)
    source = find_model(name, size or DEFAULT_SIZE)
    encoder = ModelConfig.load(source).encoder
    folders = {} if size else {each: find_model(name, each) for each in sizes_of(name)}
    others = {
        each: folder
        for each, folder in folders.items()
        if folder != source and ModelConfig.load(folder).encoder == encoder
    }
    if english := find_english(name, size or DEFAULT_SIZE):
        others[ENGLISH] = english
    export(source, target, quantized=quantized, others=others)


def export(
    source: Path, target: Path, *, quantized: bool = True, others: Mapping[str, Path] | None = None
) -> None:
    """Exports a model atomically into the new or empty folder `target`.

    Args:
        source: A model's folder, built or not.
        target: Where to write.
        quantized: False for float32.
        others: More models, by the name of the folder that each gets inside `target`.

    Raises:
        InputError: `target` is in use or cannot be written.
        ModelError: The model cannot be built.
    """
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} already exists: give a new or an empty folder")
    try:
        with atomic_folder(target) as partial:
            _write(source, partial, quantized)
            for name, other in (others or {}).items():
                (partial / name).mkdir()
                _write(other, partial / name, quantized)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from None


def _write(source: Path, target: Path, quantized: bool) -> None:
    if quantized:
        built = built_folder(source, thorough=True)
        for name in {TOKENIZER_FILE, BUILD_FILE, *read_json(built / BUILD_FILE)["bytes"]}:
            if Path(name).name == name and (built / name).is_file():
                # Keeps the modification time, so that a start need not checksum the file.
                shutil.copy2(built / name, target / name)
    else:
        build(source, target, quantized=False)
    for name in (CONFIG_FILE, LEXICON_FILE, ADAPTER_FILE, _MODEL_CARD):
        if model_file(source, name).is_file():
            shutil.copyfile(model_file(source, name), target / name)
