"""Builds each adapter once, into the user's cache."""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import regex

from virgule.errors import InputError, ModelError
from virgule.models.config import (
    ADAPTER_FILE,
    CONFIG_FILE,
    LEXICON_FILE,
    ModelConfig,
    model_file,
    read_json,
)
from virgule.models.folder import (
    BUILD_FILE,
    COMPRESSED_EMBEDDINGS_FILE,
    check_built,
    is_built,
    is_usable,
)
from virgule.models.hub import HubUnreachableError
from virgule.models.sizes import NAMED_MODELS, SIZES, is_default
from virgule.tools.storage import atomic_folder, cache_folder, remove_partials

# Raise this when the same adapter should give another build, so that old builds are not used.
_BUILD_VERSION = 5
_BUILD_NAME = regex.compile(r"[0-9a-f]{24}-\d+(-float32)?")
_SOURCE_FILE = "source.txt"
_log = logging.getLogger("virgule")


@dataclass(frozen=True, slots=True)
class Build:
    """A built model's folder in the cache."""

    folder: Path
    source: Path | None
    """The model that it is the build of; None if that is gone or would now be built anew."""

    @property
    def bytes(self) -> int:
        return sum(file.stat().st_size for file in self.folder.iterdir())


def built_folder(source: Path, *, quantized: bool = True, thorough: bool = False) -> Path:
    """Returns a runnable form of the model in `source`: the folder itself, or a cached build.

    A cached build that is damaged is built again. `thorough` reads every file to find that out.
    """
    ModelConfig.load(source)
    if is_built(source):
        check_built(source, thorough=thorough)
        if quantized or read_json(source / BUILD_FILE).get("precision") != "int8":
            return source
        if not is_default(source):
            raise InputError(
                f"{source} is built in int8, which a GPU cannot run: export the model in float32"
            )
    target = _build_folder(source, quantized)
    if not _is_valid(target, source, thorough):
        try:
            _build_once(source, target, quantized)
        except OSError as error:
            raise ModelError(
                f"cannot build the model in {target.parent}: {error.strerror or error}. Make "
                "room, or set VIRGULE_CACHE to another folder"
            ) from None
        except HubUnreachableError as error:
            if quantized and is_default(source):
                raise ModelError(f"{error}. `--size small` needs no download") from None
            raise
    return target


def is_ready(source: Path) -> bool:
    """Returns whether the cache has a CPU build of `source`, or it needs none."""
    return is_built(source) or _is_valid(
        _build_folder(source, quantized=True), source, thorough=False
    )


def cached_builds() -> list[Build]:
    """Lists the builds in the cache, whichever version made them. Ignores other folders."""
    folders = sorted(path for path in cache_folder().glob("*") if _BUILD_NAME.fullmatch(path.name))
    sources: dict[str, Path] = {}
    for path in {model.folder for model in (SIZES | NAMED_MODELS).values()}:
        # A model that was deleted from the package must not stop the others from being built.
        with suppress(ModelError):
            sources[_build_folder(path, quantized=True).name] = path
    return [
        Build(folder, sources.get(folder.name.removesuffix("-float32")) or _recorded_source(folder))
        for folder in folders
        if folder.is_dir() and not folder.is_symlink()
    ]


def remove_builds(builds: list[Build]) -> int:
    """Deletes these builds and the leftovers of killed ones, and returns the builds' bytes."""
    if not cache_folder().is_dir():
        return 0
    with _locked_cache():
        present = [build for build in builds if build.folder.is_dir()]
        freed = sum(build.bytes for build in present)
        for build in present:
            shutil.rmtree(build.folder)
    return freed


def model_digest(source: Path) -> str:
    """Returns a hash of a model's settings, lexicon and weights, which names its build."""
    digest = hashlib.sha256()
    # A built model may come without its adapter, and its record has the checksums of its weights.
    has_adapter = (source / ADAPTER_FILE).exists() or not is_built(source)
    names = [CONFIG_FILE, LEXICON_FILE, ADAPTER_FILE if has_adapter else BUILD_FILE]
    if not is_built(source) and read_json(source / CONFIG_FILE).get("compressed_embeddings"):
        names.append(COMPRESSED_EMBEDDINGS_FILE)
    for name in names:
        try:
            with model_file(source, name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise ModelError(f"cannot read {source / name}: {error.strerror}") from None
    return digest.hexdigest()[:24]


def _build_folder(source: Path, quantized: bool) -> Path:
    name = f"{model_digest(source)}-{_BUILD_VERSION}"
    return cache_folder() / (name if quantized else f"{name}-float32")


def _recorded_source(folder: Path) -> Path | None:
    try:
        source = Path(os.fsdecode((folder / _SOURCE_FILE).read_bytes()))
        current = _build_folder(source, quantized=not folder.name.endswith("-float32"))
    except (OSError, ValueError, ModelError):
        return None
    return source if current == folder else None


def _is_valid(target: Path, source: Path, thorough: bool) -> bool:
    try:
        copies_match = all(
            (target / name).read_bytes() == model_file(source, name).read_bytes()
            for name in (CONFIG_FILE, LEXICON_FILE)
        )
    except OSError:
        return False
    return copies_match and is_built(target) and is_usable(target, thorough=thorough)


@contextmanager
def _locked_cache() -> Iterator[None]:
    from filelock import FileLock

    cache_folder().mkdir(parents=True, exist_ok=True)
    # The system frees the lock if its holder is killed.
    with FileLock(cache_folder() / ".lock"):
        remove_partials(cache_folder())
        yield


def _build_once(source: Path, target: Path, quantized: bool) -> None:
    from virgule.models.build import build

    with _locked_cache():
        if _is_valid(target, source, thorough=True):
            return
        when = "again, since its files were damaged" if target.exists() else "once"
        _log.warning("preparing the model, %s, in %s", when, target.parent)
        shutil.rmtree(target, ignore_errors=True)
        with atomic_folder(target) as partial:
            build(source, partial, quantized=quantized)
            (partial / _SOURCE_FILE).write_bytes(os.fsencode(source.resolve()))
        if outdated := sum(old.bytes for old in cached_builds() if old.source is None):
            advice = "`virgule models remove` deletes them"
            _log.warning("outdated builds take %.0f MB there; %s", outdated / 1e6, advice)
