"""Products with a frozen matrix in 8-bit integers."""

import torch
from torch import Tensor

from virgule.models.quantize import quantize_columns, smoothing_factors

_ZERO = 128
# Half a unit more, because the cast to bytes rounds down.
_OFFSET = torch.tensor(_ZERO + 0.5)


class IntegerMatrix:
    """Stands for `matrix` (inputs by outputs) on the right of a product."""

    def __init__(self, matrix: Tensor, input_range: Tensor | None = None) -> None:
        weight = matrix.detach().float().numpy()
        self._smoothing = None
        if input_range is not None:
            factors = smoothing_factors(input_range.numpy(), weight)
            weight, self._smoothing = weight * factors[:, None], torch.from_numpy(1 / factors)
        integers, scales = quantize_columns(weight)
        self._packed = torch.ops.onednn.qlinear_prepack(
            torch.from_numpy(integers).T.contiguous(), None
        )
        self._scales = torch.from_numpy(scales)
        self._zeros = torch.zeros(len(scales), dtype=torch.long)

    def product(self, rows: Tensor) -> Tensor:
        dtype = rows.dtype
        # In float32, since bfloat16 has too few digits to round to a byte.
        rows = rows.float() if self._smoothing is None else rows * self._smoothing
        # A scale for each row: gradients differ by orders of magnitude from token to token.
        peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = peaks.clamp_(min=1e-20) / (_ZERO - 1)
        levels = torch.addcmul(_OFFSET, rows, 1 / steps).to(torch.uint8)
        weight = (self._packed, self._scales, self._zeros)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO, *weight, None, 1.0, 0, dtype, "none", [], ""
        )
        return product.mul_(steps.to(dtype))
