"""An encoder's weights with an adapter merged in, read one tensor at a time."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from virgule.errors import ModelError

Floats = NDArray[np.float32]

SCALES = ".scales"
"""The name suffix of the tensor that holds the scales of an adapter's 8-bit matrix."""

_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


class Weights:
    """Reads a model's tensors by the trainer's names: `encoder.…` and `heads.…`."""

    def __init__(self, encoder: Path | None, adapter: Path) -> None:
        self._adapter = adapter
        self._places: dict[str, tuple[Path, str]] = {}
        if encoder:
            self._places |= {_plain_name(name): (encoder, name) for name in _names(encoder)}
        self._places |= {name: (adapter, name) for name in _names(adapter)}

    def __getitem__(self, name: str) -> Floats:
        values = np.asarray(self._stored(name)[:], dtype=np.float32)
        return values * self[name + SCALES] if name + SCALES in self._places else values

    def linear(self, name: str) -> tuple[Floats, Floats]:
        """Returns a layer's matrix, as inputs by outputs with the adapter merged, and its bias."""
        weight = self[f"{name}.weight"]
        try:
            for axis, key in enumerate((f"{name}.kept_outputs", f"{name}.kept_inputs")):
                if key in self._places:
                    weight = weight.take(self._stored(key)[:], axis)
            if f"{name}.up" in self._places:
                # In float32 the sums would vary with the number of threads, and so would the text.
                update = self[f"{name}.up"].astype(np.float64) @ self[f"{name}.down"]
                weight = weight + update.astype(np.float32)
        except (IndexError, TypeError, ValueError) as error:
            raise ModelError(f"{self._adapter} does not fit its encoder: {error}") from None
        return np.ascontiguousarray(weight.T), self[f"{name}.bias"]

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._stored(name).get_shape())

    def rows(self, name: str, span: slice) -> Floats:
        """Reads some rows of a matrix, without loading the rest."""
        return np.asarray(self._stored(name)[span], dtype=np.float32)

    def _stored(self, name: str) -> Any:
        if name not in self._places:
            raise ModelError(f"{self._adapter} does not fit its encoder: {name} is missing")
        path, key = self._places[name]
        # Opened for each read, since all that was read from an open file stays in memory.
        return _open(path).get_slice(key)


def read_adapter(path: Path) -> dict[str, NDArray[Any]]:
    """Reads every tensor of an adapter. Weights come in float32, however they are stored."""
    weights = Weights(None, path)
    names = (name for name in _names(path) if not name.endswith(SCALES))
    return {n: _open(path).get_tensor(n) if ".kept_" in n else weights[n] for n in names}


def _names(path: Path) -> list[str]:
    return list(_open(path).keys())


def _open(path: Path) -> Any:
    try:
        return safe_open(path, framework="numpy")
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot read {path}: {error}") from None


def _plain_name(name: str) -> str:
    name = name.removeprefix("roberta.").removeprefix("bert.")
    for old, new in _OLD_NAMES.items():
        name = name.replace(old, new)
    return f"encoder.{name}"
