"""512-bit vectors for compiled code. LLVM splits them where the processor's are narrower.

A vector holds 8 int64 or 16 int32. `&`, `|`, `^`, `+` and `<<` go lane by lane, and their right
side may be a number. A comparison gives a *mask*: an int with one bit for each lane.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

from fimbench.jit import inline
from fimbench.jit.pointers import I64, Pointer, address

Vector = Any
LANES = 8  # int64 words in a vector
SLACK = 16  # int32 words in a vector: `copy_ids` may touch this many past the end
I32 = ir.IntType(32)


class VectorType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.llvm = ir.VectorType(ir.IntType(dtype.bitwidth), 512 // dtype.bitwidth)
        super().__init__(name=f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)


def _call(builder: Any, name: str, result: Any, vector: Any, *args: Any) -> Any:
    """Calls the LLVM intrinsic of this name for a type of vector."""
    kind = ir.FunctionType(result, [arg.type for arg in args])
    name = f"llvm.{name}.v{vector.count}{vector.element}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _place(context: Any, builder: Any, at: Any, vector: Any, checked: bool = True) -> Any:
    start = address(context, builder, at, elements=vector.count if checked else 0)
    return builder.bitcast(start, vector.as_pointer())


def _spread(builder: Any, number: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), builder.trunc(number, vector.element), I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, vector.count)(None))


def _lanes(builder: Any, mask: Any, vector: Any) -> Any:
    bits = builder.trunc(mask, ir.IntType(vector.count))
    return builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.count))


@intrinsic
def load(_: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_place(context, builder, args[0], signature.return_type.llvm), align=4)

    return VectorType(source.dtype)(source), generate


@intrinsic
def load_first(_: Any, source: Any, n: Any) -> Any:
    """Loads the first n lanes, and zeros. The other lanes' memory is not touched."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = signature.return_type.llvm
        start = _place(context, builder, args[0], vector, checked=False)
        places, end = vector([*range(vector.count)]), _spread(builder, args[1], vector)
        lanes = builder.icmp_signed("<", places, end)
        return _call(builder, "masked.load", vector, vector, start, I32(4), lanes, vector(None))

    return VectorType(source.dtype)(source, types.int64), generate


@intrinsic
def store(_: Any, target: Any, values: Any) -> Any:
    """Stores a vector, or a vector's worth of one number."""
    is_vector = isinstance(values, VectorType)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        lanes = args[1] if is_vector else _spread(builder, args[1], VectorType(target.dtype).llvm)
        builder.store(lanes, _place(context, builder, args[0], lanes.type), align=4)
        return context.get_dummy_value()

    return types.none(target, values if is_vector else types.int64), generate


@intrinsic
def pack(_: Any, target: Any, values: Any, mask: Any) -> Any:
    """Stores the lanes of the mask side by side, then junk, narrowed to the target's type."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(target.dtype.bitwidth), values.llvm.count)
        lanes, place = builder.trunc(args[1], vector), _place(context, builder, args[0], vector)
        features = context.codegen().magic_tuple()[2].split(",")
        if "+avx2" in features and "+avx512f" not in features:
            _pack_by_table(builder, place, lanes, args[2])
        else:
            arguments = lanes, _lanes(builder, args[2], vector), vector(ir.Undefined)
            packed = _call(builder, "experimental.vector.compress", vector, vector, *arguments)
            builder.store(packed, place, align=4)
        return context.get_dummy_value()

    return types.none(target, values, types.int64), generate


def _pack_by_table(builder: Any, place: Any, lanes: Any, mask: Any) -> None:
    """AVX2 cannot pack, and LLVM would go lane by lane. It can shuffle 256 bits in any order."""
    words, element = ir.VectorType(I32, 8), lanes.type.element
    step = 256 // element.width
    shuffle = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(words, [words, words]), "llvm.x86.avx2.permd"
    )
    table = _pack_orders(builder, step)
    place = builder.bitcast(place, element.as_pointer())
    for first in range(0, lanes.type.count, step):
        picks = ir.VectorType(I32, step)([*range(first, first + step)])
        part = builder.bitcast(builder.shuffle_vector(lanes, lanes, picks), words)
        chosen = builder.and_(builder.lshr(mask, I64(first)), I64((1 << step) - 1))
        packed = builder.call(shuffle, [part, builder.load(builder.gep(table, [I64(0), chosen]))])
        builder.store(packed, builder.bitcast(place, words.as_pointer()), align=4)
        place = builder.gep(place, [builder.ctpop(chosen)])


def _pack_orders(builder: Any, lanes: int) -> Any:
    """For each mask of so many lanes, the order of eight words that puts its lanes first."""
    name, words, width = f"pack_orders_{lanes}", ir.VectorType(I32, 8), 8 // lanes
    if name in builder.module.globals:
        return builder.module.globals[name]
    orders = [
        words(sorted(range(8), key=lambda word: not mask >> word // width & 1))
        for mask in range(1 << lanes)
    ]
    return cgutils.global_constant(builder, name, ir.ArrayType(words, len(orders))(orders))


@intrinsic
def where(_: Any, mask: Any, inside: Any, outside: Any) -> Any:
    """A vector of int64 with one number in the lanes of the mask, and another in the rest."""
    kind = VectorType(types.int64)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        choices = (_spread(builder, number, kind.llvm) for number in args[1:])
        return builder.select(_lanes(builder, args[0], kind.llvm), *choices)

    return kind(types.int64, types.int64, types.int64), generate


@intrinsic
def prefetch(_: Any, source: Any) -> Any:
    """Asks for memory that will be read soon. Any address will do: nothing is read now."""

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        at = builder.bitcast(builder.extract_value(args[0], 0), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [at.type, I32, I32, I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [at, I32(0), I32(3), I32(1)])  # to read, into all caches, as data
        return context.get_dummy_value()

    return types.none(source), generate


@intrinsic
def popcounts(_: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _call(builder, "ctpop", values.llvm, values.llvm, args[0])

    return values(values), generate


@intrinsic
def total(_: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return _call(builder, "vector.reduce.add", values.llvm.element, values.llvm, args[0])

    return values.dtype(values), generate


@intrinsic
def transpose(_: Any, tile: Any) -> Any:
    """Mirrors 64 words in their diagonal: bit j of word i changes place with bit i of word j."""
    square = ir.VectorType(I64, 64)

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        place = _place(context, builder, args[0], square)
        words = builder.load(place, align=8)
        for step in (32, 16, 8, 4, 2, 1):  # swap the off-diagonal squares of this size
            low = sum(1 << bit for bit in range(64) if not bit & step)
            stays = square([~low if row & step else low for row in range(64)])
            turn = square([-step % 64 if row & step else step for row in range(64)])
            partners = ir.VectorType(I32, 64)([row ^ step for row in range(64)])
            other = builder.shuffle_vector(words, words, partners)
            turned = _call(builder, "fshl", square, square, other, other, turn)
            words = builder.xor(turned, builder.and_(builder.xor(words, turned), stays))
        builder.store(words, place, align=8)
        return context.get_dummy_value()

    return types.none(tile), generate


def _define(operation: Any, instruction: str) -> None:
    """Gives vectors an operator. `instruction` is an IRBuilder method, or a comparison's sign."""
    compares = not instruction.isidentifier()

    @infer_global(operation)
    class Template(AbstractTemplate):
        def generic(self, args: Any, _: Any) -> Any:
            if not isinstance(args[0], VectorType):
                return None
            right = args[1] if args[1] == args[0] else types.int64
            return (types.int64 if compares else args[0])(args[0], right)

    @lower_builtin(operation, VectorType, types.Any)
    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        left, right = args
        right = right if right.type == left.type else _spread(builder, right, left.type)
        if not compares:
            return getattr(builder, instruction)(left, right)
        lanes = builder.icmp_signed(instruction, left, right)
        return builder.zext(builder.bitcast(lanes, ir.IntType(left.type.count)), I64)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
_define(operator.add, "add")
_define(operator.lshift, "shl")
_define(operator.eq, "==")
_define(operator.ne, "!=")
_define(operator.lt, "<")
_define(operator.gt, ">")
_define(operator.ge, ">=")


@inline
def first_lanes(n: int) -> int:
    """The mask of the first n lanes, for n of 0 or more."""
    return (1 << min(n, SLACK)) - 1


@inline
def copy_ids(source: Pointer, size: int, target: Pointer) -> None:
    """Copies whole vectors of int32, so that a short set costs one move and no branch."""
    store(target, load(source))
    done = SLACK
    while done < size:
        store(target + done, load(source + done))
        done += SLACK
