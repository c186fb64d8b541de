"""What a column is, by its name and its cells."""

import re
from collections import Counter

from fimbench.io import names
from fimbench.io.hints import ambiguous, spelled
from fimbench.io.labels import amount, is_date, number, plain
from fimbench.io.layouts import orders
from fimbench.io.layouts.lists import list_separator, sure_separator
from fimbench.io.tables import Column, Table
from fimbench.io.weights import as_triangle

FEW = 5  # rows that can look like anything by chance
MANY = 20  # distinct values: more than a question has answers
SAMPLE = 1000  # values of a column


def is_id(column: Column, size: int) -> bool:
    """Whether a column names the rows."""
    is_distinct = len(column.values) == column.filled == size and not column.is_nested
    if names.is_id(column.name) or names.is_like(column.name, names.ROW):
        is_ordinal = is_distinct and size < 3  # 0 and 1 look like flags
        return is_ordinal or (not are_flags(column) and (is_distinct or len(column.values) > MANY))
    if not is_distinct or size < 2 * FEW or list_separator(column):
        return False
    numbers = list(map(number, column.values[:SAMPLE]))
    is_serial = numbers == [(numbers[0] or 0) + at for at in range(len(numbers))]
    return is_serial or (size >= MANY and None in numbers)


def is_free_text(column: Column) -> bool:
    """Whether a column has too many different cells for any to be a common answer."""
    is_varied = len(column.values) > max(MANY, column.filled // 2) and not column.is_nested
    if not is_varied or sure_separator(column):
        return False
    return len(column.values) == column.filled or not are_amounts(column)


def are_flags(column: Column) -> bool:
    return len(column.values) < MANY and all(amount(x) in (0, 1) for x in column.values)


def are_amounts(column: Column) -> bool:
    return not column.is_nested and all(amount(x) is not None for x in column.values[:SAMPLE])


def _are_dates(column: Column) -> bool:
    return all(map(is_date, column.values[:SAMPLE]))


def _is_label(column: Column, size: int) -> bool:
    """Ids, totals, dates, and text that is the same or new in every row are no items."""
    if are_amounts(column):
        is_named = names.is_id(column.name) or names.is_like(column.name, names.TOTAL)
        is_key = len(column.values) == size >= MANY and all(str(x).isdigit() for x in column.values)
        return is_key or (is_named and not are_flags(column))
    is_constant = len(column.values) == 1 and column.filled == size
    return (
        _are_dates(column) or is_constant or is_free_text(column) or 2 < size == len(column.values)
    )


def item_columns(table: Table) -> list[Column]:
    """The columns of a one-hot table or a table of grades, less those that describe the rows."""
    return [c for c in table.columns if has_grades(c) or not _is_label(c, table.size)]


def has_grades(column: Column) -> bool:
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
    if nested:
        return nested[0]
    undated = [column for column in table.columns if not _are_dates(column)] or table.columns
    texts = named or [column for column in undated if not are_amounts(column)] or undated
    if len(texts) > 1 or not list_separator(texts[0]):
        return None
    is_varied = len(texts[0].values) > MANY and sure_separator(texts[0])
    return texts[0] if named or len(undated) == 1 or is_varied else None
