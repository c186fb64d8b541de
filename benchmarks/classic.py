"""The classic algorithms against pyfim's C on the same task, counting, on one thread.

    python benchmarks/classic.py [fpgrowth] [fpmax] [apriori] [pads] [tfp]

pyfim's time leaves out converting its input: a call in which nothing is frequent is subtracted.
PADS is set against our FPMax*, and TFP against our Apriori.
"""

import sys
from collections.abc import Iterator
from functools import partial

from fimbench_algorithms.peers.calling import id_rows
from fimbench_algorithms.peers.pyfim import TARGETS
from timing import Comparison, print_table, seconds

import fimbench

# The thresholds for (frequent sets, maximal sets, the level-wise algorithms).
COUNTS = {
    "chess": (800, 1000, 2000),
    "connect": (20_000, 15_000, 45_000),
    "mushroom": (20, 20, 100),
    "accidents-first10000": (800, 1000, 3500),
    "retail": (4, 5, 20),
    "kosarak-first25000": (22, 12, 35),
    "T10I4D100K": (3, 10, 100),
    "T40I10D100K-first10000": (30, 50, 120),
}
# For each algorithm: its task, its threshold in COUNTS, and what it is set against.
CONTESTS = {
    "fpgrowth": ("frequent", 0, "pyfim fpgrowth"),
    "fpmax": ("maximal", 1, "pyfim fpgrowth"),
    "apriori": ("frequent", 2, "pyfim apriori"),
    "pads": ("maximal", 1, "fpmax"),
    "tfp": ("frequent", 2, "apriori"),
}


def pyfim_seconds(name: str, data: fimbench.Transactions, task: str, count: int) -> float:
    import fim

    mine = partial(getattr(fim, name), id_rows(data), TARGETS[task], report="#")
    return seconds(partial(mine, supp=-count)) - seconds(partial(mine, supp=-len(data) - 1))


def compare(algo: str) -> Iterator[Comparison]:
    task, column, peer = CONTESTS[algo]
    for name, counts in COUNTS.items():
        data, count = fimbench.dataset(name), counts[column]
        mine = partial(fimbench.count, data, min_count=count, task=task, threads=1)
        sets = mine(algo=algo)
        if peer.startswith("pyfim"):
            theirs = pyfim_seconds(peer.split()[1], data, task, count)
        else:
            theirs = seconds(partial(mine, algo=peer))
        workload = f"{name} at {count:,} ({sets:,} sets)"
        yield Comparison(workload, seconds(partial(mine, algo=algo)), peer, theirs)


if __name__ == "__main__":
    for algo in sys.argv[1:] or CONTESTS:
        print(f"\n{algo}\n")
        print_table(compare(algo))
