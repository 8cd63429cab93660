"""Runs an encoder's layers on our own kernels, and on a batch's tokens without their padding."""

from collections.abc import Collection, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from virgule.errors import InputError
from virgule.models.graph import can_write
from virgule.training.integers import gradient_range
from virgule.training.kernels import LANES, PANEL, PackedMatrix, call, summed_products
from virgule.training.lowrank import LowRankLinear


class _FrozenWeight:
    def __init__(self, weight: Tensor, input_range: Tensor) -> None:
        self.forward = PackedMatrix(weight.T, input_range)
        self._weight = weight
        self._backward: PackedMatrix | None = None

    def backward(self, gradient: Tensor) -> PackedMatrix:
        """Returns the int8 matrix for the backward pass.

        It is calibrated on the first gradient, whose outlier channels are those of the rest.
        """
        if self._backward is None:
            self._backward = PackedMatrix(self._weight, gradient_range(gradient))
        return self._backward


class FusedEncoder:
    """Runs a BERT-shaped encoder on the kernels of `kernels.c`.

    It reads the trained weights from `encoder`, and holds its own copy of the frozen ones.
    """

    def __init__(self, encoder: Any, ranges: Mapping[str, Tensor]) -> None:
        layers = {n: m for n, m in encoder.named_modules() if isinstance(m, LowRankLinear)}
        config = encoder.config
        if not (layers and can_write(config.to_dict())):
            raise InputError("run.precision fused needs a BERT-shaped encoder and a rank above 0")
        self._encoder, self._head_size = encoder, config.hidden_size // config.num_attention_heads
        if self._head_size % LANES or any(
            len(layer.down) % LANES or len(layer.up) % PANEL for layer in layers.values()
        ):
            raise InputError(
                f"run.precision fused needs the rank and the size of a head in multiples of "
                f"{LANES}, and the layers' widths in multiples of {PANEL}"
            )
        self._frozen = {
            layer: _FrozenWeight(layer.weight, ranges[f"encoder.{name}.input_range"])
            for name, layer in layers.items()
        }

    def states(self, ids: Tensor, attention: Tensor, depths: Collection[int]) -> dict[int, Tensor]:
        """Returns the hidden states at these depths, padded as `ids` is."""
        real = attention.flatten().nonzero()[:, 0]
        starts = nn.functional.pad(attention.sum(1).cumsum(0), (1, 0))
        rows = self._encoder.embeddings(input_ids=ids).flatten(0, 1).index_select(0, real)
        rows, states = rows.bfloat16(), {}
        for depth, layer in enumerate(self._encoder.encoder.layer[: max(depths)], 1):
            own = layer.attention.self
            projected = (self._linear(part, rows) for part in (own.query, own.key, own.value))
            attended = _apply(_Attention, *projected, starts, self._head_size)
            rows = self._added(layer.attention.output, attended, rows)
            inner = _apply(_Gelu, self._linear(layer.intermediate.dense, rows))
            rows = self._added(layer.output, inner, rows)
            if depth in depths:
                padded = rows.new_zeros(ids.numel(), rows.shape[1]).index_copy(0, real, rows)
                states[depth] = padded.unflatten(0, ids.shape).to(own.query.weight.dtype)
        return states

    def _linear(self, layer: LowRankLinear, rows: Tensor) -> Tensor:
        if layer.is_float:
            # The kernels write in place, which autograd forbids on a custom function's view.
            outputs: Tensor = layer(rows).to(rows.dtype, copy=True)
            return outputs
        return _apply(_Linear, rows, self._frozen[layer], layer.bias, layer.down, layer.up)

    def _added(self, block: Any, inputs: Tensor, residual: Tensor) -> Tensor:
        normed: Tensor = block.LayerNorm(self._linear(block.dense, inputs).add_(residual))
        return normed


def _apply(function: Any, *arguments: object) -> Tensor:
    result: Tensor = function.apply(*arguments)
    return result


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, frozen: _FrozenWeight, bias: Tensor, down: Tensor, up: Tensor
    ) -> Tensor:
        down, up = down.bfloat16(), up.bfloat16()
        outputs, reduced = frozen.forward.product(inputs, down.T, up.T, bias)
        ctx.frozen = frozen
        ctx.save_for_backward(inputs, down, up, reduced)
        return outputs

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor, Tensor, Tensor]:
        inputs, down, up, reduced = ctx.saved_tensors
        to_up, to_bias = summed_products(reduced, gradients[0])
        to_inputs, through_up = ctx.frozen.backward(gradients[0]).product(
            gradients[0], up, down, None
        )
        return to_inputs, None, to_bias, summed_products(through_up, inputs)[0], to_up.T


class _Gelu(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor) -> Tensor:
        slopes = torch.empty_like(values) if ctx.needs_input_grad[0] else None
        call("gelu", values, values.numel(), slopes)
        ctx.mark_dirty(values)
        ctx.save_for_backward(slopes)
        return values

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Tensor:
        slopes: Tensor = ctx.saved_tensors[0]
        return slopes.mul_(gradients[0])


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, queries: Tensor, keys: Tensor, values: Tensor, starts: Tensor, head_size: int
    ) -> Tensor:
        ctx.layout = (starts, len(starts) - 1, queries.shape[1] // head_size, head_size)
        ctx.save_for_backward(queries, keys, values)
        attended = torch.empty_like(values)
        call("attention", queries, keys, values, *ctx.layout, None, attended)
        return attended

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        results = gradients[0].new_empty(3, *gradients[0].shape)
        call("attention", *ctx.saved_tensors, *ctx.layout, gradients[0], results)
        return (*results, None, None)
