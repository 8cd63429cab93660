"""Products with a frozen matrix in 8-bit integers."""

import torch
from torch import Tensor

from virgule.models.quantize import quantize_columns, smoothing_factors

_ZERO = 128
# PyTorch widens each row's range by 1e-8 when it rounds, but not in the step that it reports.
_UNREPORTED_STEP = 1e-8 / 255


class IntegerMatrix:
    """Stands for `matrix` (inputs by outputs) on the right of a product."""

    def __init__(self, matrix: Tensor, input_range: Tensor | None = None) -> None:
        weight = matrix.detach().float().numpy()
        self._smoothing = None
        if input_range is not None:
            factors = smoothing_factors(input_range.numpy(), weight)
            weight, self._smoothing = weight * factors[:, None], torch.from_numpy(1 / factors)
        integers, scales = quantize_columns(weight, has_vnni=torch.cpu._is_vnni_supported())
        self._packed = torch.ops.onednn.qlinear_prepack(
            torch.from_numpy(integers).T.contiguous(), None
        )
        self._scales = torch.from_numpy(scales)
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        self._sums = torch.from_numpy(integers.sum(0) * scales)[None]

    def product_plus(self, rows: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """`rows @ matrix + left @ right`."""
        dtype = rows.dtype
        # In float32, since bfloat16 has too few digits to round to a byte.
        rows = rows.to(torch.float32, copy=self._smoothing is not None)
        if self._smoothing is not None:
            rows.mul_(self._smoothing)
        levels, steps, middles = _round_rows(rows)
        weight = (self._packed, self._scales, self._zeros)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO, *weight, None, 1.0, 0, dtype, "none", [], ""
        )
        # What the rows' middles add rides along, which saves a pass over the product.
        left = torch.cat([left, middles.to(dtype)], 1)
        right = torch.cat([right, self._sums.to(dtype)])
        return product.mul_(steps.to(dtype)).addmm_(left, right)


def _round_rows(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Bytes, and for each row a step and the value of byte 128.

    Rows get their own because gradients differ by orders of magnitude from token to token.
    """
    # Made for embedding tables, and five times faster than the same in separate operations.
    packed = torch.ops.quantized.embedding_bag_byte_prepack(rows.contiguous())
    steps, lowest = packed[:, -8:].clone().view(torch.float32).split(1, 1)
    steps = steps + _UNREPORTED_STEP
    return packed[:, :-8].contiguous(), steps, lowest + _ZERO * steps
