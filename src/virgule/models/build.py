"""Builds a runnable model folder from an adapter and its encoder."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from virgule.errors import ModelError
from virgule.models.config import (
    ADAPTER_FILE,
    CONFIG_FILE,
    LEXICON_FILE,
    ModelConfig,
    model_file,
    read_json,
)
from virgule.models.encoder import ARCHITECTURE_FILE, WEIGHTS_FILE, encoder_file
from virgule.models.folder import (
    COMPRESSED_EMBEDDINGS_FILE,
    EMBEDDING_SCALES_FILE,
    EMBEDDINGS_FILE,
    PIECES_FILE,
    TOKENIZER_FILE,
    write_build_record,
)
from virgule.models.graph import GraphWriter, can_write
from virgule.models.pieces import write_pieces
from virgule.models.quantize import quantize_rows
from virgule.models.weights import Weights
from virgule.tools.progress import progress_bar

_WORD_EMBEDDINGS = "encoder.embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 8192


def can_build(config: ModelConfig) -> bool:
    """Returns whether the model's encoder can be written as ONNX without PyTorch."""
    return can_write(_architecture(config))


def _architecture(config: ModelConfig) -> dict[str, Any]:
    return config.architecture or read_json(encoder_file(config, ARCHITECTURE_FILE))


def tokenizer_file(source: Path, config: ModelConfig) -> Path:
    """Returns the path of the model's own tokenizer, or else of its encoder's."""
    if (source / TOKENIZER_FILE).is_file():
        return source / TOKENIZER_FILE
    if config.architecture:
        raise ModelError(f"{source} is not a whole model: it has no {TOKENIZER_FILE}")
    return encoder_file(config, TOKENIZER_FILE)


def build(source: Path, target: Path, *, quantized: bool = True) -> None:
    """Builds the model in `source` into the empty folder `target`."""
    config = ModelConfig.load(source)
    own_embeddings = [COMPRESSED_EMBEDDINGS_FILE] * config.compressed_embeddings
    for name in (CONFIG_FILE, LEXICON_FILE, ADAPTER_FILE, *own_embeddings):
        if not model_file(source, name).is_file():
            raise ModelError(f"{source} is not a whole model: it has no {name}")
        shutil.copyfile(model_file(source, name), target / name)
    architecture = _architecture(config)
    if not can_write(architecture):
        raise ModelError(
            f"{source} has a {architecture.get('model_type')} encoder, which only the trainer "
            "can turn into ONNX, at the end of its run"
        )
    tokenizer = tokenizer_file(source, config)
    shutil.copyfile(tokenizer, target / TOKENIZER_FILE)
    write_pieces(tokenizer, target / PIECES_FILE)
    pretrained = None if config.architecture else encoder_file(config, WEIGHTS_FILE)
    weights = Weights(pretrained, target / ADAPTER_FILE)
    with progress_bar("Building the model") as progress:
        if not own_embeddings:
            _write_embeddings(weights, target, quantized)
        GraphWriter(weights, architecture, config, quantized).write(target, progress)
    write_build_record(target, "int8" if quantized else "float32")


def _write_embeddings(weights: Weights, target: Path, quantized: bool) -> None:
    count, hidden = weights.shape(_WORD_EMBEDDINGS)
    table = np.empty((count, hidden), np.int8 if quantized else np.float32)
    scales = np.ones(count, np.float32)
    for start in range(0, count, _ROWS_AT_ONCE):
        span = slice(start, min(start + _ROWS_AT_ONCE, count))
        block = weights.rows(_WORD_EMBEDDINGS, span)
        if quantized:
            table[span], scales[span] = quantize_rows(block)
        else:
            table[span] = block
    for name, array in ((EMBEDDINGS_FILE, table), (EMBEDDING_SCALES_FILE, scales)):
        # np.save reports a full disk without saying so.
        with (target / name).open("wb") as file:
            np.lib.format.write_array_header_1_0(
                file, np.lib.format.header_data_from_array_1_0(array)
            )
            file.write(array.data)
