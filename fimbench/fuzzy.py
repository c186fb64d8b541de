"""MaxFSFP's result: who has these base items, and lacks those, also tends to have this effect."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fimbench.arrays import Array, Floats, Ints
from fimbench.itemsets import Itemsets
from fimbench.result import Column, Result
from fimbench.transactions import Transactions

CAUTION = 3.0  # standard errors: wider than a 95% interval, since the best of many is picked


@dataclass(eq=False, repr=False)
class FuzzyPatterns(Result):
    """Maximal fuzzy supplement frequent patterns.

    A pattern's *branch* is the rows that hold all of its `base` and none of its `absent`.
    """

    noun = "patterns"

    base: Itemsets
    absent: Itemsets
    effect: Itemsets  # empty for a whole base to which nothing attaches
    counts: Ints  # rows of the branch that hold the effect
    branch_counts: Ints  # rows of the branch
    effect_counts: Ints  # rows anywhere that hold the effect
    support_low: Floats
    support: Floats
    support_high: Floats
    rows: int  # in the data
    theta: float  # the thresholds that were used, given or chosen
    sigma: float
    epsilon: float
    candidate_bases: int = 0  # sets that the search for bases probed
    bases: int = 0
    notes: tuple[str, ...] = ()
    source: Transactions | None = None

    @property
    def items(self) -> Sequence[Hashable]:
        return self.base.items

    @property
    def rates(self) -> Floats:
        """The share of the branch that has the effect."""
        return self.counts / self.branch_counts

    @property
    def overall_rates(self) -> Floats:
        """The share of all rows that has the effect."""
        return self.effect_counts / max(self.rows, 1)

    @property
    def lift(self) -> Floats:
        return self.rates / self.overall_rates

    @property
    def cautious_lift(self) -> Floats:
        """The lift at the low end of the rate's Wilson interval: few rows earn little."""
        hits, rows, z = self.counts, self.branch_counts, CAUTION
        margin = z * np.sqrt(hits * (1 - self.rates) + z * z / 4)
        return (hits + z * z / 2 - margin) / (rows + z * z) / self.overall_rates

    def columns(self) -> dict[str, Column]:
        return {
            "base": self.base,
            "absent": self.absent,
            "effect": self.effect,
            "count": self.counts,
            "support_low": self.support_low,
            "support": self.support,
            "support_high": self.support_high,
            "lift": self.lift,
        }

    def ranked(self, k: int | None = None) -> Self:
        """The patterns, or the first k, with the surest rises in risk first and repeats later.

        Those with a `cautious_lift` above 1 lead. Among them, a pattern waits a turn for each
        better one that has an item of its effect, or the same items with the sides exchanged.
        """
        scores = self.cautious_lift
        order = np.argsort(-scores, kind="stable")
        sure = order[: np.count_nonzero(scores > 1)]
        leaders = self[sure]
        whole = _fingerprints(leaders.base) + _fingerprints(leaders.effect)
        repeats = _earlier_equals(leaders.effect.ids)
        turns = np.maximum(
            np.maximum.reduceat(repeats, leaders.effect.offsets[:-1]), _earlier_equals(whole)
        )
        order[: len(sure)] = sure[np.argsort(turns, kind="stable")]
        return self[order[:k]]

    def sentences(self) -> list[str]:
        """Each pattern as "has A and B, not C → also D"."""
        return [
            f"has {_listed(base, 'and')}"
            + (f", not {_listed(absent, 'or')}" if absent else "")
            + (f" → also {_listed(effect, 'and')}" if effect else "")
            for base, absent, effect in zip(self.base, self.absent, self.effect, strict=True)
        ]

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.notes])


def _listed(labels: Sequence[Hashable], conjunction: str) -> str:
    *others, last = map(str, labels)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _earlier_equals(values: Array) -> Ints:
    """For each value, how often it has come before."""
    order = np.argsort(values, kind="stable")
    ordered, earlier = values[order], np.empty(len(values), np.int64)
    earlier[order] = np.arange(len(values)) - np.searchsorted(ordered, ordered)
    return earlier


def _fingerprints(sets: Itemsets) -> Array:
    """A hash of each set, none of which is empty. A union's hash is the sum of its parts'."""
    codes = np.random.default_rng(0).integers(1 << 64, size=len(sets.items), dtype=np.uint64)
    return np.add.reduceat(codes[sets.ids], sets.offsets[:-1])
