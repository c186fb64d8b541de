"""Calls into CPython from compiled code. An object is its address, as an int64."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def c_api(name: str, returns: Any, arity: int) -> Any:
    """An intrinsic for a C API function whose arguments are all objects or sizes.

    Kernels run without the GIL: take it first, with `take_gil`, and end with `drop_gil`.
    """

    def generate(context: Any, builder: Any, _: Any, args: Any) -> Any:
        result = ir.VoidType() if returns == types.none else context.get_value_type(returns)
        kind = ir.FunctionType(result, [ir.IntType(64)] * arity)
        # numba declares some of these functions itself, with pointer arguments.
        function = builder.module.globals.get(name) or cgutils.get_or_insert_function(
            builder.module, kind, name
        )
        value = builder.call(builder.bitcast(function, kind.as_pointer()), args)
        return context.get_dummy_value() if returns == types.none else value

    typed = returns(*[types.int64] * arity), generate
    by_arity = (
        lambda _: typed,
        lambda _, a: typed,
        lambda _, a, b: typed,
        lambda _, a, b, c: typed,
    )
    return intrinsic(by_arity[arity])


take_gil = c_api("PyGILState_Ensure", types.int32, 0)
drop_gil = c_api("PyGILState_Release", types.none, 1)
add_reference = c_api("Py_IncRef", types.none, 1)
drop_reference = c_api("Py_DecRef", types.none, 1)
new_tuple = c_api("PyTuple_New", types.int64, 1)
set_tuple_item = c_api("PyTuple_SetItem", types.int32, 3)
hide_from_collector = c_api("PyObject_GC_UnTrack", types.none, 1)
