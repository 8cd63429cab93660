"""Quick scores on fixed dev windows while a run goes on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import torch
from torch import Tensor

from virgule.core.labels import CASE_COLUMNS, COLUMN_GROUPS, LABELS, MARK_COLUMNS
from virgule.evaluation.metrics import micro
from virgule.languages.signs import COARSE, Case, Mark
from virgule.training.examples import Example
from virgule.training.network import Batch, Network, loss_of
from virgule.training.tasks import Task

_EDGE_TOKENS = 8
_LEAST_SCORED = 100
_OTHER_LABELS = ("suffix", "paragraph", "repair")
_COARSE = [COARSE[mark] for mark in Mark]


@dataclass(frozen=True)
class DevWords:
    """One language's words, away from the edges of their windows."""

    scores: dict[str, Tensor]
    """By size."""
    answers: Tensor

    @property
    def coarse_marks(self) -> Tensor:
        """-1 where the mark is not known."""
        marks = _last_class(self.answers[:, 0])
        return torch.where(marks < 0, -1, marks.new_tensor(_COARSE)[marks])

    def f1(self, size: str, by_marks: bool) -> float:
        if by_marks:
            truth = self.coarse_marks
            guesses = truth.new_tensor(_COARSE)[self.scores[size][:, MARK_COLUMNS].argmax(1)]
        else:
            truth = _last_class(self.answers[:, 1])
            guesses = self.scores[size][:, CASE_COLUMNS].argmax(1)
        known = truth >= 0
        confusion = Counter(zip(truth[known].tolist(), guesses[known].tolist(), strict=True))
        classes = {label for label in (_COARSE if by_marks else Case) if label}
        return round(micro(confusion, list(classes)).f1, 2)


@dataclass(frozen=True)
class DevScores:
    f1: dict[str, dict[str, float]]
    """By size and language: micro over the three marks, or over capitals if it sets no marks."""
    loss: float
    accuracy: float
    words: dict[str, DevWords]
    other_f1: dict[str, float]
    """Of the deepest size, for the rarer labels that the dev text has."""


@torch.no_grad()
def dev_scores(
    network: Network, batches: Sequence[tuple[Sequence[Example], Batch]], comma_weight: float
) -> DevScores:
    losses, accuracies, outputs = [], [], []
    rows: dict[str, list[int]] = {}
    start = 0
    for examples, batch in batches:
        outputs.append(scores := network(batch))
        losses.append(loss_of(scores, batch, comma_weight).item())
        accuracies.append(network.accuracy(scores, batch))
        row = start
        for example in examples:
            # In use, windows overlap and their edges are never read.
            margin = min(_EDGE_TOKENS, len(example.ids) // 8)
            inner = range(margin, len(example.ids) - margin)
            if found := [row + n for n, t in enumerate(example.targets) if t.last in inner]:
                rows.setdefault(example.language, []).extend(found)
            row += len(example.targets)
        start += len(batch.answers)
    answers = torch.cat([batch.answers for _, batch in batches])
    by_size = {size: torch.cat([scores[size] for scores in outputs]) for size in network.depths}
    words = {}
    for code in sorted(rows):
        index = answers.new_tensor(rows[code])
        words[code] = DevWords({size: s[index] for size, s in by_size.items()}, answers[index])
    f1 = {
        size: {code: found.f1(size, network.task.sets_marks) for code, found in words.items()}
        for size in by_size
    }
    other_f1 = dict(_other_f1(by_size[network.deepest], answers))
    return DevScores(f1, fmean(losses), fmean(accuracies), words, other_f1)


def _other_f1(scores: Tensor, answers: Tensor) -> Iterator[tuple[str, float]]:
    for group, (name, columns) in enumerate(zip(LABELS, COLUMN_GROUPS, strict=True)):
        known = answers[:, group] != 0
        truth = answers[known, group] > 1
        if name in _OTHER_LABELS and truth.any():
            # As many guesses as true cases, since these labels have thresholds of their own.
            likeliest = scores[known, columns].softmax(1)[:, 0].argsort()[: int(truth.sum())]
            yield name, round(100 * float(truth[likeliest].float().mean()), 1)


def dev_summary(
    batches: Sequence[tuple[Sequence[Example], Batch]], task: Task, words_in_text: int
) -> str:
    """How much the dev score rests on. Windows of a short text repeat it, and count once."""
    answers = torch.cat([batch.answers for _, batch in batches])
    drawn = max(int((answers != 0).any(1).sum()), 1)
    words = min(drawn, words_in_text)
    scored = int((answers[:, 0 if task.sets_marks else 1] > 1).sum()) * words // drawn
    kind = "marks" if task.sets_marks else "capitals"
    summary = f"the dev set has about {words:,} words and {scored:,} {kind}"
    if scored >= _LEAST_SCORED:
        return summary
    return (
        f"warning: {summary}. Under {_LEAST_SCORED} {kind} its F1 is mostly chance, and so is "
        "the choice of the best model: give more text"
    )


def _last_class(answers: Tensor) -> Tensor:
    """The highest bit that is set, or -1."""
    return (answers[:, None] >> torch.arange(len(Mark), device=answers.device) > 0).sum(1) - 1
