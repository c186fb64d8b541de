"""From what the user has to shards on the workers, each a `Transactions` of whole rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import ceil
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from dask.base import is_dask_collection

from fimbench.cluster import layouts
from fimbench.cluster.census import Shards
from fimbench.cluster.layouts import Layout
from fimbench.cluster.pieces import pieces_of
from fimbench.cluster.pool import Future, Pool
from fimbench.errors import FimbenchError
from fimbench.io import files, sources
from fimbench.io.hints import Hints
from fimbench.io.reading import read

LARGEST_PIECE = 32 << 20  # bytes; reading takes many times as much

Load = tuple[Any, ...]  # a function that gives a piece's content, and its arguments


def shards_of(pool: Pool, source: Any, reading: dict[str, Any], has_weights: bool) -> Shards:
    """Workers read files and Dask DataFrames themselves. Data in this process is sent to them."""
    named = source if isinstance(source, list) else [source]
    is_files = isinstance(source, str) or (named and isinstance(named[0], PathLike))
    if not (is_files or is_dask_collection(source)) or str(named[0]) == files.STANDARD_INPUT:
        return _sent(pool, read(source, **reading))
    hints = Hints(**reading)
    if not isinstance(hints.row_weights, str | None):
        raise FimbenchError("On a cluster, row_weights is the name of a column.")
    if is_files:
        paths = tuple(path.absolute() for name in named for path in files.find(name))
        return Shards(_from_files(pool, paths, hints, has_weights), paths)
    if not hasattr(source, "npartitions") or not hasattr(source, "index"):
        raise FimbenchError(f"A Dask {type(source).__name__} cannot be mined: pass a DataFrame.")
    partitions = pool.client.compute(source.to_delayed())
    loads = [(sources.read_frame, partition, hints) for partition in partitions]
    layout, _ = _settled(pool, loads, hints, has_weights)
    return Shards(_laid_out(pool, loads, layout))


def _sent(pool: Pool, data: Any) -> Shards:
    many = max(ceil(data.nbytes / pool.task_size), pool.threads)
    parts = map(data.take, np.array_split(np.arange(len(data)), many))
    return Shards(list(map(pool.hold, parts)), data.files)


def _from_files(
    pool: Pool, paths: tuple[Path, ...], hints: Hints, has_weights: bool
) -> list[Future]:
    cut = partial(pieces_of, size=min(pool.task_size, LARGEST_PIECE))
    by_file = pool.client.gather([pool.submit(cut, path) for path in paths])
    owners = [at for at, pieces in enumerate(by_file) for _ in pieces]
    loads: list[Load] = [(piece, hints) for pieces in by_file for piece in pieces]
    layout, first = _settled(pool, loads, hints, has_weights)
    # As on one machine, a header in the first file means that the later ones have one.
    later = replace(hints, header=hints.header or True) if layout.header else hints
    loads = [
        (piece, later if at > owners[first] else hints)
        for at, (piece, _) in zip(owners, loads, strict=True)
    ]
    return _laid_out(pool, loads, layout)


def _settled(pool: Pool, loads: list[Load], hints: Hints, has_weights: bool) -> tuple[Layout, int]:
    """The layout of the first piece that has rows, and that piece's place."""
    settle = partial(layouts.settle, hints=hints, has_weights=has_weights)
    for at, load in enumerate(loads):
        if layout := pool.submit(_then, settle, *load).result():
            return layout, at
    raise FimbenchError("There are no rows in the data.")


def _laid_out(pool: Pool, loads: list[Load], layout: Layout) -> list[Future]:
    if layout.hints.layout != "orders":
        return [
            pool.submit(_then, partial(layouts.as_rows, layout=layout), *load) for load in loads
        ]
    # All the lines of an order meet in one bucket, whichever pieces they are in.
    lines = [pool.submit(_then, partial(layouts.as_lines, layout=layout), *load) for load in loads]
    size = layouts.LINE_BYTES * sum(pool.gather(_length, lines))
    buckets = max(ceil(size / pool.task_size), pool.threads)
    dealt = (
        [pool.submit(layouts.deal, part, bucket, buckets) for part in lines]
        for bucket in range(buckets)
    )
    return [pool.submit(partial(layouts.as_orders, layout=layout), tables) for tables in dealt]


def _then(step: Callable[[Any], Any], load: Callable[..., Any], *args: Any) -> Any:
    """One task, so that a piece is never held as it was read."""
    return step(load(*args))


def _length(lines: layouts.Lines) -> int:
    return len(lines.hashes)
