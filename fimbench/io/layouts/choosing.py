"""From a grid or a table to `Transactions`, by the layout that is given or guessed."""

from dataclasses import replace

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io.grids import Grid
from fimbench.io.hints import Hints, ambiguous, as_layout, listed
from fimbench.io.labels import amount, number
from fimbench.io.layouts import baskets, guessing, lists, orders, wide
from fimbench.io.tables import Column, Table, from_grid
from fimbench.io.weights import row_counts
from fimbench.transactions import Transactions


def from_headless(grid: Grid, hints: Hints) -> Transactions:
    """Rows with no header are baskets, unless they show otherwise."""
    if hints.columns or hints.item_sep or hints.layout not in (None, "baskets"):
        return from_table(from_grid(grid, None), hints)
    if hints.layout or grid.is_fimi or not len(grid):
        return baskets.read_baskets(grid)
    widths = grid.lengths
    if widths.max() == 1 and lists.list_separator(Column("", grid.ids, list(grid.items))):
        return from_table(from_grid(grid, None), replace(hints, layout="lists"))
    if widths.min() == widths.max() and baskets.repeats_within_rows(grid):
        return from_table(from_grid(grid, None), hints)
    return baskets.read_baskets(baskets.without_row_labels(grid))


def from_table(table: Table, hints: Hints, has_weights: bool = False) -> Transactions:
    if not table.size or not table.columns:
        raise FimbenchError("There are no rows in it.")
    counts = table.find_all(hints.row_weights)
    rest = table.without([*table.find_all(hints.ignore), *counts])
    hints = _by_name(table, hints)
    if found := orders.recognise(rest, hints):
        if counts:
            raise FimbenchError("Order lines take row_weights as a list, with one for each order.")
        data, used = orders.read_orders(found, table.size, hints.item_sep), found.used()
    else:
        data, used = _from_rows(rest, hints, has_weights)
    if counts:
        values = [*map(number, counts[0].values), None]
        data.row_weights = row_counts(
            np.array(values, float)[counts[0].by_row(table.size)], len(data)
        )
    unused = [c.name for c in table.without([*used, *counts]).columns if c.values and not c.is_key]
    left_out = [f"columns left out: {listed(unused)}"] if unused else []
    data.notes = (*table.notes, *left_out, *data.notes)
    return data


def _by_name(table: Table, hints: Hints) -> Hints:
    """Places become names before any column is dropped."""
    single = {"item": hints.item, "quantity": hints.quantity, "severity": hints.severity}
    named = {role: table.find(name).name for role, name in single.items() if name is not None}
    return replace(hints, id=[column.name for column in table.find_all(hints.id)] or None, **named)


def _from_rows(table: Table, hints: Hints, has_weights: bool) -> tuple[Transactions, list[Column]]:
    """For the layouts in which a row of the table is a row of the data. Also the columns used."""
    if hints.quantity is not None or hints.severity is not None:
        raise orders.which_columns(table, "Only order lines have a quantity or a severity column.")
    size, given = table.size, [] if hints.item is None else [table.find(hints.item)]
    guessed = [c for c in table.columns if table.has_header and guessing.is_id(c, size)]
    ids = table.find_all(hints.id)
    rest = table.without([*ids, *guessed, *(c for c in table.columns if c.is_key or not c.values)])
    if not rest.columns and not given:
        if any(column.values for column in table.columns) and hints.layout != "baskets":
            raise FimbenchError(
                f"No column holds items: {listed([c.name for c in table.columns])}."
            )
        rest = table
    layout = hints.layout or ("lists" if given or hints.item_sep else None)
    if not layout and ids and len(ids) == 1 and len(ids[0].values) < size:
        raise orders.which_columns(table, "It is not clear which column is the item.", order=ids[0])
    layout = layout or (
        guessing.guess(rest, table, has_weights) if table.has_header else _bare(rest)
    )
    if layout == "lists":
        column = next(iter(given), None) or guessing.list_column(rest) or _only_column(rest)
        return lists.read_lists(column, size, hints.item_sep), [column]
    if layout == "baskets":
        used = guessing.basket_columns(rest) if table.has_header else rest.columns
        grid = baskets.as_grid(used, size)
        is_sure = table.has_header or hints.layout or hints.columns
        return baskets.read_baskets(grid if is_sure else baskets.without_row_labels(grid)), used
    if layout == "answers":
        used = [column for column in rest.columns if not guessing.is_free_text(column)]
        return wide.read_answers(used or rest.columns, size), used or rest.columns
    used = guessing.item_columns(rest) or rest.columns
    data = (wide.read_grades if layout == "grades" else wide.read_onehot)(used, size)
    if layout == "onehot" and not hints.layout and not _are_flags(used):
        data.layout = "one-hot table of quantities"
        data.notes = ('layout="grades" or layout="answers" would read its numbers otherwise',)
    return data, used


def _are_flags(columns: list[Column]) -> bool:
    return all(amount(value) in (0, 1) for column in columns for value in column.values)


def _bare(table: Table) -> str:
    """The layout of a table with no header."""
    if _are_flags(table.columns):
        return "onehot"
    if len(table.columns) == 1 and guessing.list_column(table):
        return "lists"
    if baskets.repeats_within_rows(baskets.as_grid(table.columns, table.size)):
        choices = map(as_layout, ["onehot", "answers", "baskets"])
        raise ambiguous("There is no header, and rows have the same value twice.", choices)
    return "baskets"


def _only_column(table: Table) -> Column:
    if len(table.columns) > 1:
        raise FimbenchError(
            f'Add item="..." with the column of lists: {listed([c.name for c in table.columns])}.'
        )
    return table.columns[0]
