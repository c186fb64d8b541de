"""fimbench.mlxtend against mlxtend, DataFrame to DataFrame, on one core.

python benchmarks/dropin.py
"""

import os
from collections.abc import Iterator
from functools import partial

import pandas as pd
from fimbench_algorithms.peers.calling import sparse_matrix
from mlxtend import frequent_patterns as theirs
from timing import Comparison, print_table, seconds

import fimbench
from fimbench import mlxtend as ours

# function, data set, min_support, whether the frame is sparse
WORKLOADS = [
    ("apriori", "chess", 0.8, False),
    ("apriori", "mushroom", 0.3, False),
    ("apriori", "retail-first10000", 0.01, True),
    ("fpgrowth", "chess", 0.6, False),
    ("fpgrowth", "mushroom", 0.2, False),
    ("fpgrowth", "T10I4D100K", 0.005, False),
    ("fpgrowth", "retail-first10000", 0.002, True),
    ("fpmax", "chess", 0.65, False),
    ("fpmax", "mushroom", 0.1, False),
    ("hmine", "mushroom", 0.3, False),
    ("association_rules", "chess", 0.85, False),
    ("association_rules", "retail-first10000", 0.001, False),
]


def comparisons() -> Iterator[Comparison]:
    for function, dataset, support, sparse in WORKLOADS:
        data = fimbench.dataset(dataset)
        matrix, names = sparse_matrix(data), list(map(str, data.items))
        if sparse:
            frame = pd.DataFrame.sparse.from_spmatrix(matrix, columns=names)
        else:
            frame = pd.DataFrame(matrix.toarray(), columns=names)
        options = {"min_support": support, "use_colnames": True}
        if function == "association_rules":
            frame, options = ours.fpgrowth(frame, **options), {"min_threshold": 0.5}
        mine, other = (partial(getattr(at, function), frame, **options) for at in (ours, theirs))
        workload = f"{function}, {dataset}{' (sparse)' * sparse} at {support}: {len(mine()):,} rows"
        yield Comparison(workload, seconds(mine), "mlxtend", seconds(other))


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print_table(comparisons())
