"""Delay against F1 for a stream that is fed a word at a time, on one thread."""

import argparse
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import hardware, print_row
from samples import bare_openings

import virgule
from virgule.core.words import split_words
from virgule.evaluation.outputs import compare_outputs
from virgule.evaluation.reading import Reading, read
from virgule.evaluation.references import Reference
from virgule.evaluation.scoring import Tally
from virgule.models.sizes import DEFAULT_SIZE, SIZES
from virgule.tools.threads import map_in_order, usable_cores


@dataclass(frozen=True)
class Run:
    output: Reading
    words: int
    words_held: int
    """Summed over all feeds."""
    seconds: float


@dataclass(frozen=True)
class Summary:
    f1: float
    delay: float
    words_a_second: float


def stream_words(restorer: virgule.Restorer, settings: dict[str, int], reference: Reference) -> Run:
    language = reference.language
    words = split_words(reference.bare, language)
    stream = restorer.stream(language.code, **settings)
    started = time.perf_counter()
    pieces = [stream.feed(word.text + word.gap) for word in words]
    output = "".join(pieces) + stream.flush()
    seconds = time.perf_counter() - started
    held = total = 0
    for piece in pieces:
        held += 1 - len(split_words(piece, language))
        total += held
    return Run(read(output, language), len(words), total, seconds)


def stream_all(restorer: virgule.Restorer, references: list[Reference], **settings: int) -> Summary:
    runs = list(map_in_order(partial(stream_words, restorer, settings), references, usable_cores()))
    tally = Tally.of(compare_outputs(references, [run.output for run in runs]))
    words = sum(run.words for run in runs)
    return Summary(
        tally.tables()["three_class"]["micro"].f1,
        sum(run.words_held for run in runs) / words,
        words / sum(run.seconds for run in runs),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="JSONL, as for `virgule evaluate`")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--size", choices=SIZES, default=DEFAULT_SIZE)
    parser.add_argument("--words", type=int, default=3000)
    parser.add_argument("--lookaheads", type=int, nargs="+", default=[2, 4, 8, 16])
    options = parser.parse_args()
    references = bare_openings(options.reference, options.lang, options.words)
    restorer = virgule.Restorer(size=options.size, threads=1)
    print(f"{hardware()}; {sum(len(r.truth.words) for r in references)} words\n")
    print_row("Look-ahead", "F1", "Mean delay, words", "Words/s", heading=True)
    for lookahead in options.lookaheads:
        found = stream_all(restorer, references, lookahead=lookahead)
        cells = f"{found.f1:.1f}", f"{found.delay:.1f}", f"{found.words_a_second:.0f}"
        print_row(str(lookahead), *cells)


if __name__ == "__main__":
    main()
