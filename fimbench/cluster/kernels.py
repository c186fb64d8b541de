"""The two passes over a shard's rows. Items are ranks, rising in each row; 0 is the commonest."""

from typing import NamedTuple

from fimbench.arrays import Array, Bools, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer

PAIRED = 2048  # pairs are counted among this many ranks, in a triangle
SLOT_BITS = 19
MOST_ROWS = 1 << SLOT_BITS - 1  # that `project` writes at a call
_MIX = 0x2545F4914F6CDD1D


class Rows(NamedTuple):
    offsets: Ints
    ids: Array
    weights: Array


class Projection(NamedTuple):
    """Each row belongs to an item, its owner, and holds commoner items that came with it."""

    rows: Rows
    owners: Ids


class Partners(NamedTuple):
    """Which items may come with which."""

    pairs: Bools  # the frequent pairs, as a triangle
    frequent: Bools  # the frequent items


@inline
def _triangle(rank: int) -> int:
    """Where the pairs of a rank with each lower one start."""
    return rank * (rank - 1) >> 1


@kernel
def count_pairs(rows: Rows, counts: Ints, pairs: Array) -> None:
    ids = pointer(rows.ids)
    for row in range(len(rows.weights)):
        first, weight = rows.offsets[row], rows.weights[row]
        for at in range(first, rows.offsets[row + 1]):
            pointer(counts)[ids[at]] += weight
            if ids[at] < PAIRED:
                line = pointer(pairs) + _triangle(ids[at])
                for other in range(first, at):
                    line[ids[other]] += weight


@inline
def _slot(out: Projection, slots: Pointer, owner: int, new: Pointer, size: int) -> int:
    """The slot that has this row already, or else a free one."""
    code = owner * _MIX
    for at in range(size):
        code = (code + new[at] + 1) * _MIX
    slot, offsets = code >> 64 - SLOT_BITS, pointer(out.rows.offsets)
    while True:
        slot = slot + 1 & (1 << SLOT_BITS) - 1
        old = slots[slot]
        if old < 0:
            return slot
        if pointer(out.owners)[old] == owner and offsets[old + 1] - offsets[old] == size:
            differs, known = 0, pointer(out.rows.ids) + offsets[old]
            for at in range(size):
                differs |= known[at] ^ new[at]
            if not differs:
                return slot


@kernel
def project(
    rows: Rows,
    owners: tuple[int, int],
    partners: Partners,
    place: Ints,
    slots: Ids,
    out: Projection,
) -> int:
    """For each item of a row that is in the range `owners`, writes its partners before it.

    Equal rows are merged, through `slots`, which are all -1. Goes on from `place` (a row and a
    position in `ids`) until `out` is full, and returns the number of rows written.
    """
    ids, offsets, weights = pointer(rows.ids), pointer(out.rows.offsets), pointer(out.rows.weights)
    (low, high), resume = owners, place[1]
    written = offsets[0] = 0
    for row in range(place[0], len(rows.weights)):
        first = rows.offsets[row]
        for at in range(rows.offsets[row + 1] - 1, first, -1):
            owner = ids[at]
            if owner < low:
                break
            if owner >= high or (row == place[0] and at > resume):
                continue
            if written == len(out.owners) or offsets[written] + at - first > len(out.rows.ids):
                place[0], place[1] = row, at
                return written
            paired = pointer(partners.pairs) + _triangle(owner)
            wanted = paired if owner < PAIRED else pointer(partners.frequent)
            new, size = pointer(out.rows.ids) + offsets[written], 0
            for other in range(first, at):
                new[size] = ids[other]
                size += wanted[ids[other]]  # no branch: which pairs are frequent is unpredictable
            if size:
                slot = _slot(out, pointer(slots), owner, new, size)
                if slots[slot] < 0:
                    slots[slot], out.owners[written], weights[written] = written, owner, 0
                    offsets[written + 1] = offsets[written] + size
                    written += 1
                weights[slots[slot]] += rows.weights[row]
    place[0] = len(rows.weights)
    return written
