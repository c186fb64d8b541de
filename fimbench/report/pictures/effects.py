"""How much something raises a rate: a forest plot of factors, and MaxFSFP's bases."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from fimbench.report.pictures import canvas
from fimbench.report.pictures.canvas import ACCENT, FAINT, INK, MOST_ROWS, phrase, shorten, some_of

if TYPE_CHECKING:
    from fimbench.fuzzy import FuzzyPatterns
    from fimbench.surveys.findings import Factors


def forest(factors: "Factors") -> Figure:
    top = factors[:MOST_ROWS]
    rate, without, risk, low, high = (
        np.asarray(top.column(name))
        for name in ("rate", "rate_without", "relative_risk", "risk_low", "risk_high")
    )
    title = f"What goes with {shorten(top.target)}: {some_of(len(top), len(factors), 'factor')}"
    figure, axes, ys = canvas.listing(title, list(map(phrase, top.sets)), margin=1.4)
    # Where nobody without the factor has the outcome, the ratio is infinite and has no interval.
    bounded = np.isfinite(high)
    edge = 1.15 * high[bounded].max(initial=2)
    for marked, colour, label in ((False, ACCENT, None), (True, FAINT, "a part of the target")):
        rows = np.flatnonzero((top.in_target == marked) & bounded)
        axes.hlines(ys[rows], low[rows], high[rows], color=colour)
        axes.plot(risk[rows], ys[rows], "s", color=colour, markersize=5, label=label)
        rows = np.flatnonzero((top.in_target == marked) & ~bounded)
        axes.plot(np.full(len(rows), edge / 1.05), ys[rows], ">", color=colour)
    if top.in_target.any():
        figure.legend(loc="outside lower right", frameon=False, fontsize=9)
    axes.axvline(1, color=INK, linewidth=0.8)
    axes.set(xscale="log", xlim=(0.9 * low[bounded].min(initial=1), edge))
    axes.set_xlabel("relative risk, with 95% interval")
    steps = (1, 1.5, 2, 3, 5, 7) if edge < 12 else (1, 2, 5) if edge < 200 else (1,)
    axes.xaxis.set(major_locator=LogLocator(subs=steps), minor_locator=NullLocator())
    axes.xaxis.set_major_formatter("{x:g}")
    canvas.annotate_rows(axes, list(map(_rates, rate, without)), "with / without")
    return figure


def bases(patterns: "FuzzyPatterns") -> Figure:
    """The leading patterns under their bases, with each effect's rate there and in all rows."""
    top = patterns.ranked(MOST_ROWS)
    groups: dict[str, list[tuple[int, str]]] = {}
    for at, (base, absent, effect) in enumerate(zip(top.base, top.absent, top.effect, strict=True)):
        lacking = f"not {phrase(absent).replace('+ ', 'or ')}" if absent else ""
        also = f"→ {phrase(effect)}" if effect else "(no effect)"
        gap = " " if len(lacking + also) < canvas.LETTERS else "\n"
        groups.setdefault(f"has {phrase(base)}", []).append((at, lacking + gap + also))
    lines = [line for base, members in groups.items() for line in [(-1, base), *members]]
    title = f"Bases and their effects: {some_of(len(top), len(patterns), 'pattern')}"
    figure, axes, ys = canvas.listing(title, [text.strip() for _, text in lines], margin=1.4)
    places = np.array([at for at, _ in lines])
    for row in np.flatnonzero(places < 0).tolist():
        axes.get_yticklabels()[row].set_fontweight("bold")
        axes.axhline(ys[row], color=canvas.LINE, linewidth=5, zorder=0)
    rows = np.flatnonzero(places >= 0)
    rows = rows[top.effect.lengths[places[rows]] > 0]
    overall, rates = top.overall_rates[places[rows]], top.rates[places[rows]]
    axes.hlines(ys[rows], overall, rates, color=FAINT)
    axes.plot(overall, ys[rows], "o", color=FAINT, markerfacecolor="white", label="among all rows")
    axes.plot(rates, ys[rows], "o", color=ACCENT, label="among those with the base")
    axes.set(xlim=(0, 1.03 * np.max([*rates, *overall, 0.01])), xlabel="share with the effect")
    axes.xaxis.set_major_formatter(canvas.percent)
    figure.legend(loc="outside lower right", ncols=2, frameon=False, fontsize=9)
    counts = (f"{top.counts[at]:,} of {top.branch_counts[at]:,}" * (at >= 0) for at, _ in lines)
    canvas.annotate_rows(axes, list(counts), "rows")
    return figure


def _rates(rate: float, without: float) -> str:
    return f"{100 * rate:.3g}% / {100 * without:.3g}%"
