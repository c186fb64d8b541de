"""Typed pointers for inner loops.

A numba array costs seven registers and tests each index for being negative; a pointer costs one.
`pointer(array)` supports `p[i]`, `p[i] = x`, `p + n` and `p - q`, as in C. Under
NUMBA_BOUNDSCHECK=1 a pointer also carries the limits of its array, and straying raises IndexError.
"""

import operator
from typing import Any, Protocol, overload

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import intrinsic, lower_builtin, models, register_model

CHECKED = bool(numba.config.BOUNDSCHECK)
I64 = ir.IntType(64)


class Pointer(Protocol):
    """What compiled code can do with a pointer."""

    def __getitem__(self, index: Any) -> Any: ...
    def __setitem__(self, index: Any, value: Any) -> None: ...
    def __add__(self, elements: Any) -> "Pointer": ...
    @overload
    def __sub__(self, other: "Pointer") -> int: ...
    @overload
    def __sub__(self, other: int) -> "Pointer": ...


class PointerType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"{'Checked' if CHECKED else ''}Pointer({dtype})")


@register_model(PointerType)
class _PointerModel(models.StructModel):
    def __init__(self, manager: Any, kind: PointerType) -> None:
        limits = [("low", types.int64), ("high", types.int64)] if CHECKED else []
        super().__init__(manager, kind, [("at", types.CPointer(kind.dtype)), *limits])


def address(context: Any, builder: Any, value: Any, index: Any = None, elements: int = 1) -> Any:
    """For intrinsics: the LLVM address of `value[index]`, where `elements` will be touched."""
    at = builder.gep(builder.extract_value(value, 0), [index or I64(0)], inbounds=not CHECKED)
    if CHECKED:
        start, stop = (builder.ptrtoint(p, I64) for p in (at, builder.gep(at, [I64(elements)])))
        below = builder.icmp_signed("<", start, builder.extract_value(value, 1))
        above = builder.icmp_signed(">", stop, builder.extract_value(value, 2))
        with cgutils.if_unlikely(builder, builder.or_(below, above)):
            context.call_conv.return_user_exc(builder, IndexError, ("pointer is out of bounds",))
    return at


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """A pointer to the first element of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = context.make_array(array)(context, builder, args[0])
        result = context.make_helper(builder, signature.return_type)
        result.at = source.data
        if CHECKED:
            result.low = builder.ptrtoint(source.data, I64)
            result.high = builder.ptrtoint(builder.gep(source.data, [source.nitems]), I64)
        return result._getvalue()

    return (PointerType(array.dtype)(array), generate) if array.layout == "C" else None


@intrinsic
def recast(_: Any, source: Any, dtype: Any) -> Any:
    """The same address as a pointer to another type: `recast(p, np.int32)`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        old = context.make_helper(builder, source, args[0])
        result = context.make_helper(builder, signature.return_type)
        result.at = builder.bitcast(old.at, result.at.type)
        if CHECKED:
            result.low, result.high = old.low, old.high
        return result._getvalue()

    return PointerType(dtype.instance_type)(source, dtype), generate


@intrinsic
def address_of(_: Any, source: Any) -> Any:
    """A pointer as an integer, which can be stored in an array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(builder.extract_value(args[0], 0), I64)

    return types.int64(source), generate


@intrinsic
def from_address(_: Any, at: Any, low: Any, high: Any) -> Any:
    """An integer as a pointer to int64, within memory that runs from `low` to `high`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        result = context.make_helper(builder, signature.return_type)
        result.at = builder.inttoptr(args[0], result.at.type)
        if CHECKED:
            result.low, result.high = args[1:]
        return result._getvalue()

    return PointerType(types.int64)(types.int64, types.int64, types.int64), generate


def _declare(operation: Any, signature_for: Any) -> None:
    """Tells numba the types of an operator whose first operand is a pointer."""

    @infer_global(operation)
    class Template(AbstractTemplate):
        def generic(self, args: Any, _: Any) -> Any:
            return signature_for(*args) if isinstance(args[0], PointerType) else None


_declare(operator.getitem, lambda p, _: p.dtype(p, types.int64))
_declare(operator.setitem, lambda p, _, __: types.none(p, types.int64, p.dtype))
_declare(operator.add, lambda p, _: p(p, types.int64))
_declare(operator.iadd, lambda p, _: p(p, types.int64))
_declare(operator.sub, lambda p, q: types.int64(p, p) if q == p else p(p, types.int64))


@lower_builtin(operator.getitem, PointerType, types.Integer)
def _load(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.unpack_value(builder, signature.return_type, address(context, builder, *args))


@lower_builtin(operator.setitem, PointerType, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    context.pack_value(builder, signature.args[2], args[2], address(context, builder, *args[:2]))
    return context.get_dummy_value()


@lower_builtin(operator.add, PointerType, types.Integer)
@lower_builtin(operator.iadd, PointerType, types.Integer)
def _advance(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    moved = builder.gep(builder.extract_value(args[0], 0), [args[1]])
    return builder.insert_value(args[0], moved, 0)


@lower_builtin(operator.sub, PointerType, types.Integer)
def _retreat(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _advance(context, builder, signature, (args[0], builder.neg(args[1])))


@lower_builtin(operator.sub, PointerType, PointerType)
def _distance(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    stop, start = (builder.ptrtoint(builder.extract_value(p, 0), I64) for p in args)
    size = context.get_abi_sizeof(context.get_data_type(signature.args[0].dtype))
    return builder.sdiv(builder.sub(stop, start), I64(size), flags=["exact"])
