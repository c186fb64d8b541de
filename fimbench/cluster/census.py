"""The items of all the shards and their counts, and each shard's rows in the items' ranks."""

from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from fimbench.arrays import Array, Ints
from fimbench.cluster.kernels import Rows
from fimbench.cluster.pool import Future, Pool
from fimbench.errors import FimbenchError
from fimbench.io.kernels.rows import tidy
from fimbench.io.labels import in_order
from fimbench.transactions import Transactions


class Shards(NamedTuple):
    futures: list[Future]  # of `Transactions`, each with its own items
    files: tuple[Path, ...] = ()


class _Counted(NamedTuple):
    counts: Counter[Hashable]
    rows: int
    total: int
    layout: str
    kinds: frozenset[frozenset[type]]  # of each shard's labels
    notes: tuple[str, ...]


class Census(Transactions):
    """Stands for data whose rows are on the workers: it has their items and counts only."""

    def __init__(self, pool: Pool, shards: Shards) -> None:
        parts = (pool.submit(_count, shard) for shard in shards.futures)
        counted: _Counted = pool.total(parts, _add).result()
        # A block of text that happens to hold only numbers was read as numbers.
        as_text = counted.kinds >= {frozenset([int]), frozenset([str])}
        self.spell: Any = str if as_text else _same
        counts: Counter[Hashable] = Counter()
        for label, count in counted.counts.items():
            counts[self.spell(label)] += count
        self.items = in_order(counts)
        self._counts = np.array([counts[label] for label in self.items], np.int64)
        self._rows, self.total = counted.rows, counted.total
        self.layout, self.notes = counted.layout, counted.notes
        self.files = shards.files

    def __len__(self) -> int:
        return self._rows

    def item_counts(self) -> Ints:
        return self._counts

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("offsets", "ids"):
            raise FimbenchError("This needs the data's rows, and those stayed on the cluster.")
        raise AttributeError(name)

    def ranked(self, pool: Pool, shards: Shards, ids: Sequence[int], held: int = 0) -> list[Future]:
        """Futures of `Rows` in which item `ids[k]` is k, and the others are gone.

        Only the rows that hold the last `held` of these items are kept, without them.
        """
        ranks = pool.hold({self.items[item]: rank for rank, item in enumerate(ids)})
        return [pool.submit(_rank, shard, ranks, self.spell, held) for shard in shards.futures]


def without_rows(items: Sequence[Hashable] = ()) -> Transactions:
    return Transactions(np.zeros(1, np.int64), np.empty(0, np.int32), items, layout="")


def narrowed(ids: Array, items: int) -> Array:
    """A copy in half the bytes where that will do: shards are stored, spilled and sent."""
    return ids.astype(np.int16 if items <= 1 << 15 else np.int32)


def _same(label: Hashable) -> Hashable:
    return label


def _count(data: Transactions) -> _Counted:
    counts = Counter(dict(zip(data.items, data.item_counts().tolist(), strict=True)))
    kinds = frozenset([frozenset(map(type, data.items))])
    return _Counted(counts, len(data), data.total, data.layout, kinds, data.notes)


def _add(parts: list[_Counted]) -> _Counted:
    counts: Counter[Hashable] = Counter()
    for part in parts:
        counts.update(part.counts)
    _, rows, totals, layouts, kinds, notes = zip(*parts, strict=True)
    shared = tuple(note for note in notes[0] if all(note in others for others in notes))
    return _Counted(counts, sum(rows), sum(totals), max(layouts), frozenset().union(*kinds), shared)


def _rank(data: Transactions, ranks: dict[Hashable, int], spell: Any, held: int) -> Rows:
    rank_of = np.array([ranks.get(spell(label), -1) for label in data.items], np.int32)
    if held:
        wanted = np.flatnonzero(rank_of >= len(ranks) - held).tolist()
        data = data.take(np.flatnonzero(data.count_among(wanted) == held))
        rank_of[wanted] = -1
    offsets, ids = data.offsets.copy(), data.ids.astype(np.int32)
    end = tidy(offsets, ids, ids[:0], rank_of, np.zeros(2 * len(ranks) + 2, np.int32), 0)
    offsets[-1] = end
    weights = np.ones(len(data), np.int8) if data.row_weights is None else data.row_weights
    return Rows(offsets, narrowed(ids[:end], len(ranks)), weights)
