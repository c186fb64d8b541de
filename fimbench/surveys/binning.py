"""Ranges of about equal size, with round edges."""

import math
from collections.abc import Callable
from itertools import count, pairwise

import numpy as np

from fimbench.arrays import Floats

LEEWAY = 0.06  # the share of the rows by which an edge may move to reach a round number


def spell_number(number: float) -> str:
    return f"{number:.12g}"


def find_edges(ordered: Floats, ranges: int) -> list[float]:
    """Where each range but the first starts, for sorted numbers that are not all equal."""
    lowest, edges = ordered[0], set()
    second = ordered[np.searchsorted(ordered, lowest, "right")]
    for cut in range(1, ranges):
        shares = cut / ranges + np.array([-LEEWAY, 0, LEEWAY])
        # A crowd at the lowest value, as with counts that are mostly 0, gets a range of its own.
        low, middle, high = ordered[(shares * len(ordered)).astype(int)].clip(second).tolist()
        edges.add(_roundest(low, middle, high))
    return sorted(edges)


def _roundest(low: float, middle: float, high: float) -> float:
    """The number from `low` to `high` with the fewest digits, and of those the nearest."""
    if low == high:
        return low
    for digits in count(-math.ceil(math.log10(max(abs(low), abs(high))))):
        for rounded in (round(middle, digits), round(2 * middle, digits) / 2):
            if low <= rounded <= high:
                return rounded + 0.0  # never -0
    raise AssertionError("with enough digits, rounding gives `middle` itself")


def name_ranges(edges: list[float], whole: bool, spell: Callable[[float], str]) -> list[str]:
    """What follows a question's name: "<20", "=20 to 29", ">=30"; for fractions, "=20 to <30"."""

    def between(start: float, stop: float) -> str:
        if not whole:
            return f"={spell(start)} to <{spell(stop)}"
        return f"={spell(start)}" + (f" to {spell(stop - 1)}" if stop - start > 1 else "")

    inner = (between(*ends) for ends in pairwise(edges))
    return [f"<{spell(edges[0])}", *inner, f">={spell(edges[-1])}"]
