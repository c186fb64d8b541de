"""What `fimbench experiment=peers` leaves out: odd shapes, small calls, and a second thread.

    python benchmarks/engine.py [shapes] [small] [threads]

The shapes and the small inputs are synthetic. It needs the `peers` extra.
"""

import sys
from collections.abc import Iterator
from functools import partial

import fim
import numpy as np
from classic import pyfim_seconds
from timing import Comparison, print_table, seconds

import fimbench

MINERS = {"pyfim fpgrowth": fim.fpgrowth, "pyfim eclat": fim.eclat}
LONG_JOBS = [
    ("chess", "frequent", 300),
    ("chess", "closed", 600),
    ("accidents-first10000", "maximal", 200),
    ("T40I10D100K-first10000", "closed", 8),
    ("T10I4D1M", "closed", 10),
    ("T10I4D10M", "frequent", 5000),
]


def odd_shapes() -> Iterator[tuple[str, list[list[int]], int]]:
    random = np.random.default_rng(1)

    def rows(n: int, items: int, density: float) -> list[list[int]]:
        return [np.flatnonzero(random.random(items) < density).tolist() for _ in range(n)]

    yield "200 rows of 20,000 items", rows(200, 20_000, 0.1), 12
    chances = 1 / np.arange(1, 10**6 + 1)
    zipf = random.choice(10**6, (200_000, 10), p=chances / chances.sum())
    yield "a million items with Zipf frequencies", [list(set(row)) for row in zipf.tolist()], 3
    yield (
        "one row of 20,000 items among short ones",
        [*rows(20_000, 2000, 0.005), [*range(20_000)]],
        2,
    )
    yield "500 rows, each 2,000 times", rows(500, 100, 0.2) * 2000, 4000


def shapes() -> Iterator[Comparison]:
    """Counting. pyfim's time is without that of converting its input."""
    for name, rows, count in odd_shapes():
        data = fimbench.read(rows)
        for task in ("frequent", "closed", "maximal"):
            ours = partial(fimbench.count, data, min_count=count, task=task, threads=1)
            theirs, peer = min(
                (pyfim_seconds(miner.__name__, data, task, count), peer)
                for peer, miner in MINERS.items()
            )
            yield Comparison(f"{name}, {task} ({ours():,} sets)", seconds(ours), peer, theirs)


def small() -> Iterator[Comparison]:
    """From lists to results in memory."""
    for size, count in ((100, 10), (100, 2), (1000, 20), (1000, 5), (10_000, 200), (10_000, 20)):
        rows = list(map(list, fimbench.dataset(f"T10I4D{size}S1")))
        ours = partial(fimbench.mine, rows, min_count=count)
        theirs, peer = min((seconds(partial(m, rows, "s", -count)), p) for p, m in MINERS.items())
        yield Comparison(
            f"{size:,} rows at {count} ({len(ours()):,} sets)", seconds(ours), peer, theirs
        )


def threads() -> Iterator[Comparison]:
    for name, task, count in LONG_JOBS:
        job = partial(fimbench.count, fimbench.dataset(name), min_count=count, task=task)
        workload = f"{name}, {task} at {count:,} ({job():,} sets)"
        two, one = (seconds(partial(job, threads=n)) for n in (2, 1))
        yield Comparison(workload, two, "one thread", one)


if __name__ == "__main__":
    for part in (shapes, small, threads):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print_table(part())
            print()
