"""`virgule batch`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from virgule.cli.shared import Density, Device, Encoding, Lang, Model, Replace, Size, complain
from virgule.errors import InputError
from virgule.extras import require_extra

_RAY_ADDRESS = re.compile(r"auto|local|ray://.+|[^/\\]+:\d+")


class BatchCommand(TyperCommand):
    """Lets `--ray` stand with no address, which Typer's options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            "--ray=local" if argument == "--ray" and not _RAY_ADDRESS.fullmatch(after) else argument
            for argument, after in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def batch(
    source: Annotated[
        Path,
        typer.Argument(metavar="IN", help="A JSONL, CSV or Parquet file, or a folder of them."),
    ],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The folder for the shards.")],
    field: Annotated[str, typer.Option(metavar="NAME", help="The field to restore.")] = "text",
    lang: Lang = None,
    size: Size = "base",
    model: Model = None,
    replace: Replace = False,
    encoding: Encoding = None,
    density: Density = 1.0,
    device: Device = "cpu",
    shard_rows: Annotated[int, typer.Option(min=1, metavar="N", help="Rows in a shard.")] = 1000,
    threads: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Default: all cores; on Ray, 1 for each worker."),
    ] = None,
    ray: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Run on Ray: here, or at HOST:PORT or `auto`."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Ray actors. Default: fill the cluster.")
    ] = None,
) -> None:
    """Restore one field of a data set, into a folder of shards.

    The same command again resumes a job that was stopped.
    """
    from virgule.batch.job import Job, find_sources
    from virgule.batch.run import run_job
    from virgule.batch.shards import Reading
    from virgule.engines.tagger import check_density
    from virgule.models.devices import provider_for
    from virgule.text.languages import get_language

    check_density(density)
    if ray is not None and device != "cpu":
        raise InputError("Ray's workers are given no GPU: drop --ray or --device")
    provider_for(device)
    root, sources = find_sources(source)
    if ray is not None:
        require_extra("ray", "ray", "pyarrow")
    elif workers is not None:
        raise InputError("--workers goes with --ray; in one process, use --threads")
    if any(name.lower().endswith(".parquet") for name in sources):
        require_extra("parquet", "pyarrow")
    output = output.resolve()
    if source.is_dir() and output.is_relative_to(root):
        raise InputError(f"{output} is inside the input folder: give one outside it")
    # Ray's workers start in other folders.
    model = str(Path(model).resolve()) if model and Path(model).is_dir() else model
    reading = Reading(field, encoding, lang and get_language(lang).code, shard_rows)
    job = Job(root, sources, output, reading, model, size, replace, density, device)
    run_job(job, complain, threads=threads, ray_address=ray, workers=workers)
