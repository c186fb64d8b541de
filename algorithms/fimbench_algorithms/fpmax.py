"""FPMax*: Grahne and Zhu, "Efficiently using prefix-trees in mining frequent itemsets" (2003)."""

import fimbench
from fimbench_algorithms.driver import Driver, Found, Progress, ignore
from fimbench_algorithms.maximal import maximal_sets


@fimbench.algorithm(tasks=["maximal"], row_weights=True)
def fpmax(
    data: fimbench.Transactions,
    min_count: int,
    *,
    min_len: int = 1,
    max_len: int | None = None,
    counting: bool = False,
    progress: Progress = ignore,
) -> Found:
    """FPMax*: FP-growth for maximal sets, with a pair array and conditional MFI-trees."""
    driver = Driver(data, min_count, min_len, max_len, counting, progress)
    return maximal_sets(driver, pattern_aware=False)
