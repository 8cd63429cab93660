"""Options and helpers that several subcommands use."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any, Literal

import typer

from virgule.formats.errors import OptionError
from virgule.models.sizes import SizeName
from virgule.pipeline.options import KEYWORDS

Lang = Annotated[
    str | None,
    typer.Option("--lang", metavar="L", help="A code such as en, zh or de. Default: detected."),
]
Size = Annotated[SizeName, typer.Option(help="Smaller is faster and less accurate.")]
Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="M",
        help="english, multilingual, a folder, a hub id, or open for the model that learnt from no "
        "research-only text. Default: by the text's language.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding. Default: detected."),
]
Density = Annotated[
    float, typer.Option(metavar="X", help="More marks above 1, fewer below; try 2 or 0.5.")
]
Device = Annotated[Literal["cpu", "cuda"], typer.Option(help="cuda needs onnxruntime-gpu.")]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Default: one for each core.")
]


def with_option_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command a flag for each option, in the place of its parameter `keywords`."""
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if option.flag_type is bool else None,
            annotation=Annotated[
                option.flag_type,
                typer.Option(
                    f"--{name.replace('_', '-')}", metavar=option.metavar, help=option.help
                ),
            ],
        )
        for name, (_, option) in KEYWORDS.items()
    ]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        keywords = {name: values.pop(name) for name in KEYWORDS}
        command(**values, keywords=keywords)

    parameters = [
        parameter
        for own in inspect.signature(command).parameters.values()
        for parameter in (flags if own.name == "keywords" else [own])
    ]
    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def explain(error: Exception) -> str:
    """Returns an error's message, with the flag that fixes it if there is one."""
    if not isinstance(error, OptionError):
        return str(error)
    flag = "from" if error.option == "format" else error.option
    return f"{error} ({f'--{flag} {error.value}'.strip()})"


def complain(message: str) -> None:
    print(f"virgule: {message}", file=sys.stderr, flush=True)


def write_out(data: bytes) -> None:
    """Writes bytes to standard output, and flushes it.

    With bytes, neither the locale nor the platform changes letters or line ends.
    """
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
