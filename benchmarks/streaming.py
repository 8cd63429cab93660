"""Delay against F1 for a stream that is fed a word at a time, on one thread."""

import argparse
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import hardware

import virgule
from virgule.evaluation.reading import Reading, read
from virgule.evaluation.references import Reference, read_references
from virgule.evaluation.scoring import score_outputs
from virgule.text.words import split_words
from virgule.threads import map_in_order, usable_cores


@dataclass(frozen=True)
class Run:
    output: Reading
    words: int
    words_held: int
    """Summed over all feeds."""
    seconds: float


def stream_words(restorer: virgule.Restorer, lookahead: int, reference: Reference) -> Run:
    language = reference.language
    words = split_words(reference.bare, language)
    stream = restorer.stream(language.code, lookahead=lookahead)
    started = time.perf_counter()
    pieces = [stream.feed(word.text + word.gap) for word in words]
    output = "".join(pieces) + stream.flush()
    seconds = time.perf_counter() - started
    held = total = 0
    for piece in pieces:
        held += 1 - len(split_words(piece, language))
        total += held
    return Run(read(output, language), len(words), total, seconds)


def first_documents(path: Path, words: int) -> list[Reference]:
    chosen = []
    for reference in read_references(path):
        if words > 0:
            chosen.append(reference)
            words -= len(reference.truth.words)
    return chosen


def f1(references: list[Reference], outputs: list[Reading]) -> float:
    return score_outputs(references, outputs).tables()["three_class"]["micro"].f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="JSONL, as for `virgule evaluate`")
    parser.add_argument("--words", type=int, default=3000, help="take documents until this many")
    parser.add_argument("--lookaheads", type=int, nargs="+", default=[2, 4, 8, 16])
    options = parser.parse_args()
    references = first_documents(options.reference, options.words)
    restorer = virgule.Restorer(threads=1)
    whole = [read(restorer.restore(r.bare, r.language.code), r.language) for r in references]
    print(f"{hardware()}; {sum(len(r.truth.words) for r in references)} words")
    print(f"whole text: F1 {f1(references, whole):.1f}")
    for lookahead in options.lookaheads:
        feed = partial(stream_words, restorer, lookahead)
        runs = list(map_in_order(feed, references, usable_cores()))
        words = sum(run.words for run in runs)
        print(
            f"look-ahead {lookahead}: F1 {f1(references, [run.output for run in runs]):.1f}, "
            f"mean delay {sum(run.words_held for run in runs) / words:.1f} words, "
            f"{words / sum(run.seconds for run in runs):.0f} words/s",
            flush=True,
        )


if __name__ == "__main__":
    main()
