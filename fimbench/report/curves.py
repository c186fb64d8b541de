"""Time or memory against the threshold: a panel for each data set, a line for each algorithm."""

from collections.abc import Hashable
from math import ceil
from textwrap import fill
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, NullLocator

from fimbench.harness.checking import question
from fimbench.harness.records import Status
from fimbench.report.cells import Cell, grouped, machines_note, percent

METRICS = {"wall_seconds": "time, s", "peak_memory_mb": "peak memory above baseline, MB"}
LEAST = {"wall_seconds": 1e-6, "peak_memory_mb": 0.1}  # a log scale has no zero
MARKS = {
    Status.TIMEOUT: "$T$",
    Status.OUT_OF_MEMORY: "$M$",
    Status.CRASHED: "$C$",
    Status.WRONG: "$W$",
    Status.SKIPPED: "$S$",
}
SHAPES = "osD^vP<>X*"
PANEL_INCHES, PANELS_A_ROW = (4.6, 4.1), 3
ABOUT_WIDTH = 66  # characters


def literal(text: str) -> str:
    """Keeps matplotlib from reading a name as a formula."""
    return text.replace("$", r"\$")


def panels(title: str, groups: list[list[Cell]], note: str = "") -> tuple[Figure, list[Axes]]:
    """A figure with a panel for each group of cells, which names their data and machine."""
    across = min(len(groups), PANELS_A_ROW)
    down = ceil(len(groups) / across)
    width = max(PANEL_INCHES[0] * across, 6.5)
    figure = Figure((width, PANEL_INCHES[1] * down + 0.9), layout="constrained")
    records = [record for cells in groups for cell in cells for record in cell.records]
    figure.suptitle(literal(title), fontweight="bold")
    figure.supxlabel(fill(f"{note} {machines_note(records)}".strip(), int(15 * width)), fontsize=8)
    axes = [figure.add_subplot(down, across, place + 1) for place in range(len(groups))]
    for panel, cells in zip(axes, groups, strict=True):
        data = cells[0].trial.data
        panel.set_title(literal(fill(f"{data.name}: {data.about}", ABOUT_WIDTH)), fontsize=8.5)
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def curves(cells: list[Cell], metric: str, title: str) -> Figure:
    tasks = grouped(cells, lambda cell: cell.trial.job.algo).values()
    by_task = any(len({cell.trial.job.task for cell in group}) > 1 for group in tasks)

    def panel_of(cell: Cell) -> tuple[str, str, str]:
        trial = cell.trial
        return trial.data.name, trial.job.task if by_task else "", trial.measure

    groups = grouped(cells, panel_of)
    note = "Medians; bars span the repeats. The small numbers count the patterns found."
    figure, axes = panels(title, list(groups.values()), note)
    algorithms = list(dict.fromkeys(cell.trial.job.algo for cell in cells))
    for panel, ((_, task, measure), group) in zip(axes, groups.items(), strict=True):
        _draw(panel, group, metric, algorithms)
        kind = ", ".join(filter(None, [task, f"measure={measure}" if measure != "memory" else ""]))
        panel.set_ylabel(METRICS[metric] + (f"\n({kind})" if kind else ""), fontsize=9)
    return figure


def _draw(panel: Axes, cells: list[Cell], metric: str, algorithms: list[str]) -> None:
    axis, names, place_of = _horizontal(cells)
    series = grouped(cells, lambda cell: cell.label_without(axis))
    handles, variants = [], grouped(series, lambda label: series[label][0].trial.job.algo)
    for row, (label, members) in enumerate(series.items()):
        algo = members[0].trial.job.algo
        variant = variants[algo].index(label)
        style: dict[str, Any] = {
            "color": colormaps["tab10"](algorithms.index(algo) % 10),
            "marker": SHAPES[(algorithms.index(algo) + variant) % len(SHAPES)],
            "linestyle": ["-", "--", ":", "-."][variant % 4],
            "markersize": 4,
        }
        handles.append(Line2D([], [], label=literal(label), **style))
        done = sorted((cell for cell in members if not cell.failure), key=place_of)
        places = [place_of(cell) for cell in done]
        panel.plot(places, [_height(cell, metric) for cell in done], **style)
        for cell in done:
            values = [max(value, LEAST[metric]) for value in cell.values(metric)]
            panel.vlines(place_of(cell), min(values), max(values), color=style["color"], lw=0.8)
        for cell in members:
            if cell.failure:
                place = place_of(cell) + 0.11 * (row - (len(series) - 1) / 2)
                _mark(panel, place, cell.failure.status, style["color"])
    _count_patterns(panel, cells, metric, place_of)
    for status in dict.fromkeys(cell.failure.status for cell in cells if cell.failure):
        handles.append(Line2D([], [], marker=MARKS[status], ls="", color="gray", label=status))
    if not all(cell.failure for cell in cells):
        panel.set_yscale("log")
    panel.margins(y=0.15)
    panel.set(xlim=(-0.4, len(names) - 0.6), xlabel=literal(axis.removeprefix("algo.")))
    panel.set_xticks(range(len(names)), names, fontsize=8, rotation=45 if len(names) > 6 else 0)
    panel.xaxis.set_minor_locator(NullLocator())
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.3), "frameon": False}
    panel.legend(handles=handles, fontsize=7.5, ncols=3, columnspacing=1, **below)


def _height(cell: Cell, metric: str) -> float:
    return max(cell[metric], LEAST[metric])


def _horizontal(cells: list[Cell]) -> tuple[str, list[str], Any]:
    """The axis's name, its ticks, and each cell's place: the threshold, or else what was varied."""
    supports = sorted({cell.trial.support or 0 for cell in cells}, reverse=True)
    varied = [name for cell in cells for name, value in cell.varied.items() if _is_number(value)]
    if len(supports) == 1 and varied:
        values = sorted({cell.varied.get(varied[0]) for cell in cells}, key=_rising)
        names = ["–" if value is None else str(value) for value in values]  # noqa: RUF001
        return varied[0], names, lambda cell: values.index(cell.varied.get(varied[0]))
    counts = {cell.trial.support: cell.trial.min_count for cell in cells if cell.trial.min_count}
    names = [
        (percent(support) if support else "default")
        + (f"\n{counts[support]:,}" if support in counts else "")
        for support in supports
    ]
    axis = "minimum support and count" if counts else "minimum support"
    return axis, names, lambda cell: supports.index(cell.trial.support or 0)


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _rising(value: Any) -> tuple[float, str]:
    return value if _is_number(value) else 0, str(value)


def _mark(panel: Axes, place: float, status: Status, color: Any) -> None:
    along_the_top = panel.get_xaxis_transform()
    panel.plot(
        place, 0.96, marker=MARKS[status], color=color, markersize=8, transform=along_the_top
    )


def _count_patterns(panel: Axes, cells: list[Cell], metric: str, place_of: Any) -> None:
    """One number for each question, at its highest point. Neighbours take opposite sides."""

    def asked(cell: Cell) -> Hashable:
        return place_of(cell), question(cell.trial)

    answers = grouped((cell for cell in cells if not cell.failure), asked).values()
    tops = [max(group, key=lambda cell: cell[metric]) for group in answers]
    corners = [(-3, 3, "right"), (4, -8, "left"), (4, 3, "left"), (-3, -8, "right")]
    for place, column in grouped(tops, place_of).items():
        for rank, cell in enumerate(sorted(column, key=lambda cell: -cell[metric])):
            across, up, align = corners[rank % len(corners)]
            text = EngFormatter(sep="")(float(f"{cell['patterns']:.3g}"))
            point = place, _height(cell, metric)
            panel.annotate(
                text, point, (across, up), textcoords="offset points", ha=align, size=6.5
            )
