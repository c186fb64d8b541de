"""The two searches: for the bases, and for the effects of any of them."""

from collections.abc import Iterator
from math import inf

import numpy as np

import fimbench
from fimbench.arrays import Floats
from fimbench.fuzzy import FuzzyPatterns
from fimbench.severity import Severity
from fimbench_algorithms.kernels.fsfp.branches import Branches, all_rows_as_branch, branches_of
from fimbench_algorithms.kernels.fsfp.index import index_rows
from fimbench_algorithms.kernels.fsfp.state import Found, Goal
from fimbench_algorithms.kernels.recode import rank_items, recode
from fimbench_algorithms.maxfsfp.limits import ABOVE, BELOW, Limits
from fimbench_algorithms.maxfsfp.miner import Miner


class Steps:
    """The data, indexed for mining. A base's patterns do not depend on any other base.

    Both searches yield one or more batches, each with the share of their work that is done.
    """

    def __init__(self, data: fimbench.Transactions, severity: Severity, limits: Limits) -> None:
        self.data, self.limits, self.candidate_bases = data, limits, 0
        # Base items are effect items too, since theta is at least sigma.
        self._ranking = rank_items(severity.counts * limits.effect_items(severity), 1)
        self._index = index_rows(
            *recode(data.offsets, data.ids, self._ranking), self._ranking.counts
        )
        self._longest = int(np.diff(self._index.offsets).max(initial=0))
        self._shares = severity.shares[self._ranking.items]
        self._is_base_item = limits.base_items(severity)[self._ranking.items]

    def bases(self) -> Iterator[tuple[fimbench.Itemsets, float]]:
        """The bases. Meanwhile `candidate_bases` counts the sets that were examined."""
        theta, lows = self.limits.theta * BELOW, self._shares[self._is_base_item, 0]
        goal = Goal(
            self._shares,
            self._is_base_item,
            whole_floor=theta,
            part_floor=theta,
            own_floor=0.0,
            ceiling=inf,
            least_count=min(self.limits.core_count, len(self.data) + 1),
            most_severe=float(lows.max(initial=0)),
            uniform=_alike(lows),
        )
        miner = self._miner(goal)
        for found, done in miner.mine(all_rows_as_branch(len(self.data))):
            self.candidate_bases = miner.candidates
            yield self._sets(found), done

    def effects(self, bases: fimbench.Itemsets) -> Iterator[tuple[FuzzyPatterns, float]]:
        """The patterns of these bases."""
        limits, shares = self.limits, self._shares
        goal = Goal(
            shares,
            np.ones(len(shares), np.bool_),
            whole_floor=limits.sigma * BELOW,
            part_floor=limits.epsilon * BELOW,
            own_floor=limits.sigma * BELOW,
            ceiling=limits.theta * ABOVE,
            least_count=min(limits.connect_count, len(self.data) + 1),
            most_severe=float(shares[:, 0].max(initial=0)),
            uniform=_alike(shares),
        )
        miner, before, total = self._miner(goal), 0, max(len(bases), 1)
        ranks = self._ranking.ranks[bases.ids]
        for branches, after in branches_of(self._index, goal, bases.offsets, ranks):
            for found, done in miner.mine(branches):
                yield self._patterns(branches, found), (before + done * (after - before)) / total
            before = after

    def _miner(self, goal: Goal) -> Miner:
        return Miner(self._index, self._ranking.counts, self._longest, goal)

    def _sets(self, ranked: Found | Branches) -> fimbench.Itemsets:
        return fimbench.Itemsets(ranked.offsets, self._ranking.items[ranked.ranks], self.data.items)

    def _patterns(self, branches: Branches, found: Found) -> FuzzyPatterns:
        sides = self._sets(branches)
        return FuzzyPatterns(
            base=sides.take(2 * found.branches),
            absent=sides.take(2 * found.branches + 1),
            effect=self._sets(found),
            counts=found.counts,
            branch_counts=branches.counts[found.branches],
            effect_counts=found.overall_counts,
            support_low=found.supports[:, 0].copy(),
            support=found.supports[:, 1].copy(),
            support_high=found.supports[:, 2].copy(),
            rows=len(self.data),
            theta=self.limits.theta,
            sigma=self.limits.sigma,
            epsilon=self.limits.epsilon,
            source=self.data,
        )


def _alike(shares: Floats) -> bool:
    """Whether the items weigh the same, but for rounding far below the tolerance for ties."""
    return bool((abs(shares - shares[:1]) <= 1e-14 * shares).all())
