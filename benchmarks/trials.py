"""Short runs that each change one thing in the default recipe, scored on the same dev windows."""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

from virgule.training.corpus import load_corpora
from virgule.training.recipe import Recipe, read_recipe, validate_recipe
from virgule.training.trainer import Trainer

RECIPES = Path(__file__).parent.parent / "recipes"
# Spelt out, so that the table keeps its meaning when the recipe takes up what it shows.
REFERENCE = {
    "model": {"least_rank": 48},
    "prune": {"heads": 8, "neurons": 1536, "until": 0.4},
    "run": {"tokens": 6_000_000, "batch": 64, "learning_rate": 1e-3, "distillation": 0.5},
}


def trials(default: Recipe) -> dict[str, dict[str, Any]]:
    chinese = [source for source in default.data.sources if source.lang == "zh"]
    tokens = REFERENCE["run"]["tokens"]
    chinese_tokens = round(tokens * sum(source.weight for source in chinese) / 100)
    return {
        "reference": {},
        "no pruning": {"prune": {"heads": None, "neurons": None}},
        "8 heads, 2048 neurons": {"prune": {"neurons": 2048}},
        "6 heads, 1792 neurons": {"prune": {"heads": 6, "neurons": 1792}},
        "rate 2e-3": {"run": {"learning_rate": 2e-3}},
        "no distillation": {"run": {"distillation": 0}},
        "rank 32": {"model": {"least_rank": 0}},
        "rate 5e-4": {"run": {"learning_rate": 5e-4}},
        "another seed": {"run": {"seed": 1}},
        "dropout": {"run": {"dropout": True}},
        "Chinese alone": {
            "data": {"sources": chinese},
            "run": {"tokens": chinese_tokens, "batch": 16},
        },
        "windows of 128": {"examples": {"window": 128}, "run": {"batch": 96}},
        "the first run's mix": {
            "data": {"sources": read_recipe(RECIPES / "default.toml").data.sources}
        },
    }


def changed(recipe: Recipe, *changes: dict[str, Any]) -> Recipe:
    content = recipe.model_dump()
    for change in changes:
        for table, values in change.items():
            content[table] |= values
    return validate_recipe(content, "a trial")


def main() -> None:
    default = read_recipe(RECIPES / "default-pruned.toml")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("start", help="the model of recipes/default.toml")
    parser.add_argument("--only", nargs="+", choices=trials(default), default=trials(default))
    parser.add_argument("--keep", type=Path, help="a folder for the models")
    options = parser.parse_args()
    shared = {"data": {"root": options.corpus}, "run": {"evaluations": 1, "dev_windows": 1}}
    reference = changed(default, REFERENCE, shared).model_copy(update={"start_from": options.start})
    corpora, dev = load_corpora(reference.data), None
    print("| Trial | ar | en | tr | zh | `base` | `medium` | `small` |\n" + "|---" * 8 + "|")
    for name in options.only:
        change = trials(default)[name]
        recipe = changed(reference, change)
        with tempfile.TemporaryDirectory() as scratch:
            if dev is None:
                whole = changed(reference, {"run": {"dev_windows": default.run.dev_windows}})
                dev = Trainer(whole, *corpora, Path(scratch), lambda _: None).dev
            folder = (options.keep or Path(scratch)) / name
            folder.mkdir(parents=True)
            own = load_corpora(recipe.data) if "data" in change else corpora
            trainer = Trainer(recipe, *own, folder, lambda _: None)
            trainer.dev, trainer.state.best = dev, -1.0
            trainer.run()
        scores = trainer.state.history[-1]["dev_f1"]
        means = [fmean(scores[size].values()) for size in ("base", "medium", "small")]
        cells = " | ".join(f"{f1:.1f}" for f1 in (*scores["base"].values(), *means))
        print(f"| {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
