"""CSV, TSV and FIMI text."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from fimbench.arrays import Array, Ints
from fimbench.io.kernels.text import INTEGER, SET, SLACK, TEXT, Pieces, Plan, spell
from fimbench.io.labels import encode, is_blank
from fimbench.io.writers.spelling import CLOSE, OPEN, PARTING, inert, members, quoted
from fimbench.itemsets import Itemsets, offsets_of
from fimbench.result import Column, Result

ROWS_A_STEP = 1 << 15
BYTES_A_WRITE = 1 << 18  # stays in the processor's cache until the system copies it
LONGEST_INTEGER = 20
_UNCLEAR_IN_FIMI = re.compile(r'[\s"]|^[(|]|^$')
_UNCLEAR_IN_CSV = re.compile(r'[,;\t"\r\n]')


class Style(NamedTuple):
    names: list[str]  # the columns that are written
    glue: list[str]  # before each column, and after the last
    parting: str  # between a set's labels
    labels: Callable[[Sequence[Any]], list[str]]
    ordered: bool  # whether sets are put in the order of their labels
    header: str = ""


def delimited(separator: str, columns: dict[str, Column]) -> Style:
    """A header, and each set as `{bread, milk}`."""
    sets = [isinstance(column, Itemsets) for column in columns.values()]
    opening = [f'"{OPEN}' * is_set for is_set in sets]
    closing = [f'{CLOSE}"' * is_set for is_set in sets]
    between = (end + separator + start for end, start in zip(closing, opening[1:], strict=False))
    return Style(
        list(columns),
        [opening[0], *between, closing[-1] + "\n"],
        PARTING,
        lambda items: [text.replace('"', '""') for text in members(items)],
        ordered=True,
        header=separator.join(map(_cell, columns)) + "\n",
    )


def fimi(columns: dict[str, Column]) -> Style:
    """`1 2 3 (count)`. Further sets follow a bar, and further values share the brackets."""
    sets = [name for name, column in columns.items() if isinstance(column, Itemsets)]
    values = [name for name in columns if name not in sets and name != "support"]
    glue = [" | " if at else "" for at in range(len(sets))]
    glue += [", " if at else " (" for at in range(len(values))]
    labels = partial(members, unclear=_UNCLEAR_IN_FIMI)
    return Style(sets + values, [*glue, ")\n" if values else "\n"], " ", labels, ordered=False)


@contextmanager
def open_text(
    style_for: Callable[[dict[str, Column]], Style], path: Path, like: Result
) -> Iterator[Callable[[Result], None]]:
    columns = like.columns()
    style = style_for(columns)
    with path.open("wb") as file:
        file.write(style.header.encode())
        lines = _Lines(file, style, [columns[name] for name in style.names])
        yield lines.add
        lines.flush(lines.used)


class _Lines:
    def __init__(self, file: BinaryIO, style: Style, like: list[Column]) -> None:
        texts, first_label = list(style.glue), {}
        for items in (column.items for column in like if isinstance(column, Itemsets)):
            if id(items) not in first_label:
                first_label[id(items)] = len(texts)
                texts += [label + style.parting for label in style.labels(items)]
        firsts = [first_label[id(c.items)] if isinstance(c, Itemsets) else 0 for c in like]
        pieces = _joined([_pieces(texts)])
        kinds = np.array([_kind(column) for column in like], np.int64)
        self.plan = Plan(kinds, np.array(firsts, np.int64), pieces, len(style.parting))
        self.longest_piece = int(np.diff(pieces.starts).max())
        self.file, self.style, self.buffer = file, style, np.empty(0, np.uint8)
        self.used = 0  # bytes of the buffer

    def add(self, batch: Result) -> None:
        columns = batch.columns()
        for start in range(0, len(batch), ROWS_A_STEP):
            stop = min(start + ROWS_A_STEP, len(batch))
            self._write([_rows(columns[name], start, stop) for name in self.style.names])

    def _write(self, columns: list[Column]) -> None:
        rows = len(columns[0])
        values = np.empty((len(columns), rows + 1), np.int64)
        ids: list[Array] = []
        texts: list[Pieces] = []
        longest_line = (len(columns) + 1) * (self.longest_piece + LONGEST_INTEGER) + SLACK
        for column, kind, out in zip(columns, self.plan.kinds, values, strict=True):
            if isinstance(column, Itemsets):
                np.add(column.offsets, sum(map(len, ids)), out=out)
                ids.append((column.sorted() if self.style.ordered else column).ids)
                longest_line += int(column.lengths.max()) * self.longest_piece
            elif kind == INTEGER:
                out[:rows] = column
            else:
                codes, pieces = _spelled(column)
                np.add(codes, sum(len(earlier.starts) - 1 for earlier in texts), out=out[:rows])
                texts.append(pieces)
                longest_line += int(np.diff(pieces.starts).max())
        if len(self.buffer) < BYTES_A_WRITE + longest_line:
            self.buffer = np.resize(self.buffer, BYTES_A_WRITE + 2 * longest_line)
        items = ids[0] if len(ids) == 1 else np.concatenate([np.empty(0, np.int32), *ids])
        row, spelled = 0, _joined(texts)
        while row < rows:
            free, room = self.buffer[self.used :], BYTES_A_WRITE - self.used
            row, size = spell(self.plan, values, items, spelled, row, free, room)
            self.used += size
            self.flush(self.used - self.used % BYTES_A_WRITE)

    def flush(self, size: int) -> None:
        """Writes the buffer's first bytes. The system takes whole blocks the quickest."""
        self.file.write(self.buffer[:size].data)
        self.used -= size
        self.buffer[: self.used] = self.buffer[size : size + self.used]


def _kind(column: Column) -> int:
    if isinstance(column, Itemsets):
        return SET
    return INTEGER if column.dtype.kind == "i" else TEXT


def _rows(column: Column, start: int, stop: int) -> Column:
    if not isinstance(column, Itemsets):
        return column[start:stop]
    offsets = column.offsets[start : stop + 1]
    ids = column.ids[offsets[0] : offsets[-1]].astype(np.int32, copy=False)
    return Itemsets(offsets - offsets[0], ids, column.items)


def _cell(value: Any) -> str:
    text = "" if is_blank(value) else inert(str(value))
    return quoted(text) if _UNCLEAR_IN_CSV.search(text) else text


def _spelled(column: Array) -> tuple[Array, Pieces]:
    """The text of each distinct value, and which of them each row has."""
    if column.dtype.kind != "f":
        codes, texts = encode(map(_cell, column.tolist()))
        return codes, _pieces(texts)
    import pyarrow as pa

    # Through buffers, because Arrow's own conversions import pandas.
    floats = pa.py_buffer(np.ascontiguousarray(column, np.float64))
    coded = pa.Array.from_buffers(pa.float64(), len(column), [None, floats]).dictionary_encode()
    _, starts, text = coded.dictionary.cast(pa.large_string()).buffers()
    bounds: Ints = np.frombuffer(starts, np.int64, len(coded.dictionary) + 1)
    codes = np.frombuffer(coded.indices.buffers()[1], np.int32, len(column))
    return codes, Pieces(bounds, np.frombuffer(text, np.uint8, bounds[-1]))


def _pieces(texts: list[str]) -> Pieces:
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    starts = offsets_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    return Pieces(starts, np.frombuffer(b"".join(encoded), np.uint8))


def _joined(parts: list[Pieces]) -> Pieces:
    """All the pieces in a row, with the slack that the kernel needs."""
    sizes = np.concatenate([np.empty(0, np.int64), *(np.diff(part.starts) for part in parts)])
    text = np.concatenate([*(part.text for part in parts), np.zeros(SLACK, np.uint8)])
    return Pieces(offsets_of(sizes), text)
