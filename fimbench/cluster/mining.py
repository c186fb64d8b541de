"""`stream` on a cluster."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fimbench import plugins, running
from fimbench.cluster import fuzzy, sources
from fimbench.cluster.census import Census, Shards, without_rows
from fimbench.cluster.connection import connect, require
from fimbench.cluster.groups import Job
from fimbench.cluster.kernels import Rows
from fimbench.cluster.pool import Pool
from fimbench.cluster.search import Branch, Search
from fimbench.cluster.sifting import sifted
from fimbench.errors import FimbenchError
from fimbench.io.reading import read
from fimbench.jit.sources import source_digest
from fimbench.patterns import Patterns
from fimbench.query import Query, advice, ask
from fimbench.streams import Stream
from fimbench.transactions import Transactions

TASKS = ("frequent", "closed", "maximal")
ADVICE = "Try a higher threshold, top=1000 or max_len=3."


def stream_on(cluster: Any, source: Any, min_support: Any, **options: Any) -> Stream[Any]:
    """Each run of the stream joins or starts the cluster, and reads the data there."""
    names = inspect.signature(read).parameters.keys() & options.keys()
    reading = {name: value for name in names if (value := options.pop(name)) is not None}
    options["min_support"] = min_support
    # Mistakes in the options show before any worker starts.
    labelled = ("include", "exclude")
    checked = ask(
        without_rows(), **{name: options[name] for name in options if name not in labelled}
    )
    if checked.task not in (*TASKS, "fuzzy"):
        raise FimbenchError(f"task={checked.task} does not run on a cluster yet.")
    run = _Run(cluster, source, reading, options)
    return Stream(run.batches, advice(checked) if checked.task == "fuzzy" else ADVICE, run.tallies)


@dataclass
class _Run:
    cluster: Any
    source: Any
    reading: dict[str, Any]
    options: dict[str, Any]
    under_way: Query | None = None

    def batches(self) -> Iterator[Any]:
        with self._query() as query:
            self.under_way = query
            try:
                yield from running.batches(query)
            finally:
                self.under_way = None

    def tallies(self) -> Iterator[int]:
        if self.under_way:  # the guard on a result's size counts ahead
            yield from running.tallies(self.under_way)
        else:
            with self._query() as query:
                yield from running.tallies(query)

    @contextmanager
    def _query(self) -> Iterator[Query]:
        """The question, put to an algorithm that stands for the whole cluster."""
        algo, reading = self.options.get("algo", plugins.DEFAULT), self.reading.copy()
        weights = reading.pop("weights", None)
        with connect(self.cluster) as client:
            if isinstance(algo, str):
                require(client, f"the algorithm {algo}", _code_of, algo)
            pool = Pool(client)
            shards = sources.shards_of(pool, self.source, reading, weights is not None)
            query = ask(census := Census(pool, shards), **self.options)
            if query.task == "fuzzy":
                spread = fuzzy.algorithm(pool, shards, census, query, algo, weights)
            else:
                spread = _algorithm(pool, shards, census, query, algo)
            yield replace(query, algorithm=spread, options={}, include=[], exclude=[])


def _code_of(algo: str) -> str:
    return source_digest(plugins.load(algo).function.__module__)


def _algorithm(
    pool: Pool, shards: Shards, census: Census, query: Query, algo: Any
) -> plugins.Algorithm:
    @plugins.algorithm(tasks=TASKS, row_weights=True)
    def on_cluster(
        data: Transactions,
        min_count: int,
        *,
        task: str,
        min_len: int,
        max_len: int | None,
        counting: bool,
        progress: Callable[[float], None],
    ) -> Iterator[Patterns | int]:
        counts, held = census.item_counts().copy(), len(query.include)
        counts[query.exclude + query.include] = 0
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]
        ids = np.array([*order, *query.include], np.int32)
        rows = census.ranked(pool, shards, ids.tolist(), held)
        root = Branch(tuple(range(len(order), len(ids))), len(order), rows, None)

        miner, own = (
            (algo, query.options) if task in query.algorithm.tasks else (plugins.DEFAULT, {})
        )
        plain = task == "frequent"
        longest = max_len and max_len + (not plain)  # a set is struck out by one that is longer
        job = Job(miner, own, task, min_count, min_len, longest, counting and plain, pool.task_size)
        leaves = Search(pool, job, census.total).leaves(root, progress)
        if plain:
            found = (
                leaf.mined.result().found.sets if leaf.nbytes else leaf.counted for leaf in leaves
            )
        else:
            right = sifted(pool, leaves, len(ids), task)
            parts = (pool.submit(_count, sets, max_len) for sets in right) if counting else right
            found = (part.result() for part in pool.ahead(parts))
        for part in found:
            if isinstance(part, Rows):
                yield Patterns.from_arrays(data, part.offsets, ids[part.ids], part.weights)
            elif counting:
                yield part

    return on_cluster


def _count(sets: Rows, max_len: int | None) -> int:
    return int(np.count_nonzero(np.diff(sets.offsets) <= (max_len or len(sets.ids))))
