"""Rows given as Python collections."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from fimbench.arrays import Array, Ids, Ints
from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_codes
from fimbench.io.grids import merge_equal
from fimbench.io.kernels.objects import FULL, Index, code_rows
from fimbench.io.labels import encode, is_blank, new_index
from fimbench.io.tables import Column
from fimbench.io.weights import grades_of
from fimbench.transactions import Grades, Transactions

FIRST_ROOM = 50_000  # labels
_CONTAINERS = frozenset([list, tuple, set, frozenset, dict])
_WHAT_A_ROW_IS = 'A row is a list of items, as in [["milk", "bread"], ["milk"]].'
_CHUNKS = "For chunks of rows, pass itertools.chain.from_iterable(chunks)."
_LISTS = (list, tuple, set, frozenset, np.ndarray)


def from_rows(rows: list[Any], layout: str = "rows") -> Transactions:
    """Each row is a collection of items, or a mapping from items to their local weights."""
    kinds = set(map(type, rows))
    if not kinds <= _CONTAINERS:
        rows = [_container(row, at) for at, row in enumerate(rows)]
        kinds = set(map(type, rows))
    offsets, codes, labels = _coded(rows)
    label_kinds = set(map(type, labels))
    if label_kinds == {tuple} and len(set(map(len, labels))) > 1:
        raise FimbenchError(f"The items are tuples of several lengths. {_WHAT_A_ROW_IS} {_CHUNKS}")
    if label_kinds == {bool}:
        raise FimbenchError(f"For a one-hot table, pass an array or a DataFrame. {_WHAT_A_ROW_IS}")
    if label_kinds != {int} and not (label_kinds == {str} and all(map(str.strip, labels))):
        labels = [None if is_blank(label) else label for label in labels]
    return from_codes(offsets, codes, labels, layout, _grades(rows) if dict in kinds else None)


def _coded(rows: list[Any]) -> tuple[Ints, Ids, list[Any]]:
    offsets, codes = np.empty(len(rows) + 1, np.int64), np.empty(sum(map(len, rows)), np.int32)
    room, done = 1 << min(len(codes), FIRST_ROOM).bit_length(), FULL
    while done == FULL:  # starting anew is cheap, since new labels come mostly early
        labels: list[Any] = []
        index = Index(id(labels), np.zeros(2 * room, np.int32), np.empty(2 * room, np.int64))
        done, room = code_rows(id(rows), index, offsets, codes), 32 * room
    if done < len(rows):
        raise FimbenchError(
            f"Row {done + 1} holds something that cannot be an item, such as a list. "
            f"{_WHAT_A_ROW_IS}"
        )
    return offsets, codes, labels


def column_of(name: Any, cells: list[Any], rows: Array | None = None) -> Column:
    """A column of Python values, which may be lists of items."""
    if not any(isinstance(cell, _LISTS) for cell in cells):
        return typed_column(
            name, *encode(str(x) if isinstance(x, dict) else x for x in cells), rows
        )
    lists = [list(cell) if isinstance(cell, _LISTS) else [cell] for cell in cells]
    if any(isinstance(item, list | dict) for items in lists for item in items):
        return column_of(name, list(map(str, cells)), rows)  # too deep to be items
    offsets, codes, values = _coded(lists)
    owners = np.repeat(np.arange(len(cells)) if rows is None else rows, np.diff(offsets))
    return replace(typed_column(name, codes, values, owners), is_nested=True)


def typed_column(name: Any, codes: Array, values: list[Any], rows: Array | None) -> Column:
    """Padding becomes blank, and the floats that it made of integers become integers again."""
    if set(map(type, values)) != {int}:
        values = merge_equal(codes, [None if is_blank(value) else value for value in values])
    if all(isinstance(value, float) and value.is_integer() for value in values):
        values = list(map(int, values))
    return Column(name, codes, values, rows)


def _container(row: Any, at: int) -> Any:
    if type(row) in _CONTAINERS:
        return row
    if isinstance(row, Mapping):
        return dict(row)
    if isinstance(row, Iterable) and not isinstance(row, str | bytes):
        return row.tolist() if isinstance(row, np.ndarray) else list(row)
    if row is None or (isinstance(row, float) and is_blank(row)):
        return ()
    raise FimbenchError(f"Row {at + 1} is {row!r:.60}, which is not a row. {_WHAT_A_ROW_IS}")


def _grades(rows: list[Any]) -> Grades:
    weights = chain.from_iterable(
        row.values() if type(row) is dict else [None] * len(row) for row in rows
    )
    index = new_index()
    # With its type, because True equals 1 but is no level.
    keys = ((type(w), tuple(w) if isinstance(w, list | np.ndarray) else w) for w in weights)
    try:
        codes = np.fromiter(map(index.__getitem__, keys), np.int32)
    except TypeError as error:
        raise FimbenchError(f"A local weight is no level and no triple: {error}.") from None
    hint = "a row of {item: local weight} (for a list of records, pass a DataFrame)"
    return grades_of(codes, [weight for _, weight in index], hint)
