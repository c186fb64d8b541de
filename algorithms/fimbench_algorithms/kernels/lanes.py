"""Vector instructions over 32 counters, one for each bit of a 32-bit mask."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fimbench.jit.pointers import address

LANES = 32
FEW = 5  # items whose subsets fill the lanes
I32, I64 = ir.IntType(32), ir.IntType(64)
VECTOR, FLAGS = ir.VectorType(I32, LANES), ir.VectorType(ir.IntType(1), LANES)
ZEROS = VECTOR([0] * LANES)


def _lanes(context: Any, builder: Any, at: Any) -> Any:
    return builder.bitcast(address(context, builder, at, elements=LANES), VECTOR.as_pointer())


def _in_every_lane(builder: Any, value: Any) -> Any:
    first = builder.insert_element(ZEROS, builder.trunc(value, I32), I32(0))
    return builder.shuffle_vector(first, ZEROS, ZEROS)


@intrinsic
def at_least(_: Any, counts: Any, least: Any) -> Any:
    """The mask of the lanes whose count is `least` or more."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        values = builder.load(_lanes(context, builder, args[0]), align=4)
        flags = builder.icmp_signed(">=", values, _in_every_lane(builder, args[1]))
        return builder.zext(builder.bitcast(flags, I32), I64)

    return types.int64(counts, types.int64), generate


@intrinsic
def translate(_: Any, mask: Any, bits: Any) -> Any:
    """The union of `bits[k]` for each bit k in the low half of the mask."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        flags = builder.bitcast(builder.trunc(args[0], I32), FLAGS)
        values = builder.load(_lanes(context, builder, args[1]), align=4)
        union = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(I32, [VECTOR]), f"llvm.vector.reduce.or.v{LANES}i32"
        )
        return builder.zext(builder.call(union, [builder.select(flags, values, ZEROS)]), I64)

    return types.int64(types.int64, bits), generate


@intrinsic
def count_holders(_: Any, paths: Any, n_paths: Any, sets: Any, counts: Any) -> Any:
    """For each of 32 masks, the weight of the paths (`weight << 32 | mask`) that hold it."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        wanted = builder.load(_lanes(context, builder, args[2]), align=4)
        sums = cgutils.alloca_once_value(builder, ZEROS)
        with cgutils.for_range(builder, args[1]) as loop:
            path = builder.load(address(context, builder, args[0], loop.index), align=4)
            held = builder.and_(_in_every_lane(builder, path), wanted)
            weight = _in_every_lane(builder, builder.lshr(path, I64(32)))
            gain = builder.select(builder.icmp_signed("==", held, wanted), weight, ZEROS)
            builder.store(builder.add(builder.load(sums), gain), sums)
        builder.store(builder.load(sums), _lanes(context, builder, args[3]), align=4)
        return context.get_dummy_value()

    return types.none(paths, types.int64, sets, counts), generate


@intrinsic
def list_subsets(_: Any, mask: Any, sets: Any) -> Any:
    """Lane k gets those of the mask's `FEW` lowest set bits that the bits of k choose."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        rest, subsets = args[0], ZEROS
        for place in range(FEW):
            bit = builder.and_(rest, builder.neg(rest))
            chosen = VECTOR([-(lane >> place & 1) for lane in range(LANES)])
            subsets = builder.or_(subsets, builder.and_(_in_every_lane(builder, bit), chosen))
            rest = builder.xor(rest, bit)
        builder.store(subsets, _lanes(context, builder, args[1]), align=4)
        return context.get_dummy_value()

    return types.none(types.int64, sets), generate
