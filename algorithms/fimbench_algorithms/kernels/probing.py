"""What PADS adds to FPMax*: a probe for a long frequent set, and an order built round a key."""

import numpy as np

from fimbench.jit import inline
from fimbench.jit.pointers import Pointer, recast
from fimbench_algorithms.kernels.fptree import wide
from fimbench_algorithms.kernels.fptree.conditional import Base, Desk, lists_in, paths_in
from fimbench_algorithms.kernels.lanes import LANES


@inline
def probe(base: Base, least: int, desk: Desk, scratch: Pointer, ranks: Pointer) -> tuple[int, int]:
    """Goes through the tail once, and takes each rank that leaves the set frequent.

    Returns the set's size and count. It uses up the gathered paths.
    """
    paths, alive = paths_in(scratch, base), base.n_paths
    masks, size, count = recast(paths, np.int64), 0, 0
    for place in range(base.width):
        if base.width <= LANES:
            support, alive = _try_bit(masks, alive, place, least)
        else:
            start, end = desk.starts[place + 1], desk.ends[place + 1]
            support = _try_holders(paths, lists_in(scratch, base) + start, end - start, size, least)
        if support >= least:
            ranks[size], size, count = desk.tail[place], size + 1, support
    return size, count


@inline
def _try_bit(masks: Pointer, alive: int, place: int, least: int) -> tuple[int, int]:
    """The first `alive` masks hold the set so far."""
    support = kept = 0
    for at in range(alive):
        support += masks[at] >> 32 & -(masks[at] >> place & 1)
    if support < least:
        return support, alive
    for at in range(alive):
        masks[kept] = mask = masks[at]
        kept += mask >> place & 1
    return support, kept


@inline
def _try_holders(paths: Pointer, holders: Pointer, n_holders: int, size: int, least: int) -> int:
    """The paths whose length is `size` hold the set so far."""
    support = 0
    for at in range(n_holders):
        path = paths + wide.PATH * holders[at]
        support += path[wide.WEIGHT] * (path[wide.LENGTH] == size)
    for at in range(n_holders if support >= least else 0):
        paths[wide.PATH * holders[at] + wide.LENGTH] += 1
    return support


@inline
def put_first(key: Pointer, size: int, desk: Desk, width: int) -> int:
    """Moves the key's ranks to the front of the tail, and returns how many of them are in it."""
    for at in range(size):
        desk.marks[key[at]] = 1
    ahead = behind = 0
    for place in range(width):
        desk.tail[ahead] = desk.keys[behind] = rank = desk.tail[place]
        ahead, behind = ahead + desk.marks[rank], behind + 1 - desk.marks[rank]
    for at in range(behind):
        desk.tail[ahead + at] = desk.keys[at]
    for at in range(size):
        desk.marks[key[at]] = 0
    return ahead
