"""A list of sets of items, held as two arrays: the shape of both the data and the results."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fimbench import ragged
from fimbench.arrays import Array, Bools, Ints
from fimbench.errors import unknown

if TYPE_CHECKING:
    import pyarrow as pa

TUPLES_A_STEP = 1 << 20  # Ctrl-C is noticed between steps


@dataclass(eq=False, repr=False)
class Itemsets:
    """Set `i` holds the items `ids[offsets[i]:offsets[i + 1]]`; `items[id]` is an item's label.

    `offsets` is int64 and starts at 0. `ids` is int32, or narrower in a large result.
    """

    offsets: Ints
    ids: Array
    items: Sequence[Hashable]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.to_tuples())

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def nbytes(self) -> int:
        return self.offsets.nbytes + self.ids.nbytes

    def ids_of(self, labels: Iterable[Hashable] | Hashable) -> list[int]:
        """The ids of one label or of several. A label may also be given as it is printed."""
        known: dict[Hashable, int] = {str(label): at for at, label in enumerate(self.items)}
        known |= {label: at for at, label in enumerate(self.items)}
        several = isinstance(labels, Iterable) and not isinstance(labels, str)
        found = set()
        for label in labels if several else [labels]:  # type: ignore[union-attr]
            if label not in known and str(label) not in known:
                raise unknown("item", label, self.items)
            found.add(known[label if label in known else str(label)])
        return sorted(found)

    def count_among(self, ids: Sequence[int]) -> Ints:
        """How many of these items each set holds."""
        marked, held = np.zeros(len(self.items), np.bool_), np.empty(len(self), np.int64)
        marked[list(ids)] = True
        ragged.count_marked(self.offsets, self.ids, marked, held)
        return held

    def holds(self, ids: Sequence[int]) -> Bools:
        """Which sets hold all of these items."""
        return self.count_among(ids) == len(ids)

    def take(self, chosen: Ints) -> "Itemsets":
        """The sets at these places."""
        offsets = offsets_of(self.offsets[chosen + 1] - self.offsets[chosen])
        ids = np.empty(offsets[-1], self.ids.dtype)
        ragged.gather(self.offsets, self.ids, chosen, ids)
        return Itemsets(offsets, ids, self.items)

    def sorted(self) -> "Itemsets":
        """The same sets, each with its ids in rising order."""
        ids = np.empty_like(self.ids)
        ragged.sort_sets(self.offsets, self.ids, ids)
        return Itemsets(self.offsets, ids, self.items)

    def to_tuples(self) -> Array:
        """An array with a tuple of labels for each set, in the order of `items`."""
        labels = np.fromiter(self.items, object, len(self.items))
        scratch, tuples = np.empty(len(labels), np.int32), np.empty(len(self), object)
        for start in range(0, len(self), TUPLES_A_STEP):
            slots = ragged.addresses(tuples[start : start + TUPLES_A_STEP])
            offsets = self.offsets[start:]
            if not ragged.fill_tuples(offsets, self.ids, ragged.addresses(labels), scratch, slots):
                raise MemoryError
        return tuples

    def to_arrow(self) -> "pa.LargeListArray":
        """A list of dictionary-coded labels, which shares this object's memory."""
        import pyarrow as pa

        one_type = len(set(map(type, self.items))) == 1
        labels = pa.array(self.items) if one_type else pa.array(map(str, self.items), pa.string())
        coded = pa.DictionaryArray.from_arrays(self.ids, labels, safe=False)
        return pa.LargeListArray.from_arrays(self.offsets, coded)


def offsets_of(lengths: Array) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets
