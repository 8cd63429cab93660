"""The options that choose an engine."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from virgule.errors import InputError

if TYPE_CHECKING:
    from virgule.engines.pdts.options import PDTS

Engine = Annotated[
    Literal["tagger", "pdts"],
    typer.Option(help="With pdts, --model names a masked language model."),
]
Alpha = Annotated[int | None, typer.Option(metavar="N", help="PDTS: words a window. Default: 40.")]
Theta = Annotated[
    float | None, typer.Option(metavar="P", help="PDTS: a mark's least probability. Default: 0.4.")
]
Marks = Annotated[
    str | None, typer.Option("--marks", metavar="SET", help="PDTS: the marks to set. Default: six.")
]
TopK = Annotated[
    int | None, typer.Option(metavar="N", help="PDTS: tokens to seek a mark among. Default: 1.")
]
NoRules = Annotated[bool, typer.Option("--no-rules", help="PDTS: accept every candidate.")]


def chosen_engine(
    name: str,
    alpha: int | None,
    theta: float | None,
    marks: str | None,
    top_k: int | None,
    no_rules: bool,
) -> "PDTS | Literal['tagger']":
    from virgule.engines.pdts.options import PDTS

    options = {"alpha": alpha, "theta": theta, "marks": marks, "top_k": top_k}
    given = {key: value for key, value in options.items() if value is not None}
    if name == "pdts":
        return PDTS(**given, rules=not no_rules)  # type: ignore[arg-type]
    if given or no_rules:
        flag = next(iter(given), "no-rules").replace("_", "-")
        raise InputError(f"--{flag} is an option of PDTS: add --engine pdts")
    return "tagger"
