"""The files of a built model: one that runs as it is, with no download."""

import json
from pathlib import Path

from virgule.errors import ModelError
from virgule.models.config import ADAPTER_FILE, FORMAT_VERSION, LEXICON_FILE, read_json
from virgule.storage import write_atomically

BUILD_FILE = "build.json"
TOKENIZER_FILE = "tokenizer.json"
EMBEDDINGS_FILE = "embeddings.npy"
EMBEDDING_SCALES_FILE = "embedding_scales.npy"


def graph_file(size: str) -> str:
    return f"{size}.onnx"


def seal(folder: Path, precision: str) -> None:
    """Records the length of each large file, which later shows a copy that was cut short."""
    files = [*folder.glob("*.onnx"), *folder.glob("*.npy")]
    lengths = {file.name: file.stat().st_size for file in sorted(files)}
    content = {"format_version": FORMAT_VERSION, "precision": precision, "bytes": lengths}
    write_atomically(folder / BUILD_FILE, (json.dumps(content, indent=2) + "\n").encode())


def is_built(folder: Path) -> bool:
    return (folder / BUILD_FILE).is_file()


def check_built(folder: Path) -> None:
    lengths = read_json(folder / BUILD_FILE).get("bytes")
    if not isinstance(lengths, dict):
        raise ModelError(f"{folder / BUILD_FILE} is damaged: it lists no files")
    for name, length in lengths.items():
        if not (folder / name).is_file():
            raise ModelError(f"{folder} is not a whole model: it has no {name}")
        if (found := (folder / name).stat().st_size) != length:
            raise ModelError(f"{folder / name} has {found} bytes and should have {length}")


def is_usable(folder: Path) -> bool:
    """Whether a download is complete."""
    if not is_built(folder):
        return all((folder / name).is_file() for name in (ADAPTER_FILE, LEXICON_FILE))
    try:
        check_built(folder)
    except ModelError:
        return False
    return True
