"""`algo=auto`."""

from collections.abc import Callable, Iterator

import numpy as np

import fimbench
from fimbench_algorithms.auto.branch import Branch, Goal, Rows
from fimbench_algorithms.auto.nodes import CLOSED, FREQUENT, MAXIMAL
from fimbench_algorithms.auto.schedule import search
from fimbench_algorithms.cubes import count_sets, spell_out

SEARCHES = {"frequent": FREQUENT, "closed": CLOSED, "maximal": MAXIMAL}


@fimbench.algorithm(tasks=["frequent", "closed", "maximal"], row_weights=True)
def auto(
    data: fimbench.Transactions,
    min_count: int,
    *,
    task: str,
    min_len: int,
    max_len: int | None,
    threads: int,
    counting: bool,
    progress: Callable[[float], None],
    bar: fimbench.Bar | None,
) -> Iterator[fimbench.Patterns | int]:
    """The fast engine, and the default."""
    if data.total < min_count or not len(data.ids):
        return
    longest = min(max_len or len(data.items), len(data.items))

    def goal() -> Goal:
        if bar and bar.count >= min_count:
            return Goal(SEARCHES[task], bar.count, min_len, longest, bar.length, counting)
        return Goal(SEARCHES[task], min_count, min_len, longest, longest, counting)

    items = np.arange(len(data.items), dtype=np.int32)
    rows = Rows(data.offsets, data.ids, data.row_weights, data.total, len(items))
    for cubes, counted in search(Branch(rows), goal, threads, progress):
        if counting:
            yield counted + (count_sets(cubes, min_len, max_len) if len(cubes) else 0)
        else:
            yield from spell_out(data, cubes, items, min_len, longest)
