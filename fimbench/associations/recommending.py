"""Applies rules to new baskets."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from fimbench.arrays import Ints
from fimbench.associations.kernels.matching import NONE, Book, Picks, Sets, pick_items
from fimbench.errors import unknown
from fimbench.io.reading import read
from fimbench.itemsets import Itemsets, offsets_of

MATCHES_A_STEP = 1 << 28  # baskets times rules; Ctrl-C is noticed between steps


class Recommendations(NamedTuple):
    baskets: Ints
    items: Ints
    rules: Ints


class Recommender:
    """Rules, best first, indexed so that a basket meets only those that it may set off."""

    def __init__(self, lefts: Itemsets, rights: Itemsets) -> None:
        self.book = Book(_arrays(lefts), _arrays(rights.sorted()), _triggered(lefts))
        self.items, self.offered = lefts.items, int(np.count_nonzero(np.bincount(rights.ids)))
        self.ids = {str(label): at for at, label in enumerate(self.items)}

    def pick(self, baskets: Any, top: int) -> Recommendations:
        """Each basket's best missing items, each by the first rule that applies and has it."""
        rows, holder = self._read(baskets), np.full(len(self.items), -1)
        shape = len(rows.offsets) - 1, max(min(top, self.offered), 1)
        picks = Picks(np.full(shape, NONE), np.full(shape, NONE))
        step = 1 + MATCHES_A_STEP // len(self.book.lefts.offsets)
        for start in range(0, shape[0], step):
            pick_items(self.book, rows, start, min(start + step, shape[0]), holder, picks)
        filled = picks.rules != NONE
        return Recommendations(np.nonzero(filled)[0], picks.items[filled], picks.rules[filled])

    def _read(self, baskets: Any) -> Sets:
        """The baskets in our ids. A new product is -1; if all are new, it is a slip."""
        if _is_label(baskets) and str(baskets) in self.ids:  # other text names a file
            baskets = [baskets]
        flat = isinstance(baskets, list | tuple | set | frozenset) and all(map(_is_label, baskets))
        data = read([list(baskets)] if flat else baskets)
        ids = np.array([self.ids.get(str(label), -1) for label in data.items], np.int32)
        if len(ids) and ids.max() < 0:
            raise unknown("item", data.items[0], self.items)
        return Sets(data.offsets, ids[data.ids])


def _arrays(sets: Itemsets) -> Sets:
    return Sets(sets.offsets, sets.ids)


def _triggered(lefts: Itemsets) -> Sets:
    items = len(lefts.items)
    rarity = np.bincount(lefts.ids, minlength=items) * items + np.arange(items)
    triggers = np.minimum.reduceat(rarity[lefts.ids], lefts.offsets[:-1]) % max(items, 1)
    rules = np.argsort(triggers, kind="stable").astype(np.int32)
    return Sets(offsets_of(np.bincount(triggers, minlength=items)), rules)


def _is_label(entry: object) -> bool:
    return isinstance(entry, str) or not isinstance(entry, Collection)
