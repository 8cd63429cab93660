"""Draws the paper's two figures: score against time, and confusion matrices."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, ScalarFormatter

from virgule.evaluation.metrics import macro, micro

from .results import CASE, MARKS, Result

_PANELS = {MARKS: "marks", CASE: "case"}


def score_against_time(results: Sequence[Result]) -> Figure:
    """Returns a panel for each task, with each model's micro and macro F1."""
    figure = Figure(figsize=(11, 4), layout="constrained")
    for axes, (task, title) in zip(figure.subplots(1, 2), _PANELS.items(), strict=True):
        own = _by_time(results, task)
        times = [each.seconds for each in own]
        for mean in (micro, macro):
            scores = [mean(each.counts, each.classes).f1 for each in own]
            axes.plot(times, scores, "o-", label=mean.__name__)
        for each in own:
            place = (each.seconds, micro(each.counts, each.classes).f1)
            name = each.model.removesuffix(f"-{title}")
            axes.annotate(name, place, (0, 6), textcoords="offset points", ha="center")
        axes.set(title=title, xlabel="seconds for 1,000 documents", ylabel="F1")
        if own:
            axes.set_xscale("log")
        axes.margins(0.12)
        axes.xaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter=ScalarFormatter())
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.legend(loc="lower right")
    return figure


def confusion_matrices(results: Sequence[Result]) -> Figure:
    """Returns the matrices of each task's fastest and slowest model."""
    figure = Figure(figsize=(10, 8), layout="constrained")
    rows = figure.subplots(2, 2, height_ratios=(2, 1))
    for row, task in zip(rows, _PANELS, strict=True):
        own = _by_time(results, task)
        for axes, result in zip(row, own[:1] + own[1:][-1:], strict=False):
            _draw_matrix(axes, result)
        for axes in row[len(own) :]:
            axes.remove()
    return figure


def _by_time(results: Sequence[Result], task: str) -> list[Result]:
    return sorted((each for each in results if each.task == task), key=lambda r: r.seconds)


def _draw_matrix(axes: Axes, result: Result) -> None:
    names = {0: "none"} | result.classes
    counts = np.array([[result.counts[right, given] for given in names] for right in names])
    totals = counts.sum(axis=1)
    shares = 100 * counts / np.maximum(totals, 1)[:, None]
    axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=100)
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 55 else "black"
        axes.text(column + 0.5, row + 0.5, f"{share:.0f}", ha="center", va="center", color=colour)
    middles = np.arange(len(names)) + 0.5
    axes.set_xticks(middles, list(names.values()))
    labels = [f"{name} ({total:,})" for name, total in zip(names.values(), totals, strict=True)]
    axes.set_yticks(middles, labels)
    axes.set(title=result.model, xlabel="output, % of the row", ylabel="reference")
    axes.invert_yaxis()
