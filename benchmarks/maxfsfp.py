"""MaxFSFP beside pyfim's maximal miner at sigma, and on a million resampled medical rows.

The two answer different questions, so where MaxFSFP returns more patterns, its time is scaled
down to pyfim's number of them. Give names of data sets to run only those.
"""

import sys
from collections.abc import Iterator
from functools import partial

import fim
import numpy as np
from timing import Comparison, print_table, seconds

import fimbench
from fimbench.thresholds import least_count

# (theta, sigma) on the paper's sparse sets, and on two more.
WORKLOADS = {
    "discharges-6341": [(0.1, 0.01), (0.05, 0.005), (0.05, 0.001), (0.02, 0.01)],
    "accidents-first2125": [(0.7, 0.4), (0.5, 0.2)],
    "pumsb_star-first4334-rebuilt": [(0.6, 0.3), (0.45, 0.2)],
    "T10I4D100K": [(0.05, 0.005), (0.04, 0.001), (0.02, 0.0005), (0.01, 0.001)],
    "T40I10D100K-first10000": [(0.15, 0.02), (0.1, 0.005), (0.03, 0.02)],
    "retail": [(0.1, 0.005), (0.02, 0.0005)],
    "kosarak-first25000": [(0.1, 0.005), (0.05, 0.002)],
}


def comparisons(names: list[str]) -> Iterator[Comparison]:
    for name in names:
        data = fimbench.dataset(name)
        rows = list(data)
        for theta, sigma in WORKLOADS[name]:
            ours = partial(fimbench.mine, data, algo="maxfsfp", theta=theta, sigma=sigma)
            theirs = partial(fim.fpgrowth, rows, target="m", supp=-least_count(sigma, len(rows)))
            patterns, maximal = len(ours()), len(theirs())
            workload = f"{name} {theta:g}, {sigma:g}: {patterns:,} patterns"
            scaled = seconds(ours) * min(1, maximal / max(patterns, 1))
            yield Comparison(workload, scaled, f"pyfim: {maximal:,} sets", seconds(theirs))


def million_medical_rows() -> str:
    medical = fimbench.dataset("medical")
    data = medical.take(np.random.default_rng(0).integers(len(medical), size=1_000_000))
    mine = partial(fimbench.mine, data, algo="maxfsfp")
    return f"A million resampled medical rows: {len(mine())} patterns in {seconds(mine):.2f} s"


if __name__ == "__main__":
    print_table(comparisons(sys.argv[1:] or list(WORKLOADS)))
    print(million_medical_rows())
