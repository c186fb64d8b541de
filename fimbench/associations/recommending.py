"""Applies rules to new baskets."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fimbench.arrays import Ids, Ints
from fimbench.associations.kernels.matching import NONE, Book, Picks, Sets, pick_items
from fimbench.errors import unknown
from fimbench.io.reading import read
from fimbench.itemsets import Itemsets, offsets_of

MATCHES_A_STEP = 1 << 28  # baskets times rules; Ctrl-C is noticed between steps


class Recommendations(NamedTuple):
    baskets: Ints
    items: Ints
    rules: Ints


def recommend(lefts: Itemsets, rights: Itemsets, baskets: Any, top: int) -> Recommendations:
    """Each basket's best missing items, by the first of the rules that applies and has the item."""
    rows, items = _read(baskets, lefts.items), len(lefts.items)
    shape = len(rows.offsets) - 1, max(min(top, len(np.unique(rights.ids))), 1)
    picks, holder = Picks(np.full(shape, NONE), np.full(shape, NONE)), np.full(items, -1)
    book = Book(_arrays(lefts), _arrays(rights.sorted()), _triggered(lefts))
    step = 1 + MATCHES_A_STEP // (len(lefts) + 1)
    for start in range(0, shape[0], step):
        pick_items(book, rows, start, min(start + step, shape[0]), holder, picks)
    filled = picks.rules != NONE
    return Recommendations(np.nonzero(filled)[0], picks.items[filled], picks.rules[filled])


def _arrays(sets: Itemsets) -> Sets:
    return Sets(sets.offsets, sets.ids)


def _triggered(lefts: Itemsets) -> Sets:
    items = len(lefts.items)
    rarity = np.bincount(lefts.ids, minlength=items) * items + np.arange(items)
    triggers = np.minimum.reduceat(rarity[lefts.ids], lefts.offsets[:-1]) % max(items, 1)
    rules = np.argsort(triggers, kind="stable").astype(np.int32)
    return Sets(offsets_of(np.bincount(triggers, minlength=items)), rules)


def _read(baskets: Any, items: Sequence[Hashable]) -> Sets:
    """The baskets in the ids of `items`. A new product is -1; if all are new, it is a slip."""
    known = {str(label): at for at, label in enumerate(items)}
    if _is_label(baskets) and str(baskets) in known:  # other text names a file
        baskets = [baskets]
    flat = isinstance(baskets, list | tuple | set | frozenset) and all(map(_is_label, baskets))
    data = read([list(baskets)] if flat else baskets)
    ids: Ids = np.array([known.get(str(label), -1) for label in data.items], np.int32)
    if len(ids) and ids.max() < 0:
        raise unknown("item", data.items[0], items)
    return Sets(data.offsets, ids[data.ids])


def _is_label(entry: object) -> bool:
    return isinstance(entry, str) or not isinstance(entry, Collection)
