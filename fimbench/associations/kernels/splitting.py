"""Splits itemsets into rules.

Items move from the left to the right in a depth-first search. Each move can only lower the
confidence, so a rule that falls short ends its branch.
"""

from typing import NamedTuple

import numpy as np

from fimbench.arrays import Bools, Bytes, Ids, Ints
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
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import pointer

LEFT, RIGHT, EITHER = np.arange(1, 4, dtype=np.uint8)  # plain ints would each compile a copy
WHOLE, DEPTH, FOUND = 0, 1, 2


class Limits(NamedTuple):
    """What a rule must meet."""

    sides: Bytes  # where each item may stand: LEFT, RIGHT, EITHER, or 0 for nowhere
    max_left: int
    max_right: int
    min_confidence: float
    min_lift: float
    rows: int


class Cursor(NamedTuple):
    """The rule to try next. Items are named by their places in the set being split."""

    place: Ints  # [WHOLE: that set, DEPTH: how many items have moved, FOUND: rules in the batch]
    movable: Ids  # the items that may stand on either side
    moves: Ids  # the places in `movable` of those that have moved, rising
    roles: Bytes  # LEFT or RIGHT for each item


class Batch(NamedTuple):
    """Rules, as places in the table."""

    wholes: Ids
    lefts: Ids
    rights: Ids


@kernel
def split_sets(
    table: Table, holders: Holders, chosen: Bools, limits: Limits, cursor: Cursor, out: Batch
) -> int:
    """Adds the rules of the chosen sets to `out`, until it is full or the step ends."""
    for whole in range(cursor.place[WHOLE], len(chosen)):
        if chosen[whole]:
            status = _split(table, holders, whole, limits, cursor, out)
            if status != DONE:
                cursor.place[WHOLE] = whole
                return status
    return DONE


@inline
def _arrange(table: Table, whole: int, limits: Limits, cursor: Cursor) -> tuple[int, int, Key]:
    """Puts the items where the cursor says.

    Returns how many are movable, how many are held to the right, and the key of the right side.
    """
    items, key = pointer(table.ids) + table.offsets[whole], (0, 0)
    roles, movable = pointer(cursor.roles), pointer(cursor.movable)
    choices = held = 0
    for at in range(table.offsets[whole + 1] - table.offsets[whole]):
        side = pointer(limits.sides)[items[at]]
        roles[at], movable[choices] = LEFT, at
        choices += side == EITHER
        if side == RIGHT:
            roles[at], key, held = RIGHT, toggled(table, key, items[at]), held + 1
    for depth in range(cursor.place[DEPTH]):
        at = movable[cursor.moves[depth]]
        roles[at], key = RIGHT, toggled(table, key, items[at])
    return choices, held, key


@inline
def _split(
    table: Table, holders: Holders, whole: int, limits: Limits, cursor: Cursor, out: Batch
) -> int:
    items, counts = pointer(table.ids) + table.offsets[whole], pointer(table.counts)
    roles, movable, moves = pointer(cursor.roles), pointer(cursor.movable), pointer(cursor.moves)
    choices, held, right_key = _arrange(table, whole, limits, cursor)
    size, whole_key = table.offsets[whole + 1] - table.offsets[whole], key_of(table, whole)
    fewest, most = max(size - limits.max_left, 1) - held, min(limits.max_right, size - 1) - held
    count, depth, found = np.float64(counts[whole]), cursor.place[DEPTH], cursor.place[FOUND]
    status = DONE
    while max(fewest, 0) <= most:
        move = moves[depth - 1] + 1 if depth else 0
        if held + depth:
            table.work[0] += 1
            if found == len(out.wholes) or table.work[0] > BUDGET:
                status = PAUSED
                break
            left = find_part(table, holders, joined(whole_key, right_key), whole, roles, LEFT)
            if left == ABSENT:
                status = FULL
                break
            # One division of exact numbers: 4/5 is the very float that 0.8 is, so no tie is lost.
            if count / counts[left] < limits.min_confidence:
                move = choices
            elif depth >= fewest:
                right = find_part(table, holders, right_key, whole, roles, RIGHT)
                if right == ABSENT:
                    status = FULL
                    break
                pointer(out.wholes)[found] = whole
                pointer(out.lefts)[found], pointer(out.rights)[found] = left, right
                found += not limits.min_lift or (
                    count * limits.rows / (np.float64(counts[left]) * counts[right])
                    >= limits.min_lift
                )
        # The next moves in dictionary order that can still leave few enough items on the left.
        while depth and (depth == most or move + max(fewest - depth, 1) > choices):
            depth -= 1
            at, move = movable[moves[depth]], moves[depth] + 1
            roles[at], right_key = LEFT, toggled(table, right_key, items[at])
        if depth == most or move + max(fewest - depth, 1) > choices:
            break
        at, moves[depth] = movable[move], move
        roles[at], right_key, depth = RIGHT, toggled(table, right_key, items[at]), depth + 1
    cursor.place[DEPTH], cursor.place[FOUND] = depth, found
    return status
