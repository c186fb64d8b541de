"""FP-growth: Han, Pei and Yin, "Mining frequent patterns without candidate generation" (2000)."""

from functools import partial

import numpy as np

import fimbench
from fimbench_algorithms import trees
from fimbench_algorithms.driver import Driver, Found, Progress, ignore
from fimbench_algorithms.kernels.fptree.conditional import desk_memory
from fimbench_algorithms.kernels.growth import FRAME, Growth, grow
from fimbench_algorithms.kernels.output import cube_room


@fimbench.algorithm(tasks=["frequent"], row_weights=True)
def fpgrowth(
    data: fimbench.Transactions,
    min_count: int,
    *,
    min_len: int = 1,
    max_len: int | None = None,
    counting: bool = False,
    progress: Progress = ignore,
) -> Found:
    """FP-growth: grows each set within the conditional FP-tree of its suffix."""
    driver = Driver(data, min_count, min_len, max_len, counting, progress)
    if not driver.width:
        return
    frames, arenas = trees.first_frames(driver, FRAME)
    search = Growth(
        min_count=min_count,
        max_len=driver.last_level,
        frames=frames,
        depth=np.zeros(1, np.int64),
        fixed=np.empty(cube_room(driver.width), np.int32),
        optional=np.arange(cube_room(driver.width), dtype=np.int32),  # as a single path needs it
        desk=desk_memory(driver.width),
    )
    yield from driver.run(partial(grow, search), arenas, partial(trees.done, frames))
