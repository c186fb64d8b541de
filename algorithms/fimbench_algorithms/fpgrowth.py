"""FP-growth: Han, Pei and Yin, "Mining frequent patterns without candidate generation" (2000)."""

import numpy as np

import fimbench
from fimbench_algorithms import trees
from fimbench_algorithms.driver import Driver, Found, Progress, arena, ignore
from fimbench_algorithms.kernels import growth
from fimbench_algorithms.kernels.fptree.conditional import desk_memory
from fimbench_algorithms.kernels.output import cube_room
from fimbench_algorithms.kernels.recode import rank_items
from fimbench_algorithms.kernels.steps import Arena, Sink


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
    ranking = rank_items(data.item_counts(), min_count)
    if not (width := len(ranking.items)):
        return
    driver, root = Driver(data, min_len, max_len, counting), trees.first_tree(data, ranking)
    search = growth.Growth(
        min_count=min_count,
        max_len=min(max_len or width, width),
        frames=trees.frames_over(root, growth.FRAME, driver.longest(ranking.items)),
        depth=np.zeros(1, np.int64),
        fixed=np.empty(cube_room(width), np.int32),
        optional=np.arange(cube_room(width), dtype=np.int32),  # as a single path needs it
        desk=desk_memory(width),
    )

    def step(sink: Sink, *arenas: Arena) -> bool:
        finished = growth.grow(search, sink, *arenas)
        progress(trees.share_done(search.frames))
        return finished

    arenas = [arena(root.words), arena()]
    del root  # or it would outlive the arena's growth
    yield from driver.run(step, arenas, ranking.items)
