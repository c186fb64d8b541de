"""Kernels over Python objects, which they know by address."""

from typing import NamedTuple

from numba import types

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit import objects as python
from fimbench.jit.pointers import pointer

_iterate = python.c_api("PyObject_GetIter", types.int64, 1)
_next = python.c_api("PyIter_Next", types.int64, 1)
_list_item = python.c_api("PyList_GetItem", types.int64, 2)
_append = python.c_api("PyList_Append", types.int32, 2)
_hash = python.c_api("PyObject_Hash", types.int64, 1)
_compare = python.c_api("PyObject_RichCompareBool", types.int32, 3)
_as_integer = python.c_api("PyLong_AsSsize_t", types.int64, 1)
_as_utf8 = python.c_api("PyUnicode_AsUTF8", types.int64, 1)
_text_length = python.c_api("strlen", types.int64, 1)
_texts_differ = python.c_api("strncmp", types.int32, 3)
_copy_text = python.c_api("strncpy", types.int64, 3)
_clear_error = python.c_api("PyErr_Clear", types.none, 0)

EQUAL = 2  # Py_EQ
LONGEST_PREFIX = 256
FULL, UNFIT = -1, -2
SPREAD = 0x9E3779B97F4A7C15 - (1 << 64)


class Index(NamedTuple):
    """A hash table of labels, without the integer objects that a dict would need."""

    labels: int  # a list, which keeps them alive
    slots: Ids  # a code plus one, or 0; a power of two of them
    entries: Ints  # each code's hash and address


@inline
def _code(index: Index, count: int, item: int) -> int:
    """An item's code. A new item is added with the code `count`."""
    slots, entries, mask = pointer(index.slots), pointer(index.entries), len(index.slots) - 1
    digest = _hash(item)
    if digest == -1:
        return UNFIT
    at = (digest * SPREAD >> 32) & mask
    while slots[at]:
        entry = entries + 2 * (slots[at] - 1)
        if entry[0] == digest:
            same = 1 if entry[1] == item else _compare(entry[1], item, EQUAL)
            if same:
                return slots[at] - 1 if same > 0 else UNFIT
        at = (at + 1) & mask
    if 2 * count == len(index.entries):
        return FULL
    slots[at], entries[2 * count], entries[2 * count + 1] = count + 1, digest, item
    return UNFIT if _append(index.labels, item) else count


@kernel
def code_rows(rows: int, index: Index, offsets: Ints, codes: Ids) -> int:
    """Codes the items of a list of collections. Returns the number of rows done, or FULL."""
    out, row, end, count, code = pointer(codes), 0, 0, 0, 0
    gil = python.take_gil()
    offsets[0] = 0
    while row < len(offsets) - 1 and code >= 0:
        items = _iterate(_list_item(rows, row))
        code = 0 if items else UNFIT
        while code >= 0:
            item = _next(items)
            if not item:
                row += 1
                offsets[row] = end
                break
            code = _code(index, count, item) if end < len(codes) else UNFIT
            python.drop_reference(item)
            if code >= 0:
                out[end], end, count = code, end + 1, count + (code == count)
        python.drop_reference(items)
    _clear_error()
    python.drop_gil(gil)
    return FULL if code == FULL else row


@kernel
def integer_keys(labels: int, keys: Ints) -> bool:
    """Copies a list of integers. Returns False if one may be too large."""
    gil, fits = python.take_gil(), True
    for at in range(len(keys)):
        keys[at] = _as_integer(_list_item(labels, at))
        fits &= keys[at] != -1
    _clear_error()
    python.drop_gil(gil)
    return fits


@kernel
def text_keys(labels: int, keys: Ints) -> bool:
    """For a list of strings, the eight bytes of each that follow what they all start with.

    Returns False if one has no UTF-8.
    """
    gil, fits = python.take_gil(), True
    for at in range(len(keys)):
        keys[at] = _as_utf8(_list_item(labels, at))
        fits &= keys[at] != 0
    _clear_error()
    if fits:
        shared = min(_text_length(keys[0]), LONGEST_PREFIX)
        for text in keys:
            while shared and _texts_differ(text, keys[0], shared):
                shared -= 1
        for at in range(len(keys)):
            _copy_text(keys.ctypes.data + 8 * at, keys[at] + shared, 8)
    python.drop_gil(gil)
    return fits
