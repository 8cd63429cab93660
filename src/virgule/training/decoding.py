"""Fits, on dev text, how a model's scores become confidences and marks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from virgule.core.labels import COLUMN_GROUPS, MARK_COLUMNS
from virgule.languages.signs import COARSE_CLASSES
from virgule.models.config import ModelConfig
from virgule.training.devscore import DevWords
from virgule.training.network import allowed_classes

# With fewer marks of a kind than this, a fit would follow chance.
_LEAST_MARKS = 300
_TEMPERATURES = [round(0.7 + 0.02 * step, 2) for step in range(66)]
_BIASES = [round(2 ** (step / 6), 2) for step in range(-3, 10)]
_ROUNDS = 2


def fit_decoding(config: ModelConfig, words: Mapping[str, DevWords]) -> ModelConfig:
    """`words` is by language. What there is too little text to fit stays as it was."""
    answers = torch.cat([found.answers for found in words.values()])
    if sum(int((found.coarse_marks > 0).sum()) for found in words.values()) < _LEAST_MARKS:
        return config
    temperatures = {}
    for size in config.depths:
        scores = torch.cat([found.scores[size] for found in words.values()])
        temperatures[size] = [
            _temperature(scores[:, columns], answers[:, group])
            for group, columns in enumerate(COLUMN_GROUPS)
        ]
    biases = dict(config.biases)
    for code, found in words.items():
        rows = torch.cat([found.scores[s][:, MARK_COLUMNS] / t[0] for s, t in temperatures.items()])
        pooled = torch.stack(
            [rows.softmax(1)[:, list(kin)].sum(1) for kin in COARSE_CLASSES.values()], 1
        )
        truth = found.coarse_marks
        fitted = [kind for kind in (1, 2, 3) if (truth == kind).sum() >= _LEAST_MARKS]
        start = config.biases.get(code, config.decoding.usual_biases)
        biases[code] = _biases(pooled, truth.repeat(len(temperatures)), start, fitted)
    return replace(config, temperatures=temperatures, biases=biases)


def _temperature(scores: Tensor, answers: Tensor) -> float:
    scores, answers = scores[answers != 0], answers[answers != 0]
    if len(answers) < _LEAST_MARKS:
        return 1.0
    wrong = ~allowed_classes(answers, scores.shape[1])

    def likelihood(temperature: float) -> float:
        logs = (scores / temperature).log_softmax(1).masked_fill(wrong, -torch.inf)
        return float(logs.logsumexp(1).sum())

    return max(_TEMPERATURES, key=likelihood)


def _biases(pooled: Tensor, truth: Tensor, start: Sequence[float], kinds: list[int]) -> list[float]:
    """One kind of mark at a time gets the weight that gives the best micro F1."""
    pooled, truth = pooled[truth >= 0], truth[truth >= 0]
    weights = [1.0, *start]

    def f1(kind: int, bias: float) -> float:
        tried = pooled.new_tensor([*weights[:kind], bias, *weights[kind + 1 :]])
        guesses = (pooled * tried).argmax(1)
        right = ((guesses == truth) & (truth > 0)).sum()
        return float(2 * right / ((guesses > 0).sum() + (truth > 0).sum()))

    for kind in kinds * _ROUNDS:
        weights[kind] = max((f1(kind, bias), bias) for bias in _BIASES)[1]
    return weights[1:]
