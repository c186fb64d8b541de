"""The data as a level-wise search reads it: a table of weighted records, indexed by rank.

A record adds its weight to the sets within it whose last rank is in its *node code*, which is
what follows its *parent code*. Both kinds of table are read off the prefix tree of the rows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.itemsets import offsets_of
from fimbench.jit import inline, kernel
from fimbench.jit.pointers import pointer
from fimbench_algorithms.kernels.fptree.wide import AHEAD, NODE, PARENT, RANK, WEIGHT
from fimbench_algorithms.kernels.steps import WORK_A_STEP
from fimbench_algorithms.kernels.vectors import prefetch

TOGETHER = 32


class Table(NamedTuple):
    offsets: Ints
    ranks: Ids  # record r is `ranks[offsets[r]:offsets[r + 1]]`, rising
    inherited: Ids  # the length of its parent code
    weights: Ids
    starts: Ints
    holders: Ids  # `holders[starts[k]:starts[k + 1]]` are the records with rank k in the node code


def build_table(nodes: Ids, width: int, partial: bool, allocate: Callable[[int], Ids]) -> Table:
    """The P-tree table with its `partial` counts, or else the distinct rows as node codes."""
    weights = nodes[:, WEIGHT].copy()
    depths, inherited = np.zeros((2, len(nodes)), np.int32)
    for first in range(1, len(nodes), WORK_A_STEP):
        _weigh(
            nodes,
            (first, min(first + WORK_A_STEP, len(nodes))),
            partial,
            weights,
            depths,
            inherited,
        )
    tips = np.flatnonzero(weights[1:]) + 1
    offsets = offsets_of(depths[tips])
    table = Table(
        offsets,
        allocate(offsets[-1]),
        inherited[tips],
        weights[tips],
        np.zeros(width, np.int64),
        depths,
    )
    cuts = np.searchsorted(offsets, np.arange(0, offsets[-1], WORK_A_STEP)).tolist()
    parts = list(zip(cuts, [*cuts[1:], len(tips)], strict=True))
    for part in parts:
        _spell(nodes, tips, part, table)
    starts = offsets_of(table.starts)
    table, ends = table._replace(starts=starts, holders=allocate(starts[-1])), starts.copy()
    for part in parts:
        _index(table, part, ends)
    return table


@kernel
def _weigh(
    nodes: Ids, part: tuple[int, int], partial: bool, weights: Ids, depths: Ids, inherited: Ids
) -> None:
    """Leaves a weight only on the nodes that end a record. A parent comes before its children."""
    for node in range(part[0], part[1]):
        parent = nodes[node, PARENT]
        depths[node] = depths[parent] + 1
        if not partial:
            weights[parent] -= nodes[node, WEIGHT]
        elif depths[parent] > 1 and nodes[parent, WEIGHT] == nodes[node, WEIGHT]:
            # A P-tree has nodes where rows end or part, and one for each first item.
            weights[parent], inherited[node] = 0, inherited[parent]
        else:
            inherited[node] = depths[parent]


@kernel
def _spell(nodes: Ids, tips: Ints, part: tuple[int, int], table: Table) -> None:
    """Writes the records' ranks, using up their tips. Counts a rank's holders in `table.starts`."""
    for first in range(part[0], part[1], TOGETHER):
        height, is_climbing = 1, True
        while is_climbing:  # several records climb together, so that their cache misses overlap
            is_climbing = False
            for record in range(first, min(first + TOGETHER, part[1])):
                node = tips[record]
                if node:
                    at, tips[record] = table.offsets[record + 1] - height, nodes[node, PARENT]
                    prefetch(pointer(nodes) + NODE * tips[record])
                    table.ranks[at] = rank = nodes[node, RANK]
                    table.starts[rank] += at >= table.offsets[record] + table.inherited[record]
                    is_climbing = True
            height += 1


@kernel
def _index(table: Table, part: tuple[int, int], ends: Ints) -> None:
    for record in range(part[0], part[1]):
        for at in range(table.offsets[record] + table.inherited[record], table.offsets[record + 1]):
            end = pointer(ends) + table.ranks[at]
            table.holders[end[0]] = record
            end[0] += 1


@inline
def holder_at(table: Table, at: int) -> int:
    """`table.holders[at]`. It also asks for the memory of the records that come next."""
    holders, offsets = pointer(table.holders), pointer(table.offsets)
    if at + 2 * AHEAD < len(table.holders):
        prefetch(offsets + holders[at + 2 * AHEAD])
        prefetch(pointer(table.weights) + holders[at + 2 * AHEAD])
        prefetch(pointer(table.ranks) + offsets[holders[at + AHEAD]])
    return holders[at]
