"""TFP, Total From Partial: the LUCS-KDD algorithm of Coenen, Goulbourne and Leng."""

import fimbench
from fimbench_algorithms.driver import Driver, Found, Progress, ignore
from fimbench_algorithms.levelwise import frequent_sets


@fimbench.algorithm(tasks=["frequent"], row_weights=True)
def tfp(
    data: fimbench.Transactions,
    min_count: int,
    *,
    min_len: int = 1,
    max_len: int | None = None,
    counting: bool = False,
    progress: Progress = ignore,
) -> Found:
    """TFP: fills a T-tree level by level from the partial counts in a P-tree table."""
    driver = Driver(data, min_count, min_len, max_len, counting, progress)
    return frequent_sets(driver, partial_counts=True)
