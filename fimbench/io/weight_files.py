"""The global weights of items, from a mapping, a DataFrame or a file."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from fimbench.errors import FimbenchError
from fimbench.io import files, names
from fimbench.io.grids import Grid
from fimbench.io.hints import NO_HINTS
from fimbench.io.labels import is_blank, number
from fimbench.io.sources import read_part
from fimbench.io.tables import Table
from fimbench.io.weights import as_triangle, item_weights
from fimbench.phrases import listed
from fimbench.transactions import Transactions

WEIGHT = ["(?:global)?weights?|harm|level|severity|grade|triple"]
CORNERS = ["l|low(?:er)?|min", "m|mid(?:dle)?|mode", "u|h|high|upper|max"]
MOST_COMPARED = 200_000  # pairs of names, in the search for slips of the pen

Pairs = list[tuple[Any, Any]]


def with_weights(data: Transactions, weights: Any) -> Transactions:
    paths = files.find(Path(weights)) if isinstance(weights, str | PathLike) else []
    if paths:
        pairs = [pair for part in files.open_parts(paths) for pair in _from_file(part, data.items)]
    elif hasattr(weights, "columns") and hasattr(weights, "to_numpy"):
        pairs = _from_rows([list(weights.columns), *weights.to_numpy().tolist()], data.items)
    elif hasattr(weights, "items"):
        pairs = list(weights.items())
    else:
        raise FimbenchError('weights must be a file, or a mapping such as {"stroke": 5}.')
    triangles, strangers, unweighted = item_weights(data.items, pairs)
    notes = []
    if strangers:
        _check_spelling(strangers, unweighted)
        notes.append(f"weights for items that are not in the data: {listed(strangers)}")
        warnings.warn(f"There are {notes[0]}.", stacklevel=3)
    if unweighted:
        notes.append(f"no weight, so (1, 1, 1), for {listed(unweighted)}")
    return replace(
        data, item_weights=triangles, notes=(*data.notes, *notes), files=(*data.files, *paths)
    )


def _check_spelling(strangers: list[Any], unweighted: list[Any]) -> None:
    """Weights may cover more than the data has. But one that nearly names an item is a slip."""
    words = [item for item in unweighted if isinstance(item, str)]
    for name in strangers[: MOST_COMPARED // (len(words) + 1)]:
        is_word = isinstance(name, str) and not any(map(str.isdigit, name))
        if is_word and (nearest := get_close_matches(name, words, n=1, cutoff=0.8)):
            raise FimbenchError(
                f"The weights name {name!r}, which is no item. Did you mean {nearest[0]!r}? "
                "If not, give that one a weight too."
            )


def _from_file(part: files.Part, items: Sequence[Any]) -> Pairs:
    if part.ending == ".json":
        from fimbench.io.formats.jsonl import parsed, whole_text

        if not isinstance(mapping := parsed(part, whole_text(part)), dict):
            raise FimbenchError(f'{part.name} should hold weights as {{"stroke": 5}}.')
        return list(mapping.items())
    content, rows = read_part(part, NO_HINTS), []
    if isinstance(content, Grid):
        rows = list(map(content.row, range(len(content))))
    elif isinstance(content, Table):
        cells = [[[*c.values, ""][k] for k in c.by_row(content.size)] for c in content.columns]
        rows = [[column.name for column in content.columns], *map(list, zip(*cells, strict=True))]
    try:
        return _from_rows(rows, items)
    except FimbenchError as error:
        raise FimbenchError(f"{part.name}: {error}") from None


def _from_rows(rows: list[list[Any]], items: Sequence[Any]) -> Pairs:
    """Finds the column of names by the items in it, and the weights by their name or their look."""
    known = {str(item).casefold() for item in items}
    width = max(map(len, rows), default=0)
    rows = [["" if _is_empty(x) else x for x in row] + [""] * (width - len(row)) for row in rows]
    rows = [row for row in rows if any(cell != "" for cell in row)]

    def is_item(cell: Any) -> bool:
        return str(cell).casefold() in known

    start = next((at for at, row in enumerate(rows) if any(map(_is_weight, row))), len(rows))
    while start and any(map(is_item, rows[start - 1])) and not names.best(rows[start - 1], WEIGHT):
        start -= 1
    header, body = _header(rows[:start]) or [""] * width, rows[start:]
    corners = [at for corner in CORNERS for at in names.best(header, [corner])[:1]]
    places = corners if len(corners) == 3 else names.best(header, WEIGHT)[:1]
    if not body or width < 2:
        raise FimbenchError("Each line of weights should have an item and its weight: stroke,5.")
    free = [at for at in range(width) if at not in places]
    named = max(free or [0], key=lambda at: len({str(row[at]) for row in body if is_item(row[at])}))
    if len(places) < 3:  # a triple's corners may spill into columns that have no name
        unnamed = [at for at in free if at != named and not (places and header[at])]
        places += [at for at in unnamed if any(_is_weight(row[at]) for row in body)]
    if not places:
        raise FimbenchError("No column holds weights: levels from 1 to 5, + to +++++, or triples.")
    return [(row[named], _weight([row[at] for at in places])) for row in body]


def _header(rows: list[list[Any]]) -> list[Any] | None:
    named = [row for row in rows if names.best(row, WEIGHT + CORNERS)]
    return next(reversed(named or rows), None)


def _is_empty(cell: Any) -> bool:
    return not hasattr(cell, "shape") and is_blank(cell)


def _is_weight(cell: Any) -> bool:
    return cell != "" and (number(str(cell).strip("()[]")) is not None or bool(as_triangle(cell)))


def _weight(cells: list[Any]) -> Any:
    filled = [cell for cell in cells if cell != ""]
    return filled[0] if len(filled) == 1 else "; ".join(map(str, filled))
