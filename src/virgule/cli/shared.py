"""Options and helpers that several subcommands use."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from virgule.formats.errors import OptionError
from virgule.models.sizes import SizeName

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
        help="A folder, a hub id, or open for the model from openly licensed text.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The input's encoding. Default: detected."),
]
Replace = Annotated[bool, typer.Option("--replace", help="Redo the marks that the text has.")]
Glossary = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Names and terms as you spell them, one on each line."),
]
ByLine = Annotated[
    bool, typer.Option("--by-line", help="Take each line of plain text as an utterance.")
]
Paragraphs = Annotated[
    bool, typer.Option("--paragraphs", help="Break plain-text output into paragraphs.")
]
Clean = Annotated[
    list[str] | None,
    typer.Option(
        metavar="STEPS",
        help="Change words: all, or some of fillers,repairs,numbers,letters,spacing.",
    ),
]
Dictation = Annotated[
    bool, typer.Option("--dictation", help='Turn a spoken "comma" or "new line" into its sign.')
]
Density = Annotated[
    float, typer.Option(metavar="X", help="More marks above 1, fewer below; try 2 or 0.5.")
]
Device = Annotated[Literal["cpu", "cuda"], typer.Option(help="cuda needs onnxruntime-gpu.")]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Default: one for each core.")
]


def explain(error: Exception) -> str:
    """An error's message, with the flag that mends it if there is one."""
    if not isinstance(error, OptionError):
        return str(error)
    flag = "from" if error.option == "format" else error.option
    return f"{error} ({f'--{flag} {error.value}'.strip()})"


def complain(message: str) -> None:
    print(f"virgule: {message}", file=sys.stderr, flush=True)


def write_out(data: bytes) -> None:
    """Bytes, so that neither the locale nor the platform changes letters or line ends."""
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
