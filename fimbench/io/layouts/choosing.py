"""Completes the user's hints, until they leave nothing about a table to be guessed."""

from dataclasses import replace
from typing import Any

import numpy as np

from fimbench.errors import FimbenchError, NoRows
from fimbench.io.grids import Grid
from fimbench.io.hints import Hints
from fimbench.io.layouts import baskets, columns, guessing, lists, orders
from fimbench.io.tables import Column, Table, from_grid, unnamed
from fimbench.phrases import listed


def settle(content: Grid | Table, hints: Hints, has_weights: bool = False) -> Hints:
    """The layout, the part that each column plays, and under `ignore` those that play none."""
    if isinstance(content, Table):
        return _settle_table(content, hints, has_weights)
    grid, as_baskets = content, replace(hints, layout="baskets")
    if hints.columns or hints.item_sep or hints.layout not in (None, "baskets"):
        return _settle_table(from_grid(grid, None), hints, has_weights)
    if hints.layout or grid.is_fimi or not len(grid):
        return as_baskets
    widths = grid.lengths
    is_even = widths.min() == widths.max()
    if is_even and (baskets.repeats_within_rows(grid) or (widths[0] <= 2 and _ends_in_lists(grid))):
        return _settle_table(from_grid(grid, None), hints, has_weights)
    return replace(as_baskets, ignore=[unnamed(0)] if baskets.has_row_labels(grid) else None)


def _ends_in_lists(grid: Grid) -> bool:
    """Whether each row is a list in one cell, perhaps after an id."""
    *ids, last = from_grid(grid.take(np.arange(min(len(grid), columns.SAMPLE))), None).columns
    are_ids = all(len(column.values) == len(column.codes) for column in ids)
    return are_ids and lists.list_separator(last) is not None


def _settle_table(table: Table, hints: Hints, has_weights: bool) -> Hints:
    if not table.size or not table.columns:
        raise NoRows
    hints = _by_name(table, hints)
    counts = table.find_all(hints.row_weights)
    rest = table.without([*table.find_all(hints.ignore), *counts])
    if found := orders.recognise(rest, hints):
        if counts:
            raise FimbenchError("Order lines take row_weights as a list, with one for each order.")
        used, hints = found.used(), found.as_hints(hints)
    else:
        layout, used = _row_layout(rest, hints, has_weights)
        hints = replace(hints, layout=layout, id=None, item=None)
        if layout == "lists":
            item_sep = hints.item_sep or lists.list_separator(used[0])
            hints = replace(hints, item=[used[0].name], item_sep=item_sep)
    return replace(hints, ignore=[c.name for c in table.without([*used, *counts]).columns])


def _by_name(table: Table, hints: Hints) -> Hints:
    """Places become names before any column is dropped."""
    named: dict[str, Any] = {
        role: [column.name for column in table.find_all(getattr(hints, role))] or None
        for role in ("id", "item", "quantity", "severity")
    }
    for role in ("item", "quantity", "severity"):
        if len(named[role] or ()) > 1:
            raise FimbenchError(f"{role} takes one column. To leave others out, use ignore.")
    return replace(hints, **named)


def _row_layout(table: Table, hints: Hints, has_weights: bool) -> tuple[str, list[Column]]:
    """The layout in which a row of the table is a row of the data, and the columns that it uses."""
    if hints.quantity or hints.severity:
        raise orders.which_columns(table, "Only order lines have a quantity or a severity column.")
    if hints.item and hints.layout in (None, "lists"):
        return "lists", table.find_all(hints.item)
    ids = table.find_all(hints.id)
    if not hints.layout and len(ids) == 1 and len(ids[0].values) < ids[0].filled:
        raise orders.which_columns(table, "It is not clear which column is the item.", order=ids[0])
    ids += [
        c for c in table.columns if c.is_key or (table.has_header and columns.is_id(c, table.size))
    ]
    rest = table.without([*ids, *(column for column in table.columns if not column.values)])
    if not rest.columns:
        if not table.columns or (ids and hints.layout != "baskets"):
            raise FimbenchError("No column is left that could hold items.")
        return hints.layout or "baskets", table.columns
    layout = hints.layout or (
        "lists" if hints.item_sep else guessing.guess(rest, table, has_weights)
    )
    if layout == "lists":
        rest = rest if table.has_header else rest.without(rest.columns[:-1][:1])  # less the ids
        return layout, [columns.list_column(rest) or _only_column(rest)]
    if layout == "baskets" and table.has_header:
        return layout, columns.basket_columns(rest)
    if layout == "baskets":
        is_sure = hints.layout or hints.columns
        skipped = not is_sure and baskets.has_row_labels(baskets.as_grid(rest.columns, rest.size))
        return layout, rest.columns[skipped:]
    if layout == "answers":
        return layout, [c for c in rest.columns if not columns.is_free_text(c)] or rest.columns
    return layout, columns.item_columns(rest) or rest.columns


def _only_column(table: Table) -> Column:
    if len(table.columns) > 1:
        raise FimbenchError(
            f'Add item="..." with the column of lists: {listed([c.name for c in table.columns])}.'
        )
    return table.columns[0]
