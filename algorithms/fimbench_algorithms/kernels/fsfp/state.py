"""What a search looks for, what it remembers between steps, and where it writes."""

from typing import Any, NamedTuple

import numpy as np

from fimbench.arrays import Array, Bools, Floats, Ids, Ints

ITEM = (1 << 32) - 1  # the low half of a word that also holds a count or a link


class Goal(NamedTuple):
    """Which sets are wanted. Bases and effects differ in nothing else."""

    severity: Floats  # (low, middle, high) for each item, over D: a support is a count times a mean
    eligible: Bools  # the items that a set may have
    whole_floor: float  # the least lower support of a set with its branch, if nothing is absent
    part_floor: float  # the same, if something is
    own_floor: float  # the least lower support of a set by itself
    ceiling: float
    least_count: int
    most_severe: float  # the greatest low corner
    uniform: bool  # all items weigh the same


class Found(NamedTuple):
    offsets: Ints
    ranks: Ids
    branches: Ints
    counts: Ints
    overall_counts: Ints
    supports: Floats  # three for each set


class Search(NamedTuple):
    """A search runs on a *table*: some items, its *members*, each with a column of bits.

    Sets of members are *masks*, with a bit for each.
    """

    state: Any  # a STATE
    nodes: Array  # a NODE for each depth
    arena: Ints  # each node's rows, masks and tail
    masks: Ints  # the maximal sets so far; those that hold a node's head are last
    kept: Ints  # the same for the whole of a tree: a length, then `next set << 32 | item` for each
    last_kept: Ints  # for each item, the latest set in `kept` that holds it, or 0
    n_kept: Ints  # and the number of such sets
    members: Ids  # the table's items, rising
    places: Ints  # where their columns start
    picked: Ids  # the items of the set that is being judged
    blank: Ints  # a set of no rows
    spare: Ints


class Tree(NamedTuple):
    """The current branch: its part of the FSFP-array and of the FSFP-tree."""

    rows: Ints  # the branch's rows, as bits
    array: Ints  # the branch's row of the FSFP-array; 0 for an item that is left out
    planted: Ids  # the items that are not
    header: Ints  # where each item's node-links start
    n_links: Ids
    links: Ids
    leaves: Ints  # `count << 32 | parent` for each node of one item, and room for a copy
    nodes: Array  # of TREE_NODE
    children: Ids  # a hash table of the nodes, by parent and item
    tally: Ints  # for each item, 0 between uses
    touched: Ids
    gathered: Ids  # the items of some of the rows
    owners: Ids  # for each of those, the number of its row within the branch
    columns: Ints  # of the current table


def _record(integers: str, floats: str) -> np.dtype[np.void]:
    kinds = {np.int64: integers, np.float64: floats}
    return np.dtype([(name, kind) for kind, names in kinds.items() for name in names.split()])


TREE_NODE = np.dtype([(name, np.int32) for name in ("item", "parent", "count")])

STATE = _record(
    integers="""
        work found candidates
        branch rows present whole crisp bare
        in_tree waiting planted kept_end
        on_index words width depth n_masks
    """,
    floats="floor least low middle high",
)
"""This step: its `work` so far, the sets `found`; and the `candidates` examined in all steps.

The `branch`: its `rows`; how many items are `present`, and the sums of their `low`, `middle` and
`high` severity; whether it is the `whole` base; its `floor`, and the `least` count that can reach
it; whether counts alone decide that (`crisp`); whether the base is still `bare` of effects.

Its tree, if `in_tree`: the items `planted`, those still `waiting` for their table, and `kept_end`.

The table: whether its columns are those `on_index`, the `words` in one, the `width` of a mask,
the search's `depth`, and `n_masks`.
"""

NODE = _record(
    integers="at size count first_mask n_tail n_children next_child own_count own_overall",
    floats="low",
)
"""A node of the set enumeration tree, which starts `at` a place in the arena.

Its head has `size` items, a sum of `low` severities and `count` rows; the stored sets from
`first_mask` on hold it. The first `n_children` of its `n_tail` items are searched. If its probe
found a set to store afterwards, `own_count` and `own_overall` are that set's counts.
"""
