"""Accuracy against time in Turkish, for the shipped sizes and for trained classifiers."""

import argparse
import math
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx

import virgule
from benchmarks.measure import hardware, print_row
from papers.data import corpus_file
from virgule.evaluation.comparison import Comparison
from virgule.evaluation.metrics import Confusion, macro, micro
from virgule.evaluation.plots import to_svg
from virgule.evaluation.reading import read
from virgule.evaluation.references import Reference, read_references
from virgule.evaluation.scoring import Tally
from virgule.languages.signs import Case
from virgule.models.cache import built_folder
from virgule.models.config import ModelConfig
from virgule.models.sizes import SIZES
from virgule.tools.threads import map_in_order, usable_cores

from .figures import confusion_matrices, score_against_time
from .results import CASE, GLUED_MARKS, MARKS, Result, read_results, write_results

_TIMED = 1000


def four_ways(counts: Confusion, classes: list[int]) -> list[float]:
    """Micro and macro, without the class 0 and then with it."""
    return [mean(counts, [*extra, *classes]).f1 for extra in ([], [0]) for mean in (micro, macro)]


def three_cases(counts: Confusion) -> Confusion:
    folded = Confusion()
    for pair, count in counts.items():
        folded[tuple(Case.FIRST if case == Case.MIXED else case for case in pair)] += count
    return folded


def parameters(folder: Path, size: str) -> int:
    """The graph's weights and the word embeddings, counted as if they were not compressed."""
    built = built_folder(folder)
    graph = onnx.load(built / f"{size}.onnx").graph
    if ModelConfig.load(built).compressed_embeddings:
        with np.load(built / "embeddings.npz") as stored:
            embeddings = stored["scales"].size * stored["centres"].shape[1]
    else:
        embeddings = np.load(built / "embeddings.npy", mmap_mode="r").size
    return embeddings + sum(math.prod(tensor.dims) for tensor in graph.initializer)


def restored(restorer: virgule.Restorer, references: list[Reference]) -> tuple[Tally, float]:
    """Returns the counts on these references, and the seconds that 1,000 of them would take."""
    started = time.perf_counter()
    texts = list(map_in_order(lambda r: restorer.restore(r.bare, "tr"), references, usable_cores()))
    seconds = round((time.perf_counter() - started) * _TIMED / len(references), 2)
    pairs = zip(references, texts, strict=True)
    return Tally.of([Comparison(r, read(text, r.language)) for r, text in pairs]), seconds


def measure(
    name: str, folder: Path, size: str, split: list[Reference], glued: list[Reference]
) -> Iterator[Result]:
    restorer, task = virgule.Restorer(folder, size), ModelConfig.load(folder).task
    weights = parameters(folder, size)
    apart, seconds = restored(restorer, split)
    if task != "three-cases":
        yield Result(name, MARKS, weights, seconds, hardware(), apart.marks)
        joined, own_seconds = restored(restorer, glued)
        yield Result(name, GLUED_MARKS, weights, own_seconds, hardware(), joined.marks)
    if task in ("all", "three-cases"):
        yield Result(name, CASE, weights, seconds, hardware(), three_cases(apart.cases))


def print_result(result: Result) -> None:
    scores = four_ways(result.counts, list(result.classes))
    cells = [f"{value:.1f}" for value in (*scores, result.parameters / 1e6, result.seconds)]
    if result.hardware != hardware():
        cells[-1] += f" on {result.hardware}"
    print_row(result.model, result.task, *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=corpus_file, help="Turkish JSONL")
    parser.add_argument("models", type=Path, nargs="*", help="folders from `virgule train`")
    parser.add_argument("--sizes", nargs="*", choices=SIZES, default=SIZES, help="shipped ones")
    parser.add_argument("--documents", type=int, help="only the first so many")
    parser.add_argument("--plot", type=Path, default=Path("sizes.svg"))
    parser.add_argument("--confusions", type=Path, help="an SVG of the fastest and slowest's")
    parser.add_argument("--results", type=Path, help="a file that keeps the rows between calls")
    options = parser.parse_args()
    models = {folder.name: (folder, "base") for folder in options.models}
    for folder in options.models:
        if (other := models[folder.name][0]).resolve() != folder.resolve():
            parser.error(f"{folder} and {other} would share a row: rename one of them")
    models |= {f"Virgule {size}": (SIZES[size].folder, size) for size in options.sizes}
    split, glued = (
        read_references(options.reference, "tr", hyphens="space", apostrophes=joint)[
            : options.documents
        ]
        for joint in ("space", "drop")
    )
    print(f"{hardware()}; the time is scaled from {len(split)} documents")
    means = ("Micro", "Macro", "Micro with none", "Macro with none")
    print_row("Model", "Task", *means, "Million parameters", "Seconds for 1,000", heading=True)
    kept = read_results(options.results) if options.results else []
    results = [each for each in kept if each.model not in models]
    for each in results:
        print_result(each)
    for name, (folder, size) in models.items():
        for each in measure(name, folder, size, split, glued):
            print_result(each)
            results.append(each)
    if options.results:
        write_results(options.results, results)
    options.plot.write_text(to_svg(score_against_time(results)), encoding="utf-8")
    if options.confusions:
        options.confusions.write_text(to_svg(confusion_matrices(results)), encoding="utf-8")


if __name__ == "__main__":
    main()
