"""Single processor instructions that numba does not expose."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

_ZERO_IS_DEFINED = ir.IntType(1)(0)


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    """The number of set bits in a 64-bit word."""
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest set bit; 64 if there is none."""

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.cttz(args[0], _ZERO_IS_DEFINED)

    return types.int64(types.int64), generate


@intrinsic
def bit_length(_: Any, word: Any) -> Any:
    """The place of the highest set bit, plus one; 0 if there is none."""

    def generate(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.sub(args[0].type(64), builder.ctlz(args[0], _ZERO_IS_DEFINED))

    return types.int64(types.int64), generate
