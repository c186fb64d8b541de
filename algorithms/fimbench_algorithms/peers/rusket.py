"""The miners in Rust of the package rusket."""

import os

import fimbench
from fimbench.errors import unknown
from fimbench_algorithms.peers.calling import (
    Timer,
    counts_of,
    fraction,
    imported,
    measured,
    sparse_matrix,
)

METHODS = ("fpgrowth", "eclat")


# Its lcm is left out: on mushroom it finds 8,068 closed sets at a count of 800, of 4,995.
@fimbench.algorithm(tasks=["frequent"])
def rusket(
    data: fimbench.Transactions,
    min_count: int,
    *,
    max_len: int | None,
    threads: int,
    timed: Timer,
    method: str = "fpgrowth",
) -> fimbench.Patterns:
    """A peer: rusket's fpgrowth, or with method=eclat its eclat."""
    import pyarrow as pa

    if method not in METHODS:
        raise unknown("method", method, METHODS)
    os.environ["RAYON_NUM_THREADS"] = str(threads)  # read once, at a process's first call
    mine = imported("rusket", "rusket").mine
    nothing = fimbench.Patterns.from_pairs(data, [])
    if not len(data.ids):
        return nothing
    matrix, support = sparse_matrix(data), min(fraction(min_count, len(data)), 1)
    with measured(timed):
        found = mine(matrix, support, use_colnames=False, max_len=max_len, method=method)
    if found.empty or min_count > len(data):
        return nothing
    sets = pa.chunked_array(found["itemsets"]).combine_chunks()
    counts = counts_of(found["support"], len(data))
    ids = sets.values.to_numpy().copy()
    return fimbench.Patterns.from_arrays(data, sets.offsets, ids, counts)
