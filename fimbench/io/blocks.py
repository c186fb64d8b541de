"""Reads a large file a block at a time, as a cluster does, so that all are understood alike."""

import io
from typing import Any, NamedTuple

from fimbench.errors import FimbenchError
from fimbench.io import sources
from fimbench.io.files import Part
from fimbench.io.formats.delimited import read_delimited
from fimbench.io.grids import Grid
from fimbench.io.headers import split_header, without_empty_rows
from fimbench.io.hints import Hints
from fimbench.io.layouts.building import build
from fimbench.io.layouts.choosing import settle
from fimbench.io.layouts.orders import OrderColumns, order_keys
from fimbench.io.tables import Table, from_grid
from fimbench.transactions import Transactions


class Reading(NamedTuple):
    """How a file's start was understood."""

    hints: Hints
    name: str
    sep: str | None = None
    header: list[str] | None = None
    first_line: int = 0  # how many lines stand above the data


def understand(start: Any, name: str, **options: Any) -> Reading:
    """`start` is the first whole lines of a text file, as bytes, or an Arrow table.

    `options` are those of `read`, but for the weights.
    """
    hints = Hints(**options)
    if not isinstance(start, bytes):
        with sources.blamed(name):
            return Reading(settle(_table(start, hints), hints), name)
    grid = read_delimited(_part(start, name), hints.sep)
    with sources.blamed(name):
        header, body = split_header(grid, hints)
        settled = settle(body if header is None else from_grid(body, header), hints)
    return Reading(settled, name, grid.sep, header, body.first_line)


def read_block(block: Any, reading: Reading) -> tuple[Transactions, list[str] | None]:
    """The rows of some whole lines of data or of an Arrow table; for order lines, also their ids.

    A label that is the number 7 in one block of text may be "7" in another, beside words.
    """
    content: Grid | Table
    if isinstance(block, bytes):
        grid = read_delimited(_part(block, reading.name), reading.sep)
        grid = without_empty_rows(grid)
        content = grid if reading.header is None else from_grid(grid, reading.header)
    else:
        content = _table(block, reading.hints)
    with sources.blamed(reading.name):
        if reading.hints.layout != "orders":
            return build(content, reading.hints), None
        table = content if isinstance(content, Table) else from_grid(content, None)
        keys = order_keys(OrderColumns.of(table, reading.hints).ids, table.size)
        return build(table, reading.hints), keys


def _part(lines: bytes, name: str) -> Part:
    return Part(name, "." + name.rpartition(".")[2].lower(), io.BytesIO(lines))


def _table(source: Any, hints: Hints) -> Table:
    if not isinstance(table := sources.read_frame(source, hints), Table):
        raise FimbenchError("A block is some lines of text, or a table.")
    return table
