"""Tables with a column for each item or question: one-hot, grades and answers."""

import re
from typing import Any

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_pairs, stacked
from fimbench.io.hints import spelled
from fimbench.io.labels import amount, from_text, number
from fimbench.io.layouts.lists import exploded, sure_separator
from fimbench.io.tables import Column
from fimbench.io.weights import grades_of, triangle
from fimbench.phrases import listed
from fimbench.transactions import Grades, Transactions

MANY_NUMBERS = 20  # distinct ones, each of which is then a rare answer
# Not 007.5, which is a code, nor 1,000, whose comma may part thousands.
_DECIMAL = re.compile(
    r"-?(?:0|[1-9][0-9]{0,8})(?:\.|,(?![0-9]{3}$))[0-9]+(?:[eE][-+]?[0-9]{1,2})?|-?[1-9][eE][-+][0-9]{1,2}"
)


def read_onehot(columns: list[Column], size: int) -> Transactions:
    """An item is in the rows where its column has a yes or a number above 0."""
    rows, layout = [], "one-hot table"
    for column in columns:
        amounts = list(map(amount, column.values))
        if not set(amounts) <= {0, 1}:
            layout = "one-hot table of quantities"
        if None in amounts:
            raise not_a_flag(column, amounts.index(None))
        rows.append(column.cells(count is not None and count > 0 for count in amounts)[0])
    return _by_column(columns, rows, size, layout)


def not_a_flag(column: Column, code: int) -> FimbenchError:
    rows, _ = column.cells(at == code for at in range(len(column.values)))
    return FimbenchError(
        f"Row {rows[0] + 1:,} has {column.values[code]!r:.60} under {column.name!r}, which is no "
        f"number, yes or no. Mend it, or add {spelled(ignore=str(column.name))}, or "
        'layout="answers" to mine column=value.'
    )


def read_grades(columns: list[Column], size: int) -> Transactions:
    """An item is in the rows where its column has a level or a triple."""
    rows, codes, weights = [], [], []
    for column in columns:
        values = [None if amount(value) == 0 else value for value in column.values]
        weights += [triangle(value, f"the column {column.name!r}") for value in values]
        held, graded = column.cells(value is not None for value in values)
        rows.append(held)
        codes.append(graded)
    grades = grades_of(stacked(codes, [len(c.values) for c in columns]), weights, "a column")
    return _by_column(columns, rows, size, "table of grades", grades)


def _by_column(
    columns: list[Column], rows: list[Any], size: int, layout: str, grades: Grades | None = None
) -> Transactions:
    names = [column.name for column in columns]
    if all(column.is_text for column in columns):
        names = from_text(names)
    labels = [name if len(held) else None for name, held in zip(names, rows, strict=True)]
    codes = np.repeat(np.arange(len(rows), dtype=np.int32), list(map(len, rows)))
    return from_pairs(size, np.concatenate(rows), codes, labels, layout, grades)


def read_answers(columns: list[Column], size: int) -> Transactions:
    """Each cell is the item `column=value`. A blank is no item; "NA" and "None" are answers."""
    given, columns = columns, [exploded(column, sure_separator(column)) for column in columns]
    split = [new.name for new, old in zip(columns, given, strict=True) if new is not old]
    rows, codes = zip(*(column.cells() for column in columns), strict=True)
    labels: list[str | None] = []
    measured = []
    for column in columns:
        answers = zip(_answers(column), column.counts.tolist(), strict=True)
        labels += [f"{column.name}={answer}" if count else None for answer, count in answers]
        if sum(number(value) is not None for value in column.values) > MANY_NUMBERS:
            measured.append(column.name)
    ids = stacked(codes, [len(column.values) for column in columns])
    data = from_pairs(size, np.concatenate(rows), ids, labels, "answers")
    if split:
        data.notes += (f"several answers a cell in {listed(split)}",)
    if measured:
        data.notes += (f"each number is an answer of its own in {listed(measured)}",)
    return data


def _answers(column: Column) -> list[Any]:
    """A measurement has one spelling: 1.0 is 1, and 2,50 is 2.5."""
    values = column.values
    if column.is_text:
        values = [number(text) if _DECIMAL.fullmatch(text) else text for text in values]
    return [int(x) if isinstance(x, float) and x.is_integer() else x for x in values]
