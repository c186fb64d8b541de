"""`algo=auto`."""

from collections.abc import Callable, Iterator

import numpy as np

import fimbench
from fimbench_algorithms.auto.branch import Branch, Goal
from fimbench_algorithms.auto.merging import merge_equal_rows
from fimbench_algorithms.auto.nodes import CLOSED, FREQUENT, MAXIMAL
from fimbench_algorithms.auto.schedule import search
from fimbench_algorithms.cubes import count_sets, spell_out

SEARCHES = {"frequent": FREQUENT, "closed": CLOSED, "maximal": MAXIMAL, "generators": FREQUENT}


@fimbench.algorithm(tasks=SEARCHES, row_weights=True)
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
    longest, minimal = min(max_len or len(data.items), len(data.items)), task == "generators"
    # A generator is judged by its subsets, so they are all found, however short, and kept.
    shortest, tallying = (1, False) if minimal else (min(min_len, longest + 1), counting)

    def goal() -> Goal:
        least, tie_len = min_count, longest
        if bar and bar.count >= min_count:
            least, tie_len = bar.count, bar.length
        return Goal(SEARCHES[task], least, shortest, longest, tie_len, tallying, minimal)

    def parts() -> Iterator[fimbench.Patterns | int]:
        items = np.arange(len(data.items), dtype=np.int32)
        for cubes, counted in search(Branch(merge_equal_rows(data)), goal, threads, progress):
            if tallying:
                yield counted + (count_sets(cubes, shortest, max_len) if len(cubes) else 0)
            else:
                yield from spell_out(data, cubes, items, shortest, longest, bar)

    if minimal:
        from fimbench_algorithms.auto.generators import generators_among

        yield generators_among(parts, data)
    else:
        yield from parts()
