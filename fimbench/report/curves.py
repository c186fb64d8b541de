"""Time or memory against the threshold: a panel for each data set, a line for each algorithm."""

from math import ceil
from textwrap import fill
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogLocator, NullLocator
from matplotlib.transforms import offset_copy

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
PANEL_INCHES, PANELS_A_ROW = (4.8, 3.2), 3
KEY_TOP, KEY_LINE = 38, 10  # points
ABOUT_WIDTH = 58  # characters


def literal(text: str) -> str:
    """Keeps matplotlib from reading a name as a formula."""
    return text.replace("$", r"\$")


def panels(
    title: str, groups: list[list[Cell]], note: str, key_rows: int = 0
) -> tuple[Figure, list[Axes]]:
    """A figure with a panel for each group of cells, which names their data and machine."""
    across = min(len(groups), PANELS_A_ROW)
    down = ceil(len(groups) / across)
    width = max(PANEL_INCHES[0] * across, 6.5)
    figure = Figure(
        (width, (PANEL_INCHES[1] + key_rows * KEY_LINE / 72) * down + 0.9), layout="constrained"
    )
    records = [record for cells in groups for cell in cells for record in cell.records]
    figure.suptitle(literal(title), fontweight="bold")
    figure.supxlabel(fill(f"{note} {machines_note(records)}".strip(), int(15 * width)), fontsize=8)
    axes = [figure.add_subplot(down, across, place + 1) for place in range(len(groups))]
    for panel, cells in zip(axes, groups, strict=True):
        data = cells[0].trial.data
        panel.set_title(literal(fill(f"{data.name}: {data.about}", ABOUT_WIDTH)), fontsize=8.5)
        panel.grid(alpha=0.25)
        panel.tick_params(labelsize=8)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def curves(cells: list[Cell], metric: str, title: str, note: str = "") -> Figure:
    tasks = grouped(cells, lambda cell: cell.trial.job.algo).values()
    by_task = any(len({cell.trial.job.task for cell in group}) > 1 for group in tasks)

    def panel_of(cell: Cell) -> tuple[str, str, str]:
        trial = cell.trial
        return trial.data.name, trial.job.task if by_task else "", trial.measure

    groups = grouped(cells, panel_of)
    note += " Medians; bars span the repeats. Under each panel: how many patterns were found."
    key_rows = max(len({cell.label for cell in group}) for group in groups.values())
    figure, axes = panels(title, list(groups.values()), note, min(key_rows, 20))
    algorithms = list(dict.fromkeys(cell.trial.job.algo for cell in cells))
    for panel, ((_, task, measure), group) in zip(axes, groups.items(), strict=True):
        _draw(panel, group, metric, algorithms)
        kind = ", ".join(filter(None, [task, f"measure={measure}" if measure != "memory" else ""]))
        panel.set_ylabel(METRICS[metric] + (f"\n({kind})" if kind else ""), fontsize=9)
    return figure


def _draw(panel: Axes, cells: list[Cell], metric: str, algorithms: list[str]) -> None:
    axis, names, place_of = _horizontal(cells)
    series = grouped(cells, lambda cell: cell.label_without(axis))
    variants = grouped(series, lambda label: series[label][0].trial.job.algo)
    for row, (label, members) in enumerate(series.items()):
        algo = members[0].trial.job.algo
        style = _style(algorithms.index(algo), variants[algo].index(label))
        done = sorted((cell for cell in members if not cell.failure), key=place_of)
        panel.plot(list(map(place_of, done)), [_height(cell, metric) for cell in done], **style)
        for cell in done:
            values = [max(value, LEAST[metric]) for value in cell.values(metric)]
            panel.vlines(place_of(cell), min(values), max(values), color=style["color"], lw=0.8)
        for cell in members:
            if cell.failure:
                place = place_of(cell) + 0.11 * (row - (len(series) - 1) / 2)
                _mark(panel, place, cell.failure.status, style["color"])
        _key_row(panel, row, label, style, {place_of(cell): _found(cell) for cell in members})
    panel.set_yscale("log" if any(not cell.failure for cell in cells) else "linear")
    panel.margins(y=0.12)
    low, high = panel.get_ylim()
    steps = (1,) if high > 1000 * low else (1, 2, 5) if high > 4 * low else range(1, 10)
    panel.yaxis.set(major_locator=LogLocator(subs=steps), minor_locator=NullLocator())
    panel.yaxis.set_major_formatter("{x:g}")
    panel.set_xlim(-0.45, len(names) - 0.55)
    panel.set_xticks(range(len(names)), map(literal, names))
    panel.set_xlabel(literal(axis.removeprefix("algo.")), fontsize=9, labelpad=2)


def _style(algorithm: int, variant: int) -> dict[str, Any]:
    return {
        "color": colormaps["tab10"](algorithm % 10),
        "marker": SHAPES[(algorithm + variant) % len(SHAPES)],
        "linestyle": ["-", "--", ":", "-."][variant % 4],
        "markersize": 4,
    }


def _found(cell: Cell) -> str:
    if cell.failure:
        return cell.failure.status
    return EngFormatter(sep="")(float(f"{cell['patterns']:.3g}"))


def _key_row(panel: Axes, row: int, label: str, style: Any, texts: dict[int, str]) -> None:
    """A line of the key under a panel: a series, and what it found at each place."""
    down = -KEY_TOP - KEY_LINE * row
    small: Any = {"textcoords": "offset points", "size": 7.5, "va": "center"}
    panel.annotate(literal(label), (0, 0), (-4, down), "axes fraction", ha="right", **small)
    lowered = offset_copy(panel.transAxes, panel.get_figure(root=True), y=down, units="points")
    sample = Line2D([0, 0.035, 0.07], [0] * 3, markevery=[1], transform=lowered, **style)
    panel.add_artist(sample).set_clip_on(False)
    for place, text in texts.items():
        below = panel.get_xaxis_transform()
        panel.annotate(
            text, (place, 0), (0, down), below, ha="center", color=style["color"], **small
        )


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
        + (f" ({counts[support]:,})" if support in counts and len(supports) < 5 else "")
        for support in supports
    ]
    axis = "minimum support (count)" if counts and len(supports) < 5 else "minimum support"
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
