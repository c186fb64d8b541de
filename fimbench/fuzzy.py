"""MaxFSFP's result: who has these base items, and lacks those, also tends to have this effect."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from fimbench.arrays import Floats, Ints
from fimbench.itemsets import Itemsets
from fimbench.result import Column, Result
from fimbench.transactions import Transactions

CAUTION = 3.0  # standard errors: wider than a 95% interval, since the best of many is picked
VARIED, RIVALS = 100, 5000  # `ranked` fills this many places with care, from this many patterns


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
    candidate_bases: int = 0  # sets that the search for bases examined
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
        """The patterns, or the first k, by `cautious_lift`, but with repeats of a finding later."""
        scores = self.cautious_lift
        order = np.argsort(-scores, kind="stable")
        rivals = order[: min(np.count_nonzero(scores > 1), RIVALS)]
        rivals[:] = rivals[_varied(self[rivals])]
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


def _varied(patterns: FuzzyPatterns) -> Ints:
    """An order in which a pattern counts for less the more its items were named above it."""
    worth = np.log(patterns.cautious_lift)
    sides = patterns.base, patterns.effect
    items = np.concatenate([side.ids for side in sides])
    owners = np.concatenate([np.repeat(np.arange(len(side)), side.lengths) for side in sides])
    mentions, waiting = np.zeros(len(patterns.items)), np.ones(len(patterns), np.bool_)
    first = np.empty(min(len(patterns), VARIED), np.int64)
    for place in range(len(first)):
        repeats = np.bincount(owners, mentions[items])
        first[place] = best = np.argmax(waiting * worth / (1 + repeats))
        mentions[items[owners == best]] += 1
        waiting[best] = False
    return np.concatenate([first, np.flatnonzero(waiting)])
