"""A hash table from itemsets to their places in a list, which counts and adds a set that it lacks.

A set's key is the XOR of its items' random marks, so moving an item in or out of a set costs one
step. A key is two words: one chooses the slot and the other is compared. A look-up therefore
mistakes one set for another with a chance of about 2^-63, however many sets there are.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.associations.kernels.counting import Holders, count_rows
from fimbench.jit import inline, kernel, routine
from fimbench.jit.pointers import Pointer, pointer

Key = tuple[int, int]
Role = np.uint8

DONE, PAUSED, FULL = 0, 1, 2  # how a step ends; after FULL, make room and call it again
ABSENT = -1
BUDGET = 1 << 22  # look-ups, or their worth in counting, in a step


class Table(NamedTuple):
    """Sets and counts, as in `Patterns` but with room to spare, and an index of them."""

    offsets: Ints
    ids: Ids
    counts: Ints
    checks: Ints  # the second word of each set's key
    slots: Ids  # places of sets, or ABSENT; a power of two of them
    marks: Ints  # two words for each item
    size: Ints  # [the number of sets]
    work: Ints  # [the part of BUDGET that this step has spent]


@inline
def toggled(table: Table, key: Key, item: int) -> Key:
    """The key of a set with this item put in or taken out."""
    mark = pointer(table.marks) + 2 * item
    return key[0] ^ mark[0], key[1] ^ mark[1]


@inline
def joined(key: Key, other: Key) -> Key:
    """The key of the items that are in just one of two sets."""
    return key[0] ^ other[0], key[1] ^ other[1]


@inline
def key_of(table: Table, place: int) -> Key:
    key = (0, 0)
    for at in range(pointer(table.offsets)[place], pointer(table.offsets)[place + 1]):
        key = toggled(table, key, pointer(table.ids)[at])
    return key


@inline
def _slot(table: Table, key: Key) -> Pointer:
    """The slot that has the key's set, or the free one where it belongs."""
    slots, checks, last = pointer(table.slots), pointer(table.checks), len(table.slots) - 1
    at = key[0] & last
    while slots[at] != ABSENT and checks[slots[at]] != key[1]:
        at = (at + 1) & last
    return slots + at


@inline
def find(table: Table, key: Key) -> int:
    """The place of the key's set, or ABSENT."""
    return _slot(table, key)[0]


@inline
def _enter(table: Table, place: int) -> None:
    key = key_of(table, place)
    _slot(table, key)[0], table.checks[place] = place, key[1]


@kernel
def index_sets(table: Table, start: int, stop: int) -> None:
    for place in range(start, stop):
        _enter(table, place)


@inline
def find_part(
    table: Table, holders: Holders, key: Key, whole: int, roles: Pointer, wanted: Role
) -> int:
    """The place of the subset of `whole` whose items' roles have a `wanted` bit.

    `key` is that subset's. Gives ABSENT only if it is not there and there is no room for it.
    """
    place = find(table, key)
    return place if place != ABSENT else _add_part(table, holders, whole, roles, wanted)


@routine
def _add_part(table: Table, holders: Holders, whole: int, roles: Pointer, wanted: Role) -> int:
    place, first = table.size[0], table.offsets[whole]
    start, length = table.offsets[place], table.offsets[whole + 1] - first
    if place == len(table.counts) or start + length > len(table.ids):
        return ABSENT
    part, size = pointer(table.ids) + start, 0
    for at in range(length):
        part[size] = table.ids[first + at]
        size += roles[at] & wanted != 0
    table.offsets[place + 1], table.counts[place] = start + size, count_rows(holders, part, size)
    _enter(table, place)
    table.size[0] += 1
    table.work[0] += size * (1 + len(holders.common_bits) // 32)
    return place
