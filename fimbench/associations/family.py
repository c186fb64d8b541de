"""The itemsets that rules are made of."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fimbench import ragged
from fimbench.arrays import Array, Ints
from fimbench.associations.kernels import counting, lookup
from fimbench.errors import FimbenchError, TooManyResults
from fimbench.itemsets import Itemsets, offsets_of
from fimbench.memory import available_memory
from fimbench.patterns import Patterns
from fimbench.streams import MEMORY_SHARE, SMALL
from fimbench.transactions import Transactions

MOST_SETS = 1 << 30  # places are int32
BYTES_A_SET = 40  # in a table, apart from its ids
SETS_A_STEP = 1 << 21  # Ctrl-C is noticed between steps
BITMAP_FROM = 1 / 128  # of the rows: a bitmap then takes at most 16 bytes for each occurrence


class MissingSubset(FimbenchError):
    """A rule needs the count of a set that is not among those given, and there is no data."""


class Family:
    """Some patterns, and those of their subsets that have been needed so far, counted in the data.

    Sets are only ever added, so rules can name them by their places.
    """

    def __init__(self, patterns: Patterns) -> None:
        check_room(len(patterns), len(patterns.ids))
        self.items, self.rows, self.source = patterns.items, patterns.rows, patterns.source
        self.holders = _holders(Transactions(np.zeros(1, np.int64), np.empty(0, np.int32), ()))
        # The arrays may be shared with `patterns`: having no room to spare, they are never written.
        offsets = np.require(patterns.offsets, np.int64, ["C", "W"])
        ids = np.require(patterns.ids, np.int32, ["C", "W"])
        self._index(offsets, ids, np.require(patterns.counts, np.int64, ["C", "W"]), len(patterns))

    def __len__(self) -> int:
        return int(self.table.size[0])

    @property
    def sets(self) -> Itemsets:
        offsets = self.table.offsets[: len(self) + 1]
        return Itemsets(offsets, self.table.ids[: offsets[-1]], self.items)

    @property
    def counts(self) -> Ints:
        return self.table.counts[: len(self)]

    def lengths(self, places: Array) -> Ints:
        return self.table.offsets[1:][places] - self.table.offsets[places]

    def distinct(self, places: Array) -> tuple[Itemsets, Array]:
        """The different sets at these places, and which of them each place has."""
        if 8 * len(places) < len(self):
            used, which = np.unique(places, return_inverse=True)
        else:  # no sorting
            marked = np.zeros(len(self), np.bool_)
            marked[places] = True
            used, which = np.flatnonzero(marked), (np.cumsum(marked) - 1)[places]
        return self.sets.take(used.astype(np.int64)), which

    def tuples(self, places: Array) -> Array:
        sets, which = self.distinct(places)
        return sets.to_tuples()[which]

    def step(self, kernel: Callable[..., int], *arguments: Any) -> bool:
        """Runs one step of a kernel that looks sets up. True if its work is done."""
        self.table.work[0] = 0
        status = kernel(self.table, self.holders, *arguments)
        if status == lookup.FULL:
            self._grow()
        return status == lookup.DONE

    def _index(self, offsets: Ints, ids: Array, counts: Ints, size: int) -> None:
        marks = np.random.PCG64(0).random_raw(2 * len(self.items)).view(np.int64)
        slots = np.full(1 << (2 * len(counts)).bit_length(), lookup.ABSENT, np.int32)
        checks, work = np.empty(len(counts), np.int64), np.zeros(1, np.int64)
        self.table = lookup.Table(offsets, ids, counts, checks, slots, marks, work + size, work)
        for start in range(0, size, SETS_A_STEP):
            lookup.index_sets(self.table, start, min(start + SETS_A_STEP, size))

    def _grow(self) -> None:
        if self.source is None:
            raise MissingSubset(
                "Rules need the count of each side, and these itemsets lack some of their subsets "
                "and the data that they came from. Mine with task=frequent."
            )
        if not len(self.holders.bitmap_starts):
            self.holders = _holders(self.source)
        sets, room = self.sets, 2 * len(self) + 64
        check_room(room, 2 * len(sets.ids))
        ids = _widened(sets.ids, 2 * len(sets.ids) + len(self.items))
        self._index(_widened(sets.offsets, room + 1), ids, _widened(self.counts, room), len(self))


def fits(nbytes: int) -> bool:
    return nbytes < SMALL or nbytes < MEMORY_SHARE * available_memory()


def check_room(sets: int, ids: int) -> None:
    if sets > MOST_SETS or not fits(BYTES_A_SET * sets + 4 * ids):
        raise TooManyResults(
            f"These rules need an index of {sets:,} itemsets, which would not fit in memory. "
            "Try max_consequent=1, max_len=5 or a higher threshold."
        )


def count_sets(data: Transactions, sets: Itemsets) -> Ints:
    """How many rows of the data hold each set. No set may be empty."""
    counts, holders = np.empty(len(sets), np.int64), _holders(data)
    ids, step = sets.ids.astype(np.int32), 1 + (1 << 30) // max(len(data), 1 << 10)
    for start in range(0, len(sets), step):
        counting.count_each(holders, sets.offsets[start:], ids, counts[start : start + step])
    return counts


def _widened(array: Array, size: int) -> Array:
    wider = np.empty(size, array.dtype)
    wider[: len(array)] = array
    return wider


def _holders(data: Transactions) -> counting.Holders:
    occurrences, words = np.zeros(len(data.items), np.int64), (len(data) + 63) // 64
    ragged.count_items(data.ids, occurrences)
    common = occurrences >= BITMAP_FROM * len(data)
    listed = np.where(common, 0, occurrences)
    holders = counting.Holders(
        starts=offsets_of(listed),
        lists=np.empty(listed.sum(), np.int32),
        bitmap_starts=np.where(common, words * (np.cumsum(common) - 1), -1),
        bitmaps=np.zeros(words * common.sum(), np.int64),
        weights=np.empty(0, np.int64) if data.row_weights is None else data.row_weights,
        common_bits=np.empty(words, np.int64),
        common_rows=np.empty(listed.max(initial=0), np.int32),
    )
    if len(data):
        counting.transpose(data.offsets, data.ids, holders, holders.starts.copy())
    return holders
