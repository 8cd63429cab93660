"""Helpers for tests that train."""

import numpy as np
import pytest
import torch

import virgule
from virgule.training.adapter import load_adapter
from virgule.training.corpus import load_corpora
from virgule.training.network import Batch
from virgule.training.recipe import validate_recipe
from virgule.training.trainer import Trainer, train

BARE, WRITTEN = "so we ran z did ana sat q", "So, we ran z. Did Ana sat q?"


def tiny_recipe(text, encoder, start_from=None, model=None, prune=None, **run):
    """A recipe that trains in seconds. Other keywords are keys of its `run` table."""
    budget = {"tokens": 4000, "learning_rate": 0.01, "evaluations": 2, "dev_windows": 8}
    content = {
        "start_from": start_from and str(start_from),
        "data": {"sources": [{"train": str(text), "lang": "en"}]},
        "model": {"encoder": str(encoder), "rank": 4, "head_width": 32} | (model or {}),
        "examples": {"window": 48},
        "prune": prune or {},
        "run": budget | {"device": "cpu", "precision": "float32"} | run,
    }
    return validate_recipe(content, "the recipe")


def stopping_at(step):
    def report(message):
        if f"step {step}," in message and "dev F1" not in message:
            raise KeyboardInterrupt

    return report


def assert_onnx_matches_pytorch(recipe, folder, built, scratch):
    trainer = Trainer(recipe, *load_corpora(recipe.data), scratch, print)
    load_adapter(folder, trainer.network)
    example = trainer.sampler.plain_windows(1)[0]
    batch = Batch.of([example], 0, torch.device("cpu"))
    positions = batch.positions[: len(example.targets)].numpy()
    for size, expected in trainer.network(batch).items():
        scores = virgule.Restorer(built, size).engine.model.run([example.ids], positions)
        np.testing.assert_allclose(scores, expected.detach()[: len(positions)], atol=2e-3)


def assert_a_stopped_run_gives_the_same_bytes(recipe, folder):
    train(recipe, folder / "whole", print)
    with pytest.raises(KeyboardInterrupt):
        train(recipe, folder / "broken", stopping_at(6))
    train(recipe, folder / "broken", print)
    whole, broken = (folder / name / "adapter.safetensors" for name in ("whole", "broken"))
    assert whole.read_bytes() == broken.read_bytes()
