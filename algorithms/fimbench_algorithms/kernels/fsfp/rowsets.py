"""Sets of rows as bits, padded to whole vectors so that no loop over them has a remainder."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fimbench.arrays import Ints
from fimbench.jit import inline
from fimbench.jit.pointers import I64, Pointer, address

LANES = 8  # words in a vector
VECTOR = ir.VectorType(I64, LANES)


def aligned(words: int) -> Ints:
    """Room that starts on a cache line: a vector that straddles two costs two loads."""
    room = np.empty(words + LANES, np.int64)
    start = -(room.ctypes.data // 8) % LANES
    return room[start : start + words]


def words_for(rows: Any) -> Any:
    """The words in a set of this many rows."""
    return (rows + 64 * LANES - 1) // (64 * LANES) * LANES


@inline
def whole_vectors(words: int) -> int:
    return (words + LANES - 1) & -LANES


def _vector_at(context: Any, builder: Any, rows: Any, at: Any) -> Any:
    return builder.bitcast(address(context, builder, rows, at, LANES), VECTOR.as_pointer())


def _pair_at(context: Any, builder: Any, args: Any, at: Any) -> list[Any]:
    return [builder.load(_vector_at(context, builder, rows, at), align=8) for rows in args[:2]]


@intrinsic
def count_common(_: Any, first: Any, second: Any, words: Any) -> Any:
    """The number of rows in both sets."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        def call(name: str, returns: Any, vector: Any) -> Any:
            kind = ir.FunctionType(returns, [VECTOR])
            function = cgutils.get_or_insert_function(builder.module, kind, f"{name}.v{LANES}i64")
            return builder.call(function, [vector])

        sums = cgutils.alloca_once_value(builder, VECTOR(None))
        with cgutils.for_range_slice(builder, I64(0), args[2], I64(LANES)) as (at, _):
            counts = call("llvm.ctpop", VECTOR, builder.and_(*_pair_at(context, builder, args, at)))
            builder.store(builder.add(builder.load(sums), counts), sums)
        return call("llvm.vector.reduce.add", I64, builder.load(sums))

    return types.int64(first, second, types.int64), generate


@intrinsic
def narrow(_: Any, rows: Any, other: Any, inside: Any, words: Any, out: Any) -> Any:
    """Writes the rows that are inside the other set, or those that are not. `out` may be `rows`."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        with cgutils.for_range_slice(builder, I64(0), args[3], I64(LANES)) as (at, _):
            first, second = _pair_at(context, builder, args, at)
            kept = builder.and_(first, builder.select(args[2], second, builder.not_(second)))
            builder.store(kept, _vector_at(context, builder, args[4], at), align=8)
        return context.get_dummy_value()

    return types.none(rows, other, types.boolean, types.int64, out), generate


@inline
def has(bits: Pointer, place: int) -> int:
    return bits[place >> 6] >> (place & 63) & 1


@inline
def add(bits: Pointer, place: int) -> None:
    bits[place >> 6] |= 1 << (place & 63)


@inline
def add_run(bits: Pointer, start: int, stop: int) -> None:
    """Adds the places from `start` up to `stop`."""
    while start < stop:
        run = min(64 - (start & 63), stop - start)
        bits[start >> 6] |= ~(-2 << (run - 1)) << (start & 63)
        start += run


@inline
def clear(bits: Pointer, words: int) -> None:
    for at in range(words):
        bits[at] = 0


@inline
def copy(source: Pointer, words: int, target: Pointer) -> None:
    for at in range(words):
        target[at] = source[at]
