"""What all pictures share: the figure, the colours, and labels that fit and stay text."""

import io
import textwrap
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from fimbench.arrays import Floats
from fimbench.phrases import counted

INK, FAINT, LINE, ACCENT, WARM = "#1f2933", "#7b8794", "#e0e4e8", "#1f6fb2", "#c8553d"
WIDTH = 9.5  # inches
ROW_HEIGHT = 0.25  # inches, with a label of one line
NEXT_LINE = 0.65  # of a row, for each further line
LETTERS = 52  # in a line of a label
MOST_ROWS = 20
# matplotlib's own font has no Chinese, Japanese or Korean; these come with the usual systems.
_WIDE_FONTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Malgun Gothic", "Arial Unicode MS")


class Picture(Figure):
    """A figure that a notebook shows although pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        png = io.BytesIO()
        self.savefig(png, format="png")
        return png.getvalue()


@cache
def as_text() -> dict[str, Any]:
    """The properties for users' labels, in which $, _ and \\ are no markup."""
    installed = get_font_names()
    fonts = ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed)]
    return {"parse_math": False, "usetex": False, "fontfamily": fonts, "fontsize": 9}


def canvas(title: str, height: float = 4.8) -> tuple[Picture, Axes]:
    figure = Picture(figsize=(WIDTH, height), dpi=100, layout="constrained", facecolor="white")
    figure.suptitle(title, x=0.01, ha="left", color=INK, **as_text() | {"fontsize": 12})
    axes = figure.add_subplot(axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(FAINT)
    axes.tick_params(color=FAINT, labelcolor=INK, labelsize=9)
    return figure, axes


def listing(title: str, labels: Sequence[str], margin: float = 1.2) -> tuple[Picture, Axes, Floats]:
    """A canvas with a row for each label, from the top down, and the y of each row."""
    sizes = np.array([1 + NEXT_LINE * label.count("\n") for label in labels])
    ys = sizes.cumsum() - (sizes + 1) / 2
    figure, axes = canvas(title, margin + ROW_HEIGHT * max(sizes.sum(), 3))
    axes.set_yticks(ys, labels, **as_text())
    axes.set_ylim(sizes.sum() - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color=LINE)
    return figure, axes, ys


def annotate_rows(axes: Axes, texts: Sequence[str], heading: str) -> None:
    """Figures to the right of each row."""
    right = axes.secondary_yaxis("right")
    right.set_yticks(axes.get_yticks(), texts, color=INK, **as_text())
    right.tick_params(length=0)
    right.spines[:].set_visible(False)
    axes.annotate(heading, (1, 1), (4, 2), "axes fraction", "offset points", color=FAINT, size=9)


def percent(share: float, _: object = None) -> str:
    return f"{100 * share:.6g}%"


def message(text: str) -> Picture:
    figure = Picture(figsize=(WIDTH, 1.2), dpi=100, facecolor="white")
    figure.text(0.5, 0.5, text, ha="center", va="center", color=FAINT, fontsize=12)
    return figure


def some_of(shown: int, total: int, noun: str) -> str:
    return f"{shown:,} of " * (shown < total) + counted(total, noun)


def shorten(label: Hashable, letters: int = LETTERS) -> str:
    """One line. The middle goes, since a question's answer is at the end."""
    text = " ".join(str(label).split())
    if len(text) <= letters:
        return text
    _, equals, answer = text.rpartition("=")
    tail = min(len(answer) + 2 if equals else letters // 3, letters // 2)
    if equals and len(answer) + 2 > tail:  # a long answer keeps its start
        return f"{shorten(text[: -len(answer)], letters - tail)}{shorten(answer, tail)}"
    return f"{text[: letters - tail - 1]}…{text[-tail:]}"


def phrase(labels: Sequence[Hashable], letters: int = LETTERS, lines: int = 3) -> str:
    """A set of labels on a few lines."""
    text = " + ".join(shorten(label, letters) for label in labels)
    if len(text) <= letters:
        return text
    # No-break spaces keep each label on one line.
    whole = (shorten(label, letters - 2).replace(" ", "\xa0") for label in labels)
    wrapped = textwrap.wrap(" +\xa0".join(whole), letters, break_on_hyphens=False)
    if len(wrapped) > lines:
        wrapped[lines - 1 :] = [f"+ … ({len(labels)} in all)"]
    return "\n".join(wrapped).replace("\xa0", " ")
