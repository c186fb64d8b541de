"""Bar charts: items, itemsets and PSQI totals."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fimbench.arrays import Ints
from fimbench.patterns import Patterns
from fimbench.phrases import counted
from fimbench.report.pictures import canvas
from fimbench.report.pictures.canvas import ACCENT, MOST_ROWS, WARM, phrase, shorten, some_of
from fimbench.result import Result
from fimbench.transactions import Transactions


def items(data: Transactions) -> Figure:
    counts = data.item_counts()
    if not len(top := np.argsort(-counts, kind="stable")[:MOST_ROWS]):
        return canvas.message("No items")
    title = f"Most frequent: {some_of(len(top), len(counts), 'item')}"
    return _shares(title, [shorten(data.items[item]) for item in top], counts[top], data.total)


def itemsets(patterns: Patterns) -> Figure:
    """The most frequent sets. Single items, which would crowd out the rest, only if that is all."""
    longer = patterns.sets.lengths > 1
    shown = patterns[longer] if longer.any() else patterns
    top = shown.top(MOST_ROWS)
    title = f"Most frequent: {some_of(len(top), len(shown), 'itemset')}"
    title += " of two or more items" * (len(shown) < len(patterns))
    return _shares(title, list(map(phrase, top.sets)), top.counts, patterns.rows)


def _shares(title: str, labels: Sequence[str], counts: Ints, rows: int) -> Figure:
    figure, axes, ys = canvas.listing(title, labels)
    axes.barh(ys, counts / max(rows, 1), height=0.7, color=ACCENT)
    axes.xaxis.set_major_formatter(canvas.percent)
    axes.set_xlabel(f"share of {rows:,} rows")
    canvas.annotate_rows(axes, [f"{count:,}" for count in counts], "rows")
    return figure


def lengths(patterns: Patterns) -> Figure:
    figure, axes = canvas.canvas(f"{counted(len(patterns), 'itemset')} by length", 3.2)
    axes.bar(*np.unique(patterns.sets.lengths, return_counts=True), color=ACCENT)
    _label_counts(axes, "items in the set", "itemsets")
    return figure


def psqi_totals(scores: Result) -> Figure:
    totals, poor = (np.asarray(scores.column(name)) for name in ("PSQI", "poor_sleep"))
    scored = int(np.isfinite(totals).sum())
    figure, axes = canvas.canvas(f"PSQI: {some_of(scored, len(scores), 'record')} scored", 3.6)
    for value, label, colour in ((0, "good sleep", ACCENT), (1, "poor sleep", WARM)):
        if len(group := totals[poor == value]):
            label += f" ({len(group) / scored:.0%})"
            axes.bar(*np.unique(group, return_counts=True), color=colour, label=label)
            axes.legend(frameon=False)
    axes.set_xlim(-0.6, 21.6)
    _label_counts(axes, "PSQI total", "records")
    return figure


def _label_counts(axes: Axes, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5]))
        axis.set_major_formatter("{x:,.0f}")
