"""The core nodes of the FSFP-tree (Section 3.2).

A base's items are inserted first, each as itself or as ¬item, so the top of its tree splits the
rows in two at every level. A node with too few rows for any pattern is not split further.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fsfp.index import Index, all_rows, split
from fimbench_algorithms.kernels.fsfp.rowsets import aligned, as_int, count_common
from fimbench_algorithms.kernels.fsfp.state import Goal

BRANCHES_A_BATCH = 1 << 11
WORDS_A_STEP = 1 << 27
NEITHER, PRESENT, ABSENT = 0, 1, 2


class Branches(NamedTuple):
    """Branch b has the items of set 2b and lacks those of set 2b + 1."""

    offsets: Ints
    ranks: Ids
    counts: Ints


class _Walk(NamedTuple):
    place: Ints  # [the base, the level in its tree]
    sides: Ints  # which side of each level the walk is on
    rows: Ints  # a set of rows for each level
    blank: Ints


def all_rows_as_branch(rows: int) -> Branches:
    return Branches(np.zeros(3, np.int64), np.empty(0, np.int32), np.array([rows], np.int64))


def branches_of(
    index: Index, goal: Goal, offsets: Ints, ranks: Ids
) -> Iterator[tuple[Branches, int]]:
    """One or more batches of the bases' branches, each with the number of bases finished."""
    least = max(float(goal.least_count), goal.part_floor / (goal.most_severe or 1))
    levels, room = int(np.diff(offsets).max(initial=0)) + 1, BRANCHES_A_BATCH
    place, sides = np.zeros(2, np.int64), np.zeros(levels, np.int64)
    walk = _Walk(place, sides, aligned(levels * index.words), np.zeros(index.words, np.int64))
    while True:
        ends, counts = np.zeros(2 * room + 1, np.int64), np.empty(room, np.int64)
        out = Branches(ends, np.empty(room * levels, np.int32), counts)
        found = _walk_on(index, offsets, ranks, least, walk, out)
        ends = ends[: 2 * found + 1]
        yield Branches(ends, out.ranks[: ends[-1]], counts[:found]), int(place[0])
        if place[0] == len(offsets) - 1:
            return


@kernel
def _walk_on(
    index: Index, offsets: Ints, ranks: Ids, least: float, walk: _Walk, out: Branches
) -> int:
    base, level = walk.place[0], walk.place[1]
    sides, words, found = walk.sides, index.words, 0
    all_rows(index, pointer(walk.rows))
    for _ in range(WORDS_A_STEP // (words + 64) + 1):
        if base == len(offsets) - 1 or found == len(out.counts):
            break
        if sides[level] == ABSENT:
            sides[level] = NEITHER
            base, level = base + (level == 0), max(level - 1, 0)
            continue
        sides[level] += 1
        items, rows = ranks[offsets[base] : offsets[base + 1]], pointer(walk.rows) + level * words
        child, held = rows + words, sides[level] == PRESENT
        split(index, rows, as_int(items[level]), held, pointer(walk.blank), child)
        count, present = count_common(child, child, words), 0
        for above in range(level + 1):
            present += sides[above] == PRESENT
        if count < least and present <= level:
            continue
        if level + 1 < len(items):
            level += 1
        elif present:
            _write_branch(items, sides, out, found)
            out.counts[found] = count
            found += 1
    walk.place[0], walk.place[1] = base, level
    return found


@inline
def _write_branch(items: Ids, sides: Ints, out: Branches, branch: int) -> None:
    end = out.offsets[2 * branch]
    for side in range(PRESENT, ABSENT + 1):
        for level in range(len(items)):
            if sides[level] == side:
                out.ranks[end] = items[level]
                end += 1
        out.offsets[2 * branch + side] = end
