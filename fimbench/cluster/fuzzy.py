"""MaxFSFP on a cluster. Its search needs all the rows at once, so they meet on one worker."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from fimbench import plugins, running
from fimbench.cluster.census import Census, Shards
from fimbench.cluster.pool import Pool
from fimbench.errors import FimbenchError
from fimbench.io.assembling import concatenate
from fimbench.io.reading import read
from fimbench.query import Query, advice, ask
from fimbench.result import Result
from fimbench.streams import Stream
from fimbench.transactions import Transactions

COPIES = 5  # of the rows: the shards, their grades, the whole, and the search's own


def algorithm(
    pool: Pool, shards: Shards, census: Census, query: Query, algo: Any, weights: Any
) -> plugins.Algorithm:
    if (needed := COPIES * census.size) > pool.memory:
        raise FimbenchError(
            f"task=fuzzy needs all the rows on one worker: about {needed / 1e6:,.0f} MB, where a "
            f"worker has {pool.memory / 1e6:,.0f} MB. Give the workers more memory."
        )
    # A file of weights is read here, where the user named it.
    no_rows = Transactions(np.zeros(1, np.int64), np.empty(0, np.int32), census.items)
    weighed = read(no_rows, weights=weights)
    census.notes, census.files = census.notes + weighed.notes, census.files + weighed.files
    options = query.options | {"algo": algo, "exclude": [census.items[at] for at in query.exclude]}

    @plugins.algorithm(tasks=["fuzzy"], row_weights=True)
    def on_cluster(data: Transactions, min_count: int | None) -> Iterator[Result]:
        asked = pool.hold(options | {"min_count": min_count})
        harm = pool.hold(weighed.item_weights)
        yield pool.submit(_mine, shards.futures, census.spell, harm, asked).result()

    return on_cluster


def _mine(shards: list[Transactions], spell: Any, harm: Any, options: dict[str, Any]) -> Result:
    parts = [
        replace(shard, items=list(map(spell, shard.items)), item_weights=None) for shard in shards
    ]
    data = replace(
        concatenate(parts), item_weights=shards[0].item_weights if harm is None else harm
    )
    query = ask(data, **options)
    found = Stream(lambda: running.batches(query), advice(query)).collect()
    found.source = None
    return found
