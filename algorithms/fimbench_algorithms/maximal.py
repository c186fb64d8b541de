"""Runs the search that FPMax* and PADS share."""

from functools import partial

import numpy as np

from fimbench_algorithms import trees
from fimbench_algorithms.driver import Driver, Found, arena
from fimbench_algorithms.kernels.fptree.conditional import desk_memory
from fimbench_algorithms.kernels.maximal import FRAME, Maximal, search_maximal
from fimbench_algorithms.kernels.output import cube_room


def maximal_sets(driver: Driver, *, pattern_aware: bool) -> Found:
    if not driver.width:
        return
    frames, arenas = trees.first_frames(driver, FRAME)
    search = Maximal(
        min_count=driver.min_count,
        pattern_aware=pattern_aware,
        frames=frames,
        depth=np.zeros(1, np.int64),
        head=np.empty(cube_room(driver.width), np.int32),
        desk=desk_memory(driver.width),
    )
    arenas.append(arena())  # the log
    yield from driver.run(partial(search_maximal, search), arenas, partial(trees.done, frames))
