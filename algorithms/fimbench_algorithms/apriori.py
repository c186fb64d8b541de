"""Apriori: Agrawal and Srikant, "Fast algorithms for mining association rules" (1994)."""

import fimbench
from fimbench_algorithms.driver import Driver, Found, Progress, ignore
from fimbench_algorithms.levelwise import frequent_sets


@fimbench.algorithm(tasks=["frequent"], row_weights=True)
def apriori(
    data: fimbench.Transactions,
    min_count: int,
    *,
    min_len: int = 1,
    max_len: int | None = None,
    counting: bool = False,
    progress: Progress = ignore,
) -> Found:
    """Apriori: joins, prunes and counts candidates, one level and one pass at a time."""
    driver = Driver(data, min_count, min_len, max_len, counting, progress)
    return frequent_sets(driver, partial_counts=False)
