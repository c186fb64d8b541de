"""Fuzzy weights, as levels or triples, and the weights of rows."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fimbench.arrays import Array, Floats, Ints
from fimbench.errors import FimbenchError, unknown
from fimbench.io.labels import is_blank, number
from fimbench.transactions import Grades

Triangle = tuple[float, ...]
UNWEIGHTED: Triangle = (1, 1, 1)
LEVELS: dict[float, Triangle] = {
    1: (0, 1, 3),
    2: (1, 3, 5),
    3: (3, 5, 7),
    4: (5, 7, 9),
    5: (7, 9, 10),
}
MOST_ROWS_WEIGHED = 2**53  # beyond it a support is no longer exact


def as_triangle(weight: Any) -> Triangle | None:
    """(low, middle, high) for a level, a run of plus signs or three numbers; else None."""
    if isinstance(weight, str):
        text = weight.strip().lstrip("'")  # a spreadsheet takes +++ only after an apostrophe
        if set(text) == {"+"}:
            return LEVELS.get(len(text))
        inside = text.strip("()[] ")
        parts = re.split(r"\s*[;/|]\s*|,?\s+", inside)
        parts = parts if len(parts) == 3 else re.split(r"\s*,\s*", inside)
        weight = parts if len(parts) == 3 else text
    if isinstance(weight, Iterable) and not isinstance(weight, str):
        corners = tuple(math.nan if (x := number(part)) is None else x for part in weight)
        rising = len(corners) == 3 and 0 <= corners[0] <= corners[1] <= corners[2] < math.inf
        return corners if rising and corners[2] > 0 else None
    if is_blank(weight):
        return UNWEIGHTED
    return None if isinstance(weight, bool | np.bool_) else LEVELS.get(number(weight) or 0)


def triangle(weight: Any, place: str) -> Triangle:
    if found := as_triangle(weight):
        return found
    raise FimbenchError(
        f"The weight {weight!r:.60} of {place} is neither a level (1 to 5, or + to +++++) "
        "nor three numbers with 0 <= low <= middle <= high and high above 0."
    )


def grades_of(codes: Array, weights: Sequence[Any], place: str) -> Grades:
    """Occurrence `k` weighs `weights[codes[k]]`, or nothing at -1. Higher codes are more severe."""
    triangles = [*(triangle(weight, place) for weight in weights), UNWEIGHTED]
    distinct = sorted(set(triangles), key=lambda t: (t != UNWEIGHTED, sum(t), t))
    code_of = {corners: code for code, corners in enumerate(distinct)}
    recoded = np.array([code_of[corners] for corners in triangles], np.int32)[codes]
    return Grades(recoded, np.array(distinct, np.float64))


def item_weights(
    items: Sequence[Any], weights: Iterable[tuple[Any, Any]]
) -> tuple[Floats, list[Any], list[Any]]:
    """A triangle for each item, the names that are no item's, and the items with no weight.

    A name may be spelled as the item prints, in any letter case if that fits only one item.
    """
    folded: dict[str, int | None] = {}
    for at, item in enumerate(items):
        folded[_folded(item)] = None if _folded(item) in folded else at
    exact = {str(item): at for at, item in enumerate(items)} | {x: k for k, x in enumerate(items)}
    given: dict[int, Triangle] = {}
    strangers = []
    for name, weight in weights:
        corners = triangle(weight, repr(name))
        place = exact.get(name, exact.get(str(name), folded.get(_folded(name))))
        if place is None:
            strangers.append(name)
        elif given.setdefault(place, corners) != corners:
            raise FimbenchError(f"The weights give {name!r} two different values.")
    if strangers and not given:
        raise FimbenchError(f"No weight is for an item. {unknown('item', strangers[0], items)}")
    triangles = np.ones((len(items), 3))
    triangles[list(given)] = np.reshape(list(given.values()), (-1, 3))
    return triangles, strangers, [item for at, item in enumerate(items) if at not in given]


def _folded(name: Any) -> str:
    return str(name).strip().casefold()


def row_counts(weights: Any, rows: int) -> Ints:
    """How many times each row counts, checked."""
    try:
        counts = np.asarray(weights, np.float64)
    except (TypeError, ValueError):
        raise FimbenchError("row_weights must be whole numbers, or a column's name.") from None
    if counts.shape != (rows,):
        raise FimbenchError(f"row_weights has {counts.size:,} numbers for {rows:,} rows.")
    if len(bad := np.flatnonzero(~(counts >= 0) | (counts != np.floor(counts)))):
        raise FimbenchError(
            f"row_weights must be whole numbers from 0 up; row {bad[0] + 1} has {counts[bad[0]]:g}."
        )
    if counts.sum() >= MOST_ROWS_WEIGHED:
        raise FimbenchError(f"row_weights must add up to less than {MOST_ROWS_WEIGHED:,}.")
    return counts.astype(np.int64)
