"""The frequent sets of a level, and how they are stored.

A level is a list of *families*, the leaves of TFP's T-tree. A family is a prefix, rarest rank
first, and the *members* that each make it a frequent set. Two members join into a candidate.
A rank that is in every row of a prefix is no member but optional, as in a cube.
"""

from typing import Any, NamedTuple

import numpy as np

from fimbench.arrays import Array, Ids, Ints
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import Pointer, pointer
from fimbench_algorithms.kernels.steps import USED, Arena, Sink, emit, is_full, lacks
from fimbench_algorithms.kernels.vectors import SLACK, copy_ids, prefetch

# A family: this header, the prefix, the optional ranks, the members in rising order, their counts.
OPTIONAL, MEMBERS, HEADER = 0, 1, 2

_FIELDS = (
    "at",  # the current family; at level 2, how many ranks are done
    "member",
    "branch",  # the rank whose records are drawn
    "drawn",  # how many ranks have a bitmap; `Desk.met` lists them
    "words",  # in each of their bitmaps
    "joined",  # candidates so far
    "to_join",  # candidates of the next level
    "widest",  # its largest family
)
CURSOR = np.dtype([(name, np.int64) for name in _FIELDS], align=True)


class Level(NamedTuple):
    size: int  # of the sets that are counted
    min_count: int
    is_last: bool
    families: Ids  # of the level before
    # A bit for each frequent set of the level before, at its prefix's hash plus its last rank, so
    # that a family shares a cache line.
    known: Ints
    cursor: Array


class Desk(NamedTuple):
    """Working memory, with a cell for each rank."""

    item_counts: Ints
    keys: Ids  # random; a set's hash is the exclusive or of its ranks' keys
    fixed: Ids
    optional: Ids
    found: Ids  # the frequent extensions of `fixed`
    counts: Ids  # theirs
    met: Ids
    places: Ints  # of each rank's bitmap, or at level 2 its tally; zero between uses
    planes: Ints


class Outlet(NamedTuple):
    sink: Sink
    families: Arena  # both requests always say how much is written
    hashes: Arena


@inline
def length_of(family: Pointer, depth: int) -> int:
    return HEADER + depth + family[OPTIONAL] + 2 * family[MEMBERS]


@inline
def _word_of(known: Ints, place: int) -> Pointer:
    return pointer(known) + (place >> 6 & len(known) - 1)


@inline
def ask_for_subsets(level: Level, key: int, prefix: Pointer, keys: Pointer) -> None:
    """Fetches what `has_frequent_subsets` will soon read."""
    for at in range(level.size - 2):
        prefetch(_word_of(level.known, key ^ keys[prefix[at]]))


@inline
def has_frequent_subsets(level: Level, key: int, rank: int, prefix: Pointer, keys: Pointer) -> bool:
    """Apriori's pruning of a set, given by its hash, plus a rank. A clash only lets it through."""
    for at in range(level.size - 3, -1, -1):
        place = (key ^ keys[prefix[at]]) + rank
        if not _word_of(level.known, place)[0] >> (place & 63) & 1:
            return False
    return True


@kernel
def mark_known(hashes: Ids, known: Ints) -> None:
    for place in hashes:
        _word_of(known, place)[0] |= 1 << (place & 63)


@inline
def keep(level: Level, desk: Desk, parent: Any, n_found: int, outlet: Outlet) -> bool:
    """Reports the extensions of a (count, hash, number of optional ranks), and makes their family.

    Returns False, and does nothing, if there is no room.
    """
    (count, key, n_optional), (sink, families, hashes) = parent, outlet
    fixed, optional, depth = pointer(desk.fixed), pointer(desk.optional), level.size - 1
    found, counts = pointer(desk.found), pointer(desk.counts)
    n_perfect = n_members = 0
    for at in range(n_found):
        n_perfect += counts[at] == count
    longest = level.size + n_optional + n_perfect
    if (
        is_full(sink, n_found, longest)
        | lacks(families, families.request[USED], HEADER + longest + 2 * n_found + SLACK)
        | lacks(hashes, hashes.request[USED], n_found)
    ):
        return False
    for at in range(n_found):
        rank = found[at]
        pointer(hashes.words)[hashes.request[USED] + at] = key + rank
        if counts[at] == count:
            fixed[depth] = optional[n_optional] = rank
            emit(sink, fixed, level.size, optional, n_optional, count)
            n_optional += 1
        else:
            found[n_members], counts[n_members] = rank, counts[at]
            n_members += 1
    for at in range(n_members):
        fixed[depth] = found[at]
        emit(sink, fixed, level.size, optional, n_optional, counts[at])
    if level.is_last:
        return True
    hashes.request[USED] += n_found
    if n_members > 1:
        family, cursor = pointer(families.words) + families.request[USED], level.cursor[0]
        family[OPTIONAL], family[MEMBERS] = n_optional, n_members
        members = family + (HEADER + depth + n_optional)
        copy_ids(fixed, depth, family + HEADER)
        copy_ids(optional, n_optional, family + (HEADER + depth))
        copy_ids(found, n_members, members)
        copy_ids(counts, n_members, members + n_members)
        families.request[USED] += length_of(family, depth)
        cursor.to_join += n_members * (n_members - 1) // 2
        cursor.widest = max(cursor.widest, n_members)
    return True


@kernel
def sample_families(families: Ids, depth: int, one_in: int, sample: Ids) -> tuple[int, int]:
    """Copies about one family in so many, as far as they fit. Returns their words and number."""
    at = end = taken = seen = 0
    while at < len(families):
        length, seen = length_of(pointer(families) + at, depth), seen + 1
        is_chosen = (seen * 0x61C88647 & 0xFFFFFFFF) * one_in >> 32 == 0  # evenly, with no period
        if is_chosen and end + length <= len(sample):
            for word in range(length):
                sample[end + word] = families[at + word]
            end, taken = end + length, taken + 1
        at += length
    return end, taken
