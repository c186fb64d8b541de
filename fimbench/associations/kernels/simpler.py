"""Compares rules with simpler ones: those with the same right side and a part of the left."""

from typing import NamedTuple

from fimbench.arrays import Bytes, Floats, Ints
from fimbench.associations.kernels.counting import Holders
from fimbench.associations.kernels.lookup import (
    ABSENT,
    BUDGET,
    DONE,
    FULL,
    PAUSED,
    Key,
    Table,
    find_part,
    joined,
    key_of,
    toggled,
)
from fimbench.associations.kernels.splitting import EITHER, LEFT, RIGHT, Batch
from fimbench.jit import inline, kernel
from fimbench.jit.bits import lowest_bit
from fimbench.jit.pointers import pointer

RULE, STEP = 0, 1


class Walk(NamedTuple):
    """The simpler rule being tried. Items are named by their places in the rule's whole set."""

    place: Ints  # [RULE, STEP]
    lefts: Ints  # the items of the rule's left side
    roles: Bytes  # for each item LEFT, RIGHT, or 0 while it is left out
    sides: Bytes  # scratch, by item id


@kernel
def raise_to_simpler(
    table: Table, holders: Holders, rules: Batch, enough: Floats, walk: Walk, best: Floats
) -> int:
    """Raises each `best` to the highest confidence of a simpler rule, or until it is `enough`."""
    for rule in range(walk.place[RULE], len(best)):
        if best[rule] < enough[rule]:
            status = _walk(table, holders, rules, rule, enough[rule], walk, best)
            if status != DONE:
                walk.place[RULE] = rule
                return status
    return DONE


@inline
def _arrange(table: Table, whole: int, right: int, walk: Walk) -> int:
    """Notes which items are on the left, and returns their number."""
    first, size = table.offsets[whole], 0
    for at in range(first, table.offsets[whole + 1]):
        walk.sides[table.ids[at]] = LEFT
    for at in range(table.offsets[right], table.offsets[right + 1]):
        walk.sides[table.ids[at]] = RIGHT
    for at in range(table.offsets[whole + 1] - first):
        walk.roles[at], walk.lefts[size] = walk.sides[table.ids[first + at]], at
        size += walk.roles[at] == LEFT
    return size


@inline
def _flip(table: Table, whole: int, walk: Walk, key: Key, which: int) -> Key:
    at = pointer(walk.lefts)[which]
    pointer(walk.roles)[at] ^= LEFT
    return toggled(table, key, pointer(table.ids)[pointer(table.offsets)[whole] + at])


@inline
def _walk(
    table: Table, holders: Holders, rules: Batch, rule: int, enough: float, walk: Walk, best: Floats
) -> int:
    """Leaves out each single item, which settles most redundant rules, and then every subset.

    Step s < size leaves out item s. Later ones follow a Gray code: one item changes each time.
    """
    whole, roles, counts = rules.wholes[rule], pointer(walk.roles), pointer(table.counts)
    right = rules.rights[rule]
    size, right_key = _arrange(table, whole, right, walk), key_of(table, right)
    key, step = key_of(table, rules.lefts[rule]), walk.place[STEP]
    done = max(step - size, 0)
    for which in range(min(size, 62)):
        if (done ^ done >> 1) >> which & 1:
            key = _flip(table, whole, walk, key, which)
    steps = 0 if size == 1 else 2 if size == 2 else size + (1 << min(size, 62)) - 1
    while step < steps and best[rule] < enough:
        key = _flip(table, whole, walk, key, step if step < size else lowest_bit(step - size + 1))
        if key[0] or key[1]:  # the caller has seen to the empty left side
            table.work[0] += 2
            left = find_part(table, holders, key, whole, roles, LEFT)
            both = find_part(table, holders, joined(key, right_key), whole, roles, EITHER)
            if left == ABSENT or both == ABSENT or table.work[0] > BUDGET:
                walk.place[STEP] = step
                return FULL if min(left, both) == ABSENT else PAUSED
            best[rule] = max(best[rule], counts[both] / counts[left])
        if step < size:
            key = _flip(table, whole, walk, key, step)
        step += 1
    walk.place[STEP] = 0
    return DONE
