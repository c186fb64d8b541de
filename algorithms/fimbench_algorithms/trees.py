"""What the tree algorithms start from: the frequent items, and the FP-tree of the data."""

import numpy as np

import fimbench
from fimbench.arrays import Array
from fimbench_algorithms.driver import allocate
from fimbench_algorithms.kernels.fptree.layout import VOLUME
from fimbench_algorithms.kernels.fptree.root import Root, build_root
from fimbench_algorithms.kernels.recode import Ranking

LIMIT = 2**31 - 2  # counts and node numbers are 32-bit


def first_tree(data: fimbench.Transactions, ranking: Ranking) -> Root:
    if max(data.total, len(data.ids)) > LIMIT:
        raise fimbench.FimbenchError(
            f"This algorithm takes at most {LIMIT:,} rows (weights included) and as many items "
            "in all rows together. Use algo=auto."
        )
    return build_root((data.offsets, data.ids), data.row_weights, ranking, allocate)


def frames_over(root: Root, kind: np.dtype[np.void], depth: int) -> Array:
    """A stack of frames, with the first tree in the first."""
    frames, width = np.zeros(depth + 1, kind), len(root.header)
    first = frames[0]
    first["width"] = first["rank"] = width
    first["end"] = (root.header.size + root.nodes.size + 1) & ~1
    first["single"] = len(root.nodes) == width + 1 and root.header[-1, VOLUME] == width - 1
    return frames


def share_done(frames: Array) -> float:
    """How far a depth-first search has come, taking a tree's ranks as equal parts of it."""
    first, second = frames[:2]
    left = first["rank"] + second["rank"] / max(second["width"], 1)
    return max(1 - float(left / first["width"]), 0)
