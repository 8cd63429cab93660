"""An encoder's weights with an adapter merged in, read one tensor at a time."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from virgule.errors import ModelError

Floats = NDArray[np.float32]

_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}


class Weights:
    """Tensors under the trainer's names: `encoder.…` and `heads.…`."""

    def __init__(self, encoder: Path | None, adapter: Path) -> None:
        self._encoder, self._adapter = _open(encoder or adapter), _open(adapter)
        self._adapter_path = adapter
        self._trained = set(self._adapter.keys())
        self._pretrained = {_plain_name(name): name for name in self._encoder.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> Floats:
        if name in self._trained:
            return np.asarray(self._adapter.get_tensor(name), dtype=np.float32)
        if name not in self._pretrained:
            raise ModelError(f"{self._adapter_path} does not fit its encoder: {name} is missing")
        return np.asarray(self._encoder.get_tensor(self._pretrained[name]), dtype=np.float32)

    def linear(self, name: str) -> tuple[Floats, Floats]:
        """A layer's matrix, as inputs by outputs, and its bias."""
        weight = self[f"{name}.weight"]
        try:
            for axis, key in enumerate((f"{name}.kept_outputs", f"{name}.kept_inputs")):
                if key in self._trained:
                    weight = weight.take(self._adapter.get_tensor(key), axis)
            if f"{name}.up" in self._trained:
                weight = weight + self[f"{name}.up"] @ self[f"{name}.down"]
        except (IndexError, TypeError, ValueError) as error:
            raise ModelError(f"{self._adapter_path} does not fit its encoder: {error}") from None
        return np.ascontiguousarray(weight.T), self[f"{name}.bias"]

    def rows(self, name: str) -> Any:
        """A matrix that can be sliced without reading it whole."""
        if name in self._trained:
            return self._adapter.get_slice(name)
        return self._encoder.get_slice(self._pretrained[name])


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
