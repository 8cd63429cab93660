"""Builds each adapter once, into the user's cache, or into a folder to take elsewhere."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

from virgule.errors import InputError, ModelError
from virgule.models.config import ADAPTER_FILE, CONFIG_FILE, LEXICON_FILE, ModelConfig, read_json
from virgule.models.folder import BUILD_FILE, TOKENIZER_FILE, check_built, is_built, is_usable
from virgule.storage import atomic_folder, remove_partials

# Raise this when the same adapter should give another graph, so that old builds are not used.
_BUILD_VERSION = 2
_MODEL_CARD = "README.md"


def cache_folder() -> Path:
    if chosen := os.environ.get("VIRGULE_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "virgule"


def built_folder(source: Path, *, quantized: bool = True) -> Path:
    """A runnable form of the model in `source`: the folder itself, or a cached build."""
    ModelConfig.load(source)
    if is_built(source):
        check_built(source)
        if not quantized and read_json(source / BUILD_FILE).get("precision") == "int8":
            raise InputError(
                f"{source} is built in int8, which a GPU cannot run: use one from "
                "`virgule export --float32`"
            )
        return source
    name = f"{model_digest(source)}-{_BUILD_VERSION}"
    target = cache_folder() / (name if quantized else f"{name}-float32")
    if not (is_built(target) and is_usable(target)):
        try:
            _build_once(source, target, quantized)
        except OSError as error:
            raise ModelError(
                f"cannot build the model in {target.parent}: {error.strerror or error}. It needs "
                f"about {400 if quantized else 1400} MB there; make room, or set VIRGULE_CACHE to "
                "another folder"
            ) from None
    return target


def export(source: Path, target: Path, *, quantized: bool = True) -> None:
    from virgule.models.build import build

    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} already exists: give a new or an empty folder")
    built = built_folder(source) if quantized else None
    try:
        with atomic_folder(target) as partial:
            if built is None:
                build(source, partial, quantized=False)
            else:
                small = (CONFIG_FILE, LEXICON_FILE, ADAPTER_FILE, TOKENIZER_FILE, BUILD_FILE)
                for name in (*small, *read_json(built / BUILD_FILE)["bytes"]):
                    if Path(name).name == name and (built / name).is_file():
                        shutil.copyfile(built / name, partial / name)
            if (source / _MODEL_CARD).is_file():
                shutil.copyfile(source / _MODEL_CARD, partial / _MODEL_CARD)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from None


def _build_once(source: Path, target: Path, quantized: bool) -> None:
    from filelock import FileLock

    from virgule.models.build import build

    target.parent.mkdir(parents=True, exist_ok=True)
    # The system frees the lock if its holder is killed.
    with FileLock(target.parent / ".lock"):
        if is_built(target) and is_usable(target):
            return
        print(f"virgule: preparing the model, once, in {target.parent}", file=sys.stderr)
        remove_partials(target.parent)
        shutil.rmtree(target, ignore_errors=True)
        with atomic_folder(target) as partial:
            build(source, partial, quantized=quantized)


def model_digest(source: Path) -> str:
    digest = hashlib.sha256()
    for name in (CONFIG_FILE, LEXICON_FILE, ADAPTER_FILE):
        try:
            with (source / name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise ModelError(f"cannot read {source / name}: {error.strerror}") from None
    return digest.hexdigest()[:24]
