"""The encoder with its heads, and the loss."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from virgule.core.labels import COLUMN_GROUPS, LABELS
from virgule.languages.signs import Mark
from virgule.models.config import ModelConfig
from virgule.training.examples import Example
from virgule.training.fused import FusedEncoder
from virgule.training.heads import new_head
from virgule.training.labelling import LabelMasks
from virgule.training.lowrank import LowRankLinear, add_low_rank
from virgule.training.tasks import TASKS

_SIZE_WEIGHTS = {"small": 0.4, "medium": 0.5, "base": 1.0, "large": 1.0}
# In the order of `LABELS`. Paragraph ends and repairs are rare, so they need high weights.
_GROUP_WEIGHTS = (1.0, 0.6, 0.4, 1.0, 1.0, 1.5)

Arrays = tuple[NDArray[np.int64], ...]


@dataclass(frozen=True)
class Batch:
    """Padded examples, as tensors on one device."""

    ids: Tensor
    attention: Tensor
    positions: Tensor
    """For each word, its first token, last token and next token in the flattened batch."""
    label_masks: Tensor
    """For each word and group of labels, a bit per right class."""
    bare_rows: Tensor
    """For each window, whether it is wholly bare text."""
    tokens: int

    @classmethod
    def of(cls, examples: Sequence[Example], padding: int, device: torch.device) -> "Batch":
        return cls.on(device, arrays_of(examples, padding))

    @classmethod
    def on(cls, device: torch.device, arrays: Arrays) -> "Batch":
        ids, attention, positions, label_masks, bare = (
            torch.from_numpy(a).to(device) for a in arrays
        )
        return cls(ids, attention, positions, label_masks, bare, int(arrays[1].sum()))


def arrays_of(examples: Sequence[Example], padding: int) -> Arrays:
    """Pads examples into a batch of arrays, which are cheap to send between processes."""
    # Few distinct shapes keep oneDNN's kernel cache small.
    width = -(-max(len(example.ids) for example in examples) // 8) * 8
    ids = [example.ids + [padding] * (width - len(example.ids)) for example in examples]
    attention = np.arange(width) < np.array([[len(example.ids)] for example in examples])
    words = [(row * width, t) for row, example in enumerate(examples) for t in example.targets]
    positions = [(base + t.first, base + t.last, base + t.last + 1) for base, t in words]
    label_masks = [target.label_masks for _, target in words]
    spare = -len(words) % 64 if words else 64
    rows = (ids, attention, positions + [(0, 0, 0)] * spare, label_masks + [LabelMasks()] * spare)
    return tuple(np.array(each, dtype=np.int64) for each in (*rows, [e.is_bare for e in examples]))


@dataclass(frozen=True)
class TeacherScores:
    """A teacher model's scores for a batch."""

    scores: Tensor
    """Logits, laid out as `LABELS` is."""
    words: Tensor
    """For each word, whether the teacher read it."""
    groups: Collection[str]


class Network(nn.Module):
    """An encoder with a head for each size."""

    def __init__(self, encoder: Any, config: ModelConfig, dtype: torch.dtype) -> None:
        super().__init__()
        self.encoder = encoder
        self.depths, self.task = config.depths, TASKS[config.task]
        self.deepest = max(config.depths, key=config.depths.__getitem__)
        self.compute_dtype = dtype
        self.fused: FusedEncoder | None = None
        if config.rank:
            encoder.requires_grad_(False)
            add_low_rank(encoder, config.rank, dtype)
            for module in encoder.modules():
                if isinstance(module, nn.LayerNorm):
                    module.requires_grad_(True)
        # Most of a multilingual model is word embeddings that a run never sees.
        encoder.get_input_embeddings().requires_grad_(config.tunes_embeddings)
        hidden = encoder.config.hidden_size
        self.heads = nn.ModuleDict({size: new_head(config, hidden) for size in self.depths})
        self.eval()

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        mixed = self.compute_dtype != torch.float32
        with torch.autocast(batch.ids.device.type, torch.bfloat16, enabled=mixed):
            if self.fused:
                states = self.fused.states(batch.ids, batch.attention, self.depths.values())
            else:
                states = self.encoder(
                    input_ids=batch.ids, attention_mask=batch.attention, output_hidden_states=True
                ).hidden_states
            return {
                size: self.heads[size](states[depth], batch.attention, batch.positions).float()
                for size, depth in self.depths.items()
            }

    def accuracy(self, scores: dict[str, Tensor], batch: Batch) -> float:
        """Returns the percentage of words with the right mark, or case if it sets no marks."""
        group = 0 if self.task.sets_marks else 1
        guesses = scores[self.deepest][:, COLUMN_GROUPS[group]].argmax(1)
        label_masks = batch.label_masks[:, group]
        return float(
            100 * (label_masks >> guesses & 1).sum() / (label_masks != 0).sum().clamp(min=1)
        )

    def trained(self) -> dict[str, nn.Parameter]:
        """Returns the trainable weights, by name."""
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}

    def kept_channels(self) -> dict[str, Tensor]:
        """Returns the pretrained input and output channels that each pruned layer still has."""
        return {
            name: kept.int()
            for name, kept in self.named_buffers()
            if name.endswith((".kept_inputs", ".kept_outputs"))
        }

    def keep_channels(self, stored: Mapping[str, Tensor]) -> None:
        """Prunes the layers to the channels that `kept_channels` returned, which they must have."""
        for name, layer in self.low_rank_layers().items():
            layer.keep_pretrained(
                stored.get(f"{name}.kept_inputs"), stored.get(f"{name}.kept_outputs")
            )

    def low_rank_layers(self) -> dict[str, LowRankLinear]:
        """Returns the layers whose frozen weights can run in int8, by name."""
        return {name: m for name, m in self.named_modules() if isinstance(m, LowRankLinear)}

    def use_integers(self, batches: Sequence[Batch], *, fused: bool) -> None:
        """Switches the frozen weights to int8 products, calibrated on these batches."""
        ranges = self.input_ranges(batches)
        if fused:
            self.fused = FusedEncoder(self.encoder, ranges)
        else:
            for name, layer in self.low_rank_layers().items():
                if (input_range := ranges.get(f"{name}.input_range")) is not None:
                    layer.use_integers(input_range)
        # The first gradient sets scales too, and a resumed run must get the same ones.
        if self.trained():
            loss_of(self(batches[0]), batches[0]).backward()
            self.zero_grad()

    @contextmanager
    def in_floating_point(self) -> Iterator[None]:
        """Runs every layer in floating point for a while, and so also runs its hooks."""
        fused, self.fused = self.fused, None
        were_float = {layer: layer.is_float for layer in self.low_rank_layers().values()}
        for layer in were_float:
            layer.is_float = True
        try:
            yield
        finally:
            self.fused = fused
            for layer, was_float in were_float.items():
                layer.is_float = was_float

    @torch.no_grad()
    def input_ranges(self, batches: Sequence[Batch]) -> dict[str, Tensor]:
        """Returns the largest input to each channel of each linear layer, for quantization."""
        ranges: dict[str, Tensor] = {}

        def watch(name: str, module: nn.Module) -> torch.utils.hooks.RemovableHandle:
            def record(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
                largest = inputs[0].flatten(0, -2).abs().amax(0).float()
                ranges[name] = torch.maximum(largest, ranges.get(name, largest))

            return module.register_forward_pre_hook(record)

        hooks = [
            watch(f"encoder.{name}.input_range", module)
            for name, module in self.encoder.named_modules()
            if isinstance(module, nn.Linear | LowRankLinear)
        ]
        # The fused kernels would bypass the layers and their hooks.
        fused, self.fused = self.fused, None
        for batch in batches:
            self(batch)
        self.fused = fused
        for hook in hooks:
            hook.remove()
        return ranges


def allowed_classes(label_masks: Tensor, count: int) -> Tensor:
    """Expands label masks into a boolean for each word and class.

    A word with no label allows every class, and so adds no loss.
    """
    classes = torch.arange(count, device=label_masks.device)
    return (label_masks[:, None] >> classes & 1).bool() | (label_masks[:, None] == 0)


def loss_of(
    scores: dict[str, Tensor],
    batch: Batch,
    comma_weight: float = 1.0,
    share: float = 0.0,
    deepest: str = "",
    teacher_scores: TeacherScores | None = None,
) -> Tensor:
    """Returns the cross entropy against sets of correct classes, summed over labels and heads.

    `share` of each size's loss goes to matching the teacher's probabilities. Where a teacher
    gives none, the other sizes match those of the size `deepest`.
    """
    words = (batch.label_masks != 0).any(1).sum().clamp(min=1)
    total = torch.zeros((), device=batch.ids.device)
    for group, (name, columns) in enumerate(zip(LABELS, COLUMN_GROUPS, strict=True)):
        label_masks = batch.label_masks[:, group]
        allowed = allowed_classes(label_masks, columns.stop - columns.start)
        weights = torch.where(allowed[:, Mark.COMMA], comma_weight, 1.0) if group == 0 else 1.0
        logs = {size: rows[:, columns].log_softmax(1) for size, rows in scores.items()}
        wanted, has_teacher = logs.get(deepest), torch.zeros_like(label_masks, dtype=torch.bool)
        if teacher_scores and name in teacher_scores.groups and wanted is not None:
            has_teacher = teacher_scores.words
            wanted = (
                teacher_scores.scores[:, columns].log_softmax(1).where(has_teacher[:, None], wanted)
            )
        for size, own in logs.items():
            losses = -own.masked_fill(~allowed, -torch.inf).logsumexp(1)
            if share and wanted is not None:
                apart = (wanted.exp().detach() * (wanted.detach() - own)).sum(1)
                learns = (label_masks != 0) & (has_teacher | (size != deepest))
                losses = torch.where(learns, (1 - share) * losses + share * apart, losses)
            total = total + _GROUP_WEIGHTS[group] * _SIZE_WEIGHTS[size] * (weights * losses).sum()
    return total / words
