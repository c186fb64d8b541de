"""Kernels that turn codes into rows of item ids. A negative code is a blank."""

from fimbench.arrays import Ids, Ints
from fimbench.jit import kernel
from fimbench.jit.pointers import pointer
from fimbench.ragged import sort_distinct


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
        start, last, rising = end, -1, True
        for at in range(offsets[row], offsets[row + 1]):
            item = id_at[ids[at]] if ids[at] >= 0 else -1
            if item >= 0:
                if graded:
                    grades[end] = grades[at]
                ids[end], end, rising, last = item, end + 1, rising & (item > last), item
        offsets[row] = start
        if not rising:
            size = 0
            for at in range(start, end):
                found[size] = item = ids[at]
                size += held[item] == 0
                held[item] = max(held[item], grades[at] + 1) if graded else 1
            sort_distinct(found, size, ids + start)
            end = start + size
            for at in range(start, end):
                if graded:
                    grades[at] = held[ids[at]] - 1
                held[ids[at]] = 0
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
