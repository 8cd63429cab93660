"""A linear layer whose frozen weight gains a trainable low-rank term."""

from typing import Any

import torch
from torch import Tensor, nn

from virgule.training.integers import IntegerMatrix


class _LowRankProduct(torch.autograd.Function):
    """Adds the low-rank term in place, which saves two passes over every activation."""

    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, layer: "LowRankLinear", bias: Tensor, down: Tensor, up: Tensor
    ) -> Tensor:
        reduced = inputs @ down.T
        ctx.layer = layer
        ctx.save_for_backward(inputs, down, up, reduced)
        return layer.frozen_forward(inputs, bias).addmm_(reduced, up.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, Tensor, Tensor, Tensor]:
        inputs, down, up, reduced = ctx.saved_tensors
        gradient = gradients[0].contiguous()
        through_up = gradient @ up
        to_inputs = ctx.layer.frozen_backward(gradient).addmm_(through_up, down)
        return to_inputs, None, gradient.sum(0), through_up.T @ inputs, (reduced.T @ gradient).T


class LowRankLinear(nn.Module):
    def __init__(self, linear: nn.Linear, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = nn.Parameter(linear.weight.detach().to(dtype), requires_grad=False)
        has_bias = linear.bias is not None
        bias = linear.bias.detach() if has_bias else torch.zeros(linear.out_features)
        self.bias = nn.Parameter(bias, requires_grad=has_bias)
        self.down = nn.Parameter(torch.empty(rank, linear.in_features))
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))
        nn.init.kaiming_uniform_(self.down, a=5**0.5)
        self._integers: tuple[IntegerMatrix, IntegerMatrix] | None = None

    def use_integers(self, input_range: Tensor | None) -> None:
        self._integers = IntegerMatrix(self.weight.T, input_range), IntegerMatrix(self.weight)

    def frozen_forward(self, inputs: Tensor, bias: Tensor) -> Tensor:
        if self._integers:
            return self._integers[0].product(inputs).add_(bias)
        return torch.addmm(bias, inputs, self.weight.T)

    def frozen_backward(self, gradient: Tensor) -> Tensor:
        return self._integers[1].product(gradient) if self._integers else gradient @ self.weight

    def forward(self, inputs: Tensor) -> Tensor:
        dtype = self.weight.dtype
        flat = inputs.reshape(-1, inputs.shape[-1]).to(dtype)
        trained = (tensor.to(dtype) for tensor in (self.bias, self.down, self.up))
        outputs: Tensor = _LowRankProduct.apply(flat, self, *trained)  # type: ignore[no-untyped-call]
        return outputs.view(*inputs.shape[:-1], -1)


def add_low_rank(encoder: nn.Module, rank: int, dtype: torch.dtype) -> None:
    for parent in list(encoder.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, nn.Linear):
                setattr(parent, name, LowRankLinear(child, rank, dtype))


def merge_low_rank(encoder: nn.Module) -> None:
    for parent in list(encoder.modules()):
        for name, child in list(parent.named_children()):
            if isinstance(child, LowRankLinear):
                linear = nn.Linear(child.weight.shape[1], child.weight.shape[0])
                linear.weight.data = child.weight.float() + (child.up @ child.down).detach()
                linear.bias.data = child.bias.detach()
                setattr(parent, name, linear)
