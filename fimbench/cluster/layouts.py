"""Settles a layout on one piece of the data, and holds every other piece to it.

Left to itself, each piece would be guessed at apart, and a small or unusual one misread.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fimbench.arrays import Array, Bools
from fimbench.cluster.census import narrowed, without_rows
from fimbench.errors import FimbenchError
from fimbench.io.grids import Grid
from fimbench.io.hints import Hints
from fimbench.io.labels import plain
from fimbench.io.layouts import choosing, orders
from fimbench.io.layouts.building import build
from fimbench.io.tables import Column, Table, from_grid, join_tables
from fimbench.phrases import listed
from fimbench.transactions import Transactions

Content = Grid | Table | None  # a piece as it was read; None if it is empty
LINE_BYTES = 32  # that an order line takes while its bucket is read


class Layout(NamedTuple):
    hints: Hints  # which leave nothing to guess
    header: list[Any] | None


class Lines(NamedTuple):
    """Order lines, each with a hash of its order's id; 0 if it has none."""

    table: Table
    hashes: Array


def settle(content: Content, hints: Hints, has_weights: bool) -> Layout | None:
    if content is None or _is_empty(content):
        return None
    if isinstance(content, Grid):
        return Layout(choosing.settle(content, hints, has_weights), None)
    header = [column.name for column in content.columns]
    if hints.layout is None:
        # No id need repeat within one piece: an order's other lines may all lie elsewhere.
        with suppress(FimbenchError):
            as_orders = choosing.settle(content, replace(hints, layout="orders"))
            if not (as_orders.item_sep or content.find_all(as_orders.item)[0].is_nested):
                return Layout(as_orders, header)
    return Layout(choosing.settle(content, hints, has_weights), header)


def as_rows(content: Content, layout: Layout) -> Transactions:
    """A piece in any layout but order lines."""
    if content is None or _is_empty(content):
        return without_rows()
    return _shard(_matched(content, layout), layout)


def as_lines(content: Content, layout: Layout) -> Lines:
    if content is None or _is_empty(content):
        return Lines(Table([], 0), np.empty(0, np.uint64))
    content = _matched(content, layout)
    table = from_grid(content, None) if isinstance(content, Grid) else content
    columns = orders.OrderColumns.of(table, layout.hints)
    hashes, blank = np.zeros(table.size, np.uint64), np.zeros(table.size, np.bool_)
    for column in columns.ids:
        # 7, "7" and "7.0" may name one order.
        texts = pd.Series(column.values, dtype="str").str.replace(r"[.,]0+$", "", regex=True)
        by_value = pd.util.hash_array(texts.to_numpy(object), categorize=False)
        codes = column.by_row(table.size)
        hashes = 31 * hashes + np.append(by_value, np.uint64(0))[codes]
        blank |= codes < 0
    if blank.any() and len(np.unique(hashes[~blank])) == table.size - blank.sum():
        name = columns.ids[0].name
        raise FimbenchError(
            f"On a cluster a blank {name} cannot stand for the one above: fill it in."
        )
    return Lines(replace(table, columns=columns.used()), np.where(blank, 0, hashes | 1 << 63))


def deal(lines: Lines, bucket: int, buckets: int) -> Table:
    return take_rows(lines.table, (lines.hashes % buckets == bucket) & (lines.hashes > 0))


def as_orders(tables: list[Table], layout: Layout) -> Transactions:
    """Tables that between them hold all the lines of some orders."""
    filled = [table for table in tables if table.size]
    return _shard(join_tables(filled), layout) if filled else without_rows()


def take_rows(table: Table, kept: Bools) -> Table:
    places = (np.cumsum(kept) - 1).astype(np.int32)

    def taken(column: Column) -> Column:
        cells = kept if column.rows is None else kept[column.rows]
        rows = None if column.rows is None else places[column.rows[cells]]
        codes = column.codes[cells]
        used = np.bincount(codes + 1, minlength=len(column.values) + 1)[1:] > 0
        values = [column.values[code] for code in np.flatnonzero(used).tolist()]
        return replace(
            column, codes=np.append(np.cumsum(used) - 1, -1)[codes], values=values, rows=rows
        )

    return replace(table, columns=list(map(taken, table.columns)), size=int(kept.sum()))


def _shard(content: Grid | Table, layout: Layout) -> Transactions:
    data = build(content, layout.hints)
    return replace(data, ids=narrowed(data.ids, len(data.items)))


def _is_empty(content: Grid | Table) -> bool:
    return not (content.size if isinstance(content, Table) else len(content))


def _matched(content: Grid | Table, layout: Layout) -> Grid | Table:
    """The piece with its columns spelled as in the first, less any new one that has no part."""
    first = layout.header
    if first is None and isinstance(content, Grid):
        return content
    if first is None or isinstance(content, Grid):
        raise FimbenchError("The parts are of different kinds.")
    spelling = {plain(name): name for name in first}
    columns = [
        column
        if column.name in first
        else replace(column, name=spelling.get(plain(column.name), column.name))
        for column in content.columns
    ]
    names = [column.name for column in columns]
    if 2 * len(set(names) & set(first)) <= min(len(first), len(names)):
        raise FimbenchError(
            f"A part's columns ({listed(names)}) are not the first's ({listed(first)})."
        )
    if layout.hints.layout == "lists":
        columns = [column for column in columns if column.name in first]
    return replace(content, columns=columns)
