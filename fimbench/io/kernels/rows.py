"""Kernels that turn codes into rows of item ids. A negative code is a blank."""

from numba import types

from fimbench.arrays import Ids, Ints
from fimbench.jit import kernel
from fimbench.jit import objects as python
from fimbench.jit.pointers import pointer
from fimbench.ragged import sort_distinct

_iterate = python.c_api("PyObject_GetIter", types.int64, 1)
_next = python.c_api("PyIter_Next", types.int64, 1)
_list_item = python.c_api("PyList_GetItem", types.int64, 2)
_look_up = python.c_api("PyObject_GetItem", types.int64, 2)
_as_integer = python.c_api("PyLong_AsSsize_t", types.int64, 1)
_clear_error = python.c_api("PyErr_Clear", types.none, 0)

RECENT = 1024  # objects whose codes are remembered by address, which saves hashing them


@kernel
def code_objects(rows: int, index: int, recent: Ints, offsets: Ints, codes: Ids) -> int:
    """Looks every item of a list of collections up in a mapping. Returns the rows done."""
    seen, out, end = pointer(recent), pointer(codes), 0
    gil = python.take_gil()
    for row in range(len(offsets) - 1):
        offsets[row] = end
        items = _iterate(_list_item(rows, row))
        item = _next(items) if items else 0
        while item and end < len(codes):
            slot = seen + 2 * ((item >> 4 ^ item >> 14) & (RECENT - 1))
            if slot[0] != item:
                code = _look_up(index, item)
                if not code:
                    break
                slot[0], slot[1] = item, _as_integer(code)
                python.drop_reference(code)
            out[end] = slot[1]
            end += 1
            python.drop_reference(item)
            item = _next(items)
        python.drop_reference(item)
        python.drop_reference(items)
        if item or not items:
            _clear_error()
            python.drop_gil(gil)
            return row
    offsets[len(offsets) - 1] = end
    python.drop_gil(gil)
    return len(offsets) - 1


@kernel
def tidy(offsets: Ints, codes: Ids, grades: Ids, id_of: Ids, scratch: Ids, end: int) -> int:
    """Turns each row's codes into distinct, rising ids, in place, packing them from `end` on.

    Each of `offsets` but the last is moved too. `grades`, unless empty, moves along; a repeated
    item keeps its highest. `scratch` is zeros, two for each id and two more. Returns the new end.
    """
    ids, id_at, graded = pointer(codes), pointer(id_of), len(grades) > 0
    held = pointer(scratch)  # for each id, one more than its grade in this row
    found = held + len(scratch) // 2
    for row in range(len(offsets) - 1):
        size, last, rising = 0, -1, True
        for at in range(offsets[row], offsets[row + 1]):
            item = id_at[ids[at]] if ids[at] >= 0 else -1
            if item >= 0:
                found[size] = item
                size += held[item] == 0
                held[item] = max(held[item], grades[at] + 1) if graded else 1
                rising, last = rising & (item > last), item
        if not rising:
            sort_distinct(found, size, ids + end)
        for k in range(size):
            item = found[k] if rising else ids[end + k]
            ids[end + k] = item
            if graded:
                grades[end + k] = held[item] - 1
            held[item] = 0
        offsets[row] = end
        end += size
    return end


@kernel
def scatter(rows: Ids, values: Ids, cursors: Ints, out: Ids) -> None:
    """Appends each value to its row, whose next free place is its cursor."""
    for at in range(len(rows)):
        out[cursors[rows[at]]] = values[at]
        cursors[rows[at]] += 1


@kernel
def renumber(codes: Ids, new_code: Ids, old_codes: Ids) -> int:
    """Numbers the codes in use from 0, by first appearance. `new_code` is all -1, and stays so."""
    count = 0
    for at in range(len(codes)):
        code = codes[at]
        if code >= 0:
            if new_code[code] < 0:
                new_code[code], old_codes[count] = count, code
                count += 1
            codes[at] = new_code[code]
    for at in range(count):
        new_code[old_codes[at]] = -1
    return count
