"""Vector instructions. LLVM splits them where the processor's vectors are narrower."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from fimbench.jit import inline
from fimbench.jit.pointers import Pointer, address

SLACK = 16  # int32 words in a vector: `copy_ids` may touch this many past the end
IDS = ir.VectorType(ir.IntType(32), SLACK)


@intrinsic
def _copy_vector(_: Any, source: Any, target: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        start, end = (
            builder.bitcast(address(context, builder, at, elements=SLACK), IDS.as_pointer())
            for at in args
        )
        builder.store(builder.load(start, align=4), end, align=4)
        return context.get_dummy_value()

    return types.none(source, target), generate


@inline
def copy_ids(source: Pointer, size: int, target: Pointer) -> None:
    """Copies whole vectors of int32, so that a short set costs one move and no branch."""
    _copy_vector(source, target)
    done = SLACK
    while done < size:
        _copy_vector(source + done, target + done)
        done += SLACK
