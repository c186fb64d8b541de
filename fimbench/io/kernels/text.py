"""Spells a table of sets, integers and ready-made texts out as lines."""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Bytes, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer, recast

SET, INTEGER, TEXT = range(3)
SLACK = 16  # bytes that a copy may read and write past a piece's end
MINUS, ZERO = b"-0"


class Pieces(NamedTuple):
    """Piece `i` is `text[starts[i]:starts[i + 1]]`."""

    starts: Ints
    text: Bytes


class Plan(NamedTuple):
    """How a line is made. The first pieces go before each column, and after the last."""

    kinds: Ints
    first_label: Ints  # for each column of sets, the piece of item 0
    pieces: Pieces  # a label ends with what parts it from the next
    parting: int  # the length of that ending


@inline
def _copy(pieces: Pieces, piece: int, out: Pointer) -> Pointer:
    starts = pointer(pieces.starts) + piece
    size = starts[1] - starts[0]
    source, target = recast(pointer(pieces.text) + starts[0], np.int64), recast(out, np.int64)
    # Most pieces fit two words, and then their length costs no branch.
    target[0], target[1] = source[0], source[1]
    while size > SLACK:
        source, target, size, out = source + 2, target + 2, size - SLACK, out + SLACK
        target[0], target[1] = source[0], source[1]
    return out + size


@inline
def _digits(value: int, out: Pointer) -> Pointer:
    out[0] = MINUS
    out += value < 0
    ten, rest, size = np.uint64(10), np.uint64(abs(value)), 1
    bound = ten
    while rest >= bound:
        bound, size = bound * ten, size + 1
    for at in range(size - 1, -1, -1):
        out[at], rest = rest % ten + np.uint64(ZERO), rest // ten
    return out + size


@kernel
def spell(
    plan: Plan, values: Ints, ids: Ids, texts: Pieces, row: int, out: Bytes, room: int
) -> tuple[int, int]:
    """Writes lines from `row` on, until `room` bytes are used. Returns the next row and the bytes.

    `values[column, row]` is an integer, a piece of `texts`, or where a set starts in `ids`.
    """
    columns, rows = values.shape[0], values.shape[1] - 1
    at, items, kinds = pointer(out), pointer(ids), pointer(plan.kinds)
    while row < rows and at - pointer(out) < room:
        for column in range(columns):
            at = _copy(plan.pieces, column, at)
            value = pointer(values) + (column * (rows + 1) + row)
            if kinds[column] == SET:
                first, start, stop = pointer(plan.first_label)[column], value[0], value[1]
                for k in range(start, stop):
                    at = _copy(plan.pieces, first + items[k], at)
                at = at - (plan.parting if stop > start else 0)
            elif kinds[column] == INTEGER:
                at = _digits(value[0], at)
            else:
                at = _copy(texts, value[0], at)
        at = _copy(plan.pieces, columns, at)
        row += 1
    return row, at - pointer(out)
