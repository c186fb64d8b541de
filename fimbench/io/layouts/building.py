"""Makes `Transactions` of a grid or a table by settled hints, with no guess of its own."""

import numpy as np

from fimbench.io.grids import Grid
from fimbench.io.hints import Hints
from fimbench.io.labels import number
from fimbench.io.layouts import baskets, lists, orders, wide
from fimbench.io.tables import Table, from_grid, unnamed
from fimbench.io.weights import row_counts
from fimbench.phrases import listed
from fimbench.transactions import Transactions


def build(content: Grid | Table, hints: Hints) -> Transactions:
    if isinstance(content, Table):
        return _from_table(content, hints)
    if hints.layout != "baskets" or hints.columns not in ([], [unnamed(0)]) or hints.row_weights:
        return _from_table(from_grid(content, None), hints)
    return baskets.read_baskets(baskets.without_first(content) if hints.ignore else content)


def _from_table(table: Table, hints: Hints) -> Transactions:
    ignored = set(hints.ignore or ())
    unused = [column for column in table.columns if column.name in ignored]
    counts = table.find_all(hints.row_weights)
    used, size = table.without([*unused, *counts]).columns, table.size
    if hints.layout == "orders":
        data = orders.read_orders(orders.OrderColumns.of(table, hints), size, hints.item_sep)
    elif hints.layout == "lists":
        data = lists.read_lists(used[0], size, hints.item_sep)
    elif hints.layout == "baskets":
        data = baskets.read_baskets(baskets.as_grid(used, size))
    else:
        read = {"onehot": wide.read_onehot, "grades": wide.read_grades}
        data = read.get(hints.layout or "", wide.read_answers)(used, size)
    for column in counts[:1]:
        numbers = np.array([*map(number, column.values), None], np.float64)
        data.row_weights = row_counts(numbers[column.by_row(size)], len(data))
    left_out = [column.name for column in unused if column.values and not column.is_key]
    notes = [f"columns left out: {listed(left_out)}"] if left_out else []
    data.notes = (*table.notes, *notes, *data.notes)
    return data
