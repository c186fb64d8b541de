"""Which layout a table has. Where a person could not tell at a glance, the user is asked."""

import re

import numpy as np

from fimbench.io import names
from fimbench.io.hints import ambiguous, as_layout, spelled
from fimbench.io.labels import amount, plain
from fimbench.io.layouts import baskets, orders
from fimbench.io.layouts.columns import (
    FEW,
    MANY,
    SAMPLE,
    are_amounts,
    are_flags,
    basket_columns,
    has_grades,
    item_columns,
    list_column,
)
from fimbench.io.layouts.wide import not_a_flag
from fimbench.io.tables import Column, Table
from fimbench.phrases import listed

WIDEST_ORDER_LINES = 12
HEAD = 200  # rows


def guess(table: Table, whole: Table, has_weights: bool) -> str:
    """The layout of a table whose ids are set aside. `whole` still has them."""
    if not table.has_header:
        return _without_header(table)
    columns = item_columns(table)
    if list_column(table) and not any(map(has_grades, columns)):
        return "lists"
    if columns and all(map(are_flags, columns)):
        return "onehot"
    if any(map(has_grades, columns)) and all(has_grades(c) or are_amounts(c) for c in columns):
        return "grades"
    _check_stray_cells(columns, table.size)
    if _are_baskets(table):
        return "baskets"
    if columns and all(map(are_amounts, columns)) and (layout := _numbers(table, has_weights)):
        return layout
    _check_order_lines(whole)
    _check_mostly_onehot(columns, table.size)
    if len(table.columns) == 1:
        column = table.columns[0]
        doubt = f"Only the column {column.name!r} ({listed(column.values[:3])}) holds items."
        split = f"{spelled(item=str(column.name), item_sep='space')} if a cell lists several"
        raise ambiguous(doubt, [split, 'layout="baskets" if each row has one'])
    return "answers"


def _without_header(table: Table) -> str:
    if all(map(are_flags, table.columns)):
        return "onehot"
    if any(c.is_nested for c in table.columns) or (len(table.columns) == 1 and list_column(table)):
        return "lists"
    if len(table.columns) == 2 and list_column(table.without(table.columns[:1])):
        return "lists"
    if len(table.columns) == 1:
        doubt = f"Each row is a single value ({listed(table.columns[0].values[:3])})."
        raise ambiguous(doubt, ['item_sep="space" if it lists several', 'layout="baskets" if not'])
    if baskets.repeats_within_rows(
        baskets.as_grid(_head(table.columns, table.size), min(table.size, HEAD))
    ):
        choices = map(as_layout, ["onehot", "answers", "baskets"])
        raise ambiguous("There is no header, and rows have the same value twice.", choices)
    return "baskets"


def _are_baskets(table: Table) -> bool:
    """Baskets fill their rows from the left, from one stock of items, with none twice."""
    columns = [column for column in basket_columns(table) if column.values]
    if len(columns) < 2:
        return False
    if any(names.is_like(column.name, names.SERIES) for column in columns) and not all(
        map(are_amounts, columns)
    ):
        is_sure = True
    else:
        stocks = [set(column.values[:SAMPLE]) for column in columns]
        if sum(map(len, stocks)) < 1.2 * len(set().union(*stocks)):
            return False
        is_sure = False
    head = _head(columns, table.size)
    if baskets.repeats_within_rows(baskets.as_grid(head, len(head[0].codes))):
        return False
    filled = np.array([column.codes >= 0 for column in head])
    is_packed = not (filled[1:] & ~filled[:-1]).any()
    is_series = len(columns) < len(table.columns) or plain(columns[-1].name)[-1:].isdigit()
    if is_sure or (is_packed and is_series and not filled.all()):
        return True
    if is_packed and table.size >= FEW and not all(map(are_amounts, columns)):
        doubt = f"The columns {listed([column.name for column in columns])} share their values."
        raise ambiguous(doubt, map(as_layout, ["baskets", "answers"]))
    return False


def _head(columns: list[Column], size: int) -> list[Column]:
    """The columns' first rows."""
    head = []
    for column in columns:
        used, codes = np.unique(np.append(column.by_row(size)[:HEAD], -1), return_inverse=True)
        head.append(Column(column.name, codes[:-1] - 1, [column.values[code] for code in used[1:]]))
    return head


def _numbers(table: Table, has_weights: bool) -> str | None:
    """Numbers are quantities if most cells are empty; answers if hardly any column has gaps."""
    columns, held = item_columns(table), []
    for column in columns:
        amounts = np.array([amount(value) or 0 for value in column.values])
        if (amounts < 0).any():
            return None
        held.append(int(column.counts[amounts > 0].sum()))
    are_levels = all(amount(x) in range(6) for column in columns for x in column.values)
    share = sum(held) / max(len(columns) * table.size, 1)
    if share > 0.9 or 2 * held.count(table.size) >= len(columns):
        return None
    if share <= 0.5 and not (are_levels and has_weights):
        return "onehot"
    layouts = ["onehot", *["grades"] * are_levels, "answers"]
    raise ambiguous("The table's numbers could mean several things.", map(as_layout, layouts))


def _check_stray_cells(columns: list[Column], size: int) -> None:
    """A typing slip must not turn a one-hot table into a table of answers."""
    strays = []
    for column in columns:
        if len(column.values) > MANY:
            return
        odd = [code for code, value in enumerate(column.values) if amount(value) is None]
        if column.counts[odd].sum() > min(1 + size // 100, column.filled // 3):
            return
        strays += [(column, code) for code in odd]
    if strays and sum(map(are_flags, columns)) >= len(columns) - len(strays):
        raise not_a_flag(*strays[0])


def _check_mostly_onehot(columns: list[Column], size: int) -> None:
    """As answers, a one-hot table with a column of text beside it would be mined for its zeros."""
    others = [column.name for column in columns if not are_amounts(column)]
    amounts = [column for column in columns if are_amounts(column)]
    zeros = sum(c.counts[[amount(value) == 0 for value in c.values]].sum() for c in amounts)
    if 0 < 4 * len(others) <= len(amounts) and zeros > 0.6 * size * len(amounts):
        doubt = f"The table looks one-hot, but for the text in {listed(others)}."
        onehot = spelled(layout="onehot", ignore="+".join(map(str, others)))
        raise ambiguous(doubt, [onehot, as_layout("answers")])


def _check_order_lines(table: Table) -> None:
    """Refuses a narrow table with a column that repeats the way that an order's number does."""
    width = len(table.columns)
    for column in table.columns if 2 <= width <= WIDEST_ORDER_LINES else ():
        distinct = len(column.values)
        if not 1 < distinct < column.filled or column.is_nested or are_flags(column):
            continue
        codes = column.by_row(table.size)
        is_grouped = 1 + np.count_nonzero(codes[1:] != codes[:-1]) <= 1.1 * distinct
        is_named = names.is_id(column.name)
        is_short = table.size <= MANY / 2 * distinct
        has_digits = all(re.search(r"\d", str(value)) for value in column.values[:SAMPLE])
        if (
            is_named
            or (is_grouped and (distinct > MANY or (has_digits and is_short and width <= 3)))
            or (width == 2 and distinct > MANY and distinct < 0.8 * table.size)
            or (width == 3 and distinct > max(5 * MANY, table.size // 100))
        ):
            doubt = f"The column {column.name!r} repeats as the number of an order would."
            raise orders.which_columns(table, doubt, as_layout("answers"), order=column)
