"""JSON Lines, and JSON that is one array. A row is a list of items, or a record."""

import json
from contextlib import suppress
from typing import Any

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_codes
from fimbench.io.files import Part, text_blocks, text_lines
from fimbench.io.grids import merge_equal, tidied
from fimbench.io.rows import column_of, from_rows
from fimbench.io.tables import Table
from fimbench.transactions import Transactions


def parsed(part: Part, text: str, line: int = 1) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        fault = getattr(error, "msg", error)
        raise FimbenchError(f"Line {line:,} of {part.name} is not JSON: {fault}.") from None


def whole_text(part: Part) -> str:
    return b"".join(block for _, block in text_blocks(part)).decode()


def read_json(part: Part) -> Table | Transactions:
    lines = list(text_lines(part))
    # The ending says little: either kind goes by both names.
    if len(lines) > 1 and lines[0][1][-1] in "]}" and lines[1][1][0] not in ",]":
        rows = _one_a_line(part, lines)
    else:
        rows = parsed(part, "\n".join(line for _, line in lines) or "[]")
        is_one_row = not isinstance(rows, list) or not any(isinstance(x, list | dict) for x in rows)
        rows = [rows] if rows and is_one_row and len(lines) == 1 else rows
    if not isinstance(rows, list) or not rows:
        raise FimbenchError(f"{part.name} holds no list of rows.")
    if all(isinstance(row, dict) for row in rows):
        return _from_records(rows)
    data = from_rows(rows)
    labels = [None if label == "" else label for label in map(_tidied, data.items)]
    return from_codes(data.offsets, data.ids, labels, "baskets", data.grades)


def _one_a_line(part: Part, lines: list[tuple[int, str]]) -> list[Any]:
    """All at once, which is twice as quick. If that goes wrong, one by one finds the bad line."""
    with suppress(ValueError, RecursionError):
        if len(rows := json.loads(f"[{','.join([line for _, line in lines])}]")) == len(lines):
            return rows
    return [parsed(part, line, number) for number, line in lines]


def _tidied(value: Any) -> Any:
    return tidied(value) if isinstance(value, str) else value


def _from_records(records: list[dict[Any, Any]]) -> Table:
    fields: dict[Any, dict[int, Any]] = {}
    for row, record in enumerate(records):
        for name, value in record.items():
            fields.setdefault(name, {})[row] = value
    columns = [
        column_of(name, list(cells.values()), np.fromiter(cells, np.int32))
        for name, cells in fields.items()
    ]
    for column in columns:
        column.values = merge_equal(column.codes, list(map(_tidied, column.values)))
    return Table(columns, len(records))
