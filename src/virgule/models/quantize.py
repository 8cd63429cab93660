"""Weights as 8-bit integers."""

import numpy as np
from numpy.typing import NDArray

from virgule.models.weights import Floats

# Without VNNI, x86 adds pairs of products in 16 bits; weights beyond 64 would overflow there.
_WEIGHT_LIMIT = 64
_SMOOTHING = 0.5
_TINY = 1e-5


def smoothing_factors(input_range: Floats, weight: Floats) -> Floats:
    """Per input channel, how much of its range to move into the weights (SmoothQuant).

    Activations get one scale for all channels, so a few outliers would drown the rest.
    """
    weight_range = np.maximum(np.abs(weight).max(axis=1), _TINY)
    factors = np.maximum(input_range, _TINY) ** _SMOOTHING / weight_range ** (1 - _SMOOTHING)
    return np.asarray(factors, dtype=np.float32)


def quantize_columns(weight: Floats, *, has_vnni: bool = False) -> tuple[NDArray[np.int8], Floats]:
    return quantize(weight, 0, 127 if has_vnni else _WEIGHT_LIMIT)


def quantize_rows(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    return quantize(matrix, 1)


def quantize(matrix: Floats, axis: int, limit: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Integers up to `limit`, and the scale that each run of values along `axis` shares."""
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), _TINY) / np.float32(limit)
    return np.rint(matrix / scales).astype(np.int8), scales.ravel()
