"""`mine`, `count` and `stream`: one question, and three ways to take its answer."""

from functools import partial
from typing import Any

from fimbench import running
from fimbench.io.reading import read
from fimbench.query import advice, ask
from fimbench.streams import Stream


def mine(data: Any, min_support: float | str | None = None, **options: Any) -> Any:
    """Finds the itemsets in `data`: a path, a DataFrame, a list of rows or `Transactions`.

    Returns `Patterns`, or `FuzzyPatterns` for `algo="maxfsfp"`.

    min_support: the least share of rows that hold a set, as 0.05 or "5%".
    min_count: the least number of rows, in place of `min_support`.
    top: keep the k most frequent sets; needs no threshold. Of equal counts the shorter set wins,
        then the first by label.
    task: "frequent", "closed", "maximal" or "generators"; by default the algorithm's first.
    algo: one of `fimbench.algorithms()`. Its own options go beside these.
    min_len, max_len: limits on a set's length. With `max_len`, a maximal set is one that has no
        frequent superset within the limit.
    include: items that every set must hold.
    exclude: items to mine without, as if the data did not have them.
    row_weights: how many times each row counts.
    weights: how harmful each item is, for MaxFSFP.
    threads: by default, all usable cores. The result and its order do not depend on it.
    cluster: "local", a Dask scheduler's address or a `Client`, for data larger than memory.
    progress: a function that is called with the share done.
    """
    return stream(data, min_support, **options).collect()


def count(data: Any, min_support: float | str | None = None, **options: Any) -> int:
    """The number of sets that `mine` would return, in constant memory."""
    return stream(data, min_support, **options).count()


def stream(
    data: Any,
    min_support: float | str | None = None,
    *,
    weights: Any = None,
    row_weights: Any = None,
    cluster: Any = None,
    **options: Any,
) -> Stream[Any]:
    """What `mine` would return, to iterate over in batches or to `write` in constant memory."""
    if cluster is not None:
        from fimbench.cluster.mining import stream_on

        options |= {"weights": weights, "row_weights": row_weights}
        return stream_on(cluster, data, min_support, **options)
    query = ask(read(data, weights=weights, row_weights=row_weights), min_support, **options)
    counts_quickly = "counting" in query.algorithm.keywords
    tallies = partial(running.tallies, query) if counts_quickly else None
    return Stream(partial(running.batches, query), advice(query), tallies)
