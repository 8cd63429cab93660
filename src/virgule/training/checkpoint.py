"""Saves and loads the checkpoint, one safetensors file, from which a killed run resumes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from virgule.errors import InputError, ModelError
from virgule.tools.storage import atomic_file
from virgule.training.heads import has_row_per_label
from virgule.training.network import Network

CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_VERSION = "5"
# Earlier versions lack the last labels, and version 1 has no pruning.
_READABLE_VERSIONS = ("1", "2", "3", "4", "5")


@dataclass
class RunState:
    """A run's counters and history, as stored in its checkpoint."""

    fingerprint: str
    """A hash of the settings and the text, which must not change within a run."""
    parent: str = ""
    """The digest of the model that the run started from."""
    least_dev_words: int = 0
    """The dev words that the run asked for, so that resuming holds out the same text."""
    step: int = 0
    tokens: int = 0
    seconds: float = 0.0
    evaluations: int = 0
    prunings: int = 0
    best: float = -1.0
    loss_sum: float = 0.0
    accuracy_sum: float = 0.0
    loss_steps: int = 0
    precision: str = ""
    """The precision that was last checked."""
    float_layers: list[str] = field(default_factory=list)
    """The layers that this check keeps in floating point."""
    history: list[dict[str, Any]] = field(default_factory=list)


def save_checkpoint(
    folder: Path, network: Network, optimizer: torch.optim.Optimizer, state: RunState
) -> None:
    """Saves the trained weights, the optimizer's state and the run's state."""
    tensors = {f"kept/{name}": kept for name, kept in network.kept_channels().items()}
    for name, weight in network.trained().items():
        tensors[f"weight/{name}"] = weight.detach()
        tensors |= {f"{key}/{name}": value for key, value in optimizer.state[weight].items()}
    metadata = {"format_version": CHECKPOINT_VERSION, "state": json.dumps(asdict(state))}
    with atomic_file(folder / CHECKPOINT_FILE) as partial:
        save_file({k: v.cpu().contiguous() for k, v in tensors.items()}, partial, metadata)


def stored_state(folder: Path) -> RunState:
    """Reads the run's state from its checkpoint, without the weights."""
    path = folder / CHECKPOINT_FILE
    try:
        with safe_open(path, framework="pt") as file:
            metadata = file.metadata() or {}
        if metadata.get("format_version") not in _READABLE_VERSIONS:
            raise ModelError(f"{path} has a format that this Virgule cannot read: upgrade it")
        return RunState(**json.loads(metadata["state"]))
    except (SafetensorError, KeyError, TypeError, json.JSONDecodeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from None


def load_checkpoint(
    folder: Path, network: Network, optimizer: torch.optim.Optimizer, fresh: RunState
) -> RunState:
    """Restores the network and the optimizer from a checkpoint, and returns the run's state.

    `fresh` is the state that the same command would start from.
    """
    path, state = folder / CHECKPOINT_FILE, stored_state(folder)
    if state.fingerprint != fresh.fingerprint:
        raise InputError(
            f"{folder} holds a run with other settings or other text: repeat its "
            "command to resume it, or give a new output folder"
        )
    # Version 1 recorded no parent.
    if state.parent and state.parent != fresh.parent:
        raise InputError(
            f"the model that the run in {folder} started from has changed since, as after an "
            "upgrade: start a new run from that folder's own model, in a new output folder"
        )
    try:
        with safe_open(path, framework="pt") as file:
            keys = [key.split("/", 1) for key in file.keys()]  # noqa: SIM118
            network.keep_channels({n: file.get_tensor(f"kept/{n}") for k, n in keys if k == "kept"})
            weights = network.trained()
            optimizer.param_groups[0]["params"] = list(weights.values())
            for kind, name in keys:
                # A layer above the deepest head is not loaded.
                if kind == "kept" or (name not in weights and ".layer." in name):
                    continue
                tensor = file.get_tensor(f"{kind}/{name}").to(weights[name].device, copy=True)
                if has_row_per_label(name) and tensor.dim():
                    start = weights[name].data if kind == "weight" else weights[name].data * 0
                    tensor = torch.cat([tensor, start[len(tensor) :]])
                if kind == "weight":
                    weights[name].data.copy_(tensor)
                else:
                    optimizer.state[weights[name]][kind] = tensor
    except (SafetensorError, KeyError, RuntimeError) as error:
        raise ModelError(f"{path} is damaged, or its starting model has changed: {error}") from None
    return state
