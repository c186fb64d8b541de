"""Builds the first FP-tree, in steps short enough for Ctrl-C. It is always in the wide form."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.jit import kernel
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fptree import wide
from fimbench_algorithms.kernels.fptree.layout import COUNT, END, ENTRY, ITEM, Tree
from fimbench_algorithms.kernels.recode import Ranking
from fimbench_algorithms.kernels.steps import WORK_A_STEP


class Holders(NamedTuple):
    """The rows that hold each rank are `rows[starts[rank]:ends[rank]]`."""

    rows: Ids
    starts: Ints
    ends: Ints


class Root(NamedTuple):
    words: Ids  # the tree, and then unused room
    header: Ids  # views of the words, with a row for each rank and for each node
    nodes: Ids


def build_root(
    rows: tuple[Ints, Ids],
    weights: Ints | None,
    ranking: Ranking,
    allocate: Callable[[int], Ids],
) -> Root:
    """The tree of some (offsets, ids) rows, whose frequent items are ranked."""
    (offsets, ids), width = rows, len(ranking.items)
    paths = np.zeros((len(offsets) - 1, wide.PATH), np.int32)
    paths[:, wide.WEIGHT] = 1 if weights is None else weights
    sizes = ranking.counts if weights is None else np.bincount(ids)[ranking.items]
    volume, starts = int(sizes.sum()), np.cumsum(sizes) - sizes
    holders, row = Holders(allocate(volume), starts, starts.copy()), 0
    while row < len(paths):
        row = _deliver(offsets, ids, ranking.ranks, paths, holders, row)
    words, children = allocate(ENTRY * width + wide.NODE * (volume + 2)), allocate(volume + 2)
    header = words[: ENTRY * width].reshape(width, ENTRY)
    nodes = words[header.size :].reshape(-1, wide.NODE)
    header[:, ITEM], header[:, COUNT] = np.arange(width), ranking.counts
    nodes[0] = children[0] = rank = 0
    while rank < width:
        rank = _link(words, holders, paths, children, rank)
    return Root(words, header, nodes[: header[-1, END]])


@kernel
def _deliver(offsets: Ints, ids: Ids, ranks: Ids, paths: Ids, holders: Holders, first: int) -> int:
    rows, ends, row = pointer(holders.rows), pointer(holders.ends), first
    while row < len(paths) and offsets[row] - offsets[first] < WORK_A_STEP:
        for at in range(offsets[row], offsets[row + 1] if paths[row, wide.WEIGHT] else 0):
            rank = pointer(ranks)[pointer(ids)[at]]
            if rank >= 0:
                rows[ends[rank]] = row
                ends[rank] += 1
        row += 1
    return row


@kernel
def _link(words: Ids, holders: Holders, paths: Ids, children: Ids, rank: int) -> int:
    width, work = len(holders.starts), 0
    nodes = pointer(words) + ENTRY * width
    tree = Tree(pointer(words), nodes, nodes, width < 0)
    while rank < width and work < WORK_A_STEP:
        start = holders.starts[rank]
        rows, size = pointer(holders.rows) + start, holders.ends[rank] - start
        wide.link(tree, rank, rows, size, pointer(paths), pointer(children))
        rank, work = rank + 1, work + size
    return rank
