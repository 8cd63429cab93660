"""A built model, loaded and ready to score windows."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from virgule.errors import ModelError
from virgule.models.cache import built_folder
from virgule.models.config import ModelConfig, load_lexicon
from virgule.models.devices import check_started, provider_for
from virgule.models.embeddings import CompressedEmbeddings, WholeEmbeddings
from virgule.models.folder import (
    COMPRESSED_EMBEDDINGS_FILE,
    EMBEDDING_SCALES_FILE,
    EMBEDDINGS_FILE,
    PIECES_FILE,
    TOKENIZER_FILE,
    graph_file,
)
from virgule.models.locate import ModelName, find_head, find_model
from virgule.models.pieces import PieceTokenizer, TextEncoder, library_tokenizer
from virgule.models.scores import ScoreReader

# For Windows, where the variable that `turn_off_telemetry` sets has no effect.
onnxruntime.disable_telemetry_events()


@lru_cache(maxsize=2)
def _tokenizer(path: Path, _changed: int) -> TextEncoder:
    """Loads a tokenizer, and caches it so that the sizes of one folder share it."""
    return PieceTokenizer(path) if path.name == PIECES_FILE else library_tokenizer(path)


@contextmanager
def _loading(path: Path) -> Iterator[Path]:
    try:
        yield path
    except Exception as error:  # The libraries raise plain Exception for a damaged file.
        raise ModelError(f"cannot load {path}: {error}") from None


def _session(graph: Path, provider: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Threads work on separate windows, which scales better than sharing one.
    options.intra_op_num_threads = 1
    # A memory plan is kept for each input shape, so plans would pile up.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    with _loading(graph):
        return onnxruntime.InferenceSession(graph, options, providers=[provider])


def _embeddings(folder: Path, config: ModelConfig) -> WholeEmbeddings | CompressedEmbeddings:
    if config.compressed_embeddings:
        with _loading(folder / COMPRESSED_EMBEDDINGS_FILE) as path:
            return CompressedEmbeddings.load(path)
    with _loading(folder / EMBEDDING_SCALES_FILE) as path:
        scales = np.load(path, allow_pickle=False)
    with _loading(folder / EMBEDDINGS_FILE) as path:
        return WholeEmbeddings(path, scales)


class LoadedModel:
    """One head of the built model in `folder`. Threads may share it."""

    def __init__(self, folder: Path, size: str, device: str = "cpu") -> None:
        self.config, self.size = ModelConfig.load(folder), size
        self.scores = ScoreReader(self.config.labels, self.config.temperatures.get(size, ()))
        vocabulary = PIECES_FILE if (folder / PIECES_FILE).is_file() else TOKENIZER_FILE
        # ONNX Runtime lets other threads run while it loads, so the rest is read meanwhile.
        with ThreadPoolExecutor(1) as pool:
            session = pool.submit(_session, folder / graph_file(size), provider_for(device))
            self.lexicon = load_lexicon(folder)
            with _loading(folder / vocabulary) as path:
                self.tokenizer = _tokenizer(path.absolute(), path.stat().st_ctime_ns)
        self._session = session.result()
        check_started(self._session, device)
        tokens = self._session.get_inputs()[0]
        self.takes_many_windows = tokens.shape[0] != 1
        self._takes_ids = tokens.name == "ids"
        if not self._takes_ids:
            self._embeddings = _embeddings(folder, self.config)

    def run(
        self, windows: Sequence[Sequence[int]], positions: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """Returns logits for the words at `positions`, which count tokens across all windows.

        The windows must be equally long, since padding would change how sums are rounded.
        """
        tokens = np.array(windows, dtype=np.int64)
        inputs = {"ids": tokens} if self._takes_ids else {"embeddings": self._embeddings[tokens]}
        scores: NDArray[np.float32] = self._session.run(None, inputs | {"positions": positions})[0]
        return scores


class LazyModel:
    """A model that is found now, and built and loaded when it is first needed.

    Args:
        name: A folder or a hub id; None for the shipped multilingual models.
        size: One of the model's sizes.
        device: `cpu` or `cuda`.

    Raises:
        InputError: The size or the device is unknown.
        ModelError: The model cannot be found.
    """

    def __init__(self, name: ModelName, size: str, device: str = "cpu") -> None:
        provider_for(device)
        self._head, self._source = find_head(name, size), find_model(name, size).absolute()
        self.config = ModelConfig.load(self._source)
        self._device, self._lock = device, threading.Lock()
        self._model: LoadedModel | None = None

    def load(self) -> LoadedModel:
        """Returns the loaded model. Raises `ModelError` if it cannot be built or read."""
        # A process that is forked later must not find the lock held.
        if self._model is None:
            with self._lock:
                self._model = self._model or self._load()
        return self._model

    def _load(self) -> LoadedModel:
        # ONNX Runtime has our int8 products for CPUs alone.
        built = partial(built_folder, self._source, quantized=self._device == "cpu")
        folder = built()
        try:
            return LoadedModel(folder, self._head, self._device)
        except ModelError:
            # A failing disk damages a file without changing its time.
            return LoadedModel(built(thorough=True), self._head, self._device)
