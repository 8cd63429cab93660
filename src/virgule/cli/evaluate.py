"""`virgule evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from virgule.cli.shared import Encoding, Lang, Model, Size, write_out
from virgule.errors import InputError

if TYPE_CHECKING:
    from virgule.evaluation.scoring import Tally

_TITLES = {
    "three_class": "Three classes",
    "marks": "All marks",
    "case": "Case",
    "sentences": "Sentences",
}


def evaluate(
    reference: Annotated[
        Path, typer.Argument(help="Punctuated text, JSONL, or a token and a label on each line.")
    ],
    lang: Lang = None,
    size: Size = "base",
    model: Model = None,
    hypothesis: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Score this output of another tool.")
    ] = None,
    bare: Annotated[
        bool, typer.Option("--bare", help="Only print the stripped text, a document a line.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    field: Annotated[str, typer.Option(metavar="NAME", help="The text's field in JSONL.")] = "text",
    apostrophes: Annotated[
        Literal["keep", "space", "drop"] | None,
        typer.Option(help="What stripping does to them. Default: drop in Turkish, else keep."),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Strip a punctuated reference, restore it, and score the result."""
    from virgule.evaluation.references import read_references
    from virgule.evaluation.scoring import score_outputs, score_restorer
    from virgule.progress import progress_bar
    from virgule.restorer import Restorer

    references = read_references(
        reference, lang, field=field, encoding=encoding, apostrophes=apostrophes
    )
    if not any(document.truth.marks for document in references):
        raise InputError(f"{reference} has no punctuation to score against")
    if bare:
        write_out("".join(document.bare + "\n" for document in references).encode(errors="replace"))
        return
    if hypothesis:
        codes = {document.language.code for document in references}
        code = codes.pop() if len(codes) == 1 else None
        outputs = read_references(hypothesis, code, field=field, encoding=encoding)
        tally = score_outputs(references, [output.truth for output in outputs])
    else:
        restorer = Restorer(model, size)
        with progress_bar("Evaluating") as progress:
            tally = score_restorer(references, restorer, progress)
    write_out(
        ((json.dumps(tally.to_dict(), indent=2) if as_json else _table(tally)) + "\n").encode()
    )


def _table(tally: "Tally") -> str:
    lines = [f"{tally.words} words, {tally.changed_letters} letters changed"]
    for key, table in tally.tables().items():
        lines += ["", f"{_TITLES[key]:<14}{'Precision':>10}{'Recall':>8}{'F1':>7}{'Support':>9}"]
        lines += [
            f"  {row:<12}{s.precision:>10.1f}{s.recall:>8.1f}{s.f1:>7.1f}{s.support:>9}"
            for row, s in table.items()
        ]
    return "\n".join(lines)
