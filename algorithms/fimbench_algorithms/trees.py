"""What the tree algorithms start from: the frequent items, and the FP-tree of the data."""

import numpy as np

import fimbench
from fimbench.arrays import Array
from fimbench_algorithms.driver import Driver, allocate, arena
from fimbench_algorithms.kernels.fptree.layout import VOLUME
from fimbench_algorithms.kernels.fptree.root import Root, build_root
from fimbench_algorithms.kernels.recode import Ranking
from fimbench_algorithms.kernels.steps import Arena

LIMIT = 2**31 - 2  # counts and node numbers are 32-bit


def first_tree(data: fimbench.Transactions, ranking: Ranking) -> Root:
    if max(data.total, len(data.ids)) > LIMIT:
        raise fimbench.FimbenchError(
            f"This algorithm takes at most {LIMIT:,} rows (weights included) and as many items "
            "in all rows together. Use algo=auto."
        )
    return build_root((data.offsets, data.ids), data.row_weights, ranking, allocate)


def first_frames(driver: Driver, kind: np.dtype[np.void]) -> tuple[Array, list[Arena]]:
    """A stack of frames with the first tree in the first, and the arenas for trees and scratch."""
    root, width = first_tree(driver.data, driver.ranking), driver.width
    frames = np.zeros(driver.longest + 1, kind)
    first = frames[0]
    first["width"] = first["rank"] = width
    first["end"] = (root.header.size + root.nodes.size + 1) & ~1
    first["single"] = len(root.nodes) == width + 1 and root.header[-1, VOLUME] == width - 1
    return frames, [arena(root.words), arena()]


def done(frames: Array) -> float:
    """The share of the first tree's ranks that a depth-first search has reached."""
    return 1 - float(frames[0]["rank"] / frames[0]["width"])
