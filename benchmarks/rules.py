"""Rules from data in memory, on one thread: fimbench against pyfim, rusket and mlxtend.

    python benchmarks/rules.py [CONTESTANT ...]

Each gets the data in the form that it likes best, in a process of its own. Memory is the rise of
the peak during the call.
"""

import gc
import os
import sys
from collections.abc import Callable, Sized
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from fimbench_algorithms.peers.calling import fraction, id_rows, sparse_matrix
from timing import REPEAT_FOR, seconds

import fimbench
from fimbench.harness.meter import Meter

CONFIDENCE = 0.8
WORKLOADS = [("chess", 2400, None), ("retail", 10, None), ("retail", 10, 1)]
CONTESTANTS = ["fimbench", "fimbench-pandas", "pyfim-fpgrowth", "pyfim-eclat", "rusket", "mlxtend"]


def prepare(name: str, data: fimbench.Transactions, most: int | None) -> Callable[[int], Sized]:
    """A function from a count to the rules."""
    if name.startswith("fimbench"):
        find = partial(fimbench.rules, data, None, CONFIDENCE, max_consequent=most, threads=1)
        if name == "fimbench":
            return lambda count: find(min_count=count)
        return lambda count: find(min_count=count).to_pandas()
    if name.startswith("pyfim"):
        import fim

        mine, rows = getattr(fim, name.removeprefix("pyfim-")), id_rows(data)
        return lambda count: mine(
            rows, "r", supp=-count, conf=100 * CONFIDENCE, zmin=2, mode="o", report="acl"
        )
    shown = {"min_threshold": CONFIDENCE, "return_metrics": ["support", "confidence", "lift"]}
    matrix = sparse_matrix(data)
    if name == "rusket":
        os.environ["RAYON_NUM_THREADS"] = "1"
        import rusket as peer
    else:
        import pandas as pd
        from mlxtend import frequent_patterns as peer

        matrix = pd.DataFrame(matrix.toarray(), copy=False)
    return lambda count: peer.association_rules(
        peer.fpgrowth(matrix, fraction(count, len(data)), use_colnames=False), len(data), **shown
    )


def measure(name: str, dataset: str, count: int, most: int | None) -> tuple[int, float, int]:
    """The number of rules, the seconds and the bytes."""
    data, meter = fimbench.dataset(dataset), Meter()
    find = prepare(name, data, most)
    find(int(data.item_counts().max()) * 9 // 10)  # loads code, and leaves few pages to reuse
    gc.disable()
    with meter:
        found = len(find(count))
    quick = meter.usage.wall < 3 * REPEAT_FOR
    return found, seconds(partial(find, count)) if quick else meter.usage.wall, meter.usage.peak


def main() -> None:
    print("| workload | miner | rules | s | MiB |\n|---|---|--:|--:|--:|")
    for dataset, count, most in WORKLOADS:
        workload = f"{dataset} at {count:,}, {'one consequent' if most else 'all rules'}"
        for name in sys.argv[1:] or CONTESTANTS:
            # pyfim makes only rules with one consequent, and the other peers only all rules.
            if name.startswith("fimbench") or name.startswith("pyfim") == bool(most):
                with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                    found, time, peak = pool.submit(measure, name, dataset, count, most).result()
                print(f"| {workload} | {name} | {found:,} | {time:.3g} | {peak / 2**20:.0f} |")


if __name__ == "__main__":
    main()
