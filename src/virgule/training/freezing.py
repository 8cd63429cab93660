"""Keeps an encoder's lowest layers as they are, which spares their backward pass."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from torch import nn

from virgule.errors import InputError


def lowest_weights(encoder: Any, count: int) -> list[nn.Parameter]:
    """Returns the trainable weights of the embeddings and the first `count` layers."""
    if not count:
        return []
    try:
        layers, embeddings = encoder.encoder.layer, encoder.embeddings
    except AttributeError:
        raise InputError("run.frozen_layers needs a BERT-shaped encoder") from None
    if count > len(layers):
        raise InputError(f"run.frozen_layers is {count}, but the model has {len(layers)} layers")
    modules = [embeddings, *layers[:count]]
    return [weight for module in modules for weight in module.parameters() if weight.requires_grad]


@contextmanager
def frozen(weights: Sequence[nn.Parameter]) -> Iterator[None]:
    """Turns off these weights' gradients inside the block.

    Use it for one step at a time, since only weights that require a gradient are saved.
    """
    for weight in weights:
        weight.requires_grad_(False)
    try:
        yield
    finally:
        for weight in weights:
            weight.requires_grad_(True)
