"""Quick scores on fixed dev windows while a run goes on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import torch

from virgule.evaluation.metrics import Confusion, micro
from virgule.text.labels import CASE_COLUMNS, COARSE, COARSE_CLASSES, MARK_COLUMNS, Case, Mark
from virgule.training.examples import Example
from virgule.training.network import Batch, Network, loss_of

_EDGE_TOKENS = 8


@dataclass(frozen=True)
class DevScores:
    f1: dict[str, dict[str, float]]
    """By size and language: micro over the three marks, or over capitals if it sets no marks."""
    loss: float
    accuracy: float


@torch.no_grad()
def dev_scores(
    network: Network, batches: Sequence[tuple[Sequence[Example], Batch]], comma_weight: float
) -> DevScores:
    counts: dict[str, dict[str, Confusion]] = defaultdict(lambda: defaultdict(Counter))
    by_marks = network.task.sets_marks
    losses, accuracies = [], []
    for examples, batch in batches:
        words = [(example, target) for example in examples for target in example.targets]
        scores = network(batch)
        losses.append(loss_of(scores, batch, comma_weight).item())
        accuracies.append(network.accuracy(scores, batch))
        for size, rows in scores.items():
            guesses = rows[:, MARK_COLUMNS if by_marks else CASE_COLUMNS].argmax(1).tolist()
            for (example, target), guess in zip(words, guesses, strict=False):
                answers = target.marks if by_marks else target.cases
                # In use, windows overlap and their edges are never read.
                margin = min(_EDGE_TOKENS, len(example.ids) // 8)
                if answers and margin <= target.last < len(example.ids) - margin:
                    right = answers.bit_length() - 1
                    if by_marks:
                        right, guess = COARSE[Mark(right)], COARSE[Mark(guess)]
                    counts[size][example.language][right, guess] += 1
    classes = [label for label in (COARSE_CLASSES if by_marks else Case) if label]
    f1 = {
        size: {code: round(micro(c, classes).f1, 2) for code, c in sorted(languages.items())}
        for size, languages in counts.items()
    }
    return DevScores(f1, fmean(losses), fmean(accuracies))
