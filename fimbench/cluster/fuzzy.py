"""MaxFSFP on a cluster.

The shards are weighed apart. Its search needs all the rows at once, so they then meet on one
worker, without their grades and without the items that are too weak to appear.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import add, attrgetter
from typing import Any

import numpy as np

from fimbench import plugins, running
from fimbench.arrays import Bools
from fimbench.cluster.census import Census, Shards, without_rows
from fimbench.cluster.kernels import Rows
from fimbench.cluster.pool import Pool
from fimbench.cluster.projecting import ID_BYTES, joined
from fimbench.errors import FimbenchError
from fimbench.io.assembling import from_codes
from fimbench.io.reading import read
from fimbench.query import Query, advice, ask
from fimbench.result import Result
from fimbench.severity import Severity, Weighed, weigh
from fimbench.streams import Stream
from fimbench.thresholds import share
from fimbench.transactions import Transactions

COPIES = 4  # of the rows: the parts, the whole, and two in the search
MARGIN = 0.99  # an item near sigma is left for the algorithm to judge


def algorithm(
    pool: Pool, shards: Shards, census: Census, query: Query, algo: Any, weights: Any
) -> plugins.Algorithm:
    # A file of weights is read here, where the user named it.
    whole = read(without_rows(census.items), weights=weights)
    census.notes, census.files = census.notes + whole.notes, census.files + whole.files
    like = pool.hold(whole)
    parts = [
        pool.submit(_aligned, shard, like, census.spell, query.exclude) for shard in shards.futures
    ]
    severity = pool.total((pool.submit(weigh, part) for part in parts), _sum)

    @plugins.algorithm(tasks=["fuzzy"], row_weights=True)
    def on_cluster(data: Transactions, min_count: int | None) -> Iterator[Result]:
        given = query.options.get("sigma")
        sigma = (min_count or 1) - 1 if given is None else share(given, "sigma") * census.total
        supports = pool.submit(attrgetter("lower_supports"), severity).result()
        kept = supports * census.total >= MARGIN * sigma
        _check_room(pool, ID_BYTES * census.item_counts()[kept].sum() + 8 * census.total)
        rows = [pool.submit(_reduced, part, kept) for part in parts]
        asked = pool.hold(query.options | {"algo": algo, "min_count": min_count})
        yield pool.submit(_mine, rows, like, severity, asked).result()

    return on_cluster


def _check_room(pool: Pool, size: int) -> None:
    if COPIES * size > pool.memory:
        raise FimbenchError(
            f"task=fuzzy needs about {COPIES * size / 1e6:,.0f} MB on one worker, and a worker has "
            f"{pool.memory / 1e6:,.0f} MB. Raise sigma, or give the workers more memory."
        )


def _aligned(
    shard: Transactions, whole: Transactions, spell: Any, exclude: list[int]
) -> Transactions:
    """The shard in the ids of the whole data."""
    codes = {label: code for code, label in enumerate(whole.items)}
    ids = np.array([codes[spell(label)] for label in shard.items], np.int32)[shard.ids]
    grades = shard.grades and shard.grades._replace(codes=shard.grades.codes.copy())
    data = from_codes(shard.offsets.copy(), ids, whole.items, shard.layout, grades)
    harm = shard.item_weights if whole.item_weights is None else whole.item_weights
    return replace(data, row_weights=shard.row_weights, item_weights=harm).without(exclude)


def _sum(parts: list[Severity]) -> Severity:
    return reduce(add, parts)


def _reduced(part: Transactions, kept: Bools) -> Rows:
    rows = replace(part, grades=None).without(np.flatnonzero(~kept).tolist()).unweighted()
    return Rows(rows.offsets, rows.ids, np.empty(0, np.int64))


def _mine(
    parts: list[Rows], whole: Transactions, severity: Severity, options: dict[str, Any]
) -> Result:
    offsets, ids, _ = joined(parts)
    query = ask(Weighed(offsets, ids, whole.items, severity=severity), **options)
    found = Stream(lambda: running.batches(query), advice(query)).collect()
    found.source = None
    return found
