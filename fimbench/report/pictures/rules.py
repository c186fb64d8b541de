"""Rules as a scatter plot of them all, and as a matrix and a graph of those that matter most."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from fimbench.arrays import Array, Bools, Floats
from fimbench.itemsets import Itemsets
from fimbench.phrases import counted
from fimbench.report.pictures import canvas
from fimbench.report.pictures.canvas import FAINT, LINE, MOST_ROWS, as_text, phrase, some_of

if TYPE_CHECKING:
    from fimbench.associations.ruleset import Rules

GRID = 200  # cells a side; dots that share a cell would hide each other anyway
MOST_COLUMNS = 12
MOST_NODES = 30  # items on a side of the graph
LOOKED_AT = 2000  # leading rules from which the matrix takes its rows and columns
Labels = tuple[Hashable, ...]


def scatter(rules: "Rules") -> Figure:
    support, confidence, lift = _measures(rules, "support", "confidence", "lift")
    figure, axes = canvas.canvas(counted(len(rules), "rule"))
    is_wide = support.max() > 30 * support.min()
    cells = _cells(np.log(support) if is_wide else support) * (GRID + 1) + _cells(confidence)
    highest = np.zeros((GRID + 1) ** 2)
    np.maximum.at(highest, cells, lift)
    shown = np.flatnonzero(lift == highest[cells])
    shown = shown[np.unique(cells[shown], return_index=True)[1]]
    shown = shown[np.argsort(lift[shown])]  # the highest on top
    size = float(np.clip(400 / np.sqrt(len(shown)), 7, 45))
    _dots(axes, support[shown], confidence[shown], lift[shown], size)
    axes.set(xlabel="support", ylabel="confidence", xscale="log" if is_wide else "linear")
    axes.xaxis.set_major_formatter(canvas.percent)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(canvas.percent)
    axes.grid(color=LINE)
    return figure


def matrix(rules: "Rules") -> Figure:
    leaders = rules.ranked(LOOKED_AT)
    columns = _places(leaders.consequents, MOST_COLUMNS)
    rows = _places(leaders[_among(leaders.consequents, columns)].antecedents, MOST_ROWS)
    shown = rules[_among(rules.consequents, columns)]
    shown = shown[_among(shown.antecedents, rows)]
    columns = _places(filter(set(shown.consequents).__contains__, columns))
    title = f"If (row), then (column): {some_of(len(shown), len(rules), 'rule')}"
    figure, axes, ys = canvas.listing(
        title + "; larger is more confident", list(map(phrase, rows)), 3
    )
    headings = [phrase(labels, 34, 2) for labels in columns]
    axes.set_xticks(range(len(columns)), headings, rotation=90, **as_text())
    axes.set_xlim(-0.6, len(columns) - 0.4)
    axes.grid(color=LINE)
    confidence, lift = _measures(shown, "confidence", "lift")
    across = [columns[labels] for labels in shown.consequents]
    _dots(axes, across, [ys[rows[labels]] for labels in shown.antecedents], lift, _area(confidence))
    return figure


def graph(rules: "Rules") -> Figure:
    """Items on the left lead through a dot, the rule, to items on the right. No labels overlap."""
    shown = rules.ranked(MOST_ROWS)
    while (
        len(shown) > 1 and len(set(shown.antecedents.ids) | set(shown.consequents.ids)) > MOST_NODES
    ):
        shown = shown[:-1]
    sets = list(zip(shown.consequents, shown.antecedents, strict=True))
    shown = shown[sorted(range(len(sets)), key=lambda at: str(sets[at]))]
    heights = (np.arange(len(shown)) + 0.5) / len(shown)
    left, right = (_heights(side, heights) for side in (shown.antecedents, shown.consequents))
    title = f"If (left), then (right): {some_of(len(shown), len(rules), 'rule')}"
    height = 1.3 + canvas.ROW_HEIGHT * max(len(left), len(right), len(shown), 3)
    figure, axes = canvas.canvas(title + "; larger is more confident", height)
    for x, side, items in ((0, shown.antecedents, left), (1, shown.consequents, right)):
        edges = [
            _curve(x, items[label], y)
            for y, labels in zip(heights, side, strict=True)
            for label in labels
        ]
        axes.add_collection(LineCollection(edges, colors=FAINT, linewidths=0.8, zorder=1))
        axes.plot([x] * len(items), list(items.values()), ">" if x else "o", color=FAINT, ms=5)
        for label, y in items.items():
            text, shift = canvas.shorten(label, 36), (8 if x else -8, 0)
            place: dict[str, Any] = {"ha": "left" if x else "right", "va": "center"}
            axes.annotate(text, (x, y), shift, textcoords="offset points", **place, **as_text())
    confidence, lift = _measures(shown, "confidence", "lift")
    _dots(axes, [0.5] * len(shown), heights, lift, _area(confidence), location="bottom")
    axes.set(xlim=(-0.02, 1.02), ylim=(1, 0))
    axes.set_axis_off()
    return figure


def _measures(rules: "Rules", *names: str) -> list[Floats]:
    return [np.asarray(rules.column(name), float) for name in names]


def _cells(values: Floats) -> Array:
    return (GRID * (values - values.min()) / (np.ptp(values) or 1)).astype(np.int64)


def _area(confidence: Floats) -> Floats:
    return 15 + 150 * confidence


def _dots(axes: Axes, x: Any, y: Any, lift: Floats, area: Any, location: Any = "right") -> None:
    """Dots that are coloured by lift, and the key to the colours."""
    is_wide = lift.max() > 30 * lift.min()
    scale = LogNorm() if is_wide else Normalize()
    dots = axes.scatter(x, y, area, lift, cmap="viridis_r", norm=scale, linewidths=0, zorder=2)
    key = axes.figure.colorbar(
        dots, label="lift", location=location, shrink=0.6, aspect=30, pad=0.02, format="{x:,g}"
    )
    key.ax.tick_params(labelsize=9)


def _places(sets: Iterable[Labels], most: int | None = None) -> dict[Labels, int]:
    """The first distinct sets, numbered."""
    return {labels: at for at, labels in enumerate(list(dict.fromkeys(sets))[:most])}


def _among(sets: Itemsets, wanted: dict[Labels, int]) -> Bools:
    """Which sets are wanted. Only those made of the right items become Python objects."""
    found = sets.count_among(sets.ids_of(chain(*wanted))) == sets.lengths
    found &= np.isin(sets.lengths, list(map(len, wanted)))
    found[found] = [labels in wanted for labels in sets.take(np.flatnonzero(found))]
    return found


def _heights(sets: Itemsets, rule_heights: Floats) -> dict[Hashable, float]:
    """Evenly spaced places for the items, in the order of their rules, so that few edges cross."""
    linked: dict[Hashable, list[float]] = {}
    for height, labels in zip(rule_heights, sets, strict=True):
        for label in labels:
            linked.setdefault(label, []).append(height)
    ordered = sorted(linked, key=lambda label: sum(linked[label]) / len(linked[label]))
    return {label: (at + 0.5) / len(ordered) for at, label in enumerate(ordered)}


def _curve(x: float, y: float, rule_height: float) -> Sequence[tuple[float, float]]:
    """A smooth step from an item to its rule."""
    along = np.linspace(0, 1, 24)
    eased = along**2 * (3 - 2 * along)
    return list(zip(x + (0.5 - x) * along, y + (rule_height - y) * eased, strict=True))
