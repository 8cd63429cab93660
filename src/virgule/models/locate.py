"""Finds the folder that a model's name stands for, on disk or on the Hugging Face hub."""

import os
from pathlib import Path

import regex

from virgule.errors import InputError, ModelError
from virgule.models.config import ADAPTER_FILE, CONFIG_FILE, ModelConfig
from virgule.models.folder import is_usable
from virgule.models.hub import Repository
from virgule.models.sizes import (
    DEFAULT_SIZE,
    ENGLISH,
    MULTILINGUAL,
    NAMED_MODELS,
    SIZES,
    shipped_model,
)

ModelName = str | os.PathLike[str] | None

_PART = r"\w[\w.\-]*"
_HUB_ID = regex.compile(rf"({_PART}/{_PART})(?:@({_PART}(?:/{_PART})*))?", regex.ASCII)
_MODEL_FILES = ["*.json", "*.onnx", "*.npy", "*.npz", f"*{ADAPTER_FILE}"]


def is_shipped(name: ModelName) -> bool:
    """Returns whether `name` stands for the package's own sizes."""
    is_own = name in ("default", MULTILINGUAL) and not Path(str(name), CONFIG_FILE).exists()
    return name is None or is_own


def sizes_of(name: ModelName) -> list[str]:
    """Returns the sizes in which a model can be loaded."""
    if is_shipped(name):
        return list(SIZES)
    folder = find_model(name)
    heads = ModelConfig.load(folder).depths
    return [size for size in SIZES if size in heads or _has_folder_for(folder, size)]


def find_head(name: ModelName, size: str) -> str:
    """Returns the name of the head for `size`. A folder's only head is also its default."""
    if is_shipped(name):
        shipped_model(size)
        return size
    heads = list(ModelConfig.load(find_model(name, size)).depths)
    if size in heads:
        return size
    if len(heads) == 1 and (size == DEFAULT_SIZE or _has_folder_for(find_model(name), size)):
        return heads[0]
    raise InputError(f"this model has no size {size!r}: use {', '.join(sizes_of(name))}")


def find_model(name: ModelName, size: str = DEFAULT_SIZE) -> Path:
    """Returns the folder that holds that size of a shipped, local or hub model."""
    if name is None or is_shipped(name):
        return shipped_model(size).folder
    if name in NAMED_MODELS and not Path(name, CONFIG_FILE).exists():
        return NAMED_MODELS[str(name)].folder
    place = folder_or_repository(name, CONFIG_FILE)
    folder = place if isinstance(place, Path) else _from_hub(place)
    return folder / size if _has_folder_for(folder, size) else folder


def find_english(name: ModelName, size: str = DEFAULT_SIZE) -> Path | None:
    """Returns the folder of the model that takes over English text at that size, if there is one.

    The default models have one, and so has a folder that they were exported to.
    """
    if is_shipped(name):
        folder = None if name == MULTILINGUAL else NAMED_MODELS[ENGLISH].folder
    else:
        folder = find_model(name) / ENGLISH
    if folder is None or not (folder / CONFIG_FILE).is_file():
        return None
    return folder if size in ModelConfig.load(folder).depths else None


def find_models(name: ModelName, size: str = DEFAULT_SIZE, code: str | None = None) -> list[Path]:
    """Returns the folders of the models that text in the language `code`, or in any, may need.

    Raises:
        InputError: The model has no such size.
    """
    find_head(name, size)
    general, english = find_model(name, size), find_english(name, size)
    if english is None or code not in (None, "en"):
        return [general]
    return [english] if code else [general, english]


def folder_or_repository(name: str | os.PathLike[str], config_file: str) -> Path | Repository:
    """Resolves a name to a local folder, or to `owner/name[@revision]` on the hub.

    Args:
        name: What the user called the model.
        config_file: A file that every model of this kind has.

    Raises:
        ModelError: It looks like a path, and there is no folder. It is not sent to the hub.
    """
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if folder.exists():
        raise ModelError(f"{folder} is a file, and a model is a folder")
    hub_id = _HUB_ID.fullmatch(name) if isinstance(name, str) else None
    if hub_id is None:
        advice = f": to choose that size, give {name} as the size" if name in SIZES else ""
        raise ModelError(f"no model folder at {folder}{advice}")
    repository = Repository(*hub_id.groups())
    if repository.revision or not folder.parent.is_dir() or repository.cached(config_file):
        return repository
    raise ModelError(f"no model folder at {folder} (for a model on the hub, write {name}@main)")


def _has_folder_for(folder: Path, size: str) -> bool:
    """Returns whether `folder` has a model for `size` in a subfolder.

    An exported folder keeps a size that has weights of its own in a folder of that name.
    """
    return size in SIZES and (folder / size / CONFIG_FILE).is_file()


def _from_hub(repository: Repository) -> Path:
    config = repository.cached(CONFIG_FILE)
    if config and _is_complete(config.parent):
        return config.parent
    # Asked first, so that another kind of model costs no long download.
    repository.check_has(CONFIG_FILE)
    folder = repository.download_matching(_MODEL_FILES)
    return (
        folder if _is_complete(folder) else repository.download_matching(_MODEL_FILES, again=True)
    )


def _is_complete(folder: Path) -> bool:
    inner = [folder / name for name in (*SIZES, ENGLISH) if (folder / name).is_dir()]
    return all(map(is_usable, [folder, *inner]))
