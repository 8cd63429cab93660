"""Quantizes weights to 8-bit integers."""

import numpy as np
from numpy.typing import NDArray

from virgule.models.weights import Floats

# Without VNNI, x86 adds pairs of products in 16 bits; weights beyond 64 would overflow there.
_WEIGHT_LIMIT = 64
_SMOOTHING = 0.5
_TINY = 1e-5


def _smoothing_factors(input_range: Floats, weight: Floats) -> Floats:
    """Returns how much of each input channel's range to move into the weights (SmoothQuant).

    Activations get one scale for all channels, so a few outliers would drown the rest.
    """
    weight_range = np.maximum(np.abs(weight).max(axis=1), _TINY)
    factors = np.maximum(input_range, _TINY) ** _SMOOTHING / weight_range ** (1 - _SMOOTHING)
    return np.asarray(factors, dtype=np.float32)


def quantize_smoothed(
    weight: Floats, input_range: Floats, *, has_vnni: bool = False
) -> tuple[NDArray[np.int8], Floats, Floats]:
    """Smooths and quantizes a matrix of inputs by outputs.

    Returns:
        The integers, a scale for each output, and the factor that each input must be given.
    """
    factors = _smoothing_factors(input_range, weight)
    limit = 127 if has_vnni else _WEIGHT_LIMIT
    return *quantize(weight * factors[:, None], 0, limit), np.reciprocal(factors)


def quantize_rows(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Quantizes a matrix to int8, with a scale for each row."""
    return quantize(matrix, 1)


def quantize(matrix: Floats, axis: int, limit: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Returns integers up to `limit`, and the scale that the values along `axis` share."""
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), _TINY) / np.float32(limit)
    return np.rint(matrix / scales).astype(np.int8), scales.ravel()
