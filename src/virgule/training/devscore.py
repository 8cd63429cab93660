"""Quick scores on fixed dev windows while a run goes on."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import torch

from virgule.evaluation.metrics import Confusion, micro
from virgule.text.labels import COARSE, COARSE_CLASSES, MARK_COLUMNS, Mark
from virgule.training.examples import Example
from virgule.training.network import Batch, Network

_CLASSES = [mark for mark in COARSE_CLASSES if mark]
_EDGE_TOKENS = 8


@torch.no_grad()
def dev_scores(
    network: Network, batches: Sequence[tuple[Sequence[Example], Batch]]
) -> dict[str, dict[str, float]]:
    """Micro F1 over comma, period and question mark, by size and language."""
    counts: dict[str, dict[str, Confusion]] = defaultdict(lambda: defaultdict(Counter))
    for examples, batch in batches:
        words = [(example, target) for example in examples for target in example.targets]
        for size, rows in network(batch).items():
            guesses = rows[:, MARK_COLUMNS].argmax(1).tolist()
            for (example, target), guess in zip(words, guesses, strict=False):
                # In use, windows overlap and their edges are never read.
                margin = min(_EDGE_TOKENS, len(example.ids) // 8)
                if target.marks and margin <= target.last < len(example.ids) - margin:
                    right = COARSE[Mark(target.marks.bit_length() - 1)]
                    counts[size][example.language][right, COARSE[Mark(guess)]] += 1
    return {
        size: {code: round(micro(c, _CLASSES).f1, 2) for code, c in sorted(languages.items())}
        for size, languages in counts.items()
    }
