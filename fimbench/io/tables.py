"""Named columns of coded cells: what every format and DataFrame is turned into."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fimbench.arrays import Array, Ints
from fimbench.errors import FimbenchError, unknown
from fimbench.io.grids import Grid, Renumbering
from fimbench.io.hints import several
from fimbench.io.labels import encode, from_text, plain
from fimbench.itemsets import offsets_of


@dataclass(eq=False)
class Column:
    """Cell `k` is `values[codes[k]]`, or blank at -1."""

    name: Any
    codes: Array
    values: list[Any]
    rows: Array | None = None  # the row of each cell, where there is not simply one for each row
    is_text: bool = False  # read from text, so that "7" may be the number
    is_nested: bool = False  # its rows held lists
    is_key: bool = False  # known to be the rows' names

    def __post_init__(self) -> None:
        self.codes = self.codes.astype(np.min_scalar_type(-len(self.values) - 1), copy=False)

    @cached_property
    def counts(self) -> Ints:
        """How many cells have each value."""
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(self.codes >= 0))

    def labels(self) -> list[Any]:
        return from_text(self.values) if self.is_text else self.values

    def cells(self, wanted: Iterable[bool] | None = None) -> tuple[Array, Array]:
        """The rows and codes of the cells that are not blank, or that have a wanted value."""
        kept = self.codes >= 0 if wanted is None else np.array([*wanted, False]).take(self.codes)
        places = np.flatnonzero(kept)
        return places.astype(np.int32) if self.rows is None else self.rows[places], self.codes[
            places
        ]

    def by_row(self, size: int) -> Array:
        """One code for each row."""
        if self.is_nested:
            raise FimbenchError(f"The column {self.name!r} holds lists, and not single values.")
        if self.rows is None:
            return self.codes
        codes = np.full(size, -1, self.codes.dtype)
        codes[self.rows] = self.codes
        return codes


@dataclass(eq=False)
class Table:
    columns: list[Column]
    size: int  # rows
    has_header: bool = True
    notes: tuple[str, ...] = ()

    def find(self, name: Any) -> Column:
        """A column by its name in any letter case, or by its place from 1."""
        for spelling in (str, plain):
            found = [c for c in self.columns if spelling(c.name) == spelling(name)]
            if len(found) == 1:
                return found[0]
        if str(name).isdecimal() and 1 <= int(name) <= len(self.columns):
            return self.columns[int(name) - 1]
        raise unknown("column", name, (column.name for column in self.columns))

    def find_all(self, names: Any) -> list[Column]:
        """The columns of a list of names, or of names joined by plus signs."""
        if isinstance(names, str) and all(column.name != names for column in self.columns):
            names = names.split("+")
        return [self.find(name) for name in several(names)]

    def without(self, columns: Iterable[Column]) -> "Table":
        dropped = set(columns)
        return replace(self, columns=[c for c in self.columns if c not in dropped])


def unnamed(place: int) -> str:
    return f"column {place + 1}"


def distinct_names(names: Sequence[Any]) -> list[Any]:
    """Blank names become "column 3", and repeated ones "Other (2)"."""
    seen: Counter[Any] = Counter()
    taken, result = set(names), []
    for place, given in enumerate(names):
        name = base = unnamed(place) if given == "" else given
        while seen[name] or (name != given and name in taken):
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] += 1
        result.append(name)
    return result


def from_grid(grid: Grid, header: list[str] | None) -> Table:
    """Columns with neither a name nor a cell are dropped."""
    lengths, renumbering = grid.lengths, Renumbering(grid.items)
    width = max(int(lengths.max(initial=0)), len(header or ()))
    names = [*(header or ()), *[""] * (width - len(header or ()))]
    even, rows, columns = len(grid.ids) == len(grid) * width, None, []
    for place, name in enumerate(distinct_names(names)):
        if even:
            codes = grid.ids[place::width].copy()
        else:
            if rows is not None:
                rows = rows[lengths[rows] > place]
            elif lengths.min() <= place:
                rows = np.flatnonzero(lengths > place)
            codes = grid.ids[(grid.offsets[:-1] if rows is None else grid.offsets[rows]) + place]
        if (values := renumbering.apply(codes)) or names[place]:
            columns.append(Column(name, codes, values, rows, grid.is_text))
    return Table(columns, len(grid), header is not None, grid.notes)


def join_tables(tables: list[Table]) -> Table:
    """One under another, with columns matched by name. A column that a part lacks is blank."""
    if len(tables) == 1:
        return tables[0]
    starts = offsets_of(np.array([table.size for table in tables])).tolist()
    pieces: dict[Any, list[tuple[int, Column]]] = {}
    for start, table in zip(starts, tables, strict=False):
        for column in table.columns:
            pieces.setdefault(column.name, []).append((start, column))
    columns = [_joined(parts, len(parts) == len(tables)) for parts in pieces.values()]
    notes = tuple(dict.fromkeys(note for table in tables for note in table.notes))
    return Table(columns, starts[-1], tables[0].has_header, notes)


def _joined(parts: list[tuple[int, Column]], everywhere: bool) -> Column:
    columns = [column for _, column in parts]
    is_text = any(column.is_text for column in columns)
    values = (value for column in columns for value in column.values)
    merged, distinct = encode(map(str, values) if is_text else values)
    recodings = np.split(merged, np.cumsum([len(column.values) for column in columns])[:-1])
    codes = [
        np.append(new, np.int32(-1))[c.codes] for new, c in zip(recodings, columns, strict=True)
    ]
    rows = None
    if not everywhere or any(column.rows is not None for column in columns):
        rows = np.concatenate(
            [at + (np.arange(len(c.codes)) if c.rows is None else c.rows) for at, c in parts]
        )
    is_nested = any(column.is_nested for column in columns)
    return Column(columns[0].name, np.concatenate(codes), distinct, rows, is_text, is_nested)
