"""Orders of rules. None depends on the order in which the rules were found."""

from dataclasses import replace

import numpy as np

from fimbench.arrays import Array, Bools, Floats, Ints
from fimbench.associations.family import Family
from fimbench.associations.kernels.splitting import Batch
from fimbench.thresholds import whole

FRESH, REPEATED, COMPOUND, REDUNDANT = range(4)


def best(family: Family, rules: Batch, merit: Floats, k: int, per_consequent: bool) -> Ints:
    """The places of the k rules of most merit, in all or for each consequent, best first."""
    groups = rules.rights if per_consequent else np.zeros(len(merit), np.int32)
    rivals = np.arange(len(merit)) if per_consequent else _reaching(-merit, k)
    keys = [-merit[rivals], *_by_size(family, rules.wholes[rivals])]
    rivals = rivals[_leading(groups[rivals], keys, k)]
    rivals = rivals[_order(family, _take(rules, rivals), [-merit[rivals]])]
    return rivals[_leading(groups[rivals], [np.arange(len(rivals))], k)]


def by_news(family: Family, rules: Batch, surprise: Floats, k: int | None) -> Ints:
    """The places of the rules, or of the first k, in the order of `Rules.ranked`."""
    k = len(surprise) if k is None else whole(k, "k")
    tiers = np.where(family.lengths(rules.rights) > 1, COMPOUND, REPEATED)
    tiers[surprise == 0] = REDUNDANT
    simple = np.flatnonzero(tiers == REPEATED)
    simple = simple[_order(family, _take(rules, simple), [-surprise[simple]])]
    tiers[simple[np.unique(rules.wholes[simple], return_index=True)[1]]] = FRESH
    rivals = _reaching(tiers, k)
    confidence = family.counts[rules.wholes[rivals]] / family.counts[rules.lefts[rivals]]
    keys = [tiers[rivals], -surprise[rivals], -confidence]
    return rivals[_order(family, _take(rules, rivals), keys)[:k]]


def _take(rules: Batch, chosen: Ints) -> Batch:
    return Batch(*(places[chosen] for places in rules))


def _reaching(key: Array, k: int) -> Ints:
    """The places of the k lowest values, and of all that tie with them."""
    if len(key) <= k:
        return np.arange(len(key))
    return np.flatnonzero(key <= np.partition(key, k - 1)[k - 1])


def _leading(groups: Array, keys: list[Array], k: int) -> Bools:
    """Which rows are among the first k of their group by the keys, or tie with one that is."""
    order = np.lexsort([*reversed(keys), groups])
    starts = _run_starts([groups[order]])
    ties = _run_starts([key[order] for key in (groups, *keys)])
    leading = np.empty(len(order), np.bool_)
    leading[order] = ties - starts < k
    return leading


def _run_starts(keys: list[Array]) -> Ints:
    """For each row, where its run of equal rows starts."""
    changed = np.zeros(len(keys[0]), np.bool_)
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return np.maximum.accumulate(np.arange(len(changed)) * changed)


def _by_size(family: Family, wholes: Array) -> list[Array]:
    return [-family.counts[wholes], family.lengths(wholes)]


def _order(family: Family, rules: Batch, keys: list[Array]) -> Ints:
    """Sorts by the keys; then the more frequent rule is first, the shorter, the first by label."""
    labels = [_by_label(family, side) for side in (rules.lefts, rules.rights)]
    return np.lexsort([*keys, *_by_size(family, rules.wholes), *labels][::-1])


def _by_label(family: Family, places: Array) -> Ints:
    """The rank of each of these sets in dictionary order."""
    sets, which = family.distinct(places)
    spelled = replace(sets, items=range(len(sets.items))).to_tuples().tolist()
    ranks = np.empty(len(sets), np.int64)
    ranks[sorted(range(len(sets)), key=spelled.__getitem__)] = np.arange(len(sets))
    return ranks[which]
