"""Short runs that each change one thing in the default's first recipe, on the same dev windows."""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from measure import hardware

from virgule.training.corpus import load_corpora
from virgule.training.devscore import dev_scores
from virgule.training.hardware import keep_freed_memory
from virgule.training.recipe import Recipe, read_recipe, validate_recipe
from virgule.training.trainer import Trainer

RECIPES = Path(__file__).parent.parent / "recipes"
Change = dict[str, dict[str, Any]]


class Trial(Trainer):
    """Saves nothing. Its subclasses try methods that recipes do not offer."""

    def prepare(self) -> None:
        pass

    def run(self) -> None:
        keep_freed_memory()
        self.prepare()
        started = time.monotonic()
        while self.progress < 1:
            self._step()
        self.state.seconds = time.monotonic() - started

    def named(self, *endings: str) -> list[torch.nn.Parameter]:
        return [w for name, w in self.network.trained().items() if name.endswith(endings)]

    def hand_over(self, other: torch.optim.Optimizer, rate_factor: float) -> None:
        """`other` steps first and clears its gradients, so that AdamW skips its weights."""

        def step(*_: object) -> None:
            other.param_groups[0]["lr"] = rate_factor * self.optimizer.param_groups[0]["lr"]
            other.step()
            other.zero_grad()

        self.optimizer.register_step_pre_hook(step)


class Muon(Trial):
    def prepare(self) -> None:
        factors = self.named(".down", ".up")
        muon = torch.optim.Muon(factors, weight_decay=0, adjust_lr_fn="match_rms_adamw")
        self.hand_over(muon, 1)


class FasterUp(Trial):
    def prepare(self) -> None:
        ups = torch.optim.AdamW(self.named(".up"), betas=self.settings.betas, weight_decay=0)
        self.hand_over(ups, 4)


class FrozenBottom(Trial):
    def prepare(self) -> None:
        self.network.encoder.encoder.layer[4].register_forward_pre_hook(
            lambda _, inputs: (inputs[0].detach(), *inputs[1:])
        )


class Averaged(Trial):
    """Ends with the mean of the weights over the last quarter of the run."""

    def run(self) -> None:
        weights = [weight.data for weight in self.network.trained().values()]
        sums, steps = [torch.zeros_like(weight) for weight in weights], 0

        def add(*_: object) -> None:
            nonlocal steps
            if self.progress > 0.75:
                steps += 1
                for total, weight in zip(sums, weights, strict=True):
                    total.add_(weight)

        self.optimizer.register_step_post_hook(add)
        super().run()
        for total, weight in zip(sums, weights, strict=True):
            weight.copy_(total / steps)


def trials(reference: Recipe) -> dict[str, tuple[Callable[..., Trial], Change]]:
    sources = reference.data.sources
    chinese = [source for source in sources if source.lang == "zh"]
    share = sum(source.weight for source in chinese) / sum(source.weight for source in sources)
    alike = [source.model_copy(update={"weight": 1}) for source in sources]
    tokens = round(share * (reference.run.tokens or 0))
    return {
        "reference": (Trial, {}),
        "Muon for the adapter": (Muon, {}),
        "four times the rate for the adapter's second factor": (FasterUp, {}),
        "another seed": (Trial, {"run": {"seed": 1}}),
        "lowest four layers frozen": (FrozenBottom, {}),
        "constant rate, weights averaged": (Averaged, {"run": {"schedule": "constant"}}),
        "twice the rate": (Trial, {"run": {"learning_rate": 1.4e-3}}),
        "rank 8": (Trial, {"model": {"rank": 8}}),
        "distillation": (Trial, {"run": {"distillation": 0.5}}),
        "windows of 64": (Trial, {"examples": {"window": 64}, "run": {"batch": 16}}),
        "all sources weighted alike": (Trial, {"data": {"sources": alike}}),
        "Chinese alone, on its share": (
            Trial,
            {"data": {"sources": chinese}, "run": {"tokens": tokens, "batch": 2}},
        ),
        "bfloat16": (Trial, {"run": {"precision": "bfloat16"}}),
    }


def changed(recipe: Recipe, change: Change) -> Recipe:
    content = recipe.model_dump()
    for table, values in change.items():
        content[table] |= values
    return validate_recipe(content, "a trial")


def main() -> None:
    default = read_recipe(RECIPES / "default.toml")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--tokens", type=int, default=300_000)
    parser.add_argument("--dev-windows", type=int, default=640)
    parser.add_argument("--only", nargs="+", choices=trials(default), default=trials(default))
    options = parser.parse_args()
    budget = {"minutes": None, "tokens": options.tokens, "dev_windows": options.dev_windows}
    reference = changed(default, {"data": {"root": options.corpus}, "run": budget})
    corpora = load_corpora(reference.data)
    print(f"{hardware()}\n\n| Trial | ar | en | tr | zh | `base` | `small` | Tokens/s |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        dev = Trial(reference, *corpora, Path(scratch), lambda _: None).dev
        for name in options.only:
            kind, change = trials(reference)[name]
            recipe = changed(changed(reference, change), {"run": {"dev_windows": 1}})
            own = load_corpora(recipe.data) if "data" in change else corpora
            trial = kind(recipe, *own, Path(scratch), lambda _: None)
            trial.run()
            f1 = dev_scores(trial.network, dev, 1.0).f1
            means = [fmean(f1[size].values()) for size in ("base", "small")]
            cells = " | ".join(f"{value:.1f}" for value in (*f1["base"].values(), *means))
            rate = trial.state.tokens / trial.state.seconds
            print(f"| {name} | {cells} | {rate:.0f} |", flush=True)


if __name__ == "__main__":
    main()
