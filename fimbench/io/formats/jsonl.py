"""JSON Lines, and JSON that is one array. A row is a list of items, or a record."""

import json
from typing import Any

import numpy as np

from fimbench.errors import FimbenchError
from fimbench.io.files import Part, text_blocks, text_lines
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
    if part.ending == ".json":
        text = whole_text(part)
        lines = [line for line in text.split("\n") if line.strip()]
        # Many programs give JSON Lines this ending too.
        if len(lines) > 1 and lines[0].rstrip()[-1] in "]}" and lines[1][0] in "[{":
            rows = [parsed(part, line, number) for number, line in enumerate(lines, 1)]
        else:
            rows = parsed(part, text)
    else:
        rows = [parsed(part, line, number) for number, line in text_lines(part)]
    if not isinstance(rows, list) or not rows:
        raise FimbenchError(f"{part.name} holds no list of rows.")
    if not all(isinstance(row, dict) for row in rows):
        return from_rows(rows, "baskets")
    return from_records(rows)


def from_records(records: list[dict[Any, Any]]) -> Table:
    fields: dict[Any, dict[int, Any]] = {}
    for row, record in enumerate(records):
        for name, value in record.items():
            fields.setdefault(name, {})[row] = value
    columns = [
        column_of(name, list(cells.values()), np.fromiter(cells, np.int32))
        for name, cells in fields.items()
    ]
    return Table(columns, len(records))
