"""What workers do to shards: count their items and pairs, and sort their rows out by item."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from fimbench.arrays import Array, Ints
from fimbench.cluster import kernels
from fimbench.cluster.kernels import MOST_ROWS, PAIRED, SLOT_BITS, Partners, Projection, Rows
from fimbench.itemsets import Itemsets, offsets_of

ID_BYTES, ROW_BYTES = 4, 20
IDS_A_STEP = 8 * MOST_ROWS


class Tally(NamedTuple):
    """Sums over shards."""

    total: int  # rows, with their weights
    counts: Ints
    pairs: Array
    most_rows: int  # that one shard holds


def tally(rows: Rows, items: int, rows_at_most: int) -> Tally:
    paired = min(items, PAIRED)
    pairs = np.zeros(paired * (paired - 1) // 2, np.int32 if rows_at_most < 2**31 else np.int64)
    counts = np.zeros(items, np.int64)
    kernels.count_pairs(rows, counts, pairs)
    return Tally(int(rows.weights.sum()), counts, pairs, len(rows.weights))


def add_tallies(tallies: list[Tally]) -> Tally:
    totals, counts, pairs, rows = zip(*tallies, strict=True)
    return Tally(sum(totals), reduce(np.add, counts), reduce(np.add, pairs), max(rows))


def partners_in(sums: Tally, min_count: int) -> Partners:
    return Partners(sums.pairs >= min_count, sums.counts >= min_count)


def loads_in(sums: Tally, min_count: int) -> tuple[int, Ints, Array]:
    """The total, each item's count, and about how many bytes its rows take in one shard at most."""
    counts, paired = sums.counts, min(len(sums.counts), PAIRED)
    partners = counts * (np.cumsum(counts * (counts >= min_count)) / max(sums.total, 1))
    before = offsets_of(sums.pairs * (sums.pairs >= min_count))
    partners[:paired] = np.diff(before[offsets_of(np.arange(paired))])
    loads = ID_BYTES * partners + ROW_BYTES * np.minimum(counts, partners)
    return sums.total, counts, loads * sums.most_rows / max(sums.total, 1)


def project(rows: Rows, owners: range, partners: Partners) -> Projection:
    """The rows of each of these items, without the items that cannot be frequent beside it."""
    place, room = np.array([0, len(rows.ids)]), IDS_A_STEP + len(partners.frequent)
    parts: list[Projection] = []
    while not parts or place[0] < len(rows.weights):
        offsets, weights = np.empty(MOST_ROWS + 1, np.int64), np.empty(MOST_ROWS, np.int64)
        out = Projection(
            Rows(offsets, np.empty(room, np.int32), weights), np.empty(MOST_ROWS, np.int32)
        )
        slots = np.full(1 << SLOT_BITS, -1, np.int32)
        size = kernels.project(rows, (owners.start, owners.stop), partners, place, slots, out)
        parts.append(Projection(_between(out.rows, 0, size), out.owners[:size]))
    return merged(parts)


def merged(parts: Sequence[Projection]) -> Projection:
    """One projection, in the order of its owners."""
    rows = joined([part.rows for part in parts])
    owners = np.concatenate([part.owners for part in parts])
    # numpy sorts 16-bit keys in linear time.
    narrow = owners.astype(np.min_scalar_type(owners.max(initial=0)))
    order = np.argsort(narrow, kind="stable")
    sets = Itemsets(rows.offsets, rows.ids, ()).take(order)
    return Projection(Rows(sets.offsets, sets.ids, rows.weights[order]), owners[order])


def joined(parts: Sequence[Rows]) -> Rows:
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    ids = np.concatenate([part.ids for part in parts])
    return Rows(offsets, ids, np.concatenate([part.weights for part in parts]))


def sizes(projection: Projection, owners: range) -> Ints:
    """The bytes of each owner's rows."""
    edges = np.searchsorted(projection.owners, np.arange(owners.start, owners.stop + 1))
    return np.diff(ID_BYTES * projection.rows.offsets[edges] + ROW_BYTES * edges)


def owned_by(projection: Projection, owners: range) -> Projection:
    first, last = projection.owners.searchsorted(np.array([owners.start, owners.stop], np.int32))
    return Projection(_between(projection.rows, first, last), projection.owners[first:last])


def cut_out(projection: Projection, owners: range) -> Projection:
    """A copy: a view would keep the whole in memory, unknown to Dask."""
    rows, owned = owned_by(projection, owners)
    return Projection(joined([rows]), owned.copy())


def rows_of(parts: Sequence[Projection]) -> Rows:
    return joined([part.rows for part in parts])


def _between(rows: Rows, first: int, last: int) -> Rows:
    offsets = rows.offsets[first : last + 1]
    return Rows(offsets - offsets[0], rows.ids[offsets[0] : offsets[-1]], rows.weights[first:last])
