"""Checks the gradient of int8 layers against floating point, and keeps the worst out of int8."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack
from functools import partial

import torch
from torch import Tensor, nn

from virgule.training.freezing import frozen, lowest_weights
from virgule.training.integers import IntegerMatrix, gradient_range
from virgule.training.lowrank import LowRankLinear
from virgule.training.network import Batch, Network, loss_of

LEAST_COSINE = 0.95
# A check that fails aims higher, so that other batches pass too.
_AIMED_COSINE = 0.97
# Floating point halves a layer's speed, which a smaller rise of the cosine does not repay.
_LEAST_GAIN = 0.01


def check_precision(network: Network, batch: Batch, frozen_layers: int = 0) -> float:
    """Moves layers to floating point until the encoder's gradient on `batch` is close to exact.

    Each check starts from int8 throughout, so that one bad result does not slow the whole run.

    Returns:
        The cosine between the gradient that training now gets and that of floating point.
    """
    layers = network.low_rank_layers()
    _keep_in_float(layers, ())

    def gradient() -> Tensor:
        return _encoder_gradient(network, batch, frozen_layers)

    with network.in_floating_point():
        exact = gradient()
    cosine = _cosine(gradient(), exact)
    if cosine >= LEAST_COSINE:
        return cosine
    with network.in_floating_point():
        errors = _quantization_errors(layers, gradient)
    tried: list[tuple[Collection[str], float]] = [((), cosine)]
    for names in _worst_first(errors):
        _keep_in_float(layers, names)
        cosine = _cosine(gradient(), exact)
        if cosine >= _AIMED_COSINE:
            return cosine
        tried.append((names, cosine))
    tried = [each for each in tried if each[1] >= LEAST_COSINE] or tried
    best = max(cosine for _, cosine in tried)
    names, cosine = next(each for each in tried if each[1] > best - _LEAST_GAIN)
    _keep_in_float(layers, names)
    return cosine


def _keep_in_float(layers: Mapping[str, LowRankLinear], names: Collection[str]) -> None:
    for name, layer in layers.items():
        layer.is_float = name in names


def _encoder_gradient(network: Network, batch: Batch, frozen_layers: int) -> Tensor:
    """Returns the encoder's gradient as one vector. The heads' would hide its errors."""
    with frozen(lowest_weights(network.encoder, frozen_layers)):
        loss_of(network(batch), batch).backward()
    parts = [w.grad.flatten() for w in network.encoder.parameters() if w.grad is not None]
    network.zero_grad()
    return torch.cat(parts).double() if parts else torch.zeros(1)


def _cosine(found: Tensor, exact: Tensor) -> float:
    if not exact.any():
        return 1.0
    return float(nn.functional.cosine_similarity(found, exact, dim=0, eps=1e-30).nan_to_num())


def _worst_first(errors: Mapping[str, float]) -> Iterator[Collection[str]]:
    """Yields ever more of the layers with the largest errors, and at last all of them."""
    ranked, count = sorted(errors, key=errors.__getitem__, reverse=True), 0
    while count < len(ranked):
        count += max(count // 2, 2)
        yield ranked[:count]


def _quantization_errors(
    layers: Mapping[str, LowRankLinear], run: Callable[[], object]
) -> dict[str, float]:
    """Returns how far int8 puts each layer's products off, on the values that it sees in `run`."""
    errors = dict.fromkeys(layers, 0.0)

    def add_backward(name: str, gradient: Tensor) -> None:
        rows = gradient.flatten(0, -2).float()
        errors[name] += _relative_error(rows, layers[name].weight, gradient_range(rows))

    def add_forward(name: str, _: nn.Module, inputs: tuple[Tensor], outputs: Tensor) -> None:
        rows = inputs[0].detach().flatten(0, -2).float()
        errors[name] += _relative_error(rows, layers[name].weight.T, rows.abs().amax(0))
        if outputs.requires_grad:
            outputs.register_hook(partial(add_backward, name))

    with ExitStack() as hooks:
        for name, layer in layers.items():
            hooks.enter_context(layer.register_forward_hook(partial(add_forward, name)))
        run()
    return errors


@torch.no_grad()
def _relative_error(rows: Tensor, matrix: Tensor, input_range: Tensor) -> float:
    """Returns the mean over tokens of the squared relative error of `rows @ matrix` in int8."""
    with torch.autocast("cpu", enabled=False):
        exact = rows @ matrix.float()
        error = IntegerMatrix(matrix, input_range).product(rows) - exact
    sizes = exact.square().sum(1)
    return float((error.square().sum(1) / sizes)[sizes > 0].mean().nan_to_num())
