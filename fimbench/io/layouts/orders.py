"""Order lines: a row for each item of each order, in any order."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Bools
from fimbench.errors import FimbenchError
from fimbench.io import names
from fimbench.io.assembling import from_pairs
from fimbench.io.hints import Hints, ambiguous, spelled
from fimbench.io.labels import amount, encode, number
from fimbench.io.layouts.lists import exploded, sure_separator
from fimbench.io.tables import Column, Table
from fimbench.io.weights import as_triangle, grades_of
from fimbench.phrases import counted, listed
from fimbench.transactions import Transactions


class OrderColumns(NamedTuple):
    ids: list[Column]  # together they name an order
    item: Column
    quantity: Column | None
    severity: Column | None

    @classmethod
    def of(cls, table: Table, hints: Hints) -> "OrderColumns":
        """By settled hints."""
        quantity, severity = (_first(table.find_all(x)) for x in (hints.quantity, hints.severity))
        return cls(table.find_all(hints.id), table.find_all(hints.item)[0], quantity, severity)

    def as_hints(self, hints: Hints) -> Hints:
        return replace(
            hints,
            layout="orders",
            id=[column.name for column in self.ids],
            item=[self.item.name],
            quantity=self.quantity and [self.quantity.name],
            severity=self.severity and [self.severity.name],
            item_sep=hints.item_sep or sure_separator(self.item),
        )

    def used(self) -> list[Column]:
        return [*self.ids, *filter(None, [self.item, self.quantity, self.severity])]


def named(table: Table, patterns: list[str]) -> list[Column]:
    columns = [column for column in table.columns if column.values]
    return [columns[at] for at in names.best([column.name for column in columns], patterns)]


def recognise(table: Table, hints: Hints) -> OrderColumns | None:
    """The columns of order lines, if the options or the names say that these are such."""
    if hints.layout not in (None, "orders"):
        return None
    given = table.find_all(hints.item)
    ids = table.find_all(hints.id) or named(table.without(given), names.ID)
    items = given or named(table.without(ids), names.ITEM)
    if hints.id is not None and not items and len(table.without(ids).columns) == 1:
        items = table.without(ids).columns
    is_asked = hints.layout == "orders" or (hints.id is not None and hints.item is not None)
    if is_asked and not (ids and items):
        raise which_columns(table, "It is not clear which columns name the order and the item.")
    if not (ids and items and (is_asked or any(_repeats(column, table.size) for column in ids))):
        return None
    if not is_asked and all(amount(x) in (0, 1) for c in ids + items for x in c.values[:3]):
        return None  # a one-hot table with items that are called so
    if hints.id is None:
        ids = [_only([c for c in ids if _repeats(c, table.size)] or ids, "id")]
        _check_visits(table, ids[0])
    rest = table.without([*ids, *items])
    quantity = table.find_all(hints.quantity) or named(rest, names.QUANTITY)
    severity = table.find_all(hints.severity) or _graded(rest)
    return OrderColumns(ids, _only(items, "item"), _first(quantity), _first(severity))


def _first(columns: list[Column]) -> Column | None:
    return columns[0] if columns else None


def _repeats(column: Column, size: int) -> bool:
    """Whether an id stands on several lines, or only on the first of each order's."""
    if 1 < column.filled < 0.8 * size and not column.is_nested:
        return True
    return len(column.values) < column.filled and not column.is_nested


def _only(columns: list[Column], option: str) -> Column:
    if len(columns) > 1:
        choices = (spelled(**{option: str(column.name)}) for column in columns)
        raise ambiguous(f"More than one column could be the {option}.", choices)
    return columns[0]


def _graded(table: Table) -> list[Column]:
    """A column of severities. The vaguer names, such as weight, count only if every cell fits."""
    for column in named(table, names.SEVERITY):
        fits = [bool(as_triangle(value)) or amount(value) == 0 for value in column.values]
        if all(fits) or (any(fits) and names.is_like(column.name, names.SEVERITY[0])):
            return [column]
    return []


def _check_visits(table: Table, person: Column) -> None:
    """One person's lines on several dates are one basket, or one for each date."""
    if names.is_like(person.name, names.PERSON):
        for date in named(table, names.DATE)[:1]:
            if _orders([person, date], table.size)[1] > len(person.values):
                each = spelled(id=f"{person.name}+{date.name}")
                whole = spelled(id=str(person.name))
                doubt = f"One {person.name} has lines on several dates."
                raise ambiguous(doubt, [f"{each} for a row a date", f"{whole} for a row in all"])


def which_columns(
    table: Table, doubt: str, *others: str, order: Column | None = None
) -> FimbenchError:
    """Asks for the columns of order lines, with the likeliest as the example."""
    columns = sorted(table.columns, key=lambda column: -len(column.values))
    order = order or next(iter(named(table, names.ID) or table.columns))
    texts = [c for c in columns if c is not order and None in map(number, c.values[:20])]
    rest = named(table.without([order]), names.ITEM) + texts + table.without([order]).columns
    example = spelled(id=str(order.name), item=str(next(iter(rest), order).name))
    choice = f"{example} (or others of: {listed([c.name for c in table.columns])}) for order lines"
    return ambiguous(doubt, [choice, *others])


def _orders(ids: list[Column], size: int) -> tuple[Array, int]:
    """Each line's order, or -1, and the number of orders."""
    codes, count = _codes(ids[0], size)
    for column in ids[1:]:
        more, kinds = _codes(column, size)
        known = (codes >= 0) & (more >= 0)
        pairs = codes[known].astype(np.int64) * kinds + more[known]
        distinct, inverse = np.unique(pairs, return_inverse=True)
        codes, count = np.full(size, -1, np.int32), len(distinct)
        codes[known] = inverse
    return codes, count


def _codes(column: Column, size: int) -> tuple[Array, int]:
    codes = column.by_row(size)
    if not column.is_text or not re.search("[.,]0+(?: |$)", " ".join(column.values)):
        return codes, len(column.values)
    merged, distinct = encode(column.labels())
    return np.append(merged, np.int32(-1))[codes], len(distinct)


def read_orders(columns: OrderColumns, size: int, item_sep: str | None) -> Transactions:
    orders, count = _orders(columns.ids, size)
    key, notes = "+".join(str(column.name) for column in columns.ids), []
    if blanks := np.count_nonzero(orders < 0):
        if count + blanks == size and orders[0] >= 0:  # as merged cells and reports have it
            orders = orders[np.maximum.accumulate(np.where(orders < 0, 0, np.arange(size)))]
            notes.append(f"a blank {key} taken as the one above")
        else:
            notes.append(f"{counted(blanks, 'line')} with no {key} left out")
    kept = orders >= 0
    for column in filter(None, [columns.quantity, columns.severity]):
        if absent := np.count_nonzero(none := _is_none(column, size)):
            kept &= ~none
            notes.append(f"{counted(absent, 'line')} with {column.name} 0 or less left out")
    item = exploded(columns.item, item_sep)
    lines, codes, labels = (
        slice(None) if item.rows is None else item.rows,
        item.codes,
        item.labels(),
    )
    if not kept.all():
        places = np.flatnonzero(kept[lines])
        lines, codes = places if item.rows is None else item.rows[places], codes[places]
        is_used = np.bincount(codes + 1, minlength=len(labels) + 1)[1:].tolist()
        labels = [label if used else None for label, used in zip(labels, is_used, strict=True)]
    grades, roles = None, {"id": key, "item": item.name}
    if severity := columns.severity:
        weights = [None if amount(value) == 0 else value for value in severity.values]
        grades = grades_of(severity.by_row(size)[lines], weights, f"the column {severity.name!r}")
        roles["severity"] = severity.name
    if item_sep:
        roles["item_sep"] = item_sep
    layout = f"order lines ({spelled(**{role: str(name) for role, name in roles.items()})})"
    data = from_pairs(count, orders[lines], codes, labels, layout, grades)
    data.notes = tuple(notes)
    return data


def _is_none(column: Column, size: int) -> Bools:
    """Which lines are returns or zeros. A blank, or a text such as "2 kg", is some."""
    numbers = map(number, column.values)
    return np.array([*(x is not None and x <= 0 for x in numbers), False])[column.by_row(size)]


def may_matter(name: str) -> bool:
    """Whether a column's name alone could give it a part in order lines."""
    patterns = (*names.ID, *names.ITEM, *names.QUANTITY, *names.SEVERITY, *names.DATE)
    return names.is_like(name, *patterns)
