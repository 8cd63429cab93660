"""The `virgule train` command, which trains or adapts a model."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from virgule.cli.shared import Lang, Threads, complain
from virgule.errors import InputError
from virgule.tools.extras import require_extra


def train(
    source: Annotated[
        Path, typer.Argument(help="A TOML recipe, or a folder or file of punctuated text.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")
    ],
    start_from: Annotated[
        str | None,
        typer.Option("--from", metavar="M", help="Go on from a size, or a model as for --model."),
    ] = None,
    lang: Lang = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help="A hub id or folder. Default: XLM-R base.")
    ] = None,
    rank: Annotated[
        int | None, typer.Option(metavar="N", help="Of the adapter; 0 tunes every weight.")
    ] = None,
    scratch: Annotated[
        bool, typer.Option("--scratch", help="Start from random weights of the recipe's shape.")
    ] = False,
    learning_rate: Annotated[float | None, typer.Option(metavar="R", help="At its peak.")] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="For the whole command.")
    ] = None,
    tokens: Annotated[int | None, typer.Option(metavar="N", help="A budget in tokens.")] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder that the recipe's paths are in.")
    ] = None,
    terms: Annotated[
        list[str] | None, typer.Option(metavar="T", help="Use only sources with these terms.")
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="D", help="cpu, cuda or mps. Default: a GPU if present.")
    ] = None,
    precision: Annotated[
        str | None, typer.Option(metavar="P", help="float32, bfloat16, int8 or fused.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Another seed draws other examples.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Train a model, or adapt one to your own text.

    The same command again resumes a run that was stopped.
    """
    started = time.monotonic()
    require_extra("train", "torch", "transformers", "pydantic", "matplotlib", "num2words")
    from virgule.training.recipe import read_recipe, validate_recipe

    if not source.exists():
        raise InputError(f"cannot read {source}: No such file or directory")
    if source.suffix == ".toml":
        recipe = read_recipe(source)
    else:
        sources = [{"train": str(source.resolve())}]
        recipe = validate_recipe({"data": {"sources": sources}}, str(source))
    settings = recipe.model_dump()
    settings["start_from"] = start_from or recipe.start_from
    if settings["start_from"] and (encoder or rank is not None):
        raise InputError(
            "--from takes the encoder and the rank from that model: drop those options"
        )
    if scratch and (settings["start_from"] or encoder or rank):
        raise InputError("--scratch makes a new encoder: drop --from, --encoder and --rank")
    if encoder:
        settings["model"] |= {
            "encoder": encoder,
            "revision": None,
            # A recipe that states its encoder's shape has its depths for any copy of that encoder.
            "depths": recipe.model.depths if recipe.model.shape else None,
            "scratch": False,
        }
    if minutes is not None or tokens is not None:
        settings["run"] |= {"minutes": minutes, "tokens": tokens, "epochs": None}
    overrides: dict[str, dict[str, Any]] = {
        "model": {"rank": rank, "scratch": scratch or None},
        "run": {
            "device": device,
            "precision": precision,
            "learning_rate": learning_rate,
            "seed": seed,
            "threads": threads,
        },
        "data": {"root": data and str(data), "terms": terms or None},
    }
    for table, values in overrides.items():
        settings[table] |= {key: value for key, value in values.items() if value is not None}
    for entry in settings["data"]["sources"]:
        entry["lang"] = entry["lang"] or lang
    recipe = validate_recipe(settings, "the options")

    from virgule.training import trainer

    trainer.train(
        recipe, output, complain, source.name if source.suffix == ".toml" else "", started
    )
