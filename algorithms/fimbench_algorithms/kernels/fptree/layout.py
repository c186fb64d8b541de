"""How an FP-tree is stored: a header table, a pair array if it is narrow, and then its nodes.

A tree numbers its own items: rank 0 is nearest the root. The nodes of one rank lie side by side,
so a run of nodes takes the place of the paper's node links. A search keeps the trees of its
current branch one after another in an arena, and a frame for each.
"""

from typing import Any, NamedTuple

from fimbench.jit import inline
from fimbench.jit.pointers import Pointer
from fimbench_algorithms.kernels.lanes import LANES

# An entry of the header table: the item's rank in the first tree, its count, its run of nodes,
# and a bound on the summed lengths of their prefix paths.
ITEM, COUNT, START, END, VOLUME, ENTRY = 0, 1, 2, 3, 4, 6

FRAME_FIELDS = (
    "at",  # the tree's first word in the arena
    "end",
    "width",  # how many items it has
    "narrow",
    "single",  # it is a single path; only its header table need exist
    "rank",  # the ranks below this are still to be searched
)


class Tree(NamedTuple):
    header: Pointer
    pairs: Pointer  # narrow only: `pairs[LANES * i + j]` is the count of ranks i and j, for j < i
    nodes: Pointer
    narrow: bool


@inline
def tree_of(words: Pointer, frame: Any) -> Tree:
    header = words + frame.at
    pairs = header + ENTRY * frame.width
    return Tree(header, pairs, pairs + LANES * frame.width * frame.narrow, frame.narrow != 0)


@inline
def entry_of(tree: Tree, rank: int) -> Pointer:
    return tree.header + ENTRY * rank
