"""Which layout a table has. Where a person could not tell at a glance, the user is asked."""

import re
from collections import Counter

import numpy as np

from fimbench.io import names
from fimbench.io.hints import ambiguous, as_layout, listed, spelled
from fimbench.io.labels import amount, number, plain
from fimbench.io.layouts import baskets, orders
from fimbench.io.layouts.lists import list_separator
from fimbench.io.layouts.wide import not_a_flag
from fimbench.io.tables import Column, Table
from fimbench.io.weights import as_triangle

FEW = 5  # rows that can look like anything by chance
MANY = 20  # distinct values: more than a question has answers
SAMPLE = 1000  # values of a column
WIDEST_ORDER_LINES = 12
_ID_ENDING = re.compile(r"(?:^|[\W_])(?i:id)$|[a-z]I[dD]$")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{2,4}")


def is_id(column: Column, size: int) -> bool:
    """Whether a column names the rows."""
    is_named = names.is_like(column.name, *names.ID, names.ROW) or _ID_ENDING.search(
        str(column.name)
    )
    is_distinct = len(column.values) == column.filled == size and not column.is_nested
    if is_named and not _are_flags(column):
        return column.is_key or is_distinct or len(column.values) > MANY
    if not is_distinct or size < FEW or list_separator(column):
        return column.is_key or bool(is_named and is_distinct and size == 1)
    numbers = list(map(number, column.values[:SAMPLE]))
    is_serial = numbers == [(numbers[0] or 0) + at for at in range(len(numbers))]
    return column.is_key or size >= MANY and None in numbers or (is_serial and size >= 2 * FEW)


def is_free_text(column: Column) -> bool:
    """Whether a column has too many different cells for any to be a common answer."""
    is_varied = len(column.values) > max(MANY, column.filled // 2) and not column.is_nested
    return is_varied and (len(column.values) == column.filled or not _are_amounts(column))


def _are_flags(column: Column) -> bool:
    return len(column.values) < MANY and all(amount(x) in (0, 1) for x in column.values)


def _are_amounts(column: Column) -> bool:
    return not column.is_nested and all(amount(x) is not None for x in column.values[:SAMPLE])


def _is_label(column: Column, size: int) -> bool:
    """Beside flags, a column of dates or of text that differs in every row describes the rows."""
    if _are_amounts(column):
        return False
    is_dated = all(_DATE.match(str(value)) for value in column.values[:SAMPLE])
    return is_dated or is_free_text(column) or 1 < size == len(column.values)


def item_columns(table: Table) -> list[Column]:
    """The columns of a one-hot table or a table of grades, less those that describe the rows."""
    return [c for c in table.columns if _has_grades(c) or not _is_label(c, table.size)]


def _has_grades(column: Column) -> bool:
    """Whether it has plus signs or triples, which can be nothing but grades."""
    texts = [value for value in column.values[:MANY] if amount(value) is None]
    return bool(texts) and all(isinstance(text, str) and as_triangle(text) for text in texts)


def basket_columns(table: Table) -> list[Column]:
    """The columns of padded baskets: a series such as Item 1, Item 2, or else all of them."""
    stems = [re.sub(r"^unnamed\d+$|^column\d+$|\d+$", "#", plain(c.name)) for c in table.columns]
    series = Counter(stem for stem in stems if stem.endswith("#")).most_common(1)
    if not series or series[0][1] < 2:
        return table.columns
    first = stems.index(series[0][0])
    # A spreadsheet may name only the first of them.
    is_headed = series[0][0] == "#" and first > 0 and names.is_like(stems[first - 1], *names.ITEM)
    chosen = [c for c, stem in zip(table.columns, stems, strict=True) if stem == series[0][0]]
    return [table.columns[first - 1], *chosen] if is_headed else chosen


def list_column(table: Table) -> Column | None:
    """The column that holds each row's items."""
    named = orders.named(table, names.ITEM)
    nested = [column for column in table.columns if column.is_nested]
    if len(nested) > 1 and not (nested := [column for column in nested if column in named]):
        choices = (spelled(item=str(column.name)) for column in table.columns if column.is_nested)
        raise ambiguous("More than one column holds lists.", choices)
    texts = named or [c for c in table.columns if not _are_amounts(c)]
    texts = [c for c in texts if not all(_DATE.match(str(value)) for value in c.values[:SAMPLE])]
    texts = texts or table.columns
    alone = [c for c in texts if len(texts) == 1 and list_separator(c)]
    is_sure = named or len(table.columns) <= 2
    return next(iter(nested + (alone if is_sure else [])), None)


def guess(table: Table, whole: Table, has_weights: bool) -> str:
    """The layout of a table whose ids are set aside. `whole` still has them."""
    columns = item_columns(table)
    if list_column(table) and not any(map(_has_grades, columns)):
        return "lists"
    if columns and all(map(_are_flags, columns)):
        return "onehot"
    if any(map(_has_grades, columns)) and all(_has_grades(c) or _are_amounts(c) for c in columns):
        return "grades"
    if _are_baskets(table):
        return "baskets"
    if columns and all(map(_are_amounts, columns)) and (layout := _numbers(table, has_weights)):
        return layout
    _check_stray_cells(columns, table.size)
    _check_order_lines(whole)
    if len(table.columns) == 1:
        column = table.columns[0]
        doubt = f"Only the column {column.name!r} ({listed(column.values[:3])}) holds items."
        split = f"{spelled(item=str(column.name), item_sep='space')} if a cell lists several"
        raise ambiguous(doubt, [split, 'layout="baskets" if each row has one'])
    return "answers"


def _are_baskets(table: Table) -> bool:
    """Baskets fill their rows from the left, from one stock of items, with none twice."""
    columns = [column for column in basket_columns(table) if column.values]
    if len(columns) < 2:
        return False
    if any(names.is_like(column.name, names.SERIES) for column in columns) and not all(
        map(_are_amounts, columns)
    ):
        is_sure = True
    else:
        stocks = [set(column.values[:SAMPLE]) for column in columns]
        if sum(map(len, stocks)) < 1.2 * len(set().union(*stocks)):
            return False
        is_sure = False
    head = [_head(column, table.size) for column in columns]
    if baskets.repeats_within_rows(baskets.as_grid(head, len(head[0].codes))):
        return False
    filled = np.array([column.codes >= 0 for column in head])
    is_packed = not (filled[1:] & ~filled[:-1]).any()
    is_series = len(columns) < len(table.columns) or plain(columns[-1].name)[-1:].isdigit()
    if is_sure or (is_packed and is_series and not filled.all()):
        return True
    if is_packed and table.size >= FEW and not all(map(_are_amounts, columns)):
        doubt = f"The columns {listed([column.name for column in columns])} share their values."
        raise ambiguous(doubt, map(as_layout, ["baskets", "answers"]))
    return False


def _head(column: Column, size: int) -> Column:
    codes = column.by_row(size)[:200]
    used, renumbered = np.unique(np.append(codes, -1), return_inverse=True)
    return Column(column.name, renumbered[:-1] - 1, [column.values[code] for code in used[1:]])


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
    if strays and sum(map(_are_flags, columns)) >= len(columns) - len(strays):
        raise not_a_flag(*strays[0])


def _check_order_lines(table: Table) -> None:
    """Refuses a narrow table with a column that repeats the way that an order's number does."""
    width = len(table.columns)
    for column in table.columns if 2 <= width <= WIDEST_ORDER_LINES else ():
        distinct = len(column.values)
        if not 1 < distinct < column.filled or column.is_nested or _are_flags(column):
            continue
        codes = column.by_row(table.size)
        is_grouped = np.count_nonzero(codes[1:] != codes[:-1]) < 1.1 * distinct
        is_named = names.is_like(column.name, *names.ID) or _ID_ENDING.search(str(column.name))
        has_digits = all(re.search(r"\d", str(value)) for value in column.values[:SAMPLE])
        if (
            is_named
            or (is_grouped and (distinct > MANY or (has_digits and width <= 3)))
            or (width <= 3 and distinct > max(5 * MANY, table.size // 100))
        ):
            doubt = f"The column {column.name!r} repeats as the number of an order would."
            raise orders.which_columns(table, doubt, as_layout("answers"), order=column)
