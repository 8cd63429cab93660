"""Compiles `kernels.c`, and calls it on tensors."""

import ctypes
import functools
import os
import subprocess
import tempfile
from pathlib import Path

import torch
from torch import Tensor

from virgule.errors import InputError
from virgule.models.quantize import quantize_smoothed

LANES, PANEL = 16, 64
"""Ranks and attention heads come in multiples of the first, and layers' widths of the second."""

_FLAGS = ("-O3", "-march=native", "-ffp-contract=fast", "-fopenmp", "-shared", "-fPIC")
# As in kernels_avx2.h. Rounding adds at most 4 to a norm, and (211 + 4) * (148 + 4) < 2**15.
_AVX2_PANEL, _SPAN, _COLUMN_NORM, _ZERO_POINT = 16, 128, 148, 128


def has_avx512() -> bool:
    """Returns whether the processor has AVX-512 VNNI and BF16. Without them, AVX2 is used."""
    return bool(torch.cpu._is_vnni_supported() and torch.cpu._is_avx512_bf16_supported())


@functools.cache
def library() -> ctypes.CDLL:
    """Compiles and loads the kernels, once. Raises `InputError` if the machine cannot."""
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        raise InputError("run.precision fused needs an x86 CPU with AVX2")
    flags = (*_FLAGS, "-DWITH_AVX512") if has_avx512() else _FLAGS
    source = Path(__file__).with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        built = Path(folder, "kernels.so")
        command = [os.environ.get("CC", "cc"), *flags, str(source), "-o", str(built), "-lm"]
        try:
            subprocess.run(command, check=True, capture_output=True, text=True)
            return ctypes.CDLL(str(built))
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", None) or error
            raise InputError(f"run.precision fused needs GCC 10 or later: {cause}") from None


def call(name: str, *arguments: Tensor | int | None) -> None:
    """Calls a kernel, passing tensors as pointers and None as a null pointer."""
    held = [each.contiguous() if isinstance(each, Tensor) else each for each in arguments]
    numbers = (each.data_ptr() if isinstance(each, Tensor) else each or 0 for each in held)
    getattr(library(), name)(*map(ctypes.c_int64, numbers))


class PackedMatrix:
    """An int8 copy of `matrix` (inputs by outputs), packed for the kernels' products."""

    def __init__(self, matrix: Tensor, input_range: Tensor) -> None:
        weight = matrix.detach().float().numpy()
        quantized = quantize_smoothed(weight, input_range.numpy(), has_vnni=has_avx512())
        integers, scales, self._smoothing = map(torch.from_numpy, quantized)
        if has_avx512():
            panel, sums = PANEL, (integers.sum(0) * scales).float()
        else:
            smoothed = torch.from_numpy(weight) / self._smoothing[:, None]
            norms = _by_lane(smoothed).square().sum(-1).amax((0, 2)).sqrt()
            scales = torch.maximum(scales, norms / _COLUMN_NORM)
            integers, panel = (smoothed / scales).round().to(torch.int8), _AVX2_PANEL
            sums = (-_ZERO_POINT * _by_lane(integers).sum(-1)).to(torch.int16)
            sums = sums.unflatten(1, (-1, panel)).transpose(0, 1)
        panels = integers.reshape(len(weight) // 4, 4, -1, panel).permute(2, 0, 3, 1)
        self._stored = (panels.contiguous(), scales.float(), sums.contiguous())

    def product(
        self, rows: Tensor, first: Tensor, second: Tensor, bias: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Returns `rows @ matrix + reduced @ second + bias`, and `reduced = rows @ first`."""
        (length, inputs), (rank, outputs) = rows.shape, second.shape
        reduced, result = rows.new_empty(length, rank), rows.new_empty(length, outputs)
        flipped = not first.is_contiguous()
        factors = (first.T, second.T) if flipped else (first, second)
        sizes = (length, inputs, outputs, rank)
        bias = torch.zeros(outputs) if bias is None else bias
        matrix = (self._smoothing.float(), *self._stored)
        call("low_rank_product", rows, *sizes, *matrix, *factors, flipped, bias, reduced, result)
        return result, reduced


def _by_lane(matrix: Tensor) -> Tensor:
    """Groups a matrix by span, column and lane, as AVX2 sums its products in 16 bits."""
    padded = torch.nn.functional.pad(matrix, (0, 0, 0, -len(matrix) % _SPAN))
    return padded.reshape(-1, _SPAN // 4, 2, 2, matrix.shape[1]).permute(0, 4, 2, 1, 3).flatten(3)


def summed_products(narrow: Tensor, wide: Tensor) -> tuple[Tensor, Tensor]:
    """Returns `narrow.T @ wide` and `wide.sum(0)`, in float32."""
    result = torch.empty(narrow.shape[1] + 1, wide.shape[1])
    call("summed_products", narrow, wide, *narrow.shape, wide.shape[1], result)
    return result[:-1], result[-1]
