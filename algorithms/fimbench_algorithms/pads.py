"""PADS: Zeng, Pei, Wang and Li, Knowledge and Information Systems 20(3), 2009."""

import fimbench
from fimbench_algorithms.driver import Driver, Found, Progress, ignore
from fimbench_algorithms.maximal import maximal_sets


@fimbench.algorithm(tasks=["maximal"], row_weights=True)
def pads(
    data: fimbench.Transactions,
    min_count: int,
    *,
    min_len: int = 1,
    max_len: int | None = None,
    counting: bool = False,
    progress: Progress = ignore,
) -> Found:
    """PADS: probes for a long frequent set, and branches only on the items outside it."""
    driver = Driver(data, min_count, min_len, max_len, counting, progress)
    return maximal_sets(driver, pattern_aware=True)
